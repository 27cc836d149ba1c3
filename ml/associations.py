"""Which words teachers offer beside a key: weights learned from option sets, with no context."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ml.datasets import LabelledPassage
from ml.storage import read_json, write_json

Associations = dict[str, dict[str, float]]

FILENAME = "associations.json.gz"
# Two distractors of one question say less about each other than a key and its distractor.
INDIRECT_WEIGHT = 0.3
MOST_KEPT = 60


def learn_associations(passages: Iterable[LabelledPassage]) -> Associations:
    """For each option, the others seen with it, strongest first."""
    weights: Associations = defaultdict(lambda: defaultdict(float))
    for passage in passages:
        for index, distractors in enumerate(passage.distractors):
            options = [option.lower() for option in (passage.cloze.key(index), *distractors)]
            for place, word in enumerate(options):
                for other in options:
                    if word and other and other != word:
                        weights[word][other] += INDIRECT_WEIGHT if place else 1
    return {
        word: dict(sorted(others.items(), key=lambda pair: -pair[1]))
        for word, others in weights.items()
    }


def save_associations(tables: dict[str, Associations], folder: Path) -> None:
    """One table per data set."""
    write_json(folder / FILENAME, {name: pruned(table) for name, table in tables.items()})


def load_associations(folder: Path) -> dict[str, Associations]:
    return read_json(folder / FILENAME)


def pruned(associations: Associations) -> Associations:
    """Options seen in one question only are left out: their weights would spell that question."""
    return {
        word: {other: round(weight, 1) for other, weight in list(others.items())[:MOST_KEPT]}
        for word, others in sorted(associations.items())
        if len(others) > 3
    }
