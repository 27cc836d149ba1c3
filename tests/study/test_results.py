"""The dashboard and the download."""

import io
import json
import re
from dataclasses import replace

import pandas as pd
import pytest

from exams.attempts import submit
from exams.models import Student
from ml.sources import model_version
from study.dataset import collected
from study.lifecycle import create_study
from study.plots import plots_of
from study.rehearsal import rehearsed
from study.statistics.simulation import Truth, simulate
from tests.exams.factories import make_draft
from tests.exams.pages import Visitor
from tests.study.factories import (
    address,
    attempt_of,
    enrol,
    finish,
    go_idle,
    manage,
    opened,
    prepared,
    rows_of,
    story,
    unzipped,
)

pytestmark = pytest.mark.django_db


def downloaded(study):
    return unzipped(manage(study, "download").response.content)


def frame(data):
    return pd.read_csv(io.BytesIO(data), keep_default_na=False, na_values=[""])


def test_planted_rates_come_back_through_the_database(teacher):
    study = opened(teacher, passage_count=5)
    rows = iter(simulate(study.design(5), 40, study.plan.scales, Truth(), seed=3))
    planted = []
    for _ in range(40):
        own = {number: next(rows) for number in range(1, 11)}
        planted += own.values()
        finish(
            enrol(study),
            right=lambda answer, own=own: own[answer.number].correct,
            guess=lambda answer, own=own: own[answer.number].guessed_generated,
            rating=lambda answer, own=own: own[answer.number].ratings["difficulty"],
        )
    stored = [row.observation for row in collected(study).responses]
    assert [replace(r, participant="") for r in stored] == [
        replace(r, participant="") for r in planted
    ]

    files = downloaded(study)
    estimates = frame(files["estimates.csv"]).set_index(["measure", "arm"])
    truth = {("correct", "human"): 0.505, ("correct", "cdgp"): 0.66, ("detection", "cdgp"): 0.53}
    page = manage(study, "results").text()
    for measure, rate in truth.items():
        found = estimates.loc[measure]
        assert abs(found.estimate - rate) < 3 * found.standard_error < 0.15
        assert f"{found.estimate:.1%} {found.low:.1%} to {found.high:.1%} {rate:.1%}" in page
    responses, items = frame(files["responses.csv"]), frame(files["items.csv"])
    assert responses.groupby("arm").correct.mean().to_dict() == pytest.approx(
        estimates.loc["correct"].estimate.to_dict()
    )
    assert items.set_index(["item", "arm"]).facility.to_dict() == pytest.approx(
        responses.groupby(["item", "arm"]).correct.mean().to_dict()
    )


@pytest.mark.parametrize(
    ("guess", "verdict"),
    [
        (lambda answer: answer.arm == "cdgp", "cdgp can be told apart from human."),
        (lambda answer: answer.arm == "human", "the wrong way round"),
        (lambda answer: answer.number < 6, "Undecided"),
    ],
)
def test_the_dashboard_says_in_words_what_the_tests_found(teacher, monkeypatch, guess, verdict):
    monkeypatch.setattr("study.plots.run_plotter", lambda order: [b""] * len(order))
    study = opened(teacher, guess_margin=1)
    assert "Nobody has finished yet" in manage(study, "results").text()
    finish(enrol(study), right=lambda answer: answer.arm == "cdgp", guess=guess)
    assert "too little data" in manage(study, "results").text()
    for _ in range(7):
        finish(enrol(study), right=lambda a: a.arm == "cdgp" or a.number == 1, guess=guess)
    page = manage(study, "results")
    assert verdict in page.text("guesses")
    assert "cdgp is easier than human." in page.text("correct")


def test_unfinished_participants_are_marked_not_dropped(teacher):
    study = opened(teacher)
    finish(enrol(study))
    submit(attempt_of(enrol(study)))
    go_idle(enrol(study))
    rows = rows_of(downloaded(study)["responses.csv"])
    assert [(r["status"], r["analysed"], r["correct"], r["guess"]) for r in rows[::10]] == [
        ("finished", "1", "1", "generated"),
        ("under_way", "0", "0", ""),
        ("abandoned", "0", "", ""),
    ]
    assert 0 <= float(rows[0]["answer_seconds"]) <= float(rows[0]["test_seconds"]) < 60
    assert collected(study).findings.participants == 1


def test_the_download_describes_itself_and_no_cell_can_run(teacher):
    text = "Type [None|=1+1|a<b|陳] and [NA|-ing|@home|painted] here."
    study = opened(teacher, [make_draft(text, "+SUM(A1)")], blanks_per_arm=1)
    for _ in range(2):
        finish(enrol(study, name="=Zoe"))
    files = downloaded(study)
    tables = {name: rows_of(data) for name, data in files.items() if name.endswith(".csv")}
    tables["identities"] = rows_of(manage(study, "identities").response.content)
    cells = {cell for rows in tables.values() for row in rows for cell in row.values()}
    assert {"'=1+1", "'-ING", "'+SUM(A1)", "'=Zoe", "陳"} <= cells
    assert not [cell for cell in cells if re.match(r"[=+@]|-\D", cell)]
    assert set(frame(files["responses.csv"]).key) == {"None", "NA"}

    described = {(row["file"], row["column"]) for row in tables.pop("codebook.csv")}
    del tables["identities"]
    assert described == {(name, column) for name, rows in tables.items() for column in rows[0]}
    assert {row["model_version"] for row in tables["items.csv"]} == {"", model_version("cdgp")}
    assert [row["shared"] for row in tables["overlap.csv"]] == ["0", "1"]
    design = json.loads(files["design.json"])
    assert (design["seed"], design["guess_margin"], design["simulated"]) == (7, 10, False)
    assert design["passages"][0]["text"] == "Type [[None]] and [[NA]] here."
    assert [arm for place in design["places"] for arm in place["arms"]] == [
        row["arm"] for row in tables["responses.csv"]
    ]
    assert sum(name.startswith("plots/") for name in files) == 6
    assert b"SIMULATED" not in files["README.txt"] + files["plots/correct.svg"]


def test_simulated_data_is_labelled_wherever_it_shows_and_is_never_stored(teacher):
    study = prepared(teacher, [story()])
    owner = Visitor(teacher)
    for route in ("results", "items"):
        assert "Simulated data." in owner.open(address(study, route) + "?simulated").text()
    response = owner.open(address(study, "download") + "?simulated").response
    files = unzipped(response.content)
    assert "SIMULATED" in response["Content-Disposition"]
    assert files["README.txt"].startswith(b"SIMULATED DATA")
    assert json.loads(files["design.json"])["simulated"]
    for name in ("responses.csv", "items.csv", "estimates.csv"):
        assert set(frame(files[name]).simulated) == {1}
    for name in plots_of(rehearsed(study)):
        assert b"SIMULATED DATA" in files[f"plots/{name}.svg"]
    assert len(frame(files["responses.csv"])) == 400
    assert not Student.objects.exists()


def test_a_study_without_passages_has_empty_results(teacher):
    study = create_study(teacher, "Word choice")
    assert rows_of(downloaded(study)["responses.csv"]) == []
    page = Visitor(teacher).open(address(study, "results") + "?simulated")
    assert "cannot be rehearsed yet. No passage has been drawn" in page.text()
