"""Drafts for the tests, and a plain way to compare them."""

from generator.drafts import Distractor, Draft, DraftBlank
from generator.formats.reading import read_file
from ml.interface import Question
from ml.markup import parse_markup, to_markup
from tests.support.engine import WordListEngine

SIGNS = '{ } ~ # = : / \\ < & "'


def draft_from(markup, *distractors, title="At the stop"):
    """Each of ``distractors`` is one blank's, joined by ``|``."""
    cloze = parse_markup(markup)
    blanks = tuple(
        DraftBlank(gap.spans, tuple(Distractor(text) for text in texts.split("|") if text))
        for gap, texts in zip(cloze.gaps, distractors, strict=True)
    )
    return Draft(title, cloze.text, blanks)


def content(draft):
    """What ``draft_from`` takes."""
    options = ["|".join(distractor.text for distractor in b.distractors) for b in draft.blanks]
    return (to_markup(draft.cloze), *options)


def questions(draft):
    """Each key, with all the options."""
    keys = [draft.cloze.key(index) for index in range(len(draft.blanks))]
    return [
        (key, sorted([key, *(distractor.text for distractor in blank.distractors)]))
        for key, blank in zip(keys, draft.blanks, strict=True)
    ]


def read_one(data, name="test.txt"):
    """The file's only passage, and all the warnings as one text."""
    reading = read_file(data.encode() if isinstance(data, str) else data, name, keep_keyless=True)
    (passage,) = reading.passages
    return passage, "\n".join(map(str, [*reading.warnings, *passage.warnings]))


class LongestWinsEngine(WordListEngine):
    """Does not take the first option for the best, as the usual stand-in's check does."""

    def check(self, cloze, distractors):
        asked = [Question("___", (cloze.key(gap), *others)) for gap, others in distractors.items()]
        return zip(distractors, self.solve(asked), strict=True)


PLAIN = draft_from(
    "Tom waited for the [[bus]]. He did not [[give up]], and at last it [[came]].",
    "cake|song|tree",
    "look up|pick up|set up",
    "went|sang|slept",
)
AWKWARD = draft_from(
    f"The sign read {SIGNS} and 收获, Привет, Ελλάδα. Use [[and/or]] at [[7:30]] for a [[5*]] meal."
    "\n\n"
    r"We like [[C#]], \[gap1], {1:MC:=a~b}, <b>bold</b>, &amp; and ]]> but not [[a<b]] or [[=1+1]]."
    " It was [[1:too]] far [[1:to]] walk to [[北京]].",
    f"{SIGNS}|a~b|end\\",
    "{x}|%50%|=same",
    "R&|&amp;|a->b",
    "a\\#b|a\\}b|a\\nb",
    "<i>x</i>|[html]y|// z",
    '-ing|"quoted"|&#126;',
    "so; that|as; as|very; /",
    "Москва|서울|とうきょう",
    title='Signs: <&> {"#"} 收获',
)
