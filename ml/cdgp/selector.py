"""The distractor selector: four features, each scaled over the candidates, and a weighted sum."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from ml.cdgp.stems import stem_of
from ml.cloze import Span
from ml.interface import FEATURE_LABELS, Candidate
from ml.language.tagging import tags_at

PAPER_WEIGHTS = (0.6, 0.15, 0.15, 0.1)
SENTENCE_REACH = 30
TAGGING_REACH = 4  # spaCy's tagger sees no further than this


class Distances(Protocol):
    """One minus the cosine of two vectors."""

    def word_distance(self, first: str, second: str) -> float: ...

    def sentence_distance(self, first: str, second: str) -> float: ...


def four_features(
    text: str, span: Span, confidences: Mapping[str, float], vectors: Distances
) -> dict[str, dict[str, float]]:
    """The scaled features of each candidate, under the names of FEATURE_LABELS."""
    sentence, near = stem_of(text, span, SENTENCE_REACH), stem_of(text, span, TAGGING_REACH)
    key, words = sentence.key, list(confidences)
    key_tag, *tags = tags_at([(near.filled(word), len(near.before)) for word in (key, *words)])
    columns = (
        list(confidences.values()),
        [vectors.word_distance(key, word) for word in words],
        [vectors.sentence_distance(sentence.filled(key), sentence.filled(w)) for w in words],
        [float(tag == key_tag) for tag in tags],
    )
    rows = zip(*map(min_max, columns), strict=True)
    return {
        word: dict(zip(FEATURE_LABELS, row, strict=True))
        for word, row in zip(words, rows, strict=True)
    }


def select(
    features: Mapping[str, Mapping[str, float]], weights: Sequence[float] = PAPER_WEIGHTS
) -> list[Candidate]:
    """Best first."""
    candidates = [
        Candidate(word, sum(w * s for w, s in zip(weights, scores.values(), strict=True)), scores)
        for word, scores in features.items()
    ]
    return sorted(candidates, key=lambda candidate: -candidate.score)


def min_max(values: Sequence[float]) -> list[float]:
    """Equal values rank nothing; they stay as they are, so that "all match" still shows as 1."""
    low, high = min(values, default=0.0), max(values, default=0.0)
    if high == low:
        return [min(1.0, max(0.0, value)) for value in values]
    return [(value - low) / (high - low) for value in values]
