from django.contrib import messages
from django.db.models import Count, Min, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from cloze_site.accounts.models import TeacherRequest
from generator.formats import writing
from generator.models import Passage
from generator.storage import drafts_of, passages_of
from generator.transfer import batches
from generator.transfer.downloads import download
from generator.transfer.forms import ExportForm, ImportForm
from generator.transfer.models import Batch, Upload
from generator.transfer.preview import shown_uploads
from ml.errors import InputError


@require_http_methods(["GET", "POST"])
def start(request: TeacherRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        return redirect(batches.start_import(request.user, form.sources()))
    waiting = Q(uploads__is_read=False) | Q(uploads__passages__is_added=False)
    unfinished = (
        Batch.objects.filter(waiting, owner=request.user)
        .annotate(first_name=Min("uploads__name"), others=Count("uploads", distinct=True) - 1)
        .order_by("-pk")[:5]
    )
    return render(request, "transfer/import.html", {"form": form, "unfinished": unfinished})


@require_http_methods(["GET", "POST"])
def preview(request: TeacherRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk, owner=request.user)
    if request.method == "POST":
        return _add(request, batch)
    try:
        job = batches.request_reading(batch)
    except InputError as error:
        job = None
        messages.error(request, str(error))
    if request.htmx:
        if not (job and job.is_active):
            return HttpResponseClientRefresh()
        return render(request, "transfer/progress.html", {"batch": batch, "job": job})
    uploads = shown_uploads(batch)
    shown = [passage for _, passages in uploads for passage in passages]
    context = {"batch": batch, "job": job, "uploads": uploads, "passage_count": len(shown)}
    context["can_add"] = any(passage.can_be_added for passage in shown)
    return render(request, "transfer/preview.html", context)


def _add(request: TeacherRequest, batch: Batch) -> HttpResponse:
    chosen = set(request.POST.getlist("passage"))
    if not chosen:
        messages.error(request, "Tick at least one passage.")
        return redirect(batch)
    added = batches.add_to_library(batch, chosen)
    if len(added) == 1:
        return redirect(added[0])
    if added:
        messages.success(request, f"Added {len(added)} passages.")
    return redirect("generator:library")


@require_GET
def correct(request: TeacherRequest, pk: int) -> HttpResponse:
    """The text that was read, with its line numbers, to mend and send again."""
    upload = get_object_or_404(Upload.objects.defer("data"), pk=pk, batch__owner=request.user)
    form = ImportForm(initial={"text": upload.text})
    warnings = [*upload.warnings, *(w for found in upload.passages.all() for w in found.warnings)]
    context = {"form": form, "upload": upload, "warnings": warnings}
    return render(request, "transfer/correct.html", context)


@require_GET
def export(request: TeacherRequest, pk: int) -> HttpResponse:
    return _export(request, [get_object_or_404(passages_of(request.user), pk=pk)])


@require_GET
def export_many(request: TeacherRequest) -> HttpResponse:
    wanted = [pk for pk in request.GET.getlist("passage") if pk.isdecimal() and len(pk) < 10]
    if len(wanted) > batches.MAX_PASSAGES:
        messages.error(request, f"Export at most {batches.MAX_PASSAGES} passages at a time.")
        return redirect("generator:library")
    if not wanted:
        return redirect("generator:library")
    found = passages_of(request.user).in_bulk(wanted)
    if set(found) != set(map(int, wanted)):
        raise Http404
    return _export(request, [found[pk] for pk in dict.fromkeys(map(int, wanted))])


def _export(request: TeacherRequest, passages: list[Passage]) -> HttpResponse:
    drafts, form = drafts_of(passages), ExportForm(request.GET)
    if form.is_valid():
        name, options = form.cleaned_data["format"], form.print_options()
        try:
            data = writing.write(drafts, name, options)
            return download(data, writing.file_name(drafts, name, options))
        except InputError as error:
            messages.error(request, str(error))
    elif "format" in request.GET:
        messages.error(request, "That format or print setting is not one of those offered here.")
    has_questions = any(map(writing.has_questions, drafts))
    context = {
        "passages": passages,
        "form": ExportForm(initial=request.GET.dict()),
        "has_questions": has_questions,
        "warnings": writing.warnings_for(drafts, "pdf") if has_questions else [],
    }
    return render(request, "transfer/export.html", context)
