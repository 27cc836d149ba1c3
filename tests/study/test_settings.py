"""The design form, sharing, deleting, and what the pages cost."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cloze_site.jobs.running import run_pending
from exams.models import Answer, Exam
from study.lifecycle import open_study
from study.materials import materials_of
from study.models import Study
from tests.exams.pages import Visitor
from tests.study.factories import (
    address,
    agree,
    enrol,
    finish,
    follow,
    hand_in,
    manage,
    opened,
    prepared,
    unzipped,
)

pytestmark = pytest.mark.django_db
PAGES = ["overview", "design", "materials", "consent", "people", "results", "items", "record"]


def redesign(study, **fields):
    page = manage(study, "design").press("Save the design", **fields)
    study.refresh_from_db()
    run_pending()
    return page


def test_saving_an_unchanged_form_records_nothing(teacher):
    study = prepared(teacher)
    redesign(study)
    manage(study, "consent").press("Save", consent=study.consents.get().text.replace("\n", "\r\n"))
    assert [event.action for event in study.events.all()] == ["create", "add passages"]


def test_counts_arms_scales_and_labels_reach_the_participant(teacher):
    study = prepared(teacher)
    redesign(
        study,
        arms=["human", "default", "open"],
        blanks_per_arm=1,
        passages_each=2,
        distractor_count=2,
        human_label="<b>A teacher</b>",
        name1="natural",
        question1="Do they sound natural?",
        labels1="No\r\n\r\nYes",
    )
    assert ("blanks_per_arm", "5", "1") in study.events.values_list("subject", "before", "after")
    open_study(study)
    visitor = agree(study)
    assert [len(menu) - 1 for menu in visitor.page.xpath("//select")] == [3] * 6
    assert "In 4 of the 6 questions, a computer" in hand_in(visitor).text()
    assert "<b>A teacher</b>" in follow(visitor, "Continue").text()
    for _ in range(5):
        visitor.press("Next", guess="a", scale0="1", scale1="2")
    assert "Text 2" in visitor.text()
    visitor.press("Finish", guess="a", scale0="1", scale1="2")
    table = manage(study, "results").page.xpath("//*[@aria-label='Ratings of natural']//tr")
    assert [[cell.text_content() for cell in row] for row in table[:3]] == [
        ["Rating", "human", "default", "open"],
        ["1 No", "0", "0", "0"],
        ["2 Yes", "2", "2", "2"],
    ]


def test_the_split_can_be_kept_from_participants(teacher):
    visitor = hand_in(agree(opened(teacher, discloses_split=False)))
    assert "a computer wrote" not in visitor.text() + follow(visitor, "Continue").text()


def test_without_a_human_arm_nobody_guesses_origins(teacher):
    study = opened(teacher, arms=["default", "cdgp"])
    assert "Who do you think" not in follow(hand_in(agree(study)), "Continue").text()
    for _ in range(5):
        finish(enrol(study))
    assert "tell who wrote" not in manage(study, "results").text()
    assert "plots/guesses.png" not in unzipped(manage(study, "download").response.content)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"arms": ["human"]}, "Tick at least two."),
        ({"passages_each": 3}, "more passages than are drawn"),
        ({"passage_count": 100, "blanks_per_arm": 11}, "2,200 blanks in all"),
        ({"passage_count": 9, "passages_each": 9, "blanks_per_arm": 6}, "108 questions each"),
        ({"guess_margin": 0}, "greater than or equal to 1"),
        ({"human_label": "a computer"}, "must differ"),
        ({"labels0": "Only one"}, "Give 2 to 11 labels"),
        ({"labels0": ""}, "Give 2 to 11 labels"),
        ({"name0": "$x$"}, "Use a to z"),
        ({"name1": "difficulty", "question1": "Again?", "labels1": "a\nb"}, "a name of its own"),
        ({"name0": "", "question0": "", "labels0": ""}, "at least one rating scale"),
    ],
)
def test_a_design_that_cannot_work_is_refused(teacher, fields, message):
    study = Study.objects.create(owner=teacher, title="Word choice", passage_count=2)
    page = redesign(study, title="Typed", **fields)
    assert message in page.text()
    assert (page.value("title"), study.title) == ("Typed", "Word choice")


def test_a_completion_link_must_be_a_web_address(teacher):
    page = manage(prepared(teacher), "consent").press("Save", completion_url="ftp://example.org/")
    assert "Enter a valid URL" in page.text()


def test_a_researcher_reads_everything_but_identities_until_access_ends(teacher, other_teacher):
    study = opened(teacher)
    manage(study, "consent").press("Save", completion_url="https://example.org/?cc=PAYME")
    pseudonym = finish(enrol(study, name="Zoe Quill", panel_id="panel-77")).pseudonym
    owner = manage(study, "people")
    assert "Zoe Quill panel-77" in owner.text()
    assert "Invite them" in owner.press("Give read-only access", email="no@example.org").text()
    owner.press("Give read-only access", email="OTHER@example.org")

    researcher = Visitor(other_teacher)
    seen = b"".join(researcher.open(address(study, route)).response.content for route in PAGES)
    seen += b"".join(
        unzipped(researcher.open(address(study, "download")).response.content).values()
    )
    assert pseudonym.encode() in seen
    assert not [secret for secret in (b"Quill", b"panel-77", b"PAYME") if secret in seen]
    assert "Shared with you" in researcher.open("/studies/").text()
    owner.press("Remove access")
    assert researcher.open(address(study)).response.status_code == 404


def test_deleting_a_study_deletes_its_answers(teacher):
    study = opened(teacher)
    finish(enrol(study))
    manage(study).press("Delete this study")
    assert not (Study.objects.exists() or Exam.objects.exists() or Answer.objects.exists())


def test_pages_make_as_many_queries_for_a_large_study_as_for_a_small_one(
    teacher_client, teacher, monkeypatch
):
    monkeypatch.setattr("study.plots.run_plotter", lambda order: [b""] * len(order))

    def cost(participants, **design):
        study = opened(teacher, **design)
        for _ in range(participants):
            finish(enrol(study, name="Zoe"))
        paths = [address(study, route) for route in (*PAGES, "download", "identities")]
        paths += ["/studies/", materials_of(study)[0].passage.get_absolute_url()]
        steps = [lambda path=path: teacher_client.get(path) for path in paths]
        steps.append(lambda: follow(hand_in(agree(study)), "Continue"))
        counts = []
        for step in steps:
            with CaptureQueriesContext(connection) as queries:
                step()
            counts.append(len(queries))
        return counts

    assert cost(1, passage_count=1, blanks_per_arm=1) == cost(4, passage_count=3)
