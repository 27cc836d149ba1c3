"""A second opinion on distractors, from a model that plays no part in the product."""

from collections.abc import Iterator, Sequence

import numpy as np

from ml.evaluation.distractors import Listed
from ml.evaluation.metrics import Figure, percentage
from ml.progress import with_progress
from ml.solver.items import items_of
from ml.solver.reader import Reader
from ml.solver.solver import softmax

JUDGE = "answerdotai/ModernBERT-large"


def judged_figures(judge: Reader, name: str, lists: Sequence[Listed]) -> Iterator[Figure]:
    """On the first three of each list, where the judge has one token for both key and option."""
    rivals, rival_passages, key_odds, passages = [], [], [], []
    for one in with_progress(lists, "blanks judged"):
        item = items_of(one.passage.cloze)[one.gap]
        key = one.passage.cloze.key(one.gap)
        distractors = [text for text in one.candidates if text.lower() != key.lower()][:3]
        key_tokens, *others = (
            judge.option_scores(item.pieces, item.holes[0], item.parts(option)[0])
            for option in (key, *distractors)
        )
        scores = [tokens[0] for tokens in others if len(tokens) == 1]
        if len(key_tokens) == 1 and scores:
            rivals += [score >= key_tokens[0] for score in scores]
            rival_passages += [one.passage.id] * len(scores)
            key_odds.append(softmax(np.array([key_tokens[0], *scores]))[0])
            passages.append(one.passage.id)
    yield percentage(name, "distractors as likely as the key", rivals, rival_passages)
    yield percentage(name, "key's probability among the options", key_odds, passages)
