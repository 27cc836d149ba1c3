"""A question as the student sees it: text with holes, some of which the options fill."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ml.cloze import Cloze, option_parts
from ml.errors import InputError
from ml.interface import Question
from ml.text import (
    MAX_BLANKS,
    MAX_CHARACTERS,
    MAX_LINKED,
    MAX_OPTION_CHARACTERS,
    for_models,
    normalise,
    starts_sentence,
)

MAX_OPTIONS = 10
SHORT_UP_TO = 50  # words
_HOLE = re.compile(r"_{3,}")


@dataclass(frozen=True)
class Item:
    pieces: tuple[str, ...]  # hole n lies between pieces n and n + 1
    holes: tuple[int, ...]

    def parts(self, option: str) -> tuple[str, ...]:
        """What each hole receives, capitalised where it opens a sentence."""
        parts = option_parts(for_models(option), len(self.holes))
        # An option with too few or too many parts is a poor answer, not a reason to stop.
        parts = [*parts, *[""] * len(self.holes)][: len(self.holes)]
        return tuple(
            part[:1].upper() + part[1:] if self._opens_sentence(hole) else part
            for hole, part in zip(self.holes, parts, strict=True)
        )

    @cached_property
    def is_short(self) -> bool:
        """A sentence or a dialogue, and not a passage."""
        return sum(piece.count(" ") for piece in self.pieces) <= SHORT_UP_TO

    def _opens_sentence(self, hole: int) -> bool:
        return starts_sentence(("x" if hole else "") + self.pieces[hole])


def items_of(cloze: Cloze) -> list[Item]:
    """An item per gap, all sharing one text in which every blank is hidden."""
    spans = sorted(span for gap in cloze.gaps for span in gap.spans)
    edges = [0, *(edge for span in spans for edge in span), len(cloze.text)]
    pieces = _tidy([cloze.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)])
    return [Item(pieces, tuple(map(spans.index, gap.spans))) for gap in cloze.gaps]


def item_of(question: Question) -> Item:
    check_question(question)
    texts = (question.context_before, question.stem, question.context_after)
    before, stem, after = map(normalise, texts)
    if not before and not after:
        stem = _as_speech(stem)
    joint = "" if re.match(r"[.,;:!?]", after) else " "
    first, count = len(_HOLE.findall(before)), len(_HOLE.findall(stem))
    pieces = _tidy(_HOLE.split(f"{before} {stem}{joint}{after}"))
    return Item(pieces, tuple(range(first, first + count)))


def check_question(question: Question) -> None:
    text = " ".join((question.context_before, question.stem, question.context_after))
    if len(text) > MAX_CHARACTERS or len(_HOLE.findall(text)) > MAX_BLANKS:
        raise InputError(
            f"The question is too long: the limit is {MAX_CHARACTERS:,} characters and "
            f"{MAX_BLANKS} blanks, context included."
        )
    blanks = len(_HOLE.findall(normalise(question.stem)))
    if not 1 <= blanks <= MAX_LINKED:
        raise InputError(f"The stem has {blanks} blanks. Mark 1 to {MAX_LINKED}, each as ___.")
    if not 2 <= len(question.options) <= MAX_OPTIONS:
        raise InputError(f"Give 2 to {MAX_OPTIONS} options, not {len(question.options)}.")
    for number, option in enumerate(question.options, 1):
        parts = option_parts(option, blanks)
        if not option.strip():
            raise InputError(f"Option {number} is empty. Write / for no word.")
        if len(parts) != blanks:
            raise InputError(f"Option {number} needs {blanks} parts with ; between, one per blank.")
        if max(map(len, parts)) > MAX_OPTION_CHARACTERS:
            raise InputError(f"Option {number} is over {MAX_OPTION_CHARACTERS} characters long.")
    if question.key is not None and not 0 <= question.key < len(question.options):
        raise InputError(f"The key must be an index from 0 to {len(question.options) - 1}.")


def filled(pieces: Sequence[str], parts: Sequence[str]) -> str:
    """The pieces with a part in each hole. No word leaves no double space."""
    text = pieces[0]
    for part, piece in zip(parts, pieces[1:], strict=True):
        text = (text + part if part else text.rstrip()) + piece
    return text.strip()


def _as_speech(stem: str) -> str:
    """A dialogue printed with dashes, put in the quotation marks that the models know better."""
    if not re.match(r"[—–-]", stem):
        return stem
    turns = re.split(r"(?:^|(?<=[.?!_]))\s*[—–-]+\s*|\n[—–-]+\s*", stem)
    return " ".join(f'"{turn.strip()}"' for turn in turns if turn.strip())


def _tidy(pieces: Sequence[str]) -> tuple[str, ...]:
    """Undo the padding that printed papers put around a blank."""
    tidy = [re.sub(r"\s+", " ", for_models(piece)) for piece in pieces]
    tidy[1:] = [re.sub(r"^ (?=[.,;:!?])", "", piece) for piece in tidy[1:]]
    tidy[0] = tidy[0].lstrip()
    tidy[-1] = tidy[-1].rstrip()
    return tuple(tidy)
