"""Which words may be put before a class, and how hard they are."""

import re
from functools import cache, lru_cache
from importlib.resources import files

from cefrpy import CEFRAnalyzer
from wordfreq import zipf_frequency

from ml.interface import LEVELS
from ml.language import wordnet
from ml.language.classes import FUNCTION_WORDS
from ml.language.forms import lemmas_of, readings

# On the borrowed lists for a rare or slang sense only.
_HARMLESS = frozenset([
    "fat", "kill", "oral", "organ", "pot", "slope", "strip", "stroke", "facial", "thrust", "weed",
    "taco", "throwaway",
])  # fmt: skip
_ALSO_OFFENSIVE = frozenset(
    ["idiot", "idiotic", "dumb", "cripple", "sexy", "suicide", "prostitute", "lesbian", "gypsy"]
)
# Capitalised more often than not, and still ordinary words.
_NOT_NAMES = frozenset([
    "additionally", "advertisement", "apple", "avenue", "baker", "barber", "berry", "buffalo",
    "fox", "knight", "lake", "lastly", "observatory", "prince", "swan", "symphony", "united",
])  # fmt: skip
_FRAGMENTS = frozenset(["don", "haven", "non", "pre", "sub", "anti", "semi", "tri", "ing", "etc"])
_SHORT_WORDS = frozenset(["go", "ox", "oh", "ok"])
_RAREST_ZIPF = 2.0


@cache
def _offensive() -> frozenset[str]:
    listed = files("better_profanity").joinpath("profanity_wordlist.txt").read_text("utf-8")
    return (frozenset(listed.splitlines()) | wordnet.listed("slurs") | _ALSO_OFFENSIVE) - _HARMLESS


def is_offensive(text: str) -> bool:
    words = re.findall(r"[a-z]+", text.lower())
    return text.lower() in _offensive() or any(lemmas_of(word) & _offensive() for word in words)


@lru_cache(maxsize=50_000)
def is_usable(word: str) -> bool:
    """A whole, ordinary word in lower case: no fragment, mark, name or insult."""
    if word in FUNCTION_WORDS or word in _SHORT_WORDS:
        return True
    return (
        len(word) > 2
        and word.isascii()
        and word.isalpha()
        and bool(readings(word))
        and zipf(word) >= _RAREST_ZIPF
        and word not in _FRAGMENTS
        and (word not in wordnet.listed("names") or word in _NOT_NAMES)
        and not is_offensive(word)
    )


@lru_cache(maxsize=50_000)
def zipf(text: str) -> float:
    """log10 of uses per billion words."""
    return zipf_frequency(text, "en")


@lru_cache(maxsize=50_000)
def level_of(text: str) -> int:
    """The index in LEVELS of the text's hardest word. A word is as easy as its easiest lemma."""
    words = [w for w in re.findall(r"[a-z']+", text.lower().replace("’", "'")) if "'" not in w]
    return max((min(map(_listed_level, lemmas_of(word))) for word in words), default=0)


@lru_cache(maxsize=50_000)
def _listed_level(word: str) -> int:
    levels = CEFRAnalyzer().get_pos_level_dict_for_word(word, word_level_as_float=True)
    return round(min(levels.values())) - 1 if levels else len(LEVELS) - 1
