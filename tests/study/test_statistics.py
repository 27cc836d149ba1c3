from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.sandwich_covariance import cov_cluster_2groups

from study.design import Design
from study.statistics import clustered, coverage
from study.statistics.clustered import Estimate
from study.statistics.coverage import PLAN
from study.statistics.findings import analyse
from study.statistics.planning import GUESSES, participants_needed
from study.statistics.simulation import Truth, simulate


def simulated(seed=1, participants=40, passages=10, **truth):
    design = Design(seed, PLAN.arms, passages, blanks=10)
    return simulate(design, participants, PLAN.scales, Truth(**truth), seed)


def test_the_planted_rates_are_recovered():
    human, cdgp = analyse(simulated(participants=2000, passages=1000), PLAN).arms
    assert human.correct.value == pytest.approx(0.505, abs=0.015)
    assert cdgp.correct.value == pytest.approx(0.66, abs=0.015)
    assert cdgp.detection.value == pytest.approx(0.53, abs=0.015)


def test_the_coverage_check_runs_and_its_estimates_centre_on_the_truth():
    for result in coverage.measure(40, participants=40, passages=10, truth=Truth()).values():
        assert result.mean_estimate == pytest.approx(result.truth, abs=0.025)
        assert result.covered >= 0.85


def test_standard_errors_are_those_of_statsmodels():
    rows = simulated()
    human, cdgp = analyse(rows, PLAN).arms

    def error(own, columns):
        fit = OLS([float(row.correct) for row in own], np.array([columns(r) for r in own])).fit()
        participants = np.unique([row.participant for row in own], return_inverse=True)[1]
        items = np.unique([row.item for row in own], return_inverse=True)[1]
        return cov_cluster_2groups(fit, participants, items)[0][-1, -1] ** 0.5

    human_rows = [row for row in rows if row.arm == "human"]
    assert human.correct.error == pytest.approx(error(human_rows, lambda row: [1.0]))
    # statsmodels also scales by (n - 1) / (n - 2) for the second coefficient.
    gap = error(rows, lambda row: [1.0, row.arm == "cdgp"]) * (398 / 399) ** 0.5
    assert cdgp.correct_difference.error == pytest.approx(gap)


@pytest.mark.parametrize("source", ["participant", "item"])
def test_intervals_widen_when_answers_cluster(source):
    def width(**effects):
        none = dict.fromkeys(["participant", "item", "participant_by_arm", "item_by_arm"], 0)
        rate = analyse(simulated(passages=2, **{**none, **effects}), PLAN).arms[0].correct
        return rate.high - rate.low

    assert width(**{source: 0.8}) > 1.4 * width()


def test_ratings_are_compared_by_order_alone():
    rows = simulated()
    stretched = [replace(r, ratings={"difficulty": r.ratings["difficulty"] ** 2}) for r in rows]
    plain, squared = (analyse(x, PLAN).arms[1].ratings["difficulty"] for x in (rows, stretched))
    assert plain.superiority == squared.superiority
    cdgp, human = ([r.ratings["difficulty"] for r in rows if r.arm == a] for a in ("cdgp", "human"))
    assert plain.superiority.value == pytest.approx(stats.mannwhitneyu(cdgp, human)[0] / 200**2)
    assert plain.counts == tuple(cdgp.count(n) for n in range(1, 6))


def test_equivalence_is_two_one_sided_t_tests():
    test = clustered.equivalence(Estimate(0.53, 400, 0.03, 39, 0.47, 0.59), 0.5, margin=0.1)
    assert test.p == pytest.approx(stats.t.cdf((0.53 - 0.6) / 0.03, 39))
    assert test.equivalent and not test.differs


def test_finding_no_difference_is_not_finding_equivalence():
    test = analyse(simulated(participants=6, guesses=0.5), PLAN).arms[1].detection_equivalence
    assert not test.differs and not test.equivalent


def test_a_habit_of_one_guess_is_no_detection():
    human, cdgp = analyse([replace(r, guessed_generated=True) for r in simulated()], PLAN).arms
    assert (human.guesses.value, cdgp.guesses.value, cdgp.detection.value) == (0, 1, 0.5)
    assert 0.8 < cdgp.guesses.low < cdgp.guesses.high <= 1


def test_too_few_participants_give_no_interval():
    cdgp = analyse(simulated(participants=4), PLAN).arms[1]
    assert cdgp.correct.low is cdgp.correct_equivalence is cdgp.detection_equivalence is None


def test_the_planned_sample_size_has_about_the_power_promised():
    size = participants_needed(Design(0, PLAN.arms, 10, 10), GUESSES, margin=0.1)
    runs = (analyse(simulated(seed, size, guesses=0.5), PLAN) for seed in range(100))
    assert 0.7 <= fmean(run.arms[1].detection_equivalence.equivalent for run in runs) <= 0.92


def test_no_number_of_participants_makes_up_for_too_few_items():
    assert participants_needed(Design(0, PLAN.arms, 1, 10), GUESSES, margin=0.05) is None
