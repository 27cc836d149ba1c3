"""Loads the models when a worker starts, so that the first teacher does not wait for them."""

from cloze_site.jobs.models import Job
from generator.models import Passage
from ml.interface import DEFAULT_PROFILE, Request
from ml.markup import parse_markup
from solver.engines import engine_for

# Long enough to be read as a passage: a lone sentence would load two models more.
SAMPLE = (
    "The bus was late again that morning, and the rain had not stopped since dawn. Mia stood "
    "under the old tree by the school gate and [[opened]] her umbrella. She had left her coat at "
    "home, and her shoes were already wet. When the driver finally arrived, he waved to her and "
    "said that the bridge had been closed for an hour because the river was so high."
)


def warm_up() -> None:
    """Uses the profile that was last used. A job that is waiting will load its own."""
    if Job.objects.filter(state=Job.State.QUEUED).exists():
        return
    profile = Passage.objects.order_by("pk").values_list("profile", flat=True).last()
    list(engine_for(profile or DEFAULT_PROFILE).generate(parse_markup(SAMPLE), [Request(0)]))
