import os

import pytest
from django.utils import timezone

from cloze_site.jobs import broker
from cloze_site.jobs.models import Worker
from cloze_site.jobs.running import worker_name
from tests.editor.desk import Desk


@pytest.fixture(autouse=True)
def silent_broker(monkeypatch):
    """These tests run each job themselves, at the moment that they are about."""
    monkeypatch.setattr(broker, "send", lambda job_ids: None)


@pytest.fixture
def worker_up(db, settings):
    settings.LEASE_SECONDS = 3600
    Worker.objects.create(name=worker_name(os.getpid()), seen_at=timezone.now())


@pytest.fixture
def paste(teacher_client):
    return lambda *text, **fields: Desk.paste(teacher_client, *text, **fields)
