from collections.abc import Mapping
from dataclasses import dataclass, field

HUMAN = "human"  # the arm whose distractors people wrote; every other arm is a model profile


@dataclass(frozen=True)
class Observation:
    """One participant's response to one blank."""

    participant: str
    item: str
    arm: str
    correct: bool
    guessed_generated: bool | None = None
    ratings: Mapping[str, int] = field(default_factory=dict)  # by scale, counted from 1

    @property
    def guess_correct(self) -> bool | None:
        if self.guessed_generated is None:
            return None
        return self.guessed_generated == (self.arm != HUMAN)
