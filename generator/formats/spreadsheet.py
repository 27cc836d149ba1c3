"""Questions in a table: a row for each blank, with its passage or sentence in the first of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from generator.drafts import Draft
from generator.formats import tables
from generator.formats.imported import GAP, LETTERS, Choice, Note, Reading, assemble, quoted
from generator.formats.paper.source import fold
from generator.formats.vetting import MAX_DISTRACTORS
from ml.errors import InputError
from ml.markup import parse_markup, to_markup

HEADER = [
    *("title", "text", "blank", "key"),
    *(f"distractor {number}" for number in range(1, MAX_DISTRACTORS + 1)),
    "key is proposed",
]
HOW_TO = (
    "A table needs a header row with “text” (or “question”), “key” (or “answer”) and "
    "“distractor 1”, “distractor 2”… (or “A”, “B”, “C”…)."
)
_SENTENCES_A_PASSAGE = 50
_NO_COLUMN = -1
_NAMES = {
    "title": "title|passagetitle|标题|標題",
    "text": "text|passage|article|stem|sentence|question(?:text|stem)?|prompt|题干|题目|題目|文章",
    "key": "key|(?:correct|right)?answer|answerkey|correct(?:option)?|solution|(?:正确|正確)?答案",
    "options": r"(?:option|choice|answer|选项|選項)?[a-e]|(?:option|choice|answer|选项|選項)\d",
    "distractors": r"(?:distract[oe]r|(?:wrong|incorrect)(?:answer|option)?|干扰项)[\da-e]?",
    "options_list": "options|choices|选项|選項",
    "distractors_list": "distract[oe]rs|(?:wrong|incorrect)answers",
    "proposed": "keyisproposed",
}
_BLANK = re.compile(
    r"(?:\(\d{1,3}\) ?)?[_＿]{2,}+(?:\d{1,3}[_＿]++)?|(?<!\w)_(?!\w)|-{5,}|\*\*blank\*\*"
)

Columns = dict[str, list[int]]


@dataclass(frozen=True)
class _Row:
    number: int
    title: str
    text: str
    key: str
    options: list[str]
    lists_key: bool  # whether ``options`` has the key among them
    is_proposed: bool


@dataclass
class _Passage:
    title: str
    template: str = ""
    choices: list[Choice] = field(default_factory=list)
    order: list[int] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    is_sentences: bool = False


def write_csv(drafts: Sequence[Draft]) -> bytes:
    return tables.write_csv(_rows_of(drafts))


def write_xlsx(drafts: Sequence[Draft]) -> bytes:
    for draft in drafts:
        if len(to_markup(draft.cloze)) > tables.MAX_XLSX_CELL_CHARACTERS:
            raise InputError(f"{quoted(draft.title)} is too long for an Excel cell. Use CSV.")
    return tables.write_xlsx({"Questions": _rows_of(drafts)})


def _rows_of(drafts: Sequence[Draft]) -> Iterator[Sequence[object]]:
    yield HEADER
    for draft in drafts:
        cloze = draft.cloze
        if not draft.blanks:
            yield [draft.title, to_markup(cloze), *[""] * (len(HEADER) - 2)]
        for index, blank in enumerate(draft.blanks):
            texts = [distractor.text for distractor in blank.distractors]
            yield [
                *((draft.title, to_markup(cloze)) if index == 0 else ("", "")),
                *(index + 1, cloze.key(index)),
                *(texts + [""] * MAX_DISTRACTORS)[:MAX_DISTRACTORS],
                "yes" if blank.key_is_proposed else "",
            ]


def read(table: Sequence[Sequence[str]]) -> Reading | None:
    """None if no header is found."""
    start = next((n for n, cells in enumerate(table[:20]) if _is_header(_columns(cells))), None)
    if start is None:
        return None
    columns = _columns(table[start])
    rows = [
        _row(number, cells, columns)
        for number, cells in enumerate(table[start + 1 :], start + 2)
        if any(cells) and cells != table[start]
    ]
    reading, passages = Reading(), list[_Passage]()
    letters = _key_letters(rows, reading)
    for group in _groups(rows):
        try:
            _add(passages, _passage(group, letters))
        except InputError as error:
            reading.leave_out(str(error), group[0].number, "Row")
    reading.passages = [
        assemble(p.title, p.template, p.choices, p.order, p.notes) for p in passages
    ]
    return reading


def starts_with_header(text: str) -> bool:
    """Whether pasted text is cells from a spreadsheet."""
    first_line = text.lstrip()[:500].partition("\n")[0]
    return _is_header(_columns(re.split("[\t,;]", first_line)))


def _columns(header: Sequence[str]) -> Columns:
    names = [re.sub(r"[\W_]", "", fold(cell).lower()) for cell in header]
    found = {
        role: [column for column, name in enumerate(names) if re.fullmatch(pattern, name)]
        for role, pattern in _NAMES.items()
    }
    found["text"].sort(key=lambda column: names[column] == "question")  # it may hold a number
    for role in ("options", "distractors"):
        found[role].sort(key=lambda column: names[column][-1])
    # The key's letter counts from A, even if a column is missing.
    places = {
        "abcde".find(names[c][-1]) if names[c][-1].isalpha() else int(names[c][-1]) - 1: c
        for c in found["options"]
    }
    if places and min(places) >= 0:
        found["options"] = [places.get(place, _NO_COLUMN) for place in range(max(places) + 1)]
    return found


def _is_header(columns: Columns) -> bool:
    others = ("key", "options", "distractors", "options_list", "distractors_list", "title")
    return bool(columns["text"]) and any(columns[role] for role in others)


def _row(number: int, cells: Sequence[str], columns: Columns) -> _Row:
    def first(role: str) -> str:
        return cells[columns[role][0]] if columns[role] else ""

    lists_key = bool(columns["options"] or columns["options_list"])
    role = "options" if lists_key else "distractors"
    options = ["" if column == _NO_COLUMN else cells[column] for column in columns[role]]
    if not options and (joined := first(f"{role}_list")):
        separator = next((sign for sign in "\n|;,/" if sign in joined), "\n")
        options = [option.strip() for option in joined.split(separator)]
    if all(
        re.match(rf"\(?{letter}[.)．] ", o)
        for letter, o in zip(LETTERS, options, strict=False)
        if o
    ):
        options = [option.partition(" ")[2] for option in options]
    is_proposed = first("proposed").lower() in ("yes", "true", "1")
    return _Row(
        number, first("title"), first("text"), first("key"), options, lists_key, is_proposed
    )


def _key_letters(rows: Sequence[_Row], reading: Reading) -> str:
    """How the key column counts options, judged as a whole: "a" and "2" are also words."""
    keyed = [row for row in rows if row.key and row.lists_key]
    if all(row.key in row.options and not re.fullmatch("[A-E]", row.key) for row in keyed):
        return ""
    keys = [_bare(row.key) for row in keyed]
    if 2 * sum(key.isdigit() for key in keys) <= len(keys):
        return "ABCDE" if 2 * sum(len(key) == 1 for key in keys) >= len(keys) else ""
    digits = "01234" if "0" in keys else "12345"
    reading.warnings.append(
        Note(f"The keys are numbers. {digits[0]} was read as the first option.")
    )
    return digits


def _bare(key: str) -> str:
    return fold(key).strip("().、 ").upper()


def _groups(rows: Sequence[_Row]) -> list[list[_Row]]:
    """A passage's later rows leave its text empty, or repeat it."""
    groups: list[list[_Row]] = []
    room = 0
    for row in rows:
        if room > 0 and row.text in ("", groups[-1][0].text):
            groups[-1].append(row)
            room -= 1
        else:
            groups.append([row])
            room = _blank_count(row.text) - 1
    return groups


