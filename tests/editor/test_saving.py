"""Undo, two tabs, repeated requests, and results that arrive in the middle of editing."""

import random
import re
from itertools import pairwise

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from cloze_site.jobs.models import Job
from cloze_site.jobs.running import run_pending
from generator.editing.actions import LABELS
from generator.editing.history import state_of
from generator.pasting import SAMPLE
from ml.text import WORD
from tests.editor.desk import Desk
from tests.support.engine import WordListEngine


@pytest.fixture
def meanwhile(monkeypatch):
    """Runs an edit once, after the worker has read the passage and before it has an answer."""

    def arrange(method, edit):
        original = getattr(WordListEngine, method)

        def interrupted(*arguments, **options):
            monkeypatch.setattr(WordListEngine, method, original)
            edit()
            return original(*arguments, **options)

        monkeypatch.setattr(WordListEngine, method, interrupted)

    return arrange


def test_a_second_tab_is_told_and_changes_nothing(paste, teacher_client):
    first = paste()
    second = Desk(teacher_client, first.pk)
    first.type(1, 0, "ended")
    assert "another tab" in second.type(1, 0, "slept", expect=409)
    assert first.distractors[0] == ["ended"]


def test_an_edit_whose_reply_was_lost_is_made_once(paste):
    desk = paste()
    for _ in range(2):
        desk.click("tea", token="abc", revision=0)
    assert desk.items[-1].key == "tea"


def test_a_spell_of_typing_is_one_step_to_undo(paste):
    desk = paste().generate()
    for text in ("e", "end", "ended"):
        desk.type(1, 0, text)
    assert desk.send("undo") == "Undone: typing an option."
    assert desk.distractors[0][0] == "painted"
    desk.send("undo")
    assert desk.refused("undo") == "There is nothing to undo."


def test_undoing_make_me_a_test_removes_what_the_worker_made(paste):
    desk = paste(SAMPLE.text)
    desk.send("make_test")
    run_pending()
    assert desk.items
    desk.send("undo")
    assert not desk.items
    assert not desk.passage.blanks_wanted


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_edits_keeps_blanks_sound_and_can_be_undone(paste, seed):
    chance = random.Random(seed)
    desk = paste(SAMPLE.text[:330], make_test="", count=5)
    run_pending()
    start = state_of(desk.passage)
    for _ in range(25):
        action, text = chance.choice([*LABELS, "toggle", "text", "type"]), desk.passage.text
        word, item = chance.choice(list(WORD.finditer(text))), chance.choice(desk.items)
        name, choice = chance.choice(
            [("option_count", "3"), ("option_count", "5"), ("level", "B1")]
        )
        value = {
            "toggle": word[0],
            "text": text[: word.start()] + chance.choice(["", "very old "]) + text[word.end() :],
            "setting": choice,
        }.get(action, "ended")
        fields = {"start": word.start(), "end": word.end(), "value": value, "name": name}
        names = list(LABELS)
        if names.index(action) > names.index("undo"):
            fields["blank"] = item.blank.pk
        if names.index(action) >= names.index("type"):
            fields |= {"slot": chance.choice(item.slots), "option": item.blank.pk * 10}
        data = {"action": action, "revision": desk.passage.revision, "count": 1, **fields}
        response = desk.client.post(reverse("generator:edit", args=[desk.pk]), data)
        assert response.status_code in (200, 422)
        if chance.random() < 0.4:
            run_pending()
        spans = sorted(span for each in desk.items for span in each.blank.spans)
        assert all(first[1] <= second[0] for first, second in pairwise(spans))
        assert all(re.fullmatch(r"\w(.*\w)?", desk.passage.text[a:b]) for a, b in spans)
    desk.revision = desk.passage.revision
    while desk.passage.undo_steps.exists():
        desk.send("undo")
    assert state_of(desk.passage) == start


def test_a_result_never_overwrites_what_was_typed_meanwhile(paste, meanwhile):
    desk = paste()
    meanwhile("generate", lambda: desk.type(1, 1, "painted"))
    assert desk.generate().distractors[0] == ["jumped", "painted", "carried"]


def test_an_option_locked_meanwhile_stays(paste, meanwhile):
    desk = paste().generate()
    desk.send("regenerate", 1)
    meanwhile("generate", lambda: desk.send("lock", 1, slot=1))
    run_pending()
    assert desk.distractors[0] == ["washed", "jumped", "counted"]


def test_a_blank_removed_meanwhile_stays_removed(paste, meanwhile):
    desk = paste()
    meanwhile("generate", lambda: desk.click("began"))
    assert [(item.key, len(item.in_use)) for item in desk.generate().items] == [("walked", 3)]


def test_suggestions_follow_a_text_edited_meanwhile(paste, meanwhile):
    desk = paste("The rain began at noon.", make_test="", count=1)
    meanwhile("suggest_blanks", lambda: desk.send("text", value="Oh! The rain began at noon."))
    run_pending()
    assert desk.marked == "Oh! The rain [[began]] at noon."


def test_each_blank_shows_as_soon_as_it_is_ready(paste, monkeypatch, worker_up):
    desk, seen, generate = paste("It is [[cold]]. " * 4), [], WordListEngine.generate

    def watched(*arguments):
        for result in generate(*arguments):
            seen.append(
                (sum(map(bool, desk.distractors)), re.search(r"\d of 4 done", desk.shows())[0])
            )
            yield result

    monkeypatch.setattr(WordListEngine, "generate", watched)
    desk.generate()
    assert seen == [(done, f"{done} of 4 done") for done in range(4)]


def test_a_job_run_twice_doubles_nothing(paste):
    desk = paste(SAMPLE.text, make_test="", count=3)
    run_pending()
    once = state_of(desk.passage)
    Job.objects.update(state=Job.State.QUEUED)
    assert run_pending() == 1
    assert state_of(desk.passage) == once


def test_with_the_worker_down_the_page_says_so_and_editing_works(paste):
    desk = paste()
    desk.send("generate")
    desk.type(1, 0, "ended")
    assert "worker that runs the models is not running" in desk.shows()
    run_pending()
    assert desk.distractors[0] == ["ended", "painted", "jumped"]
    assert "not running" not in desk.shows()


def test_a_failed_job_offers_a_retry_and_is_not_repeated_unasked(paste, meanwhile):
    desk = paste()
    meanwhile("generate", lambda: 1 / 0)
    assert "Try again" in desk.generate().shows()
    assert run_pending() == 0
    desk.client.post(reverse("jobs:retry", args=[Job.objects.get().pk]))
    run_pending()
    assert "Review: 2 of 2 ready" in desk.shows()


def test_a_full_queue_is_named_and_the_work_follows_later(paste, settings):
    settings.MAX_QUEUED_JOBS = 1
    paste(make_test="")
    desk = paste(make_test="")
    assert "which is the limit" in desk.shows()
    run_pending()
    desk.shows()
    run_pending()
    assert all(desk.distractors)


def test_only_the_parts_that_changed_are_sent_again(paste):
    desk = paste().generate()
    known = ".".join(re.findall(r'data-digest="(\w+)"', desk.html()))
    desk.type(2, 0, "ran")
    html = desk.html(known=known)
    assert 'value="ran"' in html
    assert "Question 1, distractor" not in html
    assert 'id="passage"' not in html


def test_queries_do_not_grow_with_the_blanks(paste):
    def queries(blanks):
        desk = paste("It is [[cold]]. " * blanks).generate()
        with CaptureQueriesContext(connection) as captured:
            desk.client.get(desk.passage.get_absolute_url())
            desk.type(1, 0, "hot")
        return len(captured)

    assert queries(2) == queries(30)
