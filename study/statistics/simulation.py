"""Made-up participants with known rates, for rehearsing a study and for checking the intervals."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import sqrt
from random import Random
from statistics import NormalDist

from study.design import Design
from study.statistics.findings import PAPER_CORRECT, PAPER_GUESSES
from study.statistics.observations import HUMAN, Observation

NORMAL = NormalDist()


@dataclass(frozen=True)
class Truth:
    """Each response is a threshold on a standard normal, so the rates hold over the population.

    The effects are shares of that normal's variance: of a participant or an item as a whole, and
    of each one's reaction to an arm.
    """

    correct: Mapping[str, float] = field(default_factory=lambda: PAPER_CORRECT)
    guesses: float = PAPER_GUESSES
    rating_shift: float = -0.3  # generated distractors feel easier
    participant: float = 0.10
    item: float = 0.15
    participant_by_arm: float = 0.02
    item_by_arm: float = 0.08


def rating_cuts(categories: int) -> list[float]:
    return [-2 + 4 * step / categories for step in range(1, categories)]


def simulate(
    design: Design, participants: int, scales: Mapping[str, int], truth: Truth, seed: int
) -> list[Observation]:
    random = Random(seed)
    effects: dict[tuple[str, ...], float] = defaultdict(lambda: random.gauss(0, 1))
    shares = truth.participant, truth.item, truth.participant_by_arm, truth.item_by_arm

    def draw(outcome: str, who: str, item: str, arm: str) -> float:
        sources = (who,), (item,), (who, arm), (item, arm)
        pairs = zip(shares, sources, strict=True)
        shared = sum(sqrt(share) * effects[(outcome, *source)] for share, source in pairs)
        return shared + random.gauss(0, sqrt(1 - sum(shares)))

    def respond(who: str, item: str, arm: str) -> Observation:
        generated = arm != HUMAN
        rate = truth.correct.get(arm, PAPER_CORRECT["cdgp"])
        correct = draw("correct", who, item, arm) < NORMAL.inv_cdf(rate)
        guess_correct = draw("guess", who, item, arm) < NORMAL.inv_cdf(truth.guesses)
        shift = truth.rating_shift * generated
        ratings = {
            scale: 1 + bisect(rating_cuts(size), draw(f"rating {scale}", who, item, arm) + shift)
            for scale, size in scales.items()
        }
        guess = guess_correct == generated if HUMAN in design.arms else None
        return Observation(who, item, arm, correct, guess, ratings)

    return [
        respond(f"simulated-{place + 1}", f"P{passage + 1}-Q{blank + 1}", arm)
        for place in range(participants)
        for passage, arms in design.layout(place).items()
        for blank, arm in enumerate(arms)
    ]
