"""Running text, pasted or taken from a document: a printed paper, or a passage with [[keys]]."""

import re
from dataclasses import replace

from generator.formats.imported import Imported, Note, Reading, UnreadableTextError
from generator.formats.paper import reader
from generator.formats.spacing import unwrap
from generator.pasting import read_pasted
from ml.errors import InputError
from ml.text import normalise


def read(text: str, *, is_wrapped: bool = False) -> Reading:
    text = normalise(f".{text}")[1:]  # empty first lines count, so that line numbers are right
    paper = reader.read(text)
    if paper and (paper.passages or "[[" not in text):
        return replace(paper, text=text)
    try:
        lines = [line.rstrip().replace("\xa0", " ") for line in text.split("\n")]
        draft = read_pasted(unwrap(lines) if is_wrapped else "\n".join(lines))
    except InputError as error:
        raise UnreadableTextError(str(error), text) from error
    warnings = []
    blank = re.search(r"_{3}|_\d+_|[A(（]A?[.)）．].{1,60}\sB[.)）．]", text)
    if blank and not draft.blanks:
        message = "This looks like a question, but no option rows were found. It was kept as text."
        warnings.append(Note(message, text.count("\n", 0, blank.start()) + 1))
    return Reading([Imported(replace(draft, title=""), tuple(warnings))], text=text)