def _blank_count(text: str) -> int:
    try:
        return len(parse_markup(text).gaps) or len(_BLANK.findall(text))
    except InputError:
        return text.count("[[")


def _passage(rows: Sequence[_Row], letters: str) -> _Passage:
    head = rows[0]
    if not head.text:
        raise InputError("It has no text, and the passage above has no blank left for it.")
    passage, cloze = _Passage(head.title), parse_markup(head.text)
    asked = [row for row in rows if row.key or any(row.options)]
    if cloze.gaps:
        if len(asked) not in (0, len(cloze.gaps)):
            raise InputError(f"It has {len(cloze.gaps)} blanks but {len(asked)} rows of options.")
        places = {span: index for index, gap in enumerate(cloze.gaps) for span in gap.spans}
        passage.template = cloze.replaced(dict.fromkeys(places, GAP))
        passage.order = [places[span] for span in sorted(places)]
        for index, row in enumerate(asked or [head] * len(cloze.gaps)):
            passage.choices.append(_marked_choice(row, cloze.key(index), letters, passage.notes))
    elif asked:
        passage.template, count = _BLANK.subn(GAP, head.text)
        if not count:
            raise InputError("Its text has no blank. Write ___ or [[key]] where the blank is.")
        passage.choices = [_choice(row, letters) for row in asked]
        passage.order = [0] * count if len(asked) == 1 else list(range(len(asked)))
        passage.is_sentences = len(asked) == 1
    else:
        passage.template = cloze.text
    assemble("", passage.template, passage.choices, passage.order)  # so that it fails alone
    return passage


def _marked_choice(row: _Row, marked: str, letters: str, notes: list[Note]) -> Choice:
    choice = _choice(row if row.key else replace(row, key=marked), letters if row.key else "")
    key = choice.options[choice.key or 0]
    if key == marked:
        return choice
    # Spreadsheets turn "true" into "TRUE" and "007" into "7".
    if key.casefold().lstrip("0") != marked.casefold().lstrip("0"):
        message = f"The key is {quoted(key)}, but the text has {quoted(marked)}, which was used."
        notes.append(Note(message, row.number, "Row"))
    others = (
        o
        for n, o in enumerate(choice.options)
        if o != marked and (n != choice.key or marked in choice.options)
    )
    return Choice((marked, *others), 0, is_proposed=row.is_proposed)


def _choice(row: _Row, letters: str) -> Choice:
    options = [option for option in row.options if option]
    if not row.lists_key:
        if not row.key:
            raise InputError(f"Row {row.number} has distractors but no key.")
        return Choice((row.key, *options), 0, is_proposed=row.is_proposed)
    if not row.key:
        return Choice(tuple(options), None)
    place = letters.find(_bare(row.key)) if len(_bare(row.key)) == 1 else -1
    key = row.options[place] if 0 <= place < len(row.options) else row.key
    matches = [o for o in options if o == key] or [o for o in options if o.lower() == key.lower()]
    if not matches:
        raise InputError(f"The key {quoted(row.key)} in row {row.number} is none of its options.")
    return Choice(tuple(options), options.index(matches[0]), is_proposed=row.is_proposed)


def _add(passages: list[_Passage], new: _Passage) -> None:
    """Separate sentences gather into one passage, a paragraph each."""
    last = passages[-1] if passages else None
    if not (
        last
        and last.is_sentences
        and new.is_sentences
        and new.title in ("", last.title)
        and len(last.choices) < _SENTENCES_A_PASSAGE
    ):
        passages.append(new)
        return
    last.template += f"\n\n{new.template}"
    last.order += [len(last.choices)] * len(new.order)
    last.choices += new.choices
