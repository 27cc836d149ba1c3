import shutil
from types import SimpleNamespace

import pytest

from cloze_site.cli import main
from cloze_site.jobs.models import Job
from cloze_site.upkeep import checkup
from tests.support.services import free_port

pytestmark = pytest.mark.django_db


def test_a_sound_site_has_no_problems(teacher, capsys):
    assert main(["doctor"]) == 0
    assert "No problems found." in capsys.readouterr().out


def test_each_problem_comes_with_its_remedy(teacher, settings, monkeypatch, tmp_path, capsys):
    Job.objects.create(owner=teacher)
    settings.REDIS_URL = f"redis://:hunter2@127.0.0.1:{free_port()}/0"
    settings.ENGINE_LOADER = "ml.engine.load_engine"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    settings.PUBLIC_URL = "http://cloze.school.test"
    monkeypatch.setenv("CLOZE_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=checkup.GB // 10))

    assert main(["doctor"]) == 1
    report = capsys.readouterr().out
    problems = dict(zip(report.splitlines(), report.splitlines()[1:], strict=False))
    expected = {
        "0.1 GB free": "Free some space",
        "No worker is running. Jobs waiting: 1": "Start `serve` or `worker`",
        "Redis cannot be used": "check REDIS_URL",
        "Models not downloaded": "fetch them when online",
        "Mail cannot be sent": "CLOZE_MAIL_HOST",
    }
    found = [(line, after) for line, after in problems.items() if line.startswith("PROBLEM")]
    for (line, after), (problem, remedy) in zip(found, expected.items(), strict=True):
        assert problem in line
        assert remedy in after
    assert "hunter2" not in report
