"""Finds the option rows, each with its number and, if it has one, its own sentence."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

from generator.formats.imported import LETTERS, Note, quoted
from generator.formats.paper.keys import Keys
from generator.formats.paper.options import (
    Label,
    end_of_options,
    find_labels,
    label_pattern,
    mended,
    option_texts,
    split_word,
)
from generator.formats.paper.source import BLANK_MARK, TAKEN, Source, has_chinese, number_of
from ml.cloze import Span
from ml.errors import InputError

MAX_QUESTIONS = 5000

_BOX = r"(?:\([ \t]*+\)[ \t]*+)?"
_INDENT = rf"^[ \t]*+(?:_++[ \t]*+)?{_BOX}"
_NAMED = r"(?:小题|第|Q|Question |Blank |Gap )?"
_STOP = r"[ \t]?题?[)\]]?[ \t]?[.,、:。]?"
_NUMBER = (
    rf"(?:{_INDENT}[(\[]?{_NAMED} ?(?P<leading>\d ?\d|\d{{1,3}}|\d[lIO]|[lI]\d?(?=\.))"
    rf"|{_BOX}[(\[]?(?<!\d)(?P<inline>\d{{1,3}}))(?!\d){_STOP}"
)
_FIRST = f"{label_pattern('A')}|{label_pattern('a')}"
_HEADS = re.compile(
    rf"{_NUMBER}[ \t]*+(?:_++[ \t]*+)?{_BOX}(?:\n\s{{0,20}}+)?"
    rf"(?:(?P<numbered>{_FIRST})|(?P<bare>A[,:]|A(?=[ \ta-z])))"
    rf"|(?<![\w.])(?P<alone>{_FIRST}|^A(?=[ \t]))"
    rf"|^[ \t]*+(?P<unlabelled>\d{{1,3}})\.(?: ?[B-D]\.)?"
    r"(?=[^\n_A]{1,30}B\.[^\n]{1,40}C\.)",
    re.MULTILINE,
)
_STEM_NUMBER = re.compile(
    rf"(?:{_INDENT}|(?<=[ \t])(?=\d+\. ?[A-Z“\"-]))"
    rf"{_NAMED}\(?(\d{{1,3}}) ?[.、):](?!\d+[ ,])[ \t]*+{_BOX}",
    re.MULTILINE,
)


@dataclass
class Row:
    number: int | None
    start: int
    labels: list[Label]
    limit: int  # where the next row starts
    end: int = 0
    options: tuple[str, ...] = ()
    stem: Span | None = None
    notes: list[Note] = field(default_factory=list)


def find_rows(source: Source, keys: Keys) -> list[Row]:
    rows: list[Row] = []
    heads = list(islice(_HEADS.finditer(source.plain), MAX_QUESTIONS + 1))
    if len(heads) > MAX_QUESTIONS:
        raise InputError(f"The paper has over {MAX_QUESTIONS:,} questions, the limit. Split it.")
    # Backwards, so that each row knows where the next begins.
    for head in reversed(heads):
        row = _row_at(source, head, rows[-1].start if rows else len(source.plain))
        if row and not _is_explanation(source, keys, row):
            rows.append(row)
    rows.reverse()
    usual = Counter(len(row.labels) for row in rows).most_common(1)[0][0] if rows else 0
    kept: list[Row] = []
    for row in rows:
        row.labels = mended(source, row.labels, usual, row.limit)
        if row.number is None and not _place_unnumbered(source, row, kept[-1] if kept else None):
            continue
        row.end = end_of_options(source, row.labels, row.limit)
        if kept and kept[-1].end > row.start:
            kept[-1].end = row.start
        kept.append(row)
    for row in kept:
        _read_options(source, row)
    return kept


def _row_at(source: Source, head: re.Match[str], limit: int) -> Row | None:
    if head["unlabelled"]:
        first = Label("A", head.end(), head.end(), is_guess=True)
    else:
        first = Label("A", *head.span(head.lastgroup or 0))
    labels = find_labels(source, first, limit)
    digits = head["leading"] or head["inline"] or head["unlabelled"]
    row = Row(number_of(digits) if digits else None, head.start(), labels, limit)
    if head["inline"] and _ends_a_sentence(source, head.start()):
        row.number, row.start = None, first.start
    if len(labels) < (2 if head["numbered"] or head["alone"] not in (None, "A") else 3):
        return None
    opening = source.plain[first.end : labels[1].start]
    if re.search(BLANK_MARK, opening) and not re.fullmatch(rf"\s*(?:{BLANK_MARK})\s*", opening):
        return None  # "3. A man ____ in.", with its options below
    if row.number is None:
        if not opening.strip():
            return None  # an instruction's "A、B、C、D"
        is_clear = labels[1].letter == "B" and not labels[1].is_guess
        return row if is_clear or not source.before_on_line(row.start).strip() else None
    is_key = re.search(rf"\s{row.number + 1}[.)]\s*$", opening)  # "1. A went  2. B gone"
    return None if is_key else row


def _ends_a_sentence(source: Source, position: int) -> bool:
    """As the 5 does in "3. Come ___ August 5.", where it numbers no row."""
    before = source.before_on_line(position)
    if not _STEM_NUMBER.match(before) or re.search(label_pattern("B"), before):
        return False
    return bool(re.search(BLANK_MARK, before))


def _is_explanation(source: Source, keys: Keys, row: Row) -> bool:
    """Explanations list the options again, with translations."""
    if row.number is not None and not keys.begun_by(row.start):
        return False
    options = source.plain[row.labels[0].end : row.labels[-1].start]
    before = source.before_on_line(row.start) if row.number is None else ""
    return (has_chinese(options) and "不填" not in options) or has_chinese(before)


def _place_unnumbered(source: Source, row: Row, previous: Row | None) -> bool:
    """Gives the row the sentence before it, if any. False if it is only part of the prose."""
    plain = source.plain
    start = max(source.line_end(previous.labels[-1].end) if previous else 0, row.start - 1000)
    if previous and start > row.start:
        start = previous.labels[-1].end
    start = max(start, plain.rfind(TAKEN, start, row.start) + 1)
    numbers = list(_STEM_NUMBER.finditer(plain, start, row.start))
    at_line_start = len(source.before_on_line(row.start).strip()) < 5
    if not at_line_start and len(row.labels) < 3:
        return False
    if numbers:
        leading = [n for n in numbers if not source.before_on_line(n.start()).strip()]
        number = (leading or numbers)[-1]
        if not at_line_start and not leading and not previous:
            return False
        if re.search("[A-Za-z]", plain[number.end() : row.start]):
            row.stem = (number.end(), row.start)
        row.number, row.start = int(number[1]), number.start()
        return True
    return at_line_start or bool(re.search(BLANK_MARK, source.before_on_line(row.start)))


def _read_options(source: Source, row: Row) -> None:
    printed = quoted(source.text[row.labels[0].start : row.end], 70)
    options = option_texts(source, row.labels, row.end)
    letters = "".join(sorted(label.letter for label in row.labels))
    if not LETTERS.startswith(letters) or not all(options):
        message = f"An option or its letter is missing in {printed}, so the question was left out."
        row.notes.append(source.note(message, row.start))
        return
    row.options = options
    for word in filter(None, map(split_word, options)):
        row.notes.append(
            source.note(f"“{word}” may be one word. It was kept as printed.", row.start)
        )
    if any(label.is_guess for label in row.labels):
        message = f"The letters in {printed} are damaged. Check: {' | '.join(options)}"
        row.notes.append(source.note(message, row.start))
