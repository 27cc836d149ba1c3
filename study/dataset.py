"""A study's data as plain rows, with no name or panel id: what the dashboard and download read."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from exams.analysis import statistics as item_analysis
from exams.content import content_of
from exams.models import Answer
from study.materials import ArmSet, Drawn, materials_of
from study.models import Study
from study.places import Standing, Status, standings
from study.statistics.findings import Findings, analyse
from study.statistics.observations import Observation


@dataclass(frozen=True)
class Person:
    pseudonym: str
    status: Status
    place: int
    consent_version: int | None = None
    proficiency: str = ""
    started_at: datetime | None = None
    test_seconds: float | None = None  # empty until the test is submitted

    @property
    def is_analysed(self) -> bool:
        return self.status == Status.FINISHED

    @property
    def has_submitted(self) -> bool:
        return self.test_seconds is not None


@dataclass(frozen=True)
class Response:
    person: Person
    number: int
    arm_set: ArmSet
    shown: Sequence[str]
    choice: str | None
    guessed_generated: bool | None = None
    ratings: Mapping[str, int] = field(default_factory=dict)
    answer_seconds: float | None = None
    judgement_seconds: float | None = None

    @property
    def chosen(self) -> int | None:
        return None if self.choice is None else self.arm_set.position_of(self.choice)

    @cached_property
    def observation(self) -> Observation:
        return Observation(
            self.person.pseudonym,
            self.arm_set.stored.item.label,
            self.arm_set.arm,
            self.chosen == 0,
            self.guessed_generated,
            self.ratings,
        )


@dataclass(frozen=True)
class Dataset:
    study: Study
    materials: Sequence[Drawn]
    responses: Sequence[Response]
    is_simulated: bool = False

    @property
    def analysed(self) -> list[Response]:
        return [response for response in self.responses if response.person.is_analysed]

    @cached_property
    def findings(self) -> Findings:
        return analyse([response.observation for response in self.analysed], self.study.plan)

    @property
    def item_statistics(self) -> list[tuple[ArmSet, item_analysis.ItemStatistics]]:
        """For each blank in each arm."""
        sets = [arm_set for drawn in self.materials for arm_set in drawn.sets]
        indexes = {arm_set.stored.pk: index for index, arm_set in enumerate(sets)}
        choices: dict[str, dict[int, int | None]] = defaultdict(dict)
        for row in self.analysed:
            choices[row.person.pseudonym][indexes[row.arm_set.stored.pk]] = row.chosen
        items = [item_analysis.Item(s.stored.item.label, s.options, frozenset({0})) for s in sets]
        described = item_analysis.analyse(items, list(choices.values())).items
        return list(zip(sets, described, strict=True))


def collected(study: Study) -> Dataset:
    materials = materials_of(study)
    sets = {(s.stored.item.question_id, s.arm): s for drawn in materials for s in drawn.sets}
    texts = content_of(study.exam).option_texts if study.exam else {}
    # Before the answers: whoever has finished by now has all their judgements stored.
    everyone = standings(study)
    answers: dict[int, list[Answer]] = defaultdict(list)
    given = Answer.objects.filter(attempt__student__participant__study=study)
    for answer in given.select_related("attempt", "judgement"):
        answers[answer.attempt.student_id].append(answer)
    responses = []
    for standing in everyone:
        if own := answers[standing.participant.student_id]:
            person = _person(standing, own[0])
            responses += [_response(person, a, sets[a.question_id, a.arm], texts) for a in own]
    return Dataset(study, materials, responses)


def _person(standing: Standing, answer: Answer) -> Person:
    participant, attempt = standing.participant, answer.attempt
    ended = attempt.submitted_at
    return Person(
        participant.pseudonym,
        standing.status,
        participant.place,
        participant.consent.version,
        participant.proficiency,
        attempt.started_at,
        (ended - attempt.started_at).total_seconds() if ended else None,
    )


def _response(
    person: Person, answer: Answer, arm_set: ArmSet, texts: Mapping[int, str]
) -> Response:
    judgement = getattr(answer, "judgement", None)
    seconds = None
    if answer.saved_at:
        # The revision is the browser's word for when it was chosen; it cannot be after it arrived.
        chosen_at = min(answer.revision / 1000, answer.saved_at.timestamp())
        seconds = max(0, chosen_at - answer.attempt.started_at.timestamp())
    return Response(
        person,
        answer.number,
        arm_set,
        shown=[texts[pk] for pk in answer.shown],
        choice=texts[answer.option_id] if answer.option_id else None,
        guessed_generated=judgement.guessed_generated if judgement else None,
        ratings=judgement.ratings if judgement else {},
        answer_seconds=seconds,
        judgement_seconds=judgement.seconds if judgement else None,
    )
