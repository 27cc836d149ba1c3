"""Reads a paper: key lines first, then option rows, then each row's blank in the text above."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from generator.formats.imported import GAP, Choice, Imported, Note, Reading, assemble, listed
from generator.formats.paper import surroundings
from generator.formats.paper.blanks import place_blanks, wide_spaces
from generator.formats.paper.keys import take_explanations, take_key_lines
from generator.formats.paper.rows import find_rows
from generator.formats.paper.sections import Section, find_sections, key_of, share_answers
from generator.formats.paper.source import BLANK_MARK, TAKEN, Source, fold
from generator.formats.spacing import tidy, unwrap
from ml.cloze import PART_SEPARATOR, Span
from ml.errors import InputError
from ml.text import MAX_BLANKS

MAX_CHARACTERS = 500_000
_PART_SEPARATORS = (";", r"…+|\.{3,}", ",", " / ", " -+ ")


def read(text: str) -> Reading | None:
    """None if the text has no option rows."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text is over {MAX_CHARACTERS:,} characters, the limit. Split it.")
    source = Source(text)
    keys = take_key_lines(source)
    rows = find_rows(source, keys)
    if not any(row.number is not None or len(row.labels) > 2 for row in rows):
        return None
    source.take((row.start, row.end) for row in rows)
    take_explanations(source, keys, after=rows[0].start)
    surroundings.take_instructions(source)
    sections = find_sections(source, [row for row in rows if row.number != 0])
    notes = [
        source.note("The worked example (0) is not scored, and stays as it is printed.", row.start)
        for row in rows
        if row.number == 0
    ]
    notes += [*keys.notes, *share_answers(source, sections, keys.answers)]
    reading, used = Reading(), []
    for section in sections:
        try:
            read_section = _sentences if section.rows[0].stem else _passage
            passage, spans = read_section(source, section)
            if not any(_is_reshuffled(passage, other) for other in reading.passages[-20:]):
                reading.passages.append(passage)
            used += [*spans, *((row.start, row.end) for row in section.rows)]
        except InputError as error:
            message = f"{listed(section.numbers).capitalize()} left out. {error}"
            notes.append(source.note(message, section.rows[0].start))
    source.take(used)
    titles = [passage.draft.title for passage in reading.passages]
    notes += surroundings.unread_lines(source, keys.first_position or len(text), titles)
    reading.warnings = sorted(notes, key=lambda note: note.line or 0)
    return reading


def _is_reshuffled(passage: Imported, other: Imported) -> bool:
    """Version B of a passage adds nothing to version A."""

    def content(one: Imported) -> tuple[str, list[set[str]]]:
        cloze, blanks = one.draft.cloze, one.draft.blanks
        hidden = {span: GAP for index in one.keyless for span in blanks[index].spans}
        options = [{cloze.key(n), *(d.text for d in b.distractors)} for n, b in enumerate(blanks)]
        return cloze.replaced(hidden), options

    return passage.numbers == other.numbers and content(passage) == content(other)


def _passage(source: Source, section: Section) -> tuple[Imported, list[Span]]:
    """Also returns the stretches of the paper that it used."""
    rows = {row.number or 0: row for row in section.rows}
    if len(rows) < len(section.rows) or len(rows) > MAX_BLANKS:
        raise InputError(f"The rows repeat their numbers, or there are over {MAX_BLANKS}.")
    parts = {number: _part_count(row.options) for number, row in rows.items()}
    placement = place_blanks(source, section.region, parts)
    if 2 * len(placement.spans) < len(rows):
        raise InputError("No passage with blanks of these numbers stands above the options.")
    blanks = {span: number for number, spans in placement.spans.items() for span in spans}
    first, last = min(blanks)[0], max(blanks)[1]
    start, end = passage = surroundings.passage_around(source, section.region, (first, last))
    title = surroundings.find_title(source, section.region[0], passage, first)
    start = max(start, title[1]) if title else start
    notes = [*placement.notes, *_gaps_in(source, section, placement.spans, (start, end))]
    # Where the options are unreadable, the blank stays as it is printed.
    blanks = {span: number for span, number in sorted(blanks.items()) if rows[number].options}
    template = unwrap(_template(source, (start, end), list(blanks)).split("\n"))
    imported = _assemble(source, section, template, list(blanks.values()), notes)
    if title:
        draft = replace(imported.draft, title=tidy(source.text[slice(*title)]))
        imported = replace(imported, draft=draft)
    return imported, [passage, title or passage]


