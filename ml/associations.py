"""Which words teachers offer beside a key: weights learned from option sets, with no context."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ml.datasets import LabelledPassage

Associations = dict[str, dict[str, float]]

# Two distractors of one question say less about each other than a key and its distractor.
INDIRECT_WEIGHT = 0.3


def learn_associations(passages: Iterable[LabelledPassage]) -> Associations:
    weights: dict[str, Counter[str]] = defaultdict(Counter)
    for passage in passages:
        for index, distractors in enumerate(passage.distractors):
            options = [option.lower() for option in (passage.cloze.key(index), *distractors)]
            for place, word in enumerate(options):
                for other in options:
                    if word and other and other != word:
                        weights[word][other] += INDIRECT_WEIGHT if place else 1  # type: ignore[assignment]
    return {word: dict(others.most_common()) for word, others in weights.items()}
