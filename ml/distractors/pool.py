"""Gathers the words that might be distractors for a one-word key."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice

from ml.associations import Associations
from ml.distractors.target import Target
from ml.language import wordnet
from ml.language.classes import FUNCTION_WORDS
from ml.language.forms import inflect, inflections, pos_of_tag, readings
from ml.language.vocabulary import is_usable
from ml.solver.reader import Reader

# How many of each source's best words enter the pool.
SHARES = {"generator": 40, "context": 25, "neighbour": 20, "second": 15, "alike": 10}
USUAL_SHARE = 25
GUESSES = 150
NEIGHBOURS = 40
SIBLINGS = 10

Weights = Mapping[str, float]


@dataclass(frozen=True)
class Habits:
    """What teachers tend to offer beside a key, from the associations of one data set."""

    table: Associations

    def direct(self, key: str) -> Weights:
        return self.table.get(key, {})

    def by_lemma(self, target: Target) -> Weights:
        """What goes with any form of the key, put into the key's own form."""
        weights: dict[str, float] = defaultdict(float)
        if pos := pos_of_tag(target.tag):
            for form in dict.fromkeys(f[0] for f in inflections(target.lemma, pos).values()):
                for other, weight in self.direct(form).items():
                    lemmas = (v for tag, v in readings(other).items() if pos_of_tag(tag) == pos)
                    lemma = next(lemmas, None)
                    if lemma and lemma != target.lemma and (word := inflect(lemma, target.tag)):
                        weights[word] += weight
        return weights

    def indirect(self, shares: Weights) -> Weights:
        """What goes with the words that stand in for the key."""
        weights: dict[str, float] = defaultdict(float)
        for word, share in islice(shares.items(), USUAL_SHARE):
            total = self.popularity.get(word, 0.0) + 3
            for other, weight in self.direct(word).items():
                weights[other] += share * weight / total
        return weights

    @cached_property
    def popularity(self) -> Weights:
        return {word: sum(others.values()) for word, others in self.table.items()}


@dataclass(frozen=True)
class Pool:
    words: list[str]
    # For each source, its weight for each word that it proposes.
    sources: dict[str, Weights] = field(default_factory=dict)


def pool_for(
    target: Target, reader: Reader, habits: Mapping[str, Habits], proposed: Weights
) -> Pool:
    """``proposed`` comes from the generator. It and ``habits`` are empty in the open profile."""
    pos, may_stand = pos_of_tag(target.tag) or "", partial(_may_stand, target)
    guesses = [w.lower() for w in reader.guesses(target.item.pieces, target.item.holes[0], GUESSES)]
    neighbours = reader.neighbours(target.key, NEIGHBOURS)
    sources: dict[str, Weights] = {
        "generator": proposed,
        "context": _by_rank(list(islice(filter(may_stand, guesses), SHARES["context"]))),
        "neighbour": _by_rank(neighbours),
        "mate": dict.fromkeys(target.mates, 1.0),
        "antonym": _in_key_form(target, wordnet.antonyms(target.lemma)),
        "sibling": _in_key_form(target, wordnet.siblings(target.lemma, pos)[:SIBLINGS]),
        "form": {f[0]: 1.0 for f in inflections(target.lemma, pos).values()} if pos else {},
    }
    alike = dict.fromkeys(islice(filter(may_stand, neighbours), 8), 1 / 8)
    for name, habit in habits.items():
        direct = habit.direct(target.key)
        total = sum(direct.values()) + 3
        sources[name] = direct
        sources[f"{name}_lemma"] = habit.by_lemma(target)
        sources[f"{name}_second"] = habit.indirect({w: v / total for w, v in direct.items()})
        sources[f"{name}_alike"] = habit.indirect(alike)
    words: dict[str, None] = {}
    for name, weights in sources.items():
        limit = SHARES.get(name.rpartition("_")[2], USUAL_SHARE)
        words |= dict.fromkeys(sorted(weights, key=lambda word: -weights[word])[:limit])
    taught = {word for name in habits for word, v in sources[name].items() if v >= 2}
    return Pool([w for w in words if _may_stand(target, w, is_taught=w in taught)], sources)


def _may_stand(target: Target, word: str, *, is_taught: bool = False) -> bool:
    """``is_taught``: teachers have often offered this word beside this very key."""
    if word in target.key.split("-") or not is_usable(word) or not target.suits_article(word):
        return False
    if word in target.mates or target.is_inflection(word):
        return True
    if target.is_grammar_word:
        is_adverb = target.pos == "ADV" and target.shares_form(word)
        return word in FUNCTION_WORDS or is_taught or is_adverb
    return target.shares_form(word) or (is_taught and word in FUNCTION_WORDS)


def _by_rank(words: list[str]) -> Weights:
    return {word: 1 / rank for rank, word in reversed(list(enumerate(words, 1)))}


def _in_key_form(target: Target, lemmas: list[str]) -> Weights:
    return {word: 1.0 for lemma in lemmas if (word := inflect(lemma, target.tag))}
