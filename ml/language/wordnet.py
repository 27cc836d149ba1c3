"""Senses of common words, from the table that ``train lexicon`` derives from WordNet."""

from collections import defaultdict
from functools import cache
from typing import Any

from ml.sources import WEIGHTS
from ml.storage import read_json

FILENAME = "lexicon.json.gz"
POS_LETTERS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
USUAL_SENSES = 2


@cache
def _table() -> dict[str, Any]:
    return read_json(WEIGHTS / FILENAME)


@cache
def listed(kind: str) -> frozenset[str]:
    """``names``: words that are mostly proper names. ``slurs``: words marked as offensive."""
    return frozenset(_table()[kind])


def senses(lemma: str, pos: str) -> list[int]:
    """Commonest first."""
    return _table()["senses"].get(f"{lemma}/{POS_LETTERS.get(pos)}", [])


def pos_share(lemma: str, pos: str) -> float:
    """Roughly how often the lemma is used as this part of speech."""
    uses = {
        other: _table()["uses"].get(f"{lemma}/{letter}", 0) + 0.5
        for other, letter in POS_LETTERS.items()
        if senses(lemma, other)
    }
    return uses.get(pos, 0.0) / sum(uses.values()) if uses else 0.0


def synonymy(first: str, second: str, pos: str) -> float:
    """1 where the words share their commonest sense, less for rarer or only neighbouring senses."""
    best = 0.0
    for rank, sense in enumerate(senses(first, pos)):
        for other_rank, other in enumerate(senses(second, pos)):
            near = other in _near(sense) or sense in _near(other)
            strength = 1.0 if sense == other else 0.6 if near else 0.0
            best = max(best, strength / (1 + 0.2 * (rank + other_rank)))
    return best


def antonyms(lemma: str) -> list[str]:
    return _table()["antonyms"].get(lemma, [])


def siblings(lemma: str, pos: str) -> list[str]:
    """Other kinds of the same thing: "bus" for "train"."""
    own = senses(lemma, pos)
    parents = [parent for sense in own[:USUAL_SENSES] for parent in _table()["synsets"][sense][1]]
    others = (child for parent in parents for child in _children()[parent] if child not in own)
    return list(
        dict.fromkeys(word for child in others for word in _table()["synsets"][child][0][:1])
    )


@cache
def phrasal_verbs() -> dict[str, int]:
    """Verbs of several words, with a measure of how common each is."""
    table = _table()
    return {
        entry[:-2]: len(found) + table["uses"].get(entry, 0)
        for entry, found in table["senses"].items()
        if entry.endswith("/v") and " " in entry
    }


def _near(sense: int) -> list[int]:
    _, parents, similar = _table()["synsets"][sense]
    return parents + similar


@cache
def _children() -> dict[int, list[int]]:
    children = defaultdict(list)
    for sense, (_, parents, _) in enumerate(_table()["synsets"]):
        for parent in parents:
            children[parent].append(sense)
    return children
