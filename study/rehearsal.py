"""Simulated participants on a study's own materials. They are never stored."""

from itertools import groupby
from random import Random

from ml.errors import InputError
from study.dataset import Dataset, Person, Response
from study.materials import materials_of, why_not_ready
from study.models import Study
from study.places import Status
from study.statistics.simulation import Truth, simulate

MAX_RESPONSES = 20_000  # keeps the page quick


def rehearsed(study: Study) -> Dataset:
    materials = materials_of(study)
    if refusal := why_not_ready(study, materials):
        raise InputError(f"The study cannot be rehearsed yet. {refusal}")
    sets = {(s.stored.item.label, s.arm): s for drawn in materials for s in drawn.sets}
    size = min(study.planned_participants, MAX_RESPONSES // study.question_count)
    rows = simulate(study.design(len(materials)), size, study.plan.scales, Truth(), study.seed)
    random, responses = Random(study.seed), []
    for place, (pseudonym, own) in enumerate(groupby(rows, lambda row: row.participant)):
        person = Person(pseudonym, Status.FINISHED, place)
        for number, row in enumerate(own, 1):
            arm_set = sets[row.item, row.arm]
            options = arm_set.options
            shown = random.sample(options, len(options))
            choice = options[0] if row.correct else random.choice(options[1:])
            responses.append(
                Response(person, number, arm_set, shown, choice, row.guessed_generated, row.ratings)
            )
    return Dataset(study, materials, responses, is_simulated=True)
