"""Options for linked blanks, from the distractors of each blank alone."""

from collections.abc import Sequence
from itertools import product

from ml.cloze import PART_SEPARATOR

_CORRELATIVES = (
    ("both", "and"),
    ("either", "or"),
    ("neither", "nor"),
    ("not only", "but also"),
    ("whether", "or"),
)
_RESULTS = (("so", "that"), ("such", "that"), ("too", "to"), ("as", "as"), ("more", "than"))


def paired_options(keys: Sequence[str]) -> list[str]:
    """The rivals of a fixed pair such as "neither; nor"."""
    own = tuple(key.lower() for key in keys)
    family = next((pairs for pairs in (_CORRELATIVES, _RESULTS) if own in pairs), ())
    return [PART_SEPARATOR.join(pair) for pair in family if pair != own]


def crossed_options(keys: Sequence[str], wrong: Sequence[Sequence[str]]) -> list[str]:
    """Crosses right and wrong parts two by two, so that counting parts does not show the key."""
    options = []
    for depth in range(max(map(len, wrong))):
        others = [
            found[depth] if depth < len(found) else key
            for key, found in zip(keys, wrong, strict=True)
        ]
        for changed in list(product((False, True), repeat=2))[1:]:
            parts = (others[n] if changed[n % 2] else key for n, key in enumerate(keys))
            options.append(PART_SEPARATOR.join(parts))
    return options
