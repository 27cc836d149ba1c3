"""Verdicts are filed under their content, so one about an earlier wording cannot be found."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence

from ml.cloze import Cloze
from ml.sources import model_version
from solver.engines import engine_for
from solver.models import Verdict

Distractors = Mapping[int, Sequence[str]]  # by the index of their gap


def find_verdicts(cloze: Cloze, distractors: Distractors, profile: str) -> dict[int, Verdict]:
    digests = _digests(cloze, distractors, profile)
    stored = Verdict.objects.in_bulk(digests.values())
    return {gap: stored[digest] for gap, digest in digests.items() if digest in stored}


def judge(cloze: Cloze, distractors: Distractors, profile: str) -> Iterator[Verdict]:
    """New verdicts, for the caller to save. This runs the models."""
    digests = _digests(cloze, distractors, profile)
    for gap, solution in engine_for(profile).check(cloze, distractors):
        yield Verdict.of(digests[gap], solution)


def _digests(cloze: Cloze, distractors: Distractors, profile: str) -> dict[int, str]:
    # Every blank is part of the context: the solver, like a student, sees them all hidden.
    context = _digest(model_version(profile), cloze.text, [gap.spans for gap in cloze.gaps])
    return {gap: _digest(context, gap, list(texts)) for gap, texts in distractors.items()}


def _digest(*content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
