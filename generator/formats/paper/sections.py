"""Groups option rows into sections, each of which becomes a passage, and gives them their keys."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from generator.formats.imported import LETTERS, Note, listed
from generator.formats.paper.blanks import mentions
from generator.formats.paper.keys import Answer, Authority
from generator.formats.paper.rows import Row
from generator.formats.paper.source import BLANK_MARK, TAKEN, Source, english_words
from ml.cloze import Span


@dataclass
class Section:
    region: Span  # what lies between the section before and these rows
    rows: list[Row]
    notes: list[Note] = field(default_factory=list)
    answers: dict[int, list[Answer]] = field(default_factory=lambda: defaultdict(list))

    @property
    def numbers(self) -> list[int]:
        return sorted(row.number or 0 for row in self.rows)


def find_sections(source: Source, rows: Sequence[Row]) -> list[Section]:
    sections: list[Section] = []
    for index, row in enumerate(rows):
        between = (rows[index - 1].end if index else 0, row.start)
        _adopt_sentence(source, row, between, rows[index + 1 : index + 2])
        if sections and _continues(source, sections[-1], row, between):
            sections[-1].rows.append(row)
        else:
            sections.append(Section((between[0], row.start), [row]))
    for section in sections:
        _mend_numbers(source, section)
    return sections


def _adopt_sentence(source: Source, row: Row, between: Span, following: Sequence[Row]) -> None:
    """An unnumbered row that stands alone belongs to the sentence above it."""
    if row.number is not None or any(
        not source.plain[row.end : r.start].strip() for r in following
    ):
        return
    before = source.plain[slice(*between)]
    sentence = re.split(rf"{TAKEN}|\n\s*\n", before.rstrip())[-1]
    if re.search(BLANK_MARK, sentence):
        row.stem = (between[0] + len(before.rstrip()) - len(sentence), row.start)
        row.start = row.stem[0]


def _continues(source: Source, section: Section, row: Row, between: Span) -> bool:
    previous = section.rows[-1]
    if bool(row.stem) != bool(previous.stem):
        return False
    words = english_words(source.plain[slice(*between)])
    if row.number is None or previous.number is None:
        return words < 8
    if row.stem:
        return row.number > previous.number and words < 30
    is_next = row.number > previous.number
    return words < 3 or (is_next and not mentions(source, between, row.number))


def _mend_numbers(source: Source, section: Section) -> None:
    """A number that is missing, repeated or out of step follows from its neighbours."""
    rows = section.rows
    printed = [row.number for row in rows]
    if None not in printed and section.numbers == list(
        range(section.numbers[0], section.numbers[0] + len(rows))
    ):
        return
    offsets = [number - index for index, number in enumerate(printed) if number is not None]
    for index, row in enumerate(rows):
        # A row at either end has one neighbour, so the next but one is asked too.
        further = [2] if not index else [index - 2] if index == len(rows) - 1 else []
        around = {
            number - place
            for place in (index - 1, index + 1, *further)
            if 0 <= place < len(rows) and (number := printed[place]) is not None
        }
        earlier = [other.number for other in rows[max(0, index - 50) : index]]
        if row.number is None or row.number in earlier:
            expected = (earlier[-1] or 0) + 1 if earlier else offsets[0] if offsets else 1
        elif len(around) == 1 and len(rows) > 3 and _is_misprint(row.number, index, rows):
            expected = around.pop() + index
        else:
            continue
        if expected != row.number and offsets:
            message = f"This row's number is missing or out of step. It was read as {expected}."
            row.notes.append(source.note(message, row.start))
        row.number = expected


def _is_misprint(number: int, index: int, rows: Sequence[Row]) -> bool:
    """At either end, a step of two or three is more likely a row that could not be read."""
    if 0 < index < len(rows) - 1:
        return True
    step = (rows[1].number or 0) - number if index == 0 else number - (rows[-2].number or 0)
    return not 0 < step <= 3


def share_answers(
    source: Source, sections: Sequence[Section], answers: Sequence[Answer]
) -> Iterator[Note]:
    """Gives each answer to its section, and reports those that have none."""
    owners: dict[int, list[Section]] = defaultdict(list)
    for section in sections:
        for number in section.numbers:
            owners[number].append(section)
    by_number: dict[tuple[int, Authority], list[Answer]] = defaultdict(list)
    for answer in sorted(answers, key=lambda answer: answer.position):
        if answer.number is not None:
            by_number[answer.number, answer.authority].append(answer)
        elif not _give_unnumbered(sections, answer):
            message = f"These {len(answer.letters)} key letters match no set of questions."
            yield source.note(message, answer.position)
    strays: list[Answer] = []
    for (number, authority), given in by_number.items():
        if owners[number]:
            _give_numbered(owners[number], number, given)
        elif authority == Authority.KEY_LINE and number:
            strays += given
    if strays and not _give_renumbered(source, sections, strays):
        numbers = sorted({answer.number or 0 for answer in strays})
        yield source.note(f"The key answers {listed(numbers)}, not found.", strays[0].position)


def _give_numbered(owners: Sequence[Section], number: int, answers: Sequence[Answer]) -> None:
    """Passages may all count from 1, with a key after each or all the keys at the end."""
    waiting: list[Section] = []

    def sections_before(answer: Answer) -> int:
        return max(1, sum(section.rows[0].start < answer.position for section in owners))

    served = 0
    for count, run in groupby(answers, sections_before):
        given, waiting, served = list(run), list(owners[served:count]), count
        if len(given) == len(waiting):
            for section, answer in zip(waiting, given, strict=True):
                section.answers[number].append(answer)
        elif len(waiting) == 1 or (count < len(owners) and len(given) == 1):
            waiting[-1].answers[number] += given
        elif len(given) == 1 and given[0].authority == Authority.KEY_LINE:
            waiting[-1].answers[number] += given
            doubt = Note("Several passages share these numbers. Check that the key is this one's.")
            if doubt not in waiting[-1].notes:
                waiting[-1].notes.append(doubt)


def _give_unnumbered(sections: Sequence[Section], answer: Answer) -> bool:
    before = [section for section in sections if section.rows[0].start < answer.position]
    if not before:
        return False
    numbers = sorted(row.number or 0 for row in before[-1].rows if row.start < answer.position)
    if len(answer.letters) == 1 and all(n in before[-1].answers for n in numbers[-2:-1]):
        numbers = numbers[-1:]
    if len(numbers) != len(answer.letters):
        return False
    for number, letter in zip(numbers, answer.letters, strict=True):
        before[-1].answers[number].append(Answer(number, letter, answer.position))
    return True


def _give_renumbered(source: Source, sections: Sequence[Section], strays: list[Answer]) -> bool:
    """A key that counts from 1 for questions that count from 41, or the reverse."""
    unanswered = [section for section in sections if not section.answers]
    if len(unanswered) != 1 or len(unanswered[0].rows) != len(strays):
        return False
    section = unanswered[0]
    strays.sort(key=lambda answer: answer.number or 0)
    for number, answer in zip(section.numbers, strays, strict=True):
        section.answers[number].append(answer)
    message = "The key is numbered differently from the questions. Check that it is theirs."
    section.notes.append(source.note(message, strays[0].position))
    return True


def key_of(source: Source, section: Section, row: Row) -> int | None:
    """The index of the row's key. A doubt is noted on the row."""
    answers = sorted(section.answers.get(row.number or 0, []), key=lambda answer: answer.authority)
    if not answers:
        return None
    best = answers[0]
    if rival := next((answer for answer in answers if answer.letters != best.letters), None):
        is_tie = rival.authority == best.authority
        outcome = "Neither was used." if is_tie else f"{best.letters} was used."
        message = (
            f"Question {row.number} has the key {rival.letters} here but {best.letters} on line "
            f"{source.line(best.position)}. {outcome}"
        )
        row.notes.append(source.note(message, rival.position))
        if is_tie:
            return None
    if LETTERS.index(best.letters) >= len(row.options):
        message = f"The key of question {row.number} is {best.letters}, which it does not offer."
        row.notes.append(source.note(message, best.position))
        return None
    return LETTERS.index(best.letters)
