"""Measures the solver: its answers, its confidence, and its eye for second right answers."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from ml.datasets import LabelledPassage
from ml.evaluation.metrics import Figure, percentage
from ml.evaluation.second_answers import Planted
from ml.evaluation.sets import LabelledQuestion
from ml.interface import Engine, Solution, Status
from ml.progress import with_progress
from ml.solver.classifier import Classifier
from ml.solver.items import filled, item_of

Answered = tuple[LabelledQuestion, Solution]
_FLAGS = (Status.AMBIGUOUS, Status.KEY_DOUBTFUL)


def answer_all(engine: Engine, questions: Sequence[LabelledQuestion]) -> list[Answered]:
    solutions = engine.solve([one.question for one in questions])
    return list(zip(with_progress(questions, "questions"), solutions, strict=True))


def accuracy_figures(
    name: str, questions: Sequence[LabelledQuestion], answers: Sequence[int]
) -> Iterator[Figure]:
    right = [one.key == answer for one, answer in zip(questions, answers, strict=True)]
    yield percentage(name, "accuracy", right, [one.id.partition("/")[0] for one in questions])
    categories = sorted({one.category for one in questions})
    for category in categories if len(categories) > 1 else []:
        own = [r for r, one in zip(right, questions, strict=True) if one.category == category]
        yield percentage(name, f"accuracy {category}", own)


def confidence_figures(name: str, answered: Sequence[Answered]) -> Iterator[Figure]:
    yield percentage(name, "confident", [solution.confident for _, solution in answered])
    if right := [one.key == solution.best for one, solution in answered if solution.confident]:
        yield percentage(name, "precision when confident", right)


def classifier_answers(classifier: Classifier, questions: Sequence[LabelledQuestion]) -> list[int]:
    answers = []
    for one in with_progress(questions, "questions"):
        item = item_of(one.question)
        sentences = [filled(item.pieces, item.parts(option)) for option in one.question.options]
        answers.append(int(np.argmax(classifier.scores(sentences))))
    return answers


def flag_figures(
    engine: Engine, passages: Sequence[LabelledPassage], planted: Sequence[Planted]
) -> Iterator[Figure]:
    """A planted answer takes the place of one of the teacher's distractors."""
    caught, named, untouched = [], [], []
    for passage in with_progress(passages, "passages"):
        checked = engine.check(passage.cloze, dict(enumerate(passage.distractors)))
        untouched += [solution.status for _, solution in checked]
        changed = {
            one.gap: [one.also_fit[0], *[d for d in own if d != one.also_fit[0]][:2]]
            for one in planted
            if one.passage is passage and (own := passage.distractors[one.gap])
        }
        for _, solution in engine.check(passage.cloze, changed):
            caught.append(solution.status in _FLAGS)
            named.append(1 in solution.also_fits)
    yield percentage("planted second answers", "flagged", caught)
    yield percentage("planted second answers", "flagged by name", named)
    yield percentage("teachers' questions", "flagged", [s in _FLAGS for s in untouched])
    yield percentage("teachers' questions", "unsure", [s == Status.UNSURE for s in untouched])


def plot_confidence(sets: Mapping[str, Sequence[Answered]], path: Path) -> None:
    """Precision against the share of questions answered, surest first."""
    from matplotlib.figure import Figure as Plot

    plot = Plot(figsize=(6.4, 4), dpi=110, layout="constrained")
    axes = plot.add_subplot(xlabel="Questions answered (%)", ylabel="Precision (%)")
    for name, answered in sets.items():
        ordered = sorted(answered, key=lambda pair: -max(pair[1].probabilities))
        counts = np.arange(1, len(ordered) + 1)
        precision = np.cumsum([one.key == solution.best for one, solution in ordered]) / counts
        axes.plot(100 * counts / len(counts), 100 * precision, label=name)
    axes.plot(88.17, 97.22, "k*", label="the paper, on its own set")
    axes.set(xlim=(20, 100), ylim=(84, 100.3))
    axes.grid(alpha=0.3)
    axes.legend()
    plot.savefig(path)
