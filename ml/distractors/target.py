"""One blank, and what its options must be like."""

import re
from dataclasses import dataclass
from functools import cached_property

from ml.cloze import Span
from ml.language import wordnet
from ml.language.articles import article_for
from ml.language.classes import FUNCTION_WORDS, set_mates
from ml.language.forms import in_case_of, lemmas_of, plain_tag, pos_of_tag, readings
from ml.language.tagging import Word, words_in, words_of
from ml.language.vocabulary import is_usable
from ml.solver.items import Item
from ml.text import for_models, starts_sentence

RARE_USE = 0.08  # a word that is this seldom a noun, say, does not look like one to a student
_ARTICLE = re.compile(r"(?<![\w(/'])(an?) +[\"']?$", re.IGNORECASE)
_OPEN_POS = ("NOUN", "VERB", "ADJ", "PROPN")


@dataclass(frozen=True)
class Target:
    text: str
    span: Span
    item: Item  # the blank as the student sees it

    @property
    def written(self) -> str:
        return self.text[slice(*self.span)]

    @cached_property
    def key(self) -> str:
        return " ".join(for_models(self.written).lower().split())

    @cached_property
    def words(self) -> list[Word]:
        return words_in(self.text, self.span)

    @cached_property
    def sentence(self) -> list[Word]:
        numbers = {word.sentence for word in self.words}
        return [word for word in words_of(self.text) if word.sentence in numbers]

    @property
    def pos(self) -> str:
        return self.words[-1].pos

    @cached_property
    def is_name(self) -> bool:
        return self.words[-1].is_name and not (self._opens_sentence and is_usable(self.key))

    @cached_property
    def mates(self) -> tuple[str, ...]:
        return set_mates(self.key, self.pos)

    @cached_property
    def is_grammar_word(self) -> bool:
        """A pronoun, preposition, auxiliary and so on, whose options come from the same class."""
        return self.key in FUNCTION_WORDS and (self.pos not in _OPEN_POS or not readings(self.key))

    @cached_property
    def tag(self) -> str:
        """The tagger's choice, unless the dictionary knows that the word cannot be that."""
        tag, known = plain_tag(self.words[-1].tag), readings(self.key)
        if not known or tag in known:
            return tag
        same_pos = [other for other in known if pos_of_tag(other) == pos_of_tag(tag)]
        participles = [other for other in known if other in ("VBN", "VBG")]
        return (same_pos or participles or list(known))[0]

    @cached_property
    def lemma(self) -> str:
        return readings(self.key).get(self.tag, self.key)

    def shares_form(self, word: str) -> bool:
        """Whether ``word`` can be the same part of speech as the key, and inflected alike."""
        tags = [self.tag]
        if self.tag in ("JJ", "NN"):
            tags += [tag for tag in ("VBN", "VBG") if self._is_spelt_as(tag)]
        elif self.tag in ("VBN", "VBG") and self.words[-1].pos == "ADJ":
            tags.append("JJ")
        found = readings(word)
        return any(
            tag in found and (word != found[tag] or _usual(found[tag], tag)) for tag in tags
        ) and not (self.tag in ("NN", "JJ") and self._looks_inflected(word))

    def is_inflection(self, word: str) -> bool:
        return self.lemma in lemmas_of(word)

    def suits_article(self, option: str) -> bool:
        """After "a" or "an", an option that needs the other one would give itself away."""
        return not self._article or article_for(option) == self._article

    def in_key_case(self, option: str) -> str:
        shown = in_case_of(self.written, option, opens_sentence=self._opens_sentence)
        # An apostrophe unlike the passage's own would mark an option as not the key.
        is_curly = "’" in self.written or ("'" not in self.written and "’" in self.text)
        return shown.replace("'", "’") if is_curly else shown

    @cached_property
    def _article(self) -> str:
        found = _ARTICLE.search(for_models(self.text[max(0, self.span[0] - 8) : self.span[0]]))
        return found[1].lower() if found else ""

    @cached_property
    def _opens_sentence(self) -> bool:
        return starts_sentence(for_models(self.text[max(0, self.span[0] - 40) : self.span[0]]))

    def _is_spelt_as(self, tag: str) -> bool:
        return tag in readings(self.key) and self.key.endswith("ing" if tag == "VBG" else "ed")

    def _looks_inflected(self, word: str) -> bool:
        """The dictionary lists "means" and "best" as words in their own right."""
        found = readings(word)
        return any(found.get(tag, word) != word for tag in ("NNS", "JJR", "JJS"))


def _usual(lemma: str, tag: str) -> bool:
    return wordnet.pos_share(lemma, pos_of_tag(tag) or "") >= RARE_USE
