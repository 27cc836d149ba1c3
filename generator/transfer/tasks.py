"""The job of an import. It does what is still to do, so running it twice is harmless."""

from cloze_site.jobs.running import Run
from generator.formats.proposals import with_proposed_keys
from generator.storage import usual_profile
from generator.transfer.batches import awaiting_keys, read_upload
from generator.transfer.models import Batch
from solver.engines import engine_for


def prepare(run: Run) -> None:
    batch = Batch.objects.filter(pk=run.arguments["batch"]).first()
    if batch is None:
        return
    uploads = batch.uploads.order_by("pk").defer("data")
    for done, upload in enumerate(uploads, 1):
        read_upload(upload, run.saving)
        run.progress(done, len(uploads))
    waiting = awaiting_keys(batch)
    for done, found in enumerate(waiting):
        run.progress(done, len(waiting))
        found.holding(with_proposed_keys(found.imported, engine_for(usual_profile(batch.owner))))
        with run.saving():
            found.save(update_fields=["record", "warnings", "keyless"])
