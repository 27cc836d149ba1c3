"""Undoes what printing and text extraction do to the spaces and line breaks of a passage."""

import re
from collections.abc import Sequence
from itertools import pairwise

from generator.formats.imported import GAP
from ml.text import commonest_words

_SENTENCE_END = re.compile(r"[.!?:。？！…][\s\"'”’)]*$")
_LONGEST_PRINTED_LINE = 170


def tidy(text: str) -> str:
    """Single spaces, none before punctuation, and one between a GAP and a word."""
    text = re.sub(r"[^\S\n]+", " ", text)
    closing = r"[,.;:!?]+(?![\w.])|[，。？！；)）”]|['’](?:s|t|d|m|re|ve|ll)\b"
    text = re.sub(rf"(?<![=/\\]) (?={closing})", "", text)
    text = re.sub(r"(?<=[(（“]) ", "", text)
    text = re.sub(rf"(?<=[A-Za-z0-9,.;:!?)”{GAP}])(?={GAP})|(?<={GAP})(?=[A-Za-z0-9“])", " ", text)
    text = re.sub(r'"[^"\n]*"', _tight_quotation, text)
    return re.sub(r" ?\n ?", "\n", text).strip()


def _tight_quotation(quotation: re.Match[str]) -> str:
    return quotation[0].replace(f'" {GAP}', f'"{GAP}').replace(f'{GAP} "', f'{GAP}"')


def looks_wrapped(text: str) -> bool:
    """Many long lines break off in mid-sentence, as in text copied from a PDF."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    broken = sum(
        len(line) > 45 and not _ends_sentence(line) and following[0].islower()
        for line, following in pairwise(lines)
    )
    return broken >= max(2, len(lines) / 3)


def unwrap(lines: Sequence[str]) -> str:
    """Join printed lines into paragraphs, with an empty line between paragraphs."""
    widths = sorted(_width(line) for line in lines if line.strip())
    full = widths[len(widths) * 3 // 4] if widths else 0
    unfinished = sum(len(line) > 30 and not _ends_sentence(line) for line in lines)
    wrapped = full < _LONGEST_PRINTED_LINE and unfinished >= max(1, len(widths) / 4)
    pieces: list[str] = []
    previous, after_empty_line = "", False
    for line in lines:
        if not (words := " ".join(line.split())):
            after_empty_line = True
            continue
        if previous:
            if _ends_sentence(previous):
                had_room = _width(f"{previous} {words.split()[0]}") < 0.9 * full
                breaks = after_empty_line or not wrapped or had_room
            else:  # a heading or a greeting
                is_short = _width(previous) < min(full * 2 / 3, 60)
                breaks = is_short and (after_empty_line or words[0] != GAP)
            if breaks and not (words[0].islower() or words[0] in ",.;:!?)）”"):
                pieces.append("\n\n")
            elif _splits_a_word(previous, words):
                pieces[-1] = previous.removesuffix("-")
            elif not re.search(r"[A-Za-z]-$|[\u4e00-\u9fff]$", previous[-2:]):
                pieces.append(" ")
        pieces.append(words)
        previous, after_empty_line = words, False
    return tidy("".join(pieces))


def _splits_a_word(line: str, following: str) -> bool:
    """So in "im- portant", but not in "well- known"."""
    start, end = re.search(r"([A-Za-z]{2,})-$", line[-40:]), re.match("[a-z]+", following)
    return bool(start and end and (start[1] + end[0]).lower() in commonest_words(20_000))


def _ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-20:]))


def _width(line: str) -> int:
    """On paper, in Latin characters."""
    words = tidy(line)
    return len(words) + 6 * words.count(GAP) + len(re.findall("[\u3400-\uffef]", words))
