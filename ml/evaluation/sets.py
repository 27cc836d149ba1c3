"""The sentence-completion sets, each split once into a part for choosing and one for reporting."""

import re
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ml.datasets import LabelledPassage, read_jsonl
from ml.interface import Question

FOLDERS = {
    "zhongkao": "zhongkao-grammar",
    "toeic": "toeic-part5",
    "gaokao": "gaokao",
    "sat": "sat-completion",
}
CATEGORIES = {
    "single-blank/single-token": "C1",
    "single-blank/multi-token": "C2",
    "multi-blank/single-token": "C3",
    "multi-blank/multi-token": "C4",
}
SHARED_WORDS = 0.6  # two questions with this share of their words in common are one, reworded


@dataclass(frozen=True)
class LabelledQuestion:
    id: str
    question: Question
    category: str

    @property
    def key(self) -> int:
        return self.question.key or 0


def read_questions(
    data: Path, name: str, part: str, per_category: int | None = None
) -> list[LabelledQuestion]:
    """``part`` is choose or report. A limit takes the first in a fixed, shuffled order."""
    rows = list(read_jsonl(data / FOLDERS[name] / "items.jsonl"))
    leaders = _leaders([" ".join([row["stem"], *row["options"]]) for row in rows])
    wanted = [
        row
        for row, leader in zip(rows, leaders, strict=True)
        if (_checksum("part " + rows[leader]["id"]) % 2 == 0) == (part == "choose")
    ]
    taken = defaultdict(list)
    for row in sorted(wanted, key=lambda row: _checksum(row["id"][::-1])):
        question = Question(row["stem"], tuple(row["options"]), row["answer"])
        category = CATEGORIES[row["category"]]
        taken[category].append(LabelledQuestion(row["id"], question, category))
    return [question for key in sorted(taken) for question in taken[key][:per_category]]


def questions_of(passage: LabelledPassage) -> list[LabelledQuestion]:
    """A passage's blanks as ``solve`` takes them: every other blank hidden, the key anywhere."""
    cloze = passage.cloze
    hidden = {gap.spans[0]: "___" for gap in cloze.gaps}
    questions = []
    for index, gap in enumerate(cloze.gaps):
        (start, end), name = gap.spans[0], f"{passage.id}/{index}"
        before = cloze.replaced(hidden, (0, start))
        after = cloze.replaced(hidden, (end, len(cloze.text)))
        options = [option or "/" for option in passage.distractors[index]]
        options.insert(key := _checksum(name) % (len(options) + 1), cloze.key(index) or "/")
        # The stem holds the one blank, with whatever is joined to it.
        left, right = re.search(r"[^\s_]*\Z", before), re.match(r"[^\s_]*", after)
        assert left and right
        stem = f"{left.group()}___{right.group()}"
        question = Question(stem, tuple(options), key, before[: left.start()], after[right.end() :])
        questions.append(LabelledQuestion(name, question, "C1"))
    return questions


def _leaders(texts: list[str]) -> list[int]:
    """For each text, the first of the group of near-duplicates that it belongs to."""
    bags = [frozenset(re.findall(r"[a-z]+", text.lower())) for text in texts]
    holders = defaultdict(list)
    for index, bag in enumerate(bags):
        for word in bag:
            holders[word].append(index)
    leaders = list(range(len(texts)))
    for index, bag in enumerate(bags):
        rarest = sorted(bag, key=lambda word: (len(holders[word]), word))[:6]
        for other in sorted({n for word in rarest for n in holders[word] if n < index}):
            if len(bag & bags[other]) >= SHARED_WORDS * len(bag | bags[other]):
                leaders[index] = leaders[other]
                break
    return leaders


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode()) >> 7
