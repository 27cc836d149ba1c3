"""Makes questions from open text by corrupting it: tense, agreement, modal, preposition, order."""

import random
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from ml.cloze import PART_SEPARATOR, Cloze, Gap, Span
from ml.datasets import LabelledPassage, read_jsonl
from ml.distractors.verbs import verb_group_at, verb_variants
from ml.language.classes import set_mates
from ml.language.forms import in_case_of, inflect, inflections
from ml.language.tagging import Word, words_of
from ml.language.vocabulary import is_usable

SENTENCE_WORDS = range(7, 24)
_CLOSED_POS = ("ADP", "SCONJ", "AUX", "PRON")

Change = tuple[Span, list[str]]


def open_texts(data: Path) -> list[str]:
    """The elementary OneStopEnglish articles but every tenth, which is kept for trying things."""
    rows = list(read_jsonl(data / "onestopenglish" / "elementary.jsonl"))
    return [row["text"] for number, row in enumerate(rows) if number % 10]


def sentence_questions(texts: Sequence[str], seed: int = 0) -> Iterator[LabelledPassage]:
    """One question per sentence; a third have two linked blanks."""
    chance = random.Random(seed)
    for number, text in enumerate(texts):
        for _, group in groupby(words_of(text), key=lambda word: word.sentence):
            words = list(group)
            changes = _grammar_changes(text, words, chance)
            if len(words) not in SENTENCE_WORDS or not changes:
                continue
            chosen = sorted(chance.sample(changes, min(len(changes), chance.choice([1, 1, 2]))))
            if chosen[0][0][1] >= chosen[-1][0][0]:
                chosen = chosen[:1]
            start, end = words[0].span[0], words[-1].span[1]
            gap = Gap(tuple((first - start, last - start) for (first, last), _ in chosen))
            cloze = Cloze(text[start:end], (gap,))
            yield LabelledPassage(f"open-{number}-{start}", cloze, (_options(text, chosen),))


def passage_questions(texts: Sequence[str], seed: int = 0) -> Iterator[LabelledPassage]:
    """A blank every 15 words or so; its distractors are other words of the text in that form."""
    chance = random.Random(seed)
    for number, whole in enumerate(texts):
        text = " ".join(whole.split()[:300])
        words = [word for word in words_of(text) if is_usable(word.text)]
        gaps, distractors = [], []
        for word in words[12::12]:
            alike = {other.text for other in words if other.tag == word.tag} - {word.text}
            if len(alike) >= 3:
                gaps.append(Gap((word.span,)))
                distractors.append(tuple(chance.sample(sorted(alike), 3)))
        yield LabelledPassage(f"open-{number}", Cloze(text, tuple(gaps)), tuple(distractors))


def _options(text: str, chosen: Sequence[Change]) -> tuple[str, ...]:
    if len(chosen) == 1:
        return tuple(chosen[0][1])
    (first, second), wrong = (text[slice(*span)] for span, _ in chosen), [c[1][0] for c in chosen]
    pairs = ((wrong[0], second), (first, wrong[1]), wrong)
    return tuple(PART_SEPARATOR.join(pair) for pair in pairs)


def _grammar_changes(text: str, words: Sequence[Word], chance: random.Random) -> list[Change]:
    changes = []
    for index, word in enumerate(words):
        span, wrong = word.span, []
        if word.pos == "VERB" and (group := verb_group_at(words, index)):
            span = (group[0].span[0], word.span[1])
            wrong = [*verb_variants(group, words), *_misformed(group)]
        elif word.pos in _CLOSED_POS:
            wrong = list(set_mates(word.text.lower(), word.pos))
        elif word.pos == "DET" and len(run := words[index : index + 3]) == 3:
            span = (word.span[0], run[-1].span[1])
            orders = ((1, 0, 2), (0, 2, 1), (2, 1, 0))
            wrong = [" ".join(run[n].text.lower() for n in order) for order in orders]
        key = text[slice(*span)]
        wrong = [in_case_of(key, w) for w in dict.fromkeys(wrong) if w != key.lower()]
        if len(wrong) >= 3 and key.replace(" ", "").isalpha():
            changes.append((span, chance.sample(wrong, 3)))
    return changes


def _misformed(group: Sequence[Word]) -> list[str]:
    """The same auxiliaries with the verb in each other form, which breaks agreement or tense."""
    *helpers, verb = group
    forms = (inflect(verb.lemma, tag) for tag in inflections(verb.lemma, "VERB"))
    return [" ".join([*(word.text.lower() for word in helpers), form]) for form in forms if form]
