"""Keeps typography and titles from pointing to the key."""

import re
from collections import Counter
from collections.abc import Sequence

from ml.cloze import PART_SEPARATOR

_PRONOUN_I = re.compile(r"I\b")


def written_alike(key: str, distractors: Sequence[str], parts: int = 1) -> list[str]:
    """The key, then the distractors, with one kind of space, apostrophe and first letter."""
    options = [" ".join(text.replace("'", "’").split()) for text in (key, *distractors)]
    rows = [
        [part.strip() for part in option.split(";")] if parts > 1 else [option]
        for option in options
    ]
    if any(len(row) != parts for row in rows):
        return options
    columns = [_in_one_case(column) for column in zip(*rows, strict=True)]
    alike = [PART_SEPARATOR.join(row) for row in zip(*columns, strict=True)]
    # Options that differ only in case are a question about case.
    spellings = Counter(new for new, _ in set(zip(alike, options, strict=True)))
    return [new if spellings[new] == 1 else old for new, old in zip(alike, options, strict=True)]


def _in_one_case(words: Sequence[str]) -> Sequence[str]:
    key, *others = words
    if len(key) > 1 and key.isupper():
        return [word.upper() for word in words]
    if key[:1].isupper() and not _PRONOUN_I.match(key):
        return [word[:1].upper() + word[1:] for word in words]
    # One capital among small letters may be a name; capitals on all the rest expose the key.
    if key[:1].islower() and not any(word[:1].islower() for word in others):
        return [word if _keeps_capital(word) else word[:1].lower() + word[1:] for word in words]
    return words


def _keeps_capital(word: str) -> bool:
    return bool(_PRONOUN_I.match(word)) or word[1:2].isupper()
