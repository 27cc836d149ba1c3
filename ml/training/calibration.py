"""Fits the solver's weights and thresholds on validation questions."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ml.datasets import LabelledPassage
from ml.evaluation.second_answers import Planted
from ml.progress import with_progress
from ml.scorer import Features, Scorer
from ml.solver.calibration import Calibration
from ml.solver.evidence import Choice, Evidence, Kind
from ml.solver.items import items_of
from ml.solver.rivals import rival_features, scorer_for
from ml.solver.solver import BATCH, softmax
from ml.training.fitting import fit_choices, fit_labels

PRECISION = 0.972  # wanted of confident answers: that of the solver's paper
_WORD_FEATURES = ("reader", "reader_rest", "is_split", "frequency", "infiller")
# Chosen by cross-validation: there are too few questions to give every feature a weight.
ANSWER_FEATURES = {
    Kind.PASSAGE: (*_WORD_FEATURES, "reader_if_split", "infiller_if_split"),
    Kind.SENTENCE: (*_WORD_FEATURES, "sentence_model", "classifier"),
    Kind.PHRASE: ("reader_mean", "rarity", "no_word", "infiller", "sentence_model", "classifier"),
}
ANSWER_DECAY = 1e-3
FIT_DECAY = 1e-3

Keyed = tuple[Choice, int]


def choices_in(passages: Sequence[LabelledPassage]) -> list[Keyed]:
    return [
        (Choice(item, (passage.cloze.key(gap), *passage.distractors[gap])), 0)
        for passage in passages
        for gap, item in enumerate(items_of(passage.cloze))
    ]


def calibrate(
    evidence: Evidence,
    questions: Sequence[Keyed],
    sound: Sequence[LabelledPassage],
    planted: Sequence[Planted],
    false_alarms: float,
) -> Calibration:
    """``sound`` have one right answer each, and the share ``false_alarms`` of them get flagged."""
    answers, confident_from = _answer_weights(evidence, questions)
    fitting = [
        Choice(items_of(p.passage.cloze)[p.gap], (p.passage.cloze.key(p.gap), *p.also_fit))
        for p in planted
        if p.also_fit
    ]
    yes = _rivals(evidence, fitting)
    no = _rivals(evidence, [choice for choice, _ in choices_in(sound)])
    fits, flag_from = {}, {}
    for name in no:
        right, wrong = ([row for group in side[name] for row in group] for side in (yes, no))
        labels = [True] * len(right) + [False] * len(wrong)
        fits[name] = fit_labels([*right, *wrong], labels, decay=FIT_DECAY)
        worst = [fits[name](group).max() for group in no[name]]
        flag_from[name] = round(float(np.quantile(worst, 1 - false_alarms)), 3)
    return Calibration(answers, fits, flag_from, confident_from)


def gather_all(evidence: Evidence, choices: Sequence[Choice]) -> list[list[dict[str, float]]]:
    batches = [choices[start : start + BATCH] for start in range(0, len(choices), BATCH)]
    return [rows for batch in with_progress(batches, "batches") for rows in evidence.gather(batch)]


def _answer_weights(
    evidence: Evidence, questions: Sequence[Keyed]
) -> tuple[dict[str, Scorer], float]:
    by_kind = defaultdict(list)
    gathered = gather_all(evidence, [choice for choice, _ in questions])
    for (choice, key), rows in zip(questions, gathered, strict=True):
        names = ANSWER_FEATURES[choice.kind]
        used = [{name: row[name] for name in names if name in row} for row in rows]
        by_kind[choice.kind.value].append((used, key))
    scorers, outcomes = {}, []
    for kind, found in by_kind.items():
        groups, keys = [rows for rows, _ in found], [[key] for _, key in found]
        scorers[kind] = fit_choices(groups, keys, decay=ANSWER_DECAY)
        for rows, key in found:
            probabilities = softmax(scorers[kind](rows))
            outcomes.append((float(probabilities.max()), probabilities.argmax() == key))
    outcomes.sort(reverse=True)
    precisions = np.cumsum([is_right for _, is_right in outcomes]) / np.arange(1, len(outcomes) + 1)
    last = max(np.flatnonzero(precisions >= PRECISION), default=0)
    return scorers, round(outcomes[last][0], 4)


def _rivals(evidence: Evidence, choices: Sequence[Choice]) -> dict[str, list[Sequence[Features]]]:
    """For each scorer, for each question, its other options as rivals to option 0."""
    found: dict[str, list[Sequence[Features]]] = defaultdict(list)
    reader = evidence.models.reader
    for choice, rows in zip(choices, gather_all(evidence, choices), strict=True):
        key, groups = choice.options[0], defaultdict(list)
        for option, row in zip(choice.options[1:], rows[1:], strict=True):
            features = rival_features(reader, key, option, rows[0], row)
            groups[scorer_for(key, option)].append(features)
            if scorer_for(key, option) == "word":
                glances = (evidence.glance(choice.item, text) for text in (key, option))
                groups["glance"].append(rival_features(reader, key, option, *glances))
        for name, group in groups.items():
            found[name].append(group)
    return found
