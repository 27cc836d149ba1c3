"""Reads sentence-completion questions as they are printed in a test paper."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ml.cloze import NO_WORD, PART_SEPARATOR
from ml.errors import InputError
from ml.interface import Question
from ml.solver.items import check_question
from ml.text import MAX_OPTION_CHARACTERS, looks_english

BLANK = "___"
LETTERS = "ABCDE"
MAX_QUESTIONS = 50
MAX_CHARACTERS = 20_000
MAX_STEM_CHARACTERS = 1500

# From the surest sign of a blank to the least sure: the first kind that a stem has is used.
_BLANK_SIGNS = [
    re.compile(pattern)
    for pattern in (
        r"_+ ?\(?\d{1,3}\)? ?_+|_+(?: _+)*",
        r"\( *\)|\[ *\]|-{3,}|[—–]{2,}|▲|\(blank\)|\[blank\]",
        r"\.{4,}|(?:\. ){3,}\.",
        r"\.{3}",
        r"(?<=\S)(?: {3,}|\t+)(?=\S)",
    )
]
_NUMBER = r"(?:\( *\) *)?(?:(?:Q|Question ?)?\d{1,3} ?[.):、](?!\d)|\(\d{1,3}\)(?! ?_))"
_NEXT_QUESTION = re.compile(rf"\n\n|\n(?={_NUMBER})|\n(?=[^\n]*__)")
_KEY_LINE = re.compile(r"\W*(?:answer|key|答案)\W*[A-E]\W*", re.IGNORECASE)
_GLOSS = re.compile(r"\([^()a-zA-Z\u4e00-\u9fff]*[\u4e00-\u9fff][^()a-zA-Z]*\)")
_PART_SIGNS = [re.compile(sign) for sign in (";", r"\.(?: ?\.)+", ",", r" [-–—/] |[–—]", r"\s+")]
_NOTHING = {"", "/", "\\", "-", "–", "—", "×", "ø", "∅", "不填", "no article", "(no article)"}
# Along rows, or down two columns.
_ORDERS = ("ABCDEF", "abcdef", "ACBD", "acbd")
# How an option's letter is printed, surest first.
_LABEL_STYLES = (r"(?<![\w(\[])[(\[]?{}(?: ?[)\]、:]|\.)\.?", r"(?<!\S){}(?=\s)")


@dataclass(frozen=True)
class Printed:
    """One question, or in ``problem`` the reason why it cannot be solved."""

    stem: str
    options: tuple[str, ...] = ()
    problem: str = ""


def read_questions(text: str) -> list[Printed]:
    if not text.strip():
        raise InputError("Paste a question first: a sentence with a blank, then its options.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"That is too long: the limit is {MAX_CHARACTERS:,} characters.")
    lines = (line.strip() for line in unicodedata.normalize("NFKC", text).splitlines())
    plain = "\n".join(line for line in lines if not _KEY_LINE.fullmatch(line))
    pieces = islice(_split(re.sub(r"\n{3,}", "\n\n", plain).strip()), MAX_QUESTIONS + 1)
    questions = [_read(stem, options) for stem, options in pieces]
    if len(questions) > MAX_QUESTIONS:
        raise InputError(f"That is too many questions: the limit is {MAX_QUESTIONS} at a time.")
    if not questions:
        raise InputError("There is a key here, but no question.")
    if all(question.problem for question in questions):
        raise InputError(questions[0].problem)
    return questions


def _split(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each stem with its options."""
    while text:
        labels = _labels(text)
        if not labels:
            yield _unlettered(text)
            return
        end = _end_of_options(text, labels[-1].end())
        stops = [*(label.start() for label in labels[1:]), end]
        options = {
            label["letter"]: text[label.end() : stop]
            for label, stop in zip(labels, stops, strict=True)
        }
        yield text[: labels[0].start()], [options[letter] for letter in sorted(options)]
        text = text[end:].strip()


def _labels(text: str) -> list[re.Match[str]]:
    """The letters of the first question's options."""
    for style in _LABEL_STYLES:
        runs = [_run(text, style, letters) for letters in _ORDERS]
        if any(runs):
            return min(filter(None, runs), key=lambda run: run[2].start())
    return []


