"""Puts things into a running site's database, from a process with that site's environment."""

import json
import sys
from dataclasses import replace
from uuid import uuid4

from cloze_site.commands.startup import load_site

PASSWORD = "a long way home"
# Twenty blanks, written as tests.exams.factories.make_draft reads them.
STORY = (
    "Mia [woke] early because the market [opened] at six. She [pulled] on her coat, [took] the "
    "basket from its hook and [hurried] down the hill. The street was [empty], and a [thin] mist "
    "lay over the river. At the bridge she [met] the baker, who was [carrying] a tray of warm "
    "bread. He [offered] her a roll, and she ate it [slowly] as they walked. The farmers had "
    "[already] set out their tables in the square. Mia [chose] six eggs, some cheese and a [bunch] "
    "of carrots. When she [reached] for her purse, she found that her pocket was torn. She felt "
    "her face [grow] hot. The old farmer only [smiled] and told her to [pay] next week. On the way "
    "home she saw something [shining] in the grass, and knew at once what she had [lost]."
)


def seed(site, *, passages=0, bulk=False):
    """A new teacher with an open exam of 20 questions, and passages queued for generation."""
    done = site.run(passages, int(bulk), program=(sys.executable, "-m", "tests.site.seeds"))
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _plant(passage_count, bulk):
    from django.db import transaction

    from cloze_site.accounts.models import Teacher
    from cloze_site.jobs.models import Job
    from cloze_site.jobs.queue import enqueue
    from generator.editing.options import generate_missing
    from generator.sheet import Sheet
    from generator.storage import create_passage
    from tests.exams.factories import make_draft, make_exam

    address = f"{uuid4().hex}@example.org"
    teacher = Teacher.objects.create_user(address, address, PASSWORD)
    exam = make_exam(teacher, STORY.replace("]", "|one|two|three]"))
    passages, jobs = [], []
    with transaction.atomic():
        for number in range(passage_count):
            # No two texts are alike, so that none is answered from another's verdicts.
            draft = make_draft(STORY, f"Market {number}")
            draft = replace(draft, text=f"{draft.text} It was day {number} of year {teacher.pk}.")
            passage = create_passage(teacher, draft)
            generate_missing(Sheet(passage))
            priority = Job.Priority.BULK if bulk else Job.Priority.PASSAGE
            arguments = {"passage": passage.pk}
            job = enqueue(teacher, "generator.tasks.generate", passage.subject, arguments, priority)
            passages.append(passage.pk)
            jobs.append(str(job.pk))
    return {
        "teacher": teacher.pk,
        "address": address,
        "code": exam.code,
        "passages": passages,
        "jobs": jobs,
    }


if __name__ == "__main__":
    load_site()
    print(json.dumps(_plant(*map(int, sys.argv[1:]))))
