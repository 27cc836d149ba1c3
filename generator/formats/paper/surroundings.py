"""Tells a passage from what is printed around it: instructions, headings and explanations."""

import re
from collections.abc import Iterator, Sequence

from generator.formats.imported import Note, quoted
from generator.formats.paper.blanks import has_marked_blank
from generator.formats.paper.source import (
    HAN,
    TAKEN,
    Source,
    english_words,
    has_chinese,
    without_glosses,
)
from ml.cloze import Span

# A wrapped line of the passage may begin with the same words, but not with a capital.
_START = r"[ \t]*+(?-i:(?![a-z]))"
_INSTRUCTION = re.compile(
    _START + r"(?:(?:[IVX]+|\d+|[A-Z])[.)] *)?(?:(?:directions?|instructions?) ?:"
    r"|(?:for questions|read the|choose the|choose one|select the|circle the|complete the"
    r"|fill in|for each|decide which|mark your|there is an example|a word or phrase is missing)\b"
    r"(?=[^\n]*(?:\n[^\n]*)?"
    r"\b(?:blanks?|gaps?|answers?|options?|passage|text|sentences?|beginning)\b))",
    re.IGNORECASE,
)
_HEADING = re.compile(
    _START + r"(?:(?:(?:part|section|passage|text|exercise|version|questions?) (?:\d+|[IVX]+"
    r"|[A-E]|one|two|three)\b[^\n.]{0,50}"
    r"|(?:[IVX]+\. *)?cloze(?: test)?(?: ?\([^\n]{0,40})?|example ?:?"
    r"|explanations?:?|\(?[A-E]\)?|\(\d+ ?(?:points|marks)\)|[-=*_]{8,})[ \t]*+$"
    r"|(?:name|class|date|score)\b:? ?[_.…]{3}|name:|\[(?:解析|分析|详解|导语|点睛|点评)\])",
    re.IGNORECASE,
)


def take_instructions(source: Source) -> None:
    bare, spans = without_glosses(source.plain), []
    continues = False
    for start, end in source.lines(0, len(bare)):
        line = bare[start:end]
        if not line.strip(f" \t{TAKEN}"):
            # A line that held only a gloss, as "(共20小题)" does, is judged by what it held.
            if re.fullmatch(r"\s*\([^()]*[题分年][^()]*\)\s*", source.plain[start:end]):
                spans.append((start, end))
            continues = False
        elif _HEADING.match(line):
            spans.append((start, end))
        elif length := _chinese_prose(line):
            if not has_marked_blank(source, (start, start + length)):
                spans.append((start, start + length))
        elif (continues or _INSTRUCTION.match(bare[start : start + 400])) and (
            len(line) < 400 and not has_marked_blank(source, (start, end))
        ):
            spans.append((start, end))
            continues = len(line) > 50 and not re.search(r"(?:[.:!?]|(?:marks|points)\))\s*$", line)
    source.take(spans)


def _chinese_prose(line: str) -> int:
    """How much of the line is Chinese prose. The passage may start on the same line."""
    prose = re.match(rf".*[{HAN}][ 。.:)\]]*", line)
    if not prose:
        return 0
    characters = len(re.findall(f"[{HAN}]", prose[0]))
    rest = english_words(line[prose.end() :])
    if rest > 4:
        return prose.end() if characters > max(5, english_words(prose[0])) else 0
    return len(line) if characters > english_words(line) + 1 else 0


def passage_around(source: Source, region: Span, blanks: Span) -> Span:
    """The stretch that holds ``blanks``, up to whatever has been taken on either side."""
    start = max(region[0], source.plain.rfind(TAKEN, region[0], blanks[0]) + 1)
    end = source.plain.find(TAKEN, blanks[1], region[1])
    if start > region[0] and english_words(source.plain[start : source.line_end(start)]) < 2:
        start = min(source.line_end(start), blanks[0])
    return start, region[1] if end < 0 else end


def find_title(source: Source, start: int, passage: Span, first_blank: int) -> Span | None:
    """The passage's first line if it reads as one, or else such a line among the instructions."""
    lines = [line for line in source.lines(*passage) if source.plain[slice(*line)].strip()][:2]
    if len(lines) == 2 and lines[0][1] <= first_blank and _reads_as_title(source, lines[0]):
        first, second = (" ".join(source.plain[slice(*line)].split()) for line in lines)
        stands_apart = lines[1][0] > lines[0][1] + 1 or len(first) < 0.7 * len(second)
        if stands_apart and not second[0].islower():
            return lines[0]
    above = list(source.lines(max(start, passage[0] - 600), passage[0]))
    return next((line for line in reversed(above) if _reads_as_title(source, line)), None)


def _reads_as_title(source: Source, line: Span) -> bool:
    words = source.plain[slice(*line)].strip()
    return (
        0 < len(words.split()) <= 12
        and TAKEN not in words
        and words[0].isalnum()
        and not words[0].islower()
        and words[-1] not in '.,:;。”"'
        and not re.search(r"_|\b(?:the|a|an|of|and|to|in)$", words)
    )


def unread_lines(source: Source, explanations_from: int, titles: Sequence[str]) -> Iterator[Note]:
    """Each stretch that was not used, other than the Chinese explanations that follow a key."""
    for found in re.finditer(rf"[^\s{TAKEN}][^{TAKEN}]*", source.plain):
        stretch = found[0].rstrip()
        is_comment = has_chinese(stretch) and "_" not in stretch
        is_title = " ".join(stretch.split()) in " · ".join(titles)
        if found.start() > explanations_from and (is_comment or is_title):
            continue
        if re.search(r"\w{2}|\d", stretch):
            last = source.line(found.start() + len(stretch) - 1)
            extent = f" (to line {last})" if last > source.line(found.start()) else ""
            printed = quoted(source.text[found.start() : found.start() + len(stretch)])
            yield source.note(f"Not read{extent}: {printed}", found.start())
