"""Tells science questions from general English, for which the paper trains separate generators."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

FILENAME = "science-words.json.gz"
LEAST_USES = 5
LARGEST_ODDS = 3.0  # so that no one word decides
SCIENCE_FROM = 2.0  # log-odds: in doubt, a text is general English
PER_WORD = 0.12  # a story about nature is still a story


def learn_science_words(science: Iterable[str], general: Iterable[str]) -> dict[str, float]:
    """Each word's log-odds of coming from a science question (naive Bayes)."""
    ours, theirs = (Counter(_words(" ".join(texts))) for texts in (science, general))
    scale = theirs.total() / ours.total()
    odds = {
        word: math.log((ours[word] + 0.2) * scale / (theirs[word] + 0.2 * scale))
        for word, uses in sorted((ours + theirs).items())
        if uses >= LEAST_USES
    }
    return {word: round(max(-LARGEST_ODDS, min(v, LARGEST_ODDS)), 1) for word, v in odds.items()}


def is_science(text: str, odds: Mapping[str, float]) -> bool:
    words = _words(text)
    return sum(odds.get(word, 0.0) for word in words) > max(SCIENCE_FROM, PER_WORD * len(words))


def _words(text: str) -> list[str]:
    return re.findall("[a-z]+", text.lower())
