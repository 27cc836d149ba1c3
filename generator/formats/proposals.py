"""Lets the solver propose the keys that a file does not give."""

import re
from dataclasses import replace

from generator.drafts import Draft
from generator.formats.imported import GAP, Choice, Imported, Note, assemble, listed
from ml.interface import Engine, Question

_SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)[.!?][\"”’']?\s+(?=[^a-z])|\n\n")


def with_proposed_keys(passage: Imported, engine: Engine) -> Imported:
    """This runs the models. The blanks stay marked as proposals until a teacher confirms them."""
    if not passage.keyless:
        return passage
    draft = passage.draft
    questions = [_question(draft, index, passage.keyless) for index in passage.keyless]
    solutions = dict(zip(passage.keyless, engine.solve(questions), strict=True))
    places = {span: index for index, blank in enumerate(draft.blanks) for span in blank.spans}
    choices = [
        Choice(
            _options(draft, index),
            solutions[index].best if index in solutions else 0,
            passage.number(index),
            blank.key_is_proposed,
        )
        for index, blank in enumerate(draft.blanks)
    ]
    missing = listed([passage.number(index) for index in solutions])
    message = f"No key was given for {missing}, so the solver proposed one."
    if unsure := [passage.number(i) for i, solution in solutions.items() if not solution.confident]:
        message += f" It is not sure of {listed(unsure)}."
    return assemble(
        draft.title,
        draft.cloze.replaced(dict.fromkeys(places, GAP)),
        choices,
        [places[span] for span in sorted(places)],
        [*passage.warnings, Note(message)],
    )


def _options(draft: Draft, index: int) -> tuple[str, ...]:
    return draft.cloze.key(index), *(d.text for d in draft.blanks[index].distractors)


def _question(draft: Draft, index: int, keyless: tuple[int, ...]) -> Question:
    """The blank's sentence. Every other unknown word is hidden, and falls to the context."""
    own = draft.blanks[index].spans
    hidden = [span for other in keyless for span in draft.blanks[other].spans]
    ends = [found.end() for found in _SENTENCE_END.finditer(draft.text)]
    ends = [end for end in ends if not any(start < end <= stop for start, stop in hidden)]
    start = max([0, *(n for n in [*ends, *(stop for _, stop in hidden)] if n <= own[0][0])])
    stop = min([len(draft.text), *(n for n in [*ends, *(s for s, _ in hidden)] if n >= own[-1][1])])
    # Underscores that the text already holds are not blanks.
    cloze = replace(draft.cloze, text=draft.text.replace("_", "-"))
    others = dict.fromkeys(hidden, "___")
    return Question(
        cloze.replaced(
            dict.fromkeys(hidden, "…") | dict.fromkeys(own, "___"), (start, stop)
        ).strip(),
        _options(draft, index),
        context_before=cloze.replaced(others, (0, start)).strip(),
        context_after=cloze.replaced(others, (stop, len(draft.text))).strip(),
    )