def _gaps_in(
    source: Source, section: Section, placed: Mapping[int, object], passage: Span
) -> list[Note]:
    """What is missing from a passage: questions, or lines in the middle of it."""
    notes = [
        source.note(f"Question {row.number} was left out: its blank was not found.", row.start)
        for row in section.rows
        if row.number not in placed
    ]
    numbers = section.numbers
    if skipped := sorted(set(range(numbers[0], numbers[-1])) - set(numbers)):
        notes.append(source.note(f"No options were found for {listed(skipped)}.", passage[1]))
    notes += [
        source.note("This was taken for a heading or a key, and left out of the passage.", start)
        for start, end in source.lines(*passage)
        if TAKEN in source.plain[start:end]
    ]
    return notes


def _template(source: Source, region: Span, blanks: Sequence[Span]) -> str:
    pieces, position = [], region[0]
    for start, end in [*blanks, (region[1], region[1])]:
        pairs = zip(source.text[position:start], source.plain[position:start], strict=True)
        pieces.append("".join(printed for printed, plain in pairs if plain != TAKEN))
        position = end
    return GAP.join(pieces)


def _sentences(source: Source, section: Section) -> tuple[Imported, list[Span]]:
    """Separate sentences, each with its options, as one passage with a paragraph for each."""
    paragraphs, order, unusable = [], [], []
    for row in section.rows:
        assert row.stem
        sentence = Source(source.text[slice(*row.stem)].strip())
        mark = rf"(?:\(?{row.number}\)? ?)?(?:{BLANK_MARK})(?:\(?{row.number}\)?_*)?"
        mark += "|(?<= )-{3,4}(?= )"
        blanks = [found.span() for found in re.finditer(mark, sentence.plain)]
        if not blanks and (blanks := wide_spaces(sentence, (0, len(sentence.plain)))):
            message = f"Check question {row.number}: a wide space was taken for its blank."
            row.notes.append(source.note(message, row.start))
        if not blanks or not row.options or not _in_parts(row.options, len(blanks)):
            unusable.append(row)
            continue
        pieces = _template(sentence, (0, len(sentence.text)), blanks).split("\n")
        paragraphs.append(
            re.sub(r"\n(?![-—–―]|\w{1,12}:)", " ", tidy("\n".join(filter(str.strip, pieces))))
        )
        order += [row.number or 0] * len(blanks)
    if not order:
        raise InputError("No blank was found that the options fit.")
    notes = [
        source.note(
            f"Question {row.number} was left out: it has no blank that its options fit.", row.start
        )
        for row in unusable
        if row.options
    ]
    return _assemble(source, section, "\n\n".join(paragraphs), order, notes), []


def _assemble(
    source: Source, section: Section, template: str, order: Sequence[int], notes: Sequence[Note]
) -> Imported:
    """``order`` has the question number of each GAP."""
    rows = [row for row in section.rows if row.number in order]
    if not rows:
        raise InputError("None of the option rows could be read.")
    usual = Counter(len(row.options) for row in rows).most_common(1)[0][0]
    choices = []
    for row in rows:
        options = _in_parts(row.options, order.count(row.number or 0))
        choices.append(Choice(options, key_of(source, section, row), row.number))
        if len(options) != usual:
            message = f"Question {row.number} has {len(options)} options, where most have {usual}."
            row.notes.append(source.note(message, row.start))
    numbers = [row.number for row in rows]
    notes = [*notes, *section.notes, *(note for row in section.rows for note in row.notes)]
    notes.sort(key=lambda note: note.line or 0)
    return assemble("", template, choices, [numbers.index(number) for number in order], notes)


def _part_count(options: Sequence[str]) -> int:
    return next((count for count in (3, 2) if options and _in_parts(options, count)), 1)


def _in_parts(options: Sequence[str], count: int) -> tuple[str, ...]:
    """The options written with our separator for ``count`` blanks; empty if they do not split."""
    if count == 1:
        return tuple(options)
    for separator in _PART_SEPARATORS:
        split = [re.split(separator, fold(option)) for option in options]
        if all(len(parts) == count for parts in split):
            return tuple(PART_SEPARATOR.join(part.strip() for part in parts) for parts in split)
    return ()
