"""Draws passages from the pool and samples their blanks. The seed and exclusions decide all."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from uuid import uuid4

from cloze_site.jobs.models import Job
from cloze_site.jobs.queue import enqueue
from generator.drafts import Distractor
from ml.cloze import PART_SEPARATOR
from ml.interface import suits_cdgp
from ml.seen import was_trained_on
from study.design import shuffled
from study.materials import materials_of
from study.models import Item, OptionSet, PoolPassage, Study
from study.statistics.observations import HUMAN

_LOADED_AT_ONCE = 200


def usable_blanks(study: Study, passage: PoolPassage) -> dict[int, str]:
    """The key of each blank that every arm can supply, by its index."""
    usable = {}
    for index, blank in enumerate(passage.blanks):
        key = PART_SEPARATOR.join(passage.text[start:end] for start, end in blank["spans"])
        if study.asks_origin and len(blank["human"]) < study.distractor_count:
            continue
        if "cdgp" not in study.arms or suits_cdgp(key):
            usable[index] = key
    return usable


def draw(study: Study) -> None:
    """Brings the drawn passages, their items and their sets into line. Call it in ``preparing``."""
    items = Item.objects.filter(passage__study=study)
    items.exclude(number=None).update(number=None)
    study.pool.exclude(number=None).update(number=None)
    excluded = set(items.filter(excluded=True).values_list("passage", "index"))
    samples = ((p, _sample(study, p, excluded)) for p in _in_order_of_drawing(study))
    full = ((passage, keys) for passage, keys in samples if len(keys) == study.blank_count)
    for number, (passage, keys) in enumerate(islice(full, study.passage_count), 1):
        passage.number = number
        passage.seen_by = [arm for arm in study.profiles if was_trained_on(passage.text, arm)]
        passage.save(update_fields=["number", "seen_by"])
        _set_out(study, passage, keys)
    for drawn in materials_of(study):
        if drawn.needs_work:
            ask_for_work(study, drawn.passage, Job.Priority.BULK)


def ask_for_work(study: Study, passage: PoolPassage, priority: int) -> None:
    """To generate the sets that are awaited, and check those that are unchecked."""
    enqueue(study.owner, "study.tasks.generate", passage.subject, {"passage": passage.pk}, priority)


def _in_order_of_drawing(study: Study) -> Iterator[PoolPassage]:
    pool = study.pool.filter(excluded=False)
    order = shuffled(pool.values_list("fingerprint", flat=True), study.seed, "passages")
    for start in range(0, len(order), _LOADED_AT_ONCE):
        batch = order[start : start + _LOADED_AT_ONCE]
        loaded = {passage.fingerprint: passage for passage in pool.filter(fingerprint__in=batch)}
        yield from (loaded[fingerprint] for fingerprint in batch)


def _sample(study: Study, passage: PoolPassage, excluded: set[tuple[int, int]]) -> dict[int, str]:
    keys = usable_blanks(study, passage)
    allowed = [index for index in keys if (passage.pk, index) not in excluded]
    order = shuffled(allowed, study.seed, f"blanks/{passage.fingerprint}")
    return {index: keys[index] for index in sorted(order[: study.blank_count])}


def _set_out(study: Study, passage: PoolPassage, keys: dict[int, str]) -> None:
    Item.objects.bulk_create(
        (
            Item(passage=passage, index=index, key=key, number=number)
            for number, (index, key) in enumerate(keys.items(), 1)
        ),
        update_conflicts=True,
        update_fields=["number"],
        unique_fields=["passage", "index"],
    )
    sampled = passage.items.exclude(number=None)
    OptionSet.objects.bulk_create(
        (_first_set(item, arm) for item in sampled for arm in study.arms), ignore_conflicts=True
    )


def _first_set(item: Item, arm: str) -> OptionSet:
    if arm != HUMAN:
        return OptionSet(item=item, arm=arm, ticket=uuid4().hex)
    texts = item.passage.blanks[item.index]["human"]
    return OptionSet(item=item, arm=arm, ranked=[asdict(Distractor(text)) for text in texts])
