"""Job handlers. Each does what the passage is waiting for now, so running one twice is harmless."""

from cloze_site.jobs.running import Run
from generator.generation import request_for, take_candidates
from generator.sheet import Sheet, read_item
from generator.storage import lock_passage
from generator.suggestions import take_suggestions
from ml.interface import Focus
from solver.engines import engine_for
from solver.models import Verdict
from solver.verdicts import judge


def suggest(run: Run) -> None:
    sheet = _read(run)
    if sheet and (wanted := sheet.passage.blanks_wanted):
        suggested = engine_for(sheet.passage.profile).suggest_blanks(
            sheet.passage.text,
            wanted["count"],
            focus=Focus(wanted["focus"]),
            words=wanted["words"],
            taken=[span for gap in sheet.cloze.gaps for span in gap.spans],
        )
        with run.saving():
            passage = lock_passage(sheet.passage.pk)
            if passage and passage.blanks_wanted == wanted:
                take_suggestions(passage, suggested, sheet.passage.text)
    generate(run)


def generate(run: Run) -> None:
    sheet = _read(run)
    if sheet and (items := sheet.awaiting_distractors):
        run.progress(0, len(items))
        engine = engine_for(sheet.passage.profile)
        results = engine.generate(sheet.cloze, [request_for(item) for item in items])
        for done, (asked, result) in enumerate(zip(items, results, strict=True), 1):
            with run.saving():
                passage = lock_passage(sheet.passage.pk)
                if passage is None:
                    return
                # An edit that makes this result unwanted also changes the ticket.
                blank = passage.blanks.filter(pk=asked.blank.pk, ticket=asked.blank.ticket).first()
                if blank:
                    take_candidates(read_item(passage, blank), result.candidates)
            run.progress(done, len(items))
    check(run)


def check(run: Run) -> None:
    sheet = _read(run)
    if sheet and (items := sheet.unchecked):
        run.progress(0, len(items))
        distractors = {item.index: item.distractors for item in items}
        for done, verdict in enumerate(judge(sheet.cloze, distractors, sheet.passage.profile), 1):
            with run.saving():
                Verdict.objects.bulk_create([verdict], ignore_conflicts=True)
            run.progress(done, len(items))


def _read(run: Run) -> Sheet | None:
    # Locked, so that the text and the blanks are from the same moment.
    with run.saving():
        passage = lock_passage(run.arguments["passage"])
        return Sheet(passage) if passage else None
