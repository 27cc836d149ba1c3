"""A record of the CLOTH data set: an article with ``_`` per blank, options and answers."""

import re
from collections.abc import Mapping
from typing import Any

from generator.formats.imported import GAP, LETTERS, Choice, Imported, assemble
from generator.formats.spacing import tidy
from ml.errors import InputError
from ml.text import normalise, one_line


def read_record(record: Mapping[str, Any], title: str) -> Imported:
    article, rows, answers = record["article"], record.get("options"), record.get("answers")
    if not isinstance(article, str) or not isinstance(rows, list) or not rows:
        raise InputError("It needs an “article” and a list of “options”.")
    answers = answers or [None] * len(rows)
    if not isinstance(answers, list | str) or len(answers) != len(rows):
        raise InputError(f"It has {len(rows)} sets of options but not as many answers.")
    choices = [choice_of(row, answer) for row, answer in zip(rows, answers, strict=True)]
    return assemble(title, tidy(re.sub("_+", GAP, normalise(article))), choices)


def choice_of(options: object, answer: object) -> Choice:
    """``answer`` is a letter, an index from 0, or None."""
    if not isinstance(options, list) or not all(isinstance(o, str | int | float) for o in options):
        raise InputError("Each question's options must be a list of words.")
    texts = tuple(one_line(str(option)) for option in options)
    if len(texts) < 2 or not all(texts):
        raise InputError("A question has an empty option, or fewer than two.")
    if answer is None:
        return Choice(texts, None)
    letter = str(answer).strip().upper()
    key = LETTERS.find(letter) if isinstance(answer, str) and len(letter) == 1 else answer
    if type(key) is not int or not 0 <= key < len(texts):
        raise InputError(f"The answer “{letter[:20]}” names none of its question's options.")
    return Choice(texts, key)
