"""Estimates whose standard errors allow for clustering by participant and by item.

An estimate is written as a sum of one small term per response, its influence. The variance is
then the two-way sandwich of Cameron, Gelbach and Miller: by participant, plus by item, minus by
response, which both of those count.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import sqrt

from study.statistics.observations import Observation

MIN_CLUSTERS = 5  # with fewer participants or items, the sandwich says next to nothing
LEVEL = 0.95
ALPHA = 0.05


@dataclass(frozen=True)
class Estimate:
    """Without enough data there is a value but no ``error``, and so no interval."""

    value: float
    responses: int
    error: float | None = None
    df: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Equivalence:
    """Two one-sided tests that the truth lies within ``margin`` of ``centre``."""

    centre: float
    margin: float
    low: float  # of the 90% interval, which fits inside the margin just when p < 0.05
    high: float
    p: float
    differs: bool  # the 95% interval leaves out the centre

    @property
    def equivalent(self) -> bool:
        return self.p < ALPHA


@dataclass(frozen=True)
class Statistic:
    value: float
    influences: Sequence[tuple[Observation, float]]

    def __add__(self, other: "Statistic") -> "Statistic":
        return Statistic(self.value + other.value, [*self.influences, *other.influences])

    def __mul__(self, factor: float) -> "Statistic":
        return Statistic(self.value * factor, [(row, x * factor) for row, x in self.influences])

    def __sub__(self, other: "Statistic") -> "Statistic":
        return self + other * -1


def mean(rows: Sequence[Observation], score: Callable[[Observation], float | None]) -> Statistic:
    scores = [float(score(row) or 0) for row in rows]
    value = sum(scores) / len(scores)
    pairs = zip(rows, scores, strict=True)
    return Statistic(value, [(row, (x - value) / len(scores)) for row, x in pairs])


def superiority(
    first: Sequence[Observation], second: Sequence[Observation], scale: str
) -> Statistic:
    """The chance that a rating from ``first`` exceeds one from ``second``; a tie counts half.

    It uses only the order of the categories, never the distance between them.
    """

    def share_below(rows: Sequence[Observation], others: Sequence[Observation]) -> Statistic:
        theirs = [row.ratings[scale] for row in others]
        below = {
            rating: sum((x < rating) + (x == rating) / 2 for x in theirs) / len(theirs)
            for rating in {row.ratings[scale] for row in rows}
        }
        return mean(rows, lambda row: below[row.ratings[scale]])

    ours = share_below(first, second)
    return Statistic(ours.value, (ours - share_below(second, first)).influences)


def rate(statistic: Statistic) -> Estimate:
    """A Wilson interval on the effective number of responses, so it stays between 0 and 1."""
    value, responses = statistic.value, len(statistic.influences)
    if not (spread := _spread(statistic)):
        return Estimate(value, responses)
    variance, df = spread
    z = t_quantile(df, (1 + LEVEL) / 2)
    # Identical responses show no spread: credit them with one response per cluster.
    size = value * (1 - value) / variance if variance else df + 1
    centre = (value + z**2 / (2 * size)) / (1 + z**2 / size)
    reach = z * sqrt(value * (1 - value) / size + (z / (2 * size)) ** 2) / (1 + z**2 / size)
    error = sqrt(variance) or reach / z
    return Estimate(value, responses, error, df, max(0, centre - reach), min(1, centre + reach))


def difference(statistic: Statistic) -> Estimate:
    """A t interval for the difference of two rates."""
    value, responses = statistic.value, len(statistic.influences)
    spread = _spread(statistic)
    if not spread or not spread[0]:
        return Estimate(value, responses)
    error, df = sqrt(spread[0]), spread[1]
    reach = t_quantile(df, (1 + LEVEL) / 2) * error
    return Estimate(value, responses, error, df, max(-1, value - reach), min(1, value + reach))


def equivalence(estimate: Estimate, centre: float, margin: float) -> Equivalence | None:
    from scipy.special import stdtr

    if not (estimate.error and estimate.df) or estimate.low is None or estimate.high is None:
        return None
    room = margin - abs(estimate.value - centre)
    p = float(stdtr(estimate.df, -room / estimate.error))
    reach = t_quantile(estimate.df, 1 - ALPHA) * estimate.error
    differs = not estimate.low <= centre <= estimate.high
    return Equivalence(centre, margin, estimate.value - reach, estimate.value + reach, p, differs)


def t_quantile(df: float, probability: float) -> float:
    from scipy.special import stdtrit  # late, and not scipy.stats, to keep web processes small

    return float(stdtrit(df, probability))


def _spread(statistic: Statistic) -> tuple[float, float] | None:
    """The variance and its degrees of freedom."""
    terms = statistic.influences
    by_participant, participants = _sandwich((row.participant, x) for row, x in terms)
    by_item, items = _sandwich((row.item, x) for row, x in terms)
    if min(participants, items) < MIN_CLUSTERS:
        return None
    by_response, _ = _sandwich(enumerate(x for _, x in terms))
    # The subtraction can overshoot in a small sample, even to below zero.
    variance = max(
        by_participant + by_item - by_response, min(by_participant, by_item, by_response)
    )
    if variance < 1e-15:
        variance = by_response if by_response > 1e-15 else 0
    return variance, min(participants, items) - 1


def _sandwich(terms: Iterable[tuple[object, float]]) -> tuple[float, int]:
    sums: dict[object, float] = defaultdict(float)
    for cluster, term in terms:
        sums[cluster] += term
    count = len(sums)
    return count / max(1, count - 1) * sum(total**2 for total in sums.values()), count
