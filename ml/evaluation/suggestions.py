"""Compares suggested blanks with those that teachers chose."""

from collections.abc import Iterator, Sequence

from ml.cloze import Cloze
from ml.commands.generate import blanks_for
from ml.datasets import LabelledPassage
from ml.evaluation.metrics import Figure, percentage
from ml.interface import Engine, Request, Status
from ml.progress import with_progress
from ml.text import WORD


def suggestion_figures(engine: Engine, passages: Sequence[LabelledPassage]) -> Iterator[Figure]:
    """Asks for as many blanks as the teacher made."""
    hits, chances, verdicts, names = [], [], [], []
    for passage in with_progress(passages, "passages"):
        text, human = passage.cloze.text, {gap.spans[0] for gap in passage.cloze.gaps}
        gaps = engine.suggest_blanks(text, len(human)).gaps
        words = [word.span() for word in WORD.finditer(text)]
        hits += [gap.spans[0] in human for gap in gaps]
        chances += [len(human.intersection(words)) / len(words)] * len(gaps)
        names += [passage.id] * len(gaps)
        blanks = blanks_for(engine, Cloze(text, gaps), Request(0), check=True)
        verdicts += [blank["verdict"] == Status.OK and "shortfall" not in blank for blank in blanks]
    yield percentage("suggested blanks", "also the teacher's", hits, names)
    yield percentage("random words", "also the teacher's", chances, names)
    yield percentage("suggested blanks", "ok with three distractors", verdicts, names)
