"""Splits one question's options at their labels, mending the labels that copying has damaged."""

import re
from dataclasses import dataclass
from itertools import pairwise

from generator.formats.imported import LETTERS
from generator.formats.paper.source import HAN, TAKEN, Source, has_chinese, without_glosses
from ml.cloze import NO_WORD
from ml.text import MAX_OPTION_CHARACTERS, commonest_words

_REACH = MAX_OPTION_CHARACTERS + 60
_NEXT_QUESTION = re.compile(rf"{TAKEN}|\n[ \t]*+(?:\([ \t]*+\)[ \t]*+)?\(?\d{{1,3}} ?[.、)](?!\d)")
_LONE_LETTERS = frozenset("bcdefghjklmnopqrstuvwxyz")
_ABBREVIATION = re.compile(r"(?:\.\w|\b(?:etc|Mrs?|Ms|Dr|St))\.$|\.\.$")


@dataclass(frozen=True)
class Label:
    letter: str
    start: int
    end: int
    is_guess: bool = False


def label_pattern(letters: str) -> str:
    """``(B)``, ``B.``, ``B)``, ``B .``, ``B、``, and glued as in ``catsB.``; not ``U.S.A.``."""
    boundary = "(?<![A-Za-z'’-])" if letters.islower() else r"(?:(?<![A-Z])|(?<=[ .]I))"
    return (
        rf"[(\[] ?[{letters}] ?[)\]]\.?"
        rf"|{boundary}(?<!\b[A-Za-z]\.)[{letters}] {{0,2}}[.)、。·•](?![A-Za-z]\.)"
    )


_UPPER, _LOWER = re.compile(label_pattern("A-E")), re.compile(label_pattern("a-e"))


def find_labels(source: Source, first: Label, limit: int) -> list[Label]:
    """The labels from ``first`` on, in the order printed."""
    plain, labels = source.plain, [first]
    if stop := _NEXT_QUESTION.search(plain, first.end, min(limit, first.end + 5 * _REACH)):
        limit = stop.start()
    is_lower = plain[first.start : first.end].islower()
    pattern = (
        _LOWER
        if is_lower and _LOWER.search(plain, first.end, min(limit, first.end + _REACH))
        else _UPPER
    )
    while found := pattern.search(plain, labels[-1].end, min(limit, labels[-1].end + _REACH)):
        if len(re.findall(r"\n\s*", plain[labels[-1].end : found.start()])) > 2 or len(labels) > 6:
            break
        labels.append(Label(re.sub(r"\W", "", found[0]).upper(), *found.span()))
    if len({label.letter for label in labels}) < len(labels):
        labels = _without_repeats(source, labels)
    return _with_bare_labels(source, labels, limit)


def _without_repeats(source: Source, labels: list[Label]) -> list[Label]:
    """An option may hold an initial, as "Plan B." does, or a label may be misprinted."""

    def style(label: Label) -> str:
        return re.sub(r"\w", "", source.plain[label.start : label.end])

    alike = [label for label in labels if style(label) == style(labels[0])]
    if len(alike) > 2 and LETTERS.startswith("".join(label.letter for label in alike)):
        return alike
    count = max(4, LETTERS.index(max(label.letter for label in labels)) + 1)
    if len(labels) <= count:
        return [Label(n, old.start, old.end, True) for n, old in zip(LETTERS, labels, strict=False)]
    kept = [labels[0]]
    for label in labels:
        if label.letter == LETTERS[len(kept)]:
            kept.append(Label(label.letter, label.start, label.end, True))
    return kept


def _with_bare_labels(source: Source, labels: list[Label], limit: int) -> list[Label]:
    for letter in "BCDE":
        if letter != "E" or source.plain[labels[-1].end - 1] == "D":
            labels = _with(
                source, labels, letter, rf"(?<=\s){letter}[,:]?(?=\s)|(?<=\s){letter}[,:]", limit
            )
    return labels


