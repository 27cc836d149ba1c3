"""Enough English grammar to see a giveaway without a model. When in doubt, it says nothing."""

import re

from ml.language.articles import article_for
from ml.text import commonest_words


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LOOKS_PLURAL = re.compile(r"[^sui]s$")
_SINGULAR_CUES = _words("a an another each every")
_PLURAL_CUES = _words("these those many several few various two three four five six ten")
_SINGULAR_VERBS = _words("is was has does")
_PLURAL_VERBS = _words("are were have")
_IRREGULAR_PLURALS = _words("men women children people feet teeth mice geese police cattle")
_EITHER_NUMBER = _words(
    "sheep fish deer aircraft series species means news physics maths politics always sometimes "
    "perhaps towards its his hers ours yours theirs family team class staff others sports"
)
_SAME_IN_THE_PAST = _words(
    "put cut let set hit shut read cost hurt beat spread quit saw found felt left fell lay wound "
    "thought bore ground"
)
_FUNCTION_WORDS = _words(
    "although though however therefore while until unless since before between among during "
    "through without against under across around behind towards whether where whose whom why "
    "these those such both each every another many much might must shall should may does did "
    "being him down off too very here"
)
_EVERYDAY_WORDS = _words("people time way get go know make see think want need work")
_SUBJECT_START = re.compile(
    r"(?:^|[.!?,;:\"“]\s*|\b(?:and|but|because|that|when|if) )"
    r"(?:(?:the|my|your|his|her|our|their) )?$"
)


def is_content_word(word: str) -> bool:
    return word not in _FUNCTION_WORDS and word not in commonest_words(100)


def cannot_follow(article: str, text: str) -> bool:
    """Whether "a" or "an" is wrong before the text. Initials and numbers may be read either way."""
    first = text.partition(" ")[0]
    is_word = len(first) > 1 and first.isascii() and first[0].isalpha() and not first[:2].isupper()
    return is_word and article_for(first) != article.lower()


def disagreeing_word(before: str, key: str, distractor: str, after: str) -> str | None:
    """The neighbouring word that agrees with the key in number, and not with the distractor."""
    key, distractor, before = key.lower(), distractor.lower(), before.lower()
    if not (key.isalpha() and distractor.isalpha()) or _are_forms_of_one_word(key, distractor):
        return None  # choosing between forms is the point of such a question
    if not all(word in _EVERYDAY_WORDS or is_content_word(word) for word in (key, distractor)):
        return None
    if {key, distractor} & _EITHER_NUMBER or _ends_in_s(key) == _ends_in_s(distractor):
        return None
    if any(_LOOKS_PLURAL.search(word) and not _ends_in_s(word) for word in (key, distractor)):
        return None  # such as "sunglasses", whose singular is too rare to look up
    previous = match[1] if (match := re.search(r"\b([a-z]+) $", before)) else ""
    following = match[1] if (match := re.match(r" ([a-z]+)\b", after)) else ""
    if _ends_in_s(key):
        if previous in _PLURAL_CUES or (previous in ("he", "she") and _is_base_verb(distractor)):
            return previous
        verbs = _PLURAL_VERBS
    else:
        if previous in _SINGULAR_CUES | {"i", "we", "they"}:
            return "I" if previous == "i" else previous
        verbs = _SINGULAR_VERBS
    return following if following in verbs and _SUBJECT_START.search(before) else None


def _ends_in_s(word: str) -> bool:
    """Is a plural noun, or a verb in the third person."""
    if word in _IRREGULAR_PLURALS:
        return True
    if not _LOOKS_PLURAL.search(word):
        return False
    stems = {word[:-1], word.removesuffix("es"), re.sub("ies$", "y", word)} - {word}
    stems |= {word[:-3] + ending for ending in ("f", "fe") if word.endswith("ves")}
    return bool(stems & commonest_words(20_000))


def _is_base_verb(word: str) -> bool:
    participles = {word + "ing", word.removesuffix("e") + "ing", word + word[-1] + "ing"}
    return word not in _SAME_IN_THE_PAST and bool(participles & commonest_words(20_000))


def _are_forms_of_one_word(first: str, second: str) -> bool:
    stem = max(3, min(len(first), len(second)) - 1)
    return first[:stem] == second[:stem]