def _run(text: str, style: str, letters: str) -> list[re.Match[str]]:
    patterns = [re.compile(style.format(f"(?P<letter>{letter})")) for letter in letters]
    for third in patterns[2].finditer(text):
        run = [third]
        for pattern in (patterns[1], patterns[0]):
            reach = max(0, run[0].start() - 4 * MAX_OPTION_CHARACTERS)
            run[:0] = list(pattern.finditer(text, reach, run[0].start()))[-1:]
        # With no sentence before them, the letters are a dialogue's speakers.
        if len(run) < 3 or not re.search("[a-zA-Z_]", text[: run[0].start()]):
            continue
        if "__" in text[run[0].end() : third.start()]:
            continue  # no option holds a blank
        for pattern in patterns[3:]:
            label = pattern.search(text, run[-1].end())
            if not label or text[_end_of_options(text, run[-1].end()) : label.start()].strip():
                break
            run.append(label)
        return run
    return []


def _end_of_options(text: str, start: int) -> int:
    following = _NEXT_QUESTION.search(text, start)
    return following.start() if following else len(text)


def _unlettered(text: str) -> tuple[str, list[str]]:
    """Options in brackets with slashes between them, or on the lines after the blank."""
    if inline := re.search(r"\(([^()/\n]+(?:/[^()/\n]+){2,})\)", text):
        blank = "" if "_" in text else BLANK
        return text[: inline.start()] + blank + text[inline.end() :], inline[1].split("/")
    lines = [line for line in text.splitlines() if line.strip()]
    last = max((index for index, line in enumerate(lines) if "_" in line), default=0)
    options = [re.sub(r"^\s*(?:[-•*○]|\(?\d[.)])\s", "", line) for line in lines[last + 1 :]]
    return "\n".join(lines[: last + 1]), options


def _read(printed_stem: str, printed_options: list[str]) -> Printed:
    stem = _stem(printed_stem)
    blanks = stem.count(BLANK)
    options = tuple(PART_SEPARATOR.join(_parts(_one_line(o), blanks)) for o in printed_options)
    try:
        _check(stem, options)
    except InputError as error:
        return Printed(stem, options, str(error))
    return Printed(stem, options)


def _check(stem: str, options: tuple[str, ...]) -> None:
    if len(stem) > MAX_STEM_CHARACTERS:
        raise InputError(f"A question may have at most {MAX_STEM_CHARACTERS:,} characters.")
    if not 3 <= len(options) <= len(LETTERS):
        raise InputError("A question needs three to five options, like A. one  B. two  C. three.")
    if BLANK not in stem:
        raise InputError("No blank was found in the sentence. Show it as ___.")
    if not (looks_english(stem) or looks_english(" ".join([stem, *options]))):
        raise InputError("This does not look like English, the only language the models know.")
    check_question(Question(stem, options))


def _stem(printed: str) -> str:
    stem = re.sub(rf"\A\s*{_NUMBER}\s*", "", _GLOSS.sub("", printed)).strip()
    # An empty bracket after the full stop is where a student writes the letter.
    stem = re.sub(r"(?<=[.?!]) *\( *\)\Z", "", stem)
    sign = next((sign for sign in _BLANK_SIGNS if sign.search(stem)), _BLANK_SIGNS[0])
    stem = re.sub(r"\(\d{1,3}\) ?___", BLANK, sign.sub(BLANK, stem))
    stem = re.sub(r"(?<=[^\W_])___", " ___", stem)
    return _one_line(re.sub(r"___(?=[^\W_])", "___ ", stem))


def _parts(option: str, blanks: int) -> list[str]:
    if not option:
        return []
    splits = (sign.split(option) for sign in _PART_SIGNS if blanks > 1)
    parts = next((split for split in splits if len(split) == blanks), [option])
    return [NO_WORD if part.strip().lower() in _NOTHING else part.strip() for part in parts]


def _one_line(text: str) -> str:
    return " ".join(text.split())
