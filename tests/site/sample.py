"""The sample database: a small site with every kind of work in it, for upgrade and backup tests.

``python -m tests.site.sample`` makes sample.sql again. After a release, do not: it stands for the
databases that people already have, and new migrations must be able to upgrade it.
"""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from cloze_site.commands.startup import load_site
from tests.site.seeds import PASSWORD, STORY

DUMP = Path(__file__).with_name("sample.sql")
TEACHER = "teacher@example.org"


def install(site):
    """Gives a site that has not been started the sample as its database."""
    site.data.mkdir(exist_ok=True)
    with closing(sqlite3.connect(site.data / "cloze.sqlite3")) as database:
        database.executescript(DUMP.read_text(encoding="utf-8"))
    return site


def _populate():
    from django.core.files.base import ContentFile
    from django.test import Client, RequestFactory

    from cloze_site.accounts import invitations, throttle
    from cloze_site.accounts.models import Teacher
    from cloze_site.jobs.running import run_pending
    from exams.models import Change
    from generator.storage import create_passage
    from generator.transfer.batches import start_import
    from tests.exams.factories import KEYS, make_draft, make_exam, sit
    from tests.study import factories as studies

    teacher = Teacher.objects.create_user(TEACHER, TEACHER, PASSWORD)
    invitations.invite(teacher, "Room 4")
    throttle.record_failure("login", RequestFactory().get("/"))
    client = Client()
    client.force_login(teacher)

    passage = create_passage(teacher, make_draft(f"😀 {STORY[: STORY.index(' The street')]}"))
    edits = [{"action": "generate"}, {"action": "title", "value": "“Market” day"}]
    for revision, edit in enumerate(edits):
        reply = client.post(f"/passages/{passage.pk}/edit/", {"revision": revision, **edit})
        assert reply.status_code == 200
    run_pending()

    exam = make_exam(teacher)
    sit(exam, "陳怡君", KEYS)
    sit(exam, "=O'Neill", ["swam", None, "home"])
    sit(exam, "Ana", ["walked"], submitted=False)
    Change.objects.create(exam=exam, text="Opened the exam.")

    start_import(teacher, [ContentFile(b"It is a [[cold]] day.", "read.txt")])
    start_import(teacher, [ContentFile(b"\0\xff", name) for name in ("waiting.pdf", "too.pdf")])

    study = studies.opened(teacher, [studies.story()], passage_count=1, blanks_per_arm=2)
    study.researchers.add(Teacher.objects.create_user("other@example.org", "other@example.org"))
    studies.finish(studies.enrol(study))


def _rebuild(folder):
    for variable in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(variable, None)
    os.environ |= {
        "CLOZE_DATA_DIR": folder,
        "CLOZE_ENGINE_LOADER": "tests.support.engine.WordListEngine",
    }
    load_site()
    from django.db import connection

    from cloze_site.upkeep.upgrading import upgrade

    upgrade()
    _populate()
    connection.cursor().execute("UPDATE jobs_job SET worker = 'sample:1'")
    DUMP.write_text("\n".join(connection.connection.iterdump()) + "\n", encoding="utf-8")
    connection.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        _rebuild(scratch)
