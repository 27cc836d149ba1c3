r"""Blanks in plain text: ``[[key]]``, or linked ``[[1:must]] … [[1:can]]``; ``\[`` is literal."""

import re

from ml.cloze import Cloze, Gap, Span
from ml.errors import InputError
from ml.text import normalise

# A colon between digits is a time such as 7:30, not a link.
_PIECE = re.compile(
    r"\\(?P<escaped>[\[\]\\:])"
    r"|\[\[(?!\[)(?:(?P<link>\d+):(?!\d))?(?P<key>(?:\\.|(?!\[\[|\]\])[^\\]){0,1000}+)\]\]"
    r"|\[\[(?!\[)",
    re.DOTALL,
)
_ESCAPED = re.compile(r"\\([\[\]\\:])")


def parse_markup(source: str) -> Cloze:
    source = normalise(source)
    text, position = "", 0
    gaps: dict[str | int, list[Span]] = {}
    for piece in _PIECE.finditer(source):
        text += source[position : piece.start()]
        position = piece.end()
        if piece["escaped"]:
            text += piece["escaped"]
            continue
        key = _ESCAPED.sub(r"\1", (piece["key"] or "").strip())
        if not key:
            line = source.count("\n", 0, piece.start()) + 1
            fault = "is not closed with ]]" if piece["key"] is None else "is empty"
            raise InputError(f"A blank on line {line} {fault}. Write \\[ for a literal bracket.")
        gaps.setdefault(piece["link"] or position, []).append((len(text), len(text) + len(key)))
        text += key
    return Cloze(text + source[position:], tuple(Gap(tuple(spans)) for spans in gaps.values()))


def to_markup(cloze: Cloze) -> str:
    links = [gap for gap in cloze.gaps if len(gap.spans) > 1]
    pieces, position = [], 0
    for (start, end), gap in sorted(
        ((s, g) for g in cloze.gaps for s in g.spans), key=lambda p: p[0]
    ):
        key = re.sub(r"[\[\]\\]", r"\\\g<0>", cloze.text[start:end])
        if gap in links:
            # A space keeps "1:30" from reading as a time.
            key = f"{links.index(gap) + 1}:{' ' if key[:1].isdigit() else ''}{key}"
        else:
            key = re.sub(r"^(\d+):(?!\d)", r"\1\\:", key)
        pieces += [_escaped(cloze.text[position:start]), f"[[{key}]]"]
        position = end
    return "".join([*pieces, _escaped(cloze.text[position:])])


def _escaped(text: str) -> str:
    return re.sub(r"\[|\\(?=[\[\]\\:]|\Z)", r"\\\g<0>", text)
