"""The dashboard, the item statistics and the download, of real or simulated participants."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from cloze_site.accounts.models import TeacherRequest
from generator.transfer.downloads import download
from study.dataset import Dataset, collected
from study.export.bundle import bundle
from study.places import turnout
from study.plots import plots_of
from study.rehearsal import rehearsed
from study.statistics.clustered import MIN_CLUSTERS
from study.statistics.findings import PAPER_CORRECT, PAPER_GUESSES
from study.statistics.planning import sample_sizes
from study.views.access import page, refusals_shown, visible_study


def with_dataset(
    view: Callable[[TeacherRequest, Dataset], HttpResponse],
) -> Callable[[TeacherRequest, int], HttpResponse]:
    @require_safe
    @wraps(view)
    def wrapper(request: TeacherRequest, pk: int) -> HttpResponse:
        study = visible_study(request, pk)
        with refusals_shown(request):
            return view(request, (rehearsed if "simulated" in request.GET else collected)(study))
        return redirect(study)

    return wrapper


@with_dataset
def dashboard(request: TeacherRequest, data: Dataset) -> HttpResponse:
    study, passages = data.study, len(data.materials) or data.study.passage_count
    return page(
        request,
        study,
        "results/dashboard",
        data=data,
        plots=plots_of(data),
        turnout=None if data.is_simulated else turnout(study),
        paper={"correct": PAPER_CORRECT, "guesses": PAPER_GUESSES},
        enough=MIN_CLUSTERS,
        passages=passages,
        sizes=sample_sizes(study.design(passages), study.plan),
    )


@with_dataset
def items(request: TeacherRequest, data: Dataset) -> HttpResponse:
    return page(request, data.study, "results/items", data=data)


@with_dataset
def download_all(request: TeacherRequest, data: Dataset) -> HttpResponse:
    label = "SIMULATED " if data.is_simulated else ""
    return download(bundle(data), f"{label}{data.study.title}.zip")
