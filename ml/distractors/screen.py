"""The filters that every profile's candidates pass."""

from collections.abc import Iterable

from ml.interface import LEVELS, Request
from ml.language.vocabulary import is_offensive, level_of
from ml.text import for_models


def screened(options: Iterable[str], key: str, request: Request) -> list[str]:
    """Without the key, repeats, what is kept or turned down, and rude or too hard words."""
    seen = {_folded(text) for text in (key, *request.keep, *request.avoid)}
    kept = []
    for option in options:
        is_too_hard = request.level is not None and level_of(option) > LEVELS.index(request.level)
        if _folded(option) not in seen and not is_too_hard and not is_offensive(option):
            kept.append(option)
        seen.add(_folded(option))
    return kept


def _folded(text: str) -> str:
    """One spelling for options that say the same, such as "can't" and "cannot"."""
    text = " ".join(for_models(text).casefold().split())
    for short, long in (("cannot", "can not"), ("can't", "can not"), ("won't", "will not")):
        text = text.replace(short, long)
    return text.replace("n't", " not")
