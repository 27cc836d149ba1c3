"""Walks every route of the site as people who must not see or change one teacher's work.

A new route fails here until it has a row in ``routes``.
"""

import io
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse

from cloze_site.accounts.invitations import invite
from cloze_site.jobs.models import Job
from cloze_site.jobs.running import run_pending
from generator.library import move_to_bin
from generator.storage import create_passage
from generator.transfer import batches
from study.materials import materials_of
from tests.exams.factories import make_draft, make_exam, sit
from tests.exams.pages import Visitor, join
from tests.study.factories import agree, enrol, finish, hand_in, opened, prepared

pytestmark = pytest.mark.django_db

PUBLIC = "anyone"
TEACHERS = "any teacher, about their own work"
SHARED = "the owner; a researcher may read"
OWNER = "the owner"
STUDY_SECRET = "Studysource"  # the one secret that a researcher may see


@dataclass
class Route:
    access: str
    arguments: tuple = ()
    queries: tuple = ({},)  # each is fetched
    forms: tuple = ({},)  # each is posted


def route_names(resolver, prefix=""):
    for entry in resolver.url_patterns:
        if isinstance(entry, URLResolver):
            yield from route_names(
                entry, prefix + (f"{entry.namespace}:" if entry.namespace else "")
            )
        else:
            yield f"{prefix}{entry.name}"


def routes(work):
    def rows(namespace, names, *arguments, **options):
        return {f"{namespace}:{name}": Route(*arguments, **options) for name in names.split()}

    passage, exam, study, item = work.passage.pk, work.exam, work.study, work.item
    student, draft = work.attempt.student_id, item.passage.study_id
    searches = (
        {"words": "Classmate"},
        *({"student": student, act: "1"} for act in ("export", "delete")),
    )
    return {
        "health": Route(PUBLIC),
        **rows("accounts", "login logout forgotten", PUBLIC),
        "accounts:sign_up": Route(PUBLIC, ("guess",)),
        "accounts:reset": Route(PUBLIC, ("MQ", "guess")),
        **rows("accounts", "account change_password", TEACHERS),
        "accounts:withdraw": Route(TEACHERS, (work.invitation.pk,)),
        "jobs:retry": Route(OWNER, (work.job.pk,)),
        "solver:solve": Route(TEACHERS),
        "solver:solution": Route(OWNER, (work.job.pk,)),
        "generator:library": Route(TEACHERS, queries=({}, {"bin": ""}, {"q": "day"})),
        "generator:new": Route(TEACHERS),
        **rows("generator", "editor state edit duplicate delete", OWNER, (passage,)),
        **rows("generator", "restore erase", OWNER, (work.binned.pk,)),
        "transfer:import": Route(TEACHERS),
        "transfer:preview": Route(OWNER, (work.batch.pk,)),
        "transfer:correct": Route(OWNER, (work.batch.uploads.get().pk,)),
        "transfer:export": Route(OWNER, (passage,), ({"format": "json"},)),
        "transfer:export_many": Route(OWNER, (), ({"passage": passage, "format": "json"},)),
        **rows("exams", "join save submit", PUBLIC),
        **rows("exams", "enter leave start still_waiting sit result", PUBLIC, (exam.slug,)),
        **rows("exams", "list choose paper", TEACHERS),
        "exams:student_data": Route(TEACHERS, forms=searches),
        "exams:publish": Route(OWNER, (), ({"passage": passage},)),
        "exams:preview_passage": Route(OWNER, (passage,)),
        **rows("exams", "student reset_access", OWNER, (student,)),
        **rows("exams", "settle_late reopen remove_attempt", OWNER, (work.attempt.pk,)),
        **rows("exams", "exam projector start_now close_now more_time", OWNER, (exam.pk,)),
        **rows("exams", "settings delete class_list who_may_join return_codes", OWNER, (exam.pk,)),
        **rows("exams", "results marks_csv marks_xlsx attempts_csv", OWNER, (exam.pk,)),
        "exams:regrade": Route(OWNER, (exam.pk, 1)),
        **rows("study", "enter submitted withdraw", PUBLIC, (study.exam.slug,)),
        "study:judge": Route(PUBLIC, (study.exam.slug, 1), forms=({"guess": "a", "scale0": 1},)),
        "study:list": Route(TEACHERS),
        **rows(
            "study", "overview consent people record results items download", SHARED, (study.pk,)
        ),
        **rows("study", "design materials", SHARED, (draft,)),
        "study:passage": Route(SHARED, (draft, item.passage_id)),
        **rows("study", "close delete identities", OWNER, (study.pk,)),
        **rows("study", "open add_passages empty_pool", OWNER, (draft,)),
        "study:exclude_passage": Route(OWNER, (draft, item.passage_id)),
        **rows("study", "blank exclude_blank", OWNER, (draft, item.pk)),
        "study:remove_participant": Route(OWNER, (study.pk, work.participant.pk)),
        "study:remove_researcher": Route(OWNER, (study.pk, work.researcher.pk)),
    }


