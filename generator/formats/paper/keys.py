"""Finds the answers that a paper gives, in key lines and in explanations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise

from generator.formats.imported import Note, quoted
from generator.formats.paper.source import BLANK_MARK, HAN, TAKEN, Source
from ml.cloze import Span


class Authority(IntEnum):
    """Where an answer stands. The lowest is believed."""

    KEY_LINE = 0
    EXPLANATION_START = 1
    EXPLANATION_END = 2


@dataclass(frozen=True)
class Answer:
    """Without a number, the letters answer the questions just before them."""

    number: int | None
    letters: str
    position: int
    authority: Authority = Authority.KEY_LINE


@dataclass
class Keys:
    answers: list[Answer] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    first_position: int | None = None  # of any heading or answer

    def begun_by(self, position: int) -> bool:
        return self.first_position is not None and self.first_position <= position


_ANSWER = "(?:参考|參考|正确|正確|标准|標準)?(?:答案|解答)"
_HEADING = re.compile(
    rf"\[ ?{_ANSWER} ?\]:?|{_ANSWER} ?:|^[ \t]*+{_ANSWER}(?:[与及和]解析)?"
    r"|^[ \t]*+\[?(?:the |correct |suggested )?(?:answer keys?|answers?|keys?|solutions?|ans)\]?"
    r"(?:[ \t]*+[:.]|(?=[ \t]*+(?:$|\(?\d|(?-i:[A-E]+)[ \t]*+$))|[ \t]*+[-·(] ?version \w\)?)"
    r"|\b(?-i:Answers?|Keys?|ANSWERS?|KEYS?):(?= *+(?-i:[A-E]+\b|\d))",
    re.MULTILINE | re.IGNORECASE,
)
_LETTER_RUN = r"(?:[A-K][ \t,、.;/]*+)+(?![A-Za-z])|(?:[a-e][ \t,]*+)+(?![A-Za-z])"
_RANGE = re.compile(
    r"(?<!\d)\(?(\d{1,3})[ \t.]*+(?:[-~]{1,6}|至|到|to)[ \t]*+(\d{1,3})[ \t]*+[.:、)题]{0,2}"
    rf"\s{{0,20}}+({_LETTER_RUN})"
)
_MORE_LETTERS = re.compile(rf"\s{{1,20}}+({_LETTER_RUN})")
_PAIR = (
    r"(?:[\[(]|\b[Qq])?(?:小题)?(?<!\d)(\d{1,3})[ \t]*+[-.:、)\]=]{0,2}[ \t]*+"
    r"[(\[]?([A-Ka-e])(?![A-Za-z'’])[)\]]?[ \t.,;、。/|]*+"
)
_PAIRS = re.compile(rf"(?:{_PAIR})++")
_TABLE = re.compile(
    r"^[^\d\n]{0,12}+((?:\d{1,3}+[ \t.|]*+){3,}+)\n\s{0,20}+"
    r"(?:[^\W\dA-E]{2,}|Answers?|Key)?[ \t:|]*+((?:[A-K][ \t|]*+)++)$",
    re.MULTILINE,
)
_AFTER_HEADING = re.compile(
    r"\s{0,20}+\(?((?:[A-E][ \t,、]*+)++(?:\n[A-E \t]{5,}+$)*|[a-e])\)?"
    rf"(?=[ \t.。]*+(?:$|[\[({HAN}]|- ))",
    re.MULTILINE,
)
_LETTERS_ALONE = re.compile(r"^[ \t]*+((?:[A-E]{5}[ \t]*+)++[A-E]{0,4})[ \t]*+$", re.MULTILINE)

_EXPLAINED = re.compile(
    rf"(?:^|(?<=[\s。;\]{TAKEN}]))[\[(]?(?:小题)?(\d{{1,3}})[ \t]*+(?P<stop>[.:、)\]][ \t]*+)?"
    rf"(?P<heading>{TAKEN}++[ \t]*+|{_ANSWER}[ \t]*+|\[解析\][ \t]*+选?)?"
    r"\(?(?P<letter>[A-E])(?![A-Za-z0-9'’])",
    re.MULTILINE,
)
_EXPLANATION = re.compile(
    r"\[(?:第|小题)? ?(\d{1,3}) ?题?详?解?析?\]|^[ \t]*+[(第]?(\d{1,3}) ?[.、)题]", re.MULTILINE
)
_CONCLUSION = re.compile(
    r"(?:(?:故|所以|因此)应?[选選]择?|答案[为為是选]|故答案:?)\s*+:?([A-E])(?![A-Za-z])"
)


def take_key_lines(source: Source) -> Keys:
    """Headings and dense runs of answers, which would otherwise look like option rows."""
    keys = Keys()
    source.take(list(_tables(source, keys)))
    headings = [heading.span() for heading in _HEADING.finditer(source.plain)]
    source.take(headings)
    source.take(list(_ranges(source, keys)))
    source.take(list(_pairs(source, keys)))
    source.take(list(_unnumbered(source, keys, headings)))
    keys.first_position = source.plain.index(TAKEN) if TAKEN in source.plain else None
    return keys


def take_explanations(source: Source, keys: Keys, after: int) -> None:
    """Answers that open or close an explanation. Option rows must be taken already."""
    plain, spans = source.plain, []
    for found in _EXPLAINED.finditer(plain, after):
        if _opens_explanation(source, keys, found):
            number, position = int(found[1]), found.start()
            keys.answers.append(
                Answer(number, found["letter"], position, Authority.EXPLANATION_START)
            )
            spans.append((position, _end_of_explanation(source, position)))
    starts = list(_EXPLANATION.finditer(plain, after))
    for start, end in pairwise([*starts, None]):
        assert start
        limit = min(end.start() if end else len(plain), start.end() + 1500)
        if conclusion := _CONCLUSION.search(plain, start.end(), limit):
            number = int(start[1] or start[2])
            keys.answers.append(
                Answer(number, conclusion[1], conclusion.start(), Authority.EXPLANATION_END)
            )
            spans.append((start.start(), source.line_end(conclusion.start())))
    source.take(spans)


def _opens_explanation(source: Source, keys: Keys, found: re.Match[str]) -> bool:
    rest = source.plain[found.end() : min(source.line_end(found.end()), found.end() + 200)]
    if found["heading"] or re.match(rf"[ \t.,:;。)\[]*+[{HAN}]", rest):
        return True
    lists_options = found["letter"] == "A" and re.match(r"[.)、][^A]*\bB[.)、]", rest)
    if lists_options or re.search(BLANK_MARK, rest):
        return False
    begun = keys.begun_by(found.start())
    if source.before_on_line(found.start()).strip(f" \t{TAKEN}"):
        same_line = (
            begun and keys.answers and source.line_end(keys.answers[-1].position) > found.start()
        )
        return bool(same_line and found["stop"])
    # "3 A boy came" may be a blank and "3. A boy came" a sentence.
    is_article = found["letter"] == "A" and re.match(" +[a-z]", rest)
    return (begun and bool(found["stop"])) or not is_article


def _end_of_explanation(source: Source, position: int) -> int:
    end = source.line_end(position)
    while re.match(r"\n[ \t]*[a-z]", source.plain[end : end + 20]):
        end = source.line_end(end + 1)
    return end


def _letters(run: str) -> str:
    return re.sub("[^A-Z]", "", run.upper())


def _stands_apart(source: Source, position: int) -> bool:
    """Not in the middle of a sentence, as "11-12 AD" would be."""
    before = source.before_on_line(position).rpartition(TAKEN)[2]
    return not re.search("[a-z]{2}", before) or before.rstrip().endswith(":")


def _ranges(source: Source, keys: Keys) -> Iterator[Span]:
    """``41-45 BACDA``"""
    for found in _RANGE.finditer(source.plain):
        numbers = range(int(found[1]), int(found[2]) + 1)
        letters, end = _letters(found[3]), found.end()
        while len(letters) < len(numbers) and (more := _MORE_LETTERS.match(source.plain, end)):
            if re.match("[ \t]*[a-z]", source.plain[more.end() : more.end() + 9]):
                break
            letters, end = letters + _letters(more[1]), more.end()
        fits = len(letters) == len(numbers) > 1
        is_unmistakable = fits and len(letters) > 3 and found[3].isupper()
        if not (is_unmistakable or (letters[1:] and _stands_apart(source, found.start()))):
            continue
        if fits:
            pairs = zip(numbers, letters, strict=True)
            keys.answers += [Answer(number, letter, found.start()) for number, letter in pairs]
        else:
            message = (
                f"The key {quoted(source.text[found.start() : end])} has {len(letters)} letters "
                f"for {len(numbers)} questions, so it was not used."
            )
            keys.notes.append(source.note(message, found.start()))
        yield found.start(), end


def _pairs(source: Source, keys: Keys) -> Iterator[Span]:
    """``41. B  42. A``, with nothing else after them on the line."""
    for run in _PAIRS.finditer(source.plain):
        pairs = re.findall(_PAIR, run[0])
        after = source.plain[run.end() : run.end() + 1]
        # A lone "41. A." before a line break may begin an option row.
        if len(pairs) == 1 and (
            source.before_on_line(run.start()).strip(f" \t{TAKEN}")
            or re.match(
                r"\s*+(?!\(?\d)[^\n]{1,120}\s*+\(?[Bb][.)]", source.plain[run.end() :][:300]
            )
        ):
            continue
        ends_line = after in ("", "\n", TAKEN) or (len(pairs) > 1 and re.match(f"[[{HAN}]", after))
        if ends_line and (len(pairs) > 3 or _stands_apart(source, run.start())):
            keys.answers += [Answer(int(n), letter.upper(), run.start()) for n, letter in pairs]
            yield run.span()


def _tables(source: Source, keys: Keys) -> Iterator[Span]:
    """A row of numbers above a row of letters."""
    for found in _TABLE.finditer(source.plain):
        numbers, letters = re.findall(r"\d+", found[1]), _letters(found[2])
        if len(numbers) == len(letters):
            pairs = zip(numbers, letters, strict=True)
            keys.answers += [Answer(int(number), letter, found.start()) for number, letter in pairs]
            yield found.span()


def _unnumbered(source: Source, keys: Keys, headings: list[Span]) -> Iterator[Span]:
    """``Answer: B`` under a question, or ``BACDA CDBAB`` under them all."""
    taken_until = 0
    headed = filter(None, (_AFTER_HEADING.match(source.plain, end) for _, end in headings))
    both = [*headed, *_LETTERS_ALONE.finditer(source.plain)]
    for found in sorted(both, key=lambda found: found.start(1)):
        has_number = re.fullmatch(
            rf"[ \t(]*\d+[ \t.:、)]*{TAKEN}+\s*", source.before_on_line(found.start(1))
        )
        if has_number or found.start(1) < taken_until:
            continue
        letters, position = _letters(found[1]), found.start(1)
        if taken_until and not source.plain[taken_until:position].strip():
            earlier = keys.answers.pop()
            letters, position = earlier.letters + letters, earlier.position
        keys.answers.append(Answer(None, letters, position))
        taken_until = found.end()
        yield found.span()
