"""Finds blanks again in an edited text.

Whole sentences are matched first, wherever they have moved to, so that a new sentence with the
same words cannot attract a blank. Only then are the changed sentences compared word by word.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from ml.cloze import Span
from ml.text import MAX_OPTION_CHARACTERS, WORD

_TOKEN = re.compile(rf"{WORD.pattern}|\S")
_SENTENCE_END = (".", "!", "?")
# Exact comparison is quadratic, so past this length difflib may skip the commonest tokens.
_EXACT_UP_TO = 1500
# A sentence with less than this share of its tokens left counts as removed.
_RECOGNISABLE = 0.4


@dataclass(frozen=True)
class _Token:
    text: str
    start: int
    end: int


_Sentence = list[_Token]


def overlaps(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def move_spans(old: str, new: str, spans: Iterable[Span]) -> dict[Span, Span]:
    """Each span's place in the new text. One whose words are gone is left out."""
    if old == new:
        return {span: span for span in spans}
    before, after = _sentences(old), _sentences(new)
    places = _match(before, after)
    tokens = _flat(before)
    moved: dict[Span, Span] = {}
    for start, end in spans:
        covered = [token for token in tokens if token.start < end and start < token.end]
        if not covered or covered[0] not in places or covered[-1] not in places:
            continue
        first, last = places[covered[0]], places[covered[-1]]
        span = (
            first.start + max(0, start - covered[0].start),
            last.end - max(0, covered[-1].end - end),
        )
        fits = 0 < span[1] - span[0] <= MAX_OPTION_CHARACTERS
        if fits and not any(overlaps(span, other) for other in moved.values()):
            moved[start, end] = span
    return moved


def _sentences(text: str) -> list[_Sentence]:
    sentences: list[_Sentence] = []
    previous = None
    for match in _TOKEN.finditer(text):
        space = text[previous.end : match.start()] if previous else "\n"
        if "\n" in space or (space and previous and previous.text in _SENTENCE_END):
            sentences.append([])
        previous = _Token(match.group(), *match.span())
        sentences[-1].append(previous)
    return sentences


def _flat(sentences: Iterable[_Sentence]) -> list[_Token]:
    return [token for sentence in sentences for token in sentence]


def _matcher(old: list[str], new: list[str]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, old, new, autojunk=len(new) > _EXACT_UP_TO)


def _match(before: list[_Sentence], after: list[_Sentence]) -> dict[_Token, _Token]:
    old, new = ([" ".join(t.text for t in s) for s in side] for side in (before, after))
    blocks = _matcher(old, new).get_matching_blocks()
    pairs = {a + step: b + step for a, b, size in blocks for step in range(size)}
    unclaimed = defaultdict(list)
    for index in sorted(set(range(len(new))) - set(pairs.values())):
        unclaimed[new[index]].append(index)
    for index, sentence in enumerate(old):
        if index not in pairs and unclaimed[sentence]:
            pairs[index] = unclaimed[sentence].pop(0)

    places: dict[_Token, _Token] = {}
    for a, b in pairs.items():
        places.update(zip(before[a], after[b], strict=True))
    claimed = set(pairs.values())
    changed = [sentence for index, sentence in enumerate(before) if index not in pairs]
    rewritten = _flat(sentence for index, sentence in enumerate(after) if index not in claimed)
    return places | dict(_match_words(changed, rewritten))


def _match_words(changed: list[_Sentence], new: list[_Token]) -> Iterator[tuple[_Token, _Token]]:
    old = _flat(changed)
    old_words, new_words = ([token.text.lower() for token in side] for side in (old, new))
    same: dict[_Token, _Token] = {}
    retyped: dict[_Token, _Token] = {}
    for change, a, a_end, b, b_end in _matcher(old_words, new_words).get_opcodes():
        if change == "equal":
            same.update(zip(old[a:a_end], new[b:b_end], strict=True))
        elif change == "replace" and a_end - a == b_end - b == 1 and WORD.match(new[b].text):
            retyped[old[a]] = new[b]
    in_old, in_new = Counter(old_words), Counter(new_words)
    for sentence in changed:
        survives = sum(token in same for token in sentence) >= _RECOGNISABLE * len(sentence)
        for token in sentence:
            word = token.text.lower()
            is_distinctive = len(word) > 4 and in_old[word] == in_new[word] == 1
            if survives and (place := same.get(token) or retyped.get(token)):
                yield token, place
            elif is_distinctive:
                yield token, new[new_words.index(word)]
