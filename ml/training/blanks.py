"""Learns which words teachers make into blanks."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from ml.datasets import LabelledPassage, hold_out
from ml.interface import Focus
from ml.progress import with_progress
from ml.scorer import Scorer
from ml.suggesting.appeal import Appeal
from ml.suggesting.spots import spots_in
from ml.training.fitting import fit_choices

PRIOR_USES = 15  # a word seen this often is judged half by its own record
_TOKEN = re.compile(r"\w+|[^\w\s]")


def learn_appeal(passages: Sequence[LabelledPassage], count: int = 400) -> Appeal:
    learned, held_out = hold_out(passages)
    appeal = Appeal(Scorer({}), _rates(learned))
    groups, right = [], []
    for passage in with_progress(held_out[:: max(1, len(held_out) // count)], "passages"):
        spots = spots_in(passage.cloze.text, Focus.MIXED)
        blanks = {gap.spans[0] for gap in passage.cloze.gaps}
        groups.append(appeal.features(passage.cloze.text, spots))
        right.append([index for index, spot in enumerate(spots) if spot.span in blanks])
    return Appeal(fit_choices(groups, right, decay=1e-3, units=8), appeal.rates)


def _rates(passages: Sequence[LabelledPassage]) -> dict[str, dict[str, float]]:
    uses: Counter[str] = Counter()
    blanked: dict[str, Counter[str]] = {"at": Counter(), "after": Counter(), "before": Counter()}
    for passage in passages:
        tokens = list(_TOKEN.finditer(passage.cloze.text))
        texts = [".", *(token.group().lower() for token in tokens), "."]
        uses.update(texts[1:-1])
        blanks = {gap.spans[0] for gap in passage.cloze.gaps}
        for index, token in enumerate(tokens, 1):
            if token.span() in blanks:
                for name, step in (("at", 0), ("after", -1), ("before", 1)):
                    blanked[name][texts[index + step]] += 1
    usual = blanked["at"].total() / uses.total()
    return {
        name: {
            word: round(math.log((counts[word] / usual + PRIOR_USES) / (total + PRIOR_USES)), 2)
            for word, total in sorted(uses.items())
            if total >= 10
        }
        for name, counts in blanked.items()
    }
