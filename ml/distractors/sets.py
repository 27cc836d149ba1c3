"""Puts the candidates for a blank in the order in which they should be tried, as a set."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ml.distractors.target import Target
from ml.interface import Difficulty
from ml.language.forms import lemmas_of

# Log-odds of the ranker given up for each one gained in the reader's liking.
PULL = {Difficulty.EASIER: -0.35, Difficulty.NORMAL: 0.0, Difficulty.HARDER: 0.6}
FORMS_FOR_A_SET = 3


@dataclass(frozen=True)
class Rated:
    text: str
    score: float  # as a distractor
    fit: float = 0.0  # the reader's log-probability in the blank
    margin: float = -math.inf  # how near it is, at a glance, to also fitting
    lead: float = -math.inf  # over the key, in the solver's log-odds, once it has been checked


def in_order(target: Target, rated: Sequence[Rated], difficulty: Difficulty) -> list[Rated]:
    """A grammar item's options are all forms of the key; a vocabulary item's, none of them."""
    ordered = sorted(rated, key=lambda one: -(one.score + PULL[difficulty] * one.fit))
    if target.is_grammar_word or not ordered:
        return ordered
    forms = [one for one in ordered if target.is_inflection(one.text)]
    others = _one_per_lemma([one for one in ordered if one not in forms])
    if len(forms) >= FORMS_FOR_A_SET and ordered[0] in forms:
        return [*forms, *others]
    return others


def _one_per_lemma(rated: Sequence[Rated]) -> list[Rated]:
    seen: set[str] = set()
    kept = []
    for one in rated:
        if not lemmas_of(one.text) & seen:
            kept.append(one)
            seen.add(one.text)
    return kept
