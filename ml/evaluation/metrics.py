"""Ranking measures as the CDGP paper defines them, and bootstrap intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

RESAMPLES = 2000


@dataclass(frozen=True)
class Figure:
    subject: str
    measure: str
    value: float
    low: float
    high: float
    count: int
    paper: float | None = None


def ranking_scores(candidates: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """One question's scores, matching lower-cased strings."""
    wanted = {reference.lower() for reference in references}
    hits = [float(candidate.lower() in wanted) for candidate in candidates[:10]]
    hits += [0.0] * (10 - len(hits))
    ideal = [1.0] * len(wanted)
    return {
        "P@1": hits[0],
        "F1@3": 2 * sum(hits[:3]) / (3 + len(references)),
        "F1@10": 2 * sum(hits) / (10 + len(references)),
        "MRR@10": 1 / (hits.index(1.0) + 1) if any(hits) else 0.0,
        # The paper does not discount rank 2, and its ideal is the retrieved list, sorted.
        "paper NDCG@10": _paper_dcg(hits) / _paper_dcg(sorted(hits)[::-1]) if any(hits) else 0.0,
        "NDCG@10": _dcg(hits) / _dcg(ideal),
    }


def percentage(
    subject: str, measure: str, values: Sequence[float], groups: Sequence[str] = ()
) -> Figure:
    """The mean with its 95% interval. A group, such as a passage, is drawn whole."""
    _, group = np.unique(groups or range(len(values)), return_inverse=True)
    sums, sizes = np.bincount(group, weights=np.array(values, dtype=float)), np.bincount(group)
    drawn = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    low, high = np.percentile(sums[drawn].sum(axis=1) / sizes[drawn].sum(axis=1), [2.5, 97.5])
    value, low, high = (round(100 * float(x), 2) for x in (sums.sum() / sizes.sum(), low, high))
    return Figure(subject, measure, value, low, high, len(values))


def _paper_dcg(hits: Sequence[float]) -> float:
    return sum(hit / max(1.0, math.log2(rank)) for rank, hit in enumerate(hits, 1))


def _dcg(hits: Sequence[float]) -> float:
    return sum(hit / math.log2(rank + 1) for rank, hit in enumerate(hits, 1))
