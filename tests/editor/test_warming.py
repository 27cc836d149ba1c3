import pytest

from cloze_site.jobs.models import Job
from generator.models import Passage
from generator.warming import SAMPLE, warm_up
from ml.markup import parse_markup
from ml.solver.items import items_of
from tests.support.engine import WordListEngine

pytestmark = pytest.mark.django_db


def test_a_worker_warms_the_profile_last_used_unless_a_job_is_waiting(teacher, monkeypatch):
    used = []

    def generate(self, cloze, requests):
        used.append(self.profile)
        yield

    monkeypatch.setattr(WordListEngine, "generate", generate)
    warm_up()
    Passage.objects.create(owner=teacher, text="It is cold.", profile="open")
    warm_up()
    Job.objects.create(owner=teacher)
    warm_up()
    assert used == ["default", "open"]


def test_the_sample_is_read_as_a_passage():
    assert not items_of(parse_markup(SAMPLE))[0].is_short
