"""How often the intervals hold the truth: ``python -m study.statistics.coverage``."""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from study.design import Design
from study.statistics.clustered import Estimate
from study.statistics.findings import Plan, analyse
from study.statistics.observations import HUMAN
from study.statistics.simulation import NORMAL, Truth, rating_cuts, simulate

PLAN = Plan((HUMAN, "cdgp"), {"difficulty": 5}, guess_margin=0.1, correct_margin=0.1)
ACCEPTABLE = 0.92, 0.98


@dataclass(frozen=True)
class Coverage:
    truth: float
    mean_estimate: float
    covered: float


def true_superiority(truth: Truth, categories: int) -> float:
    def shares(shift: float) -> list[float]:
        edges = [0, *(NORMAL.cdf(cut - shift) for cut in rating_cuts(categories)), 1]
        return [high - low for low, high in pairwise(edges)]

    human = shares(0)
    generated = enumerate(shares(truth.rating_shift))
    return sum(share * (sum(human[:n]) + human[n] / 2) for n, share in generated)


def measure(runs: int, participants: int, passages: int, truth: Truth) -> dict[str, Coverage]:
    """Every run draws new participants and new items."""
    seen: dict[tuple[str, float], list[Estimate]] = defaultdict(list)
    correct, superiority = truth.correct, true_superiority(truth, 5)
    for seed in range(runs):
        design = Design(seed, PLAN.arms, passages, blanks=10)
        human, cdgp = analyse(simulate(design, participants, PLAN.scales, truth, seed), PLAN).arms
        for name, value, estimate in (
            ("correct, human", correct[HUMAN], human.correct),
            ("correct, cdgp", correct["cdgp"], cdgp.correct),
            ("correct, difference", correct["cdgp"] - correct[HUMAN], cdgp.correct_difference),
            ("guesses, human", truth.guesses, human.guesses),
            ("guesses, cdgp", truth.guesses, cdgp.guesses),
            ("guesses, both", truth.guesses, cdgp.detection),
            ("rating superiority", superiority, cdgp.ratings["difficulty"].superiority),
        ):
            assert estimate
            seen[name, value].append(estimate)
    return {
        name: Coverage(value, fmean(e.value for e in all_), fmean(_holds(e, value) for e in all_))
        for (name, value), all_ in seen.items()
    }


def _holds(estimate: Estimate, value: float) -> bool:
    low, high = estimate.low, estimate.high
    return low is not None and high is not None and low <= value <= high


def main() -> int:
    parser = argparse.ArgumentParser(description="Coverage of the 95% intervals, on simulated data")
    parser.add_argument("--runs", type=int, default=500)
    parser.add_argument("--participants", type=int, default=40)
    parser.add_argument("--passages", type=int, nargs="+", default=[1, 4, 10, 20])
    arguments = parser.parse_args()
    shares = []
    print("Simulated data\npassages  measure               truth   mean  covered")
    for passages in arguments.passages:
        results = measure(arguments.runs, arguments.participants, passages, Truth())
        for name, result in results.items():
            figures = f"{result.truth:6.3f} {result.mean_estimate:6.3f} {result.covered:8.1%}"
            print(f"{passages:8}  {name:20} {figures}")
            shares.append(result.covered)
    return 0 if ACCEPTABLE[0] <= min(shares) and max(shares) <= ACCEPTABLE[1] else 1


if __name__ == "__main__":
    raise SystemExit(main())
