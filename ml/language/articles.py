"""A or an. It needs no dictionary, so web processes can use it too."""

import re

_CONSONANT_SOUND = r"eu|ewe|one\b|once|uni(?![mnd])|unanim|u[bkrst][aeiou]|ukr"
_VOWEL_SOUND = re.compile(rf"hour|hono|honest|heir|8|1[18]\b|(?!{_CONSONANT_SOUND})[aeiou]")


def article_for(text: str) -> str:
    """By the sound that the text begins with."""
    return "an" if _VOWEL_SOUND.match(text.lower()) else "a"