@pytest.fixture
def work(teacher, django_user_model, monkeypatch):
    """One of everything, each holding a word that would show if it leaked."""
    monkeypatch.setattr("study.plots.run_plotter", lambda order: [b""] * len(order))
    work = SimpleNamespace(exam=make_exam(teacher))
    work.passage = create_passage(teacher, make_draft("A [Librarytext|a|b|c] day.", "Librarytitle"))
    work.binned = create_passage(teacher, make_draft(title="Binnedtitle"))
    move_to_bin(work.binned)
    work.attempt = sit(work.exam, "Classmate", ["walked"])
    invite(teacher, "Invitednote")
    work.invitation = teacher.invitations.get()
    Visitor(teacher).open(reverse("solver:solve")).press(
        "Solve", text="The Solvedtext ___ here.\nA. is\nB. are\nC. am"
    )
    work.job = teacher.jobs.get(subject="solve")
    work.batch = batches.start_import(teacher, [ContentFile(b"It is an [[Importedtext]] day.")])
    batches.request_reading(work.batch)

    source = [make_draft("We [ran|a|b|c] and [hid|a|b|c].", STUDY_SECRET)]
    design = {"blanks_per_arm": 1, "completion_url": "https://example.org/Completioncode"}
    work.study, draft = opened(teacher, source, **design), prepared(teacher, source, **design)
    work.item = materials_of(draft)[0].blanks[0].item
    work.participant = finish(enrol(work.study, name="Participantname", panel_id="Panelid"))
    work.researcher = django_user_model.objects.create_user("researcher@example.org")
    work.researcher.shared_studies.add(work.study, draft)
    run_pending()
    Job.objects.filter(pk=work.job.pk).update(state=Job.State.FAILED)  # so that a retry would show
    work.secrets = {
        *("Librarytext", "Librarytitle", "Binnedtitle", "Invitednote", "Solvedtext"),
        *("Importedtext", "Participantname", "Panelid", "Completioncode", STUDY_SECRET),
        *(work.attempt.student.shown_return_code, ">Classmate"),
    }
    return work


def stored():
    """Every row of ours, less the one counter that a participant may move."""
    return {
        (model, repr({**row, "withdrawals": 0}))
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label not in ("auth", "contenttypes", "sessions")
        for row in model.objects.values()
    }


@contextmanager
def undone(client):
    cookies = client.cookies
    client.cookies = type(cookies)({name: cookie.value for name, cookie in cookies.items()})
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    client.cookies = cookies


def walk(client, work, protected=frozenset()):
    """Yields each reply, with the secrets that it shows and the protected rows that it changed."""
    for name, route in routes(work).items():
        for query, form in product(route.queries, (None, *route.forms)):
            path = reverse(name, args=route.arguments, query=query)
            with undone(client), CaptureQueriesContext(connection) as queries:
                reply = client.get(path) if form is None else client.post(path, form)
                wrote = any(each["sql"].startswith(("UPDATE", "DELETE")) for each in queries)
                changed = protected - stored() if wrote and protected else set()
            text = readable(reply)
            shown = {secret for secret in work.secrets if secret in text}
            yield name, route.access, form is None, reply, shown, changed


def readable(reply):
    parts = [reply.serialize_headers(), reply.content]
    if reply.content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(reply.content))
        parts += map(archive.read, archive.namelist())
    return b"".join(parts).decode(errors="replace")


def test_every_route_has_a_row(work):
    assert sorted(routes(work)) == sorted(route_names(get_resolver()))


def test_the_owner_reaches_every_route_and_every_secret(work, teacher_client):
    """Without this, the walks below could pass on addresses that lead nowhere."""
    reached, seen = set(), set()
    for name, _, _, reply, shown, _ in walk(teacher_client, work):
        assert reply.status_code < 500, name
        reached |= {name} if reply.status_code not in (403, 404, 405) else set()
        seen |= shown
    assert set(routes(work)) - reached == {"accounts:sign_up", "exams:submit"}  # wrong tokens
    assert seen == work.secrets


@pytest.mark.parametrize("role", ["stranger", "student", "researcher", "another teacher"])
def test_nobody_else_sees_or_changes_a_teachers_work(work, other_teacher, role):
    client = Client()
    account = {"researcher": work.researcher, "another teacher": other_teacher}.get(role)
    if account:
        client.force_login(account)
    protected = stored()
    if role == "student":
        client.cookies.update(join(work.exam).client.cookies)
        client.cookies.update(hand_in(agree(work.study)).client.cookies)
        client.cookies.pop("csrftoken")

    for name, access, is_read, reply, shown, changed in walk(client, work, protected):
        status, where = reply.status_code, f"{name}, {'GET' if is_read else 'POST'}"
        sent_to_log_in = reply.get("Location", "").startswith("/accounts/login/?next=")
        may_read = role == "researcher" and access == SHARED and is_read
        assert not changed, where
        assert shown <= ({STUDY_SECRET} if may_read else set()), where
        if access == PUBLIC or (account and access == TEACHERS):
            assert status < 500 and not sent_to_log_in, where
        elif may_read:
            assert status == 200, where
        elif account:
            assert status in (404, 405), where
        else:
            assert sent_to_log_in, where
