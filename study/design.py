"""Everything that is left to chance, as functions of the study's seed."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T", int, str)


def shuffled(values: Iterable[T], seed: int, purpose: str) -> list[T]:
    """Ordered by hash, so that a stored seed means the same in every version of any language.

    Adding or removing a value leaves the order of the others alone.
    """
    return sorted(values, key=lambda v: hashlib.sha256(f"{seed}/{purpose}/{v}".encode()).digest())


@dataclass(frozen=True)
class Design:
    """Places come in blocks, one place per arm, and each block is a Latin square."""

    seed: int
    arms: Sequence[str]
    passages: int
    blanks: int  # in each passage, a multiple of the number of arms
    passages_each: int = 1

    def layout(self, place: int) -> dict[int, list[str]]:
        """For each passage that this place reads, the arm of each blank. All count from 0."""
        block, rotation = divmod(place, len(self.arms))
        first = block * self.passages_each
        layout = {}
        for passage in sorted((first + n) % self.passages for n in range(self.passages_each)):
            groups = shuffled(range(self.blanks), self.seed, f"block/{block}/{passage}")
            layout[passage] = [self.arms[(g + rotation) % len(self.arms)] for g in groups]
        return layout


def first_free_place(taken: Iterable[int]) -> int:
    held = set(taken)
    return next(place for place in range(len(held) + 1) if place not in held)