def mended(source: Source, labels: list[Label], count: int, limit: int) -> list[Label]:
    """Looks harder for labels, given that the other questions have ``count`` options."""
    for letter in LETTERS[1:count]:
        misread = {"B": "8|13", "C": "G", "D": "[0O]"}.get(letter, letter)
        for pattern in (
            rf"(?<=\s)(?:{letter.lower()}|{misread}) ?[.)]",
            rf"(?<=[a-z]){letter}(?=\s)",
            rf"(?<=\s){letter}(?=[a-z]{{2}})",
            r"(?<=\S)(?:[ \t]*\t| {3,})\.?(?=[ \t]*\w)|(?<=\s)\.(?= ?\w)",
        ):
            labels = _with(source, labels, letter, pattern, limit, is_guess=True)
    return labels


def _with(
    source: Source,
    labels: list[Label],
    letter: str,
    pattern: str,
    limit: int,
    *,
    is_guess: bool = False,
) -> list[Label]:
    """Adds ``letter`` if it is missing and ``pattern`` occurs in the option before it."""
    letters, earlier = [label.letter for label in labels], chr(ord(letter) - 1)
    if letter in letters or earlier not in letters:
        return labels
    index = letters.index(earlier) + 1
    start = labels[index - 1].end
    line_end = source.line_end(start)
    end = labels[index].start if labels[index:] else min(limit, line_end + 12, start + _REACH)
    matches = [
        found
        for found in re.compile(pattern).finditer(source.plain, start, end)
        if source.plain[start : found.start()].strip()
        and (found.start() < line_end or not source.before_on_line(found.start()).strip())
        and source.plain[found.end() : source.line_end(found.end())][:_REACH].strip()
    ]
    if not matches:
        return labels
    label = Label(letter, *matches[0].span(), is_guess or len(matches) > 1)
    return [*labels[:index], label, *labels[index:]]


def end_of_options(source: Source, labels: list[Label], limit: int) -> int:
    """The last option ends with its line, unless it wraps or a heading is stuck to it."""
    plain, start = source.plain, labels[-1].end
    rest = plain[start : min(limit, start + 2 * _REACH)].partition(TAKEN)[0]
    line = re.match(r"\s*[^\n]*", rest)
    assert line
    if not has_chinese(plain[labels[0].start : start]):
        heading = rf"(?<=[A-Za-z.])[ \t]*+(?=\[?[{HAN}]{{2}})"
        if stuck := re.search(heading, without_glosses(line[0])):
            return start + stuck.start()
    wrapped = re.compile(r"\n[ \t]*[a-z][a-z'’;,. -]{0,40}(?=\n|$)|\n[ \t]*[a-z][a-z ]{0,30}$")
    return start + (wrapped.match(rest, line.end()) or line).end()


def option_texts(source: Source, labels: list[Label], end: int) -> tuple[str, ...]:
    """In the order of their letters."""
    stops = [after.start for _, after in pairwise(labels)] + [end]
    printed = {
        label.letter: source.text[label.end : stop]
        for label, stop in zip(labels, stops, strict=True)
    }
    texts = [_cleaned(printed[letter]) for letter in sorted(printed)]
    stopped = [text.endswith((".", "．", "。")) for text in texts]
    if stopped.count(True) == 1:  # it ends the row, and is not part of one option
        texts = [t if _ABBREVIATION.search(t) else t.rstrip(".．。 ") for t in texts]
    if all(text.endswith((";", "；")) for text in texts[:-1]):
        texts = [text.rstrip(";；") for text in texts]
    return tuple(texts)


def split_word(option: str) -> str | None:
    """Such as "intere sted", which text taken from a PDF often has."""
    common = commonest_words(20_000)
    for first, second in pairwise(option.lower().split()):
        fragments = [w for w in (first, second) if w not in common or w in _LONE_LETTERS]
        if fragments and first + second in common:
            return f"{first} {second}"
    return None


def _cleaned(option: str) -> str:
    option = " ".join(re.sub(r"(?<=[a-z]-)[ \t]*\n\s*", "", option).split())
    option = re.sub(r" (?=['’](?:s|t|d|m|re|ve|ll)\b|[,;])|(?<=[a-z]) (?=-[a-z]{3})", "", option)
    option = re.sub(r"^[.．](?![.\d]) ?|(?<=\w) ?[,，|]$", "", option)
    return option.replace("不填", NO_WORD).replace("／", NO_WORD)
