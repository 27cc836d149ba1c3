"""How many participants an equivalence test takes."""

from bisect import bisect_left
from dataclasses import dataclass
from math import sqrt

from study.design import Design
from study.statistics.clustered import ALPHA, MIN_CLUSTERS, t_quantile
from study.statistics.findings import Plan

POWER = 0.8
MAX_PARTICIPANTS = 5000


@dataclass(frozen=True)
class Clustering:
    """The assumed shares of a response's variance that come from its participant and its item."""

    participant: float
    item: float


GUESSES = Clustering(participant=0.07, item=0.12)
# Each participant and each item meets both arms, so only its reaction to an arm is left.
DIFFERENCES = Clustering(participant=0.02, item=0.05)
MARGINS = 0.05, 0.1, 0.15


@dataclass(frozen=True)
class SampleSize:
    margin: float
    for_guesses: int | None
    for_correct: int | None


def sample_sizes(design: Design, plan: Plan) -> list[SampleSize]:
    """At the plan's own margins and some usual ones."""
    return [
        SampleSize(
            margin,
            participants_needed(design, GUESSES, margin),
            participants_needed(design, DIFFERENCES, margin, difference=True),
        )
        for margin in sorted({*MARGINS, plan.guess_margin, plan.correct_margin})
    ]


def participants_needed(
    design: Design, clustering: Clustering, margin: float, *, difference: bool = False
) -> int | None:
    """For a true effect of nothing and rates of one half, the noisiest case; in whole blocks.

    The test is of a mean over two arms, or of their ``difference``. None means that no number
    is enough: only more passages reduce the part of the error that comes from the items.
    """
    arms = len(design.arms)
    responses_each = 2 * design.passages_each * design.blanks / arms
    residual = 1 - clustering.participant - clustering.item

    def is_enough(participants: int) -> bool:
        passages = min(design.passages, participants // arms * design.passages_each)
        items = passages * design.blanks
        if min(participants, items) < MIN_CLUSTERS:
            return False
        share = (clustering.participant + residual / responses_each) / participants
        error = sqrt(share + clustering.item / items) * (1 if difference else 0.5)
        df = min(participants, items) - 1
        return margin >= error * (t_quantile(df, 1 - ALPHA) + t_quantile(df, (1 + POWER) / 2))

    sizes = range(arms, MAX_PARTICIPANTS + 1, arms)
    position = bisect_left(sizes, True, key=is_enough)
    return sizes[position] if position < len(sizes) else None
