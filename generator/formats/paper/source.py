"""A paper's text beside a plainer copy of the same length, on which all matching is done."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from generator.formats.imported import Note
from ml.cloze import Span

# Stands, in the plain copy, for a character that has been accounted for.
TAKEN = "\x01"
HAN = "\u3400-\u9fff"
# A dot of a dotted line. The last, before a capital, is the sentence's full stop.
DOTS = r"(?:…|\.(?! [A-Z][a-z]|[ \t]*\n\n))"
# A run of underscores, dots or dashes, or empty brackets.
BLANK_MARK = rf"_(?: ?_)++|(?<!\w)_(?!\w)|…{DOTS}++|\.{DOTS}{{3,}}+|-{{5,}}+|\([ \t]++\)|▲"

_PLAINER = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u3000\u2003\u2002\xa0\u2009\u202f【】〖〗〔〕—–―−‐〜﹒﹣АВСЕ",
    "\t\t    [][]()-----~.-ABCE",
)
_GLOSS = re.compile(rf"\([^()]{{0,25}}[{HAN}][^()]{{0,25}}\)")
# Page numbers, and the marks that download sites scatter through a paper.
_NOISE = re.compile(
    r"\[来源:[^\]\n]{0,30}\]|学[.&*#]?科[.&*#]?网|第 ?\d+ ?[页頁][ /,(]{0,3}共 ?\d+ ?[页頁]\)?|"
    r"^[^\n_]{0,20}第 *\d+ *[页頁][ /,(]*(?:共 *\d+ *[页頁])?[ )]*$"
    r"|^[ \t]*+(?:(?:[^\n]{1,40} · )?page \d+(?: *(?:of|/) *\d+)?|- ?\d+ ?-|\d+ ?/ ?\d+)[ \t]*+$",
    re.MULTILINE | re.IGNORECASE,
)


class Source:
    def __init__(self, text: str) -> None:
        noise = [found.span() for found in _NOISE.finditer(fold(text))]
        self.text = overwritten(text, noise, " ")
        self.plain = fold(self.text)
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def take(self, spans: Iterable[Span]) -> None:
        self.plain = overwritten(self.plain, spans, TAKEN)

    def line(self, position: int) -> int:
        return bisect_right(self._line_starts, position)

    def line_start(self, position: int) -> int:
        return self._line_starts[self.line(position) - 1]

    def line_end(self, position: int) -> int:
        line = self.line(position)
        return self._line_starts[line] - 1 if line < len(self._line_starts) else len(self.text)

    def before_on_line(self, position: int) -> str:
        return self.plain[max(self.line_start(position), position - 200) : position]

    def lines(self, start: int, end: int) -> Iterator[Span]:
        while start < end:
            stop = min(self.line_end(start), end)
            yield start, stop
            start = stop + 1

    def note(self, message: str, position: int) -> Note:
        return Note(message, self.line(position))


def fold(text: str) -> str:
    """Unlike NFKC, this keeps every character in its place. A wide space becomes a tab."""
    return text.translate(_PLAINER)


def overwritten(text: str, spans: Iterable[Span], filler: str) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        start = max(start, position)
        if start < end:
            pieces += [text[position:start], re.sub("[^\n]", filler, text[start:end])]
            position = end
    return "".join([*pieces, text[position:]])


def without_glosses(plain: str) -> str:
    """Bracketed Chinese, as in ``harvest(收获)``, turned into spaces."""
    return overwritten(plain, (gloss.span() for gloss in _GLOSS.finditer(plain)), " ")


def has_chinese(plain: str) -> bool:
    return bool(re.search(f"[{HAN}]", without_glosses(plain)))


def english_words(plain: str) -> int:
    return len(re.findall("[A-Za-z]{2,}", plain))


def number_of(digits: str) -> int:
    """Reads ``4 1`` and ``4l`` as text extraction leaves them."""
    return int(digits.translate(str.maketrans("lIO", "110", " ")))
