"""Answers questions, and says whether the key is the only option that fits."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from ml.interface import Solution, Status
from ml.scorer import Features
from ml.solver.calibration import Calibration
from ml.solver.evidence import Choice, Evidence, Kind
from ml.solver.rivals import rival_features, scorer_for

BATCH = 10  # questions: enough to keep the models busy, few enough to show progress
OPEN_FROM = 3.5  # nats: a blank that some thirty words would fill equally well
UNUSUAL_BY = 2.5  # nats less likely than those words
DOUBT_FROM = 0.8  # the probability of another option from which the key may be called doubtful


class Solver:
    def __init__(self, evidence: Evidence, calibration: Calibration) -> None:
        self.evidence = evidence
        self.calibration = calibration

    def solve(self, questions: Iterable[tuple[Choice, int | None]]) -> Iterator[Solution]:
        """Each question comes with the index of its key, if it has one."""
        waiting = iter(questions)
        while batch := list(islice(waiting, BATCH)):
            gathered = self.evidence.gather([choice for choice, _ in batch])
            for (choice, key), rows in zip(batch, gathered, strict=True):
                yield self._solution(choice, key, rows)

    def margins(self, choice: Choice, key: int, rows: Sequence[Features]) -> list[float]:
        """For each option, how far it is past the point of also fitting; below 0 it does not."""
        reader, key_text = self.evidence.models.reader, choice.options[key]
        margins = []
        for option, row in zip(choice.options, rows, strict=True):
            name = scorer_for(key_text, option)
            features = rival_features(reader, key_text, option, rows[key], row)
            score = self.calibration.fits[name]([features])[0] - self.calibration.flag_from[name]
            is_repeat = choice.item.parts(option.lower()) == choice.item.parts(key_text.lower())
            margins.append(np.inf if is_repeat else float(score))
        return margins

    def margins_at_a_glance(self, choice: Choice, rows: Sequence[Features]) -> np.ndarray:
        """The same from the reader alone, for single words. Option 0 is the key."""
        reader, key = self.evidence.models.reader, choice.options[0]
        features = [
            rival_features(reader, key, option, rows[0], row)
            for option, row in zip(choice.options, rows, strict=True)
        ]
        return self.calibration.fits["glance"](features) - self.calibration.flag_from["glance"]

    def _solution(self, choice: Choice, key: int | None, rows: Sequence[Features]) -> Solution:
        probabilities = softmax(self.calibration.answers[choice.kind](rows))
        best = int(probabilities.argmax())
        confident = bool(probabilities[best] >= self.calibration.confident_from)
        shown = tuple(round(float(probability), 4) for probability in probabilities)
        if key is None:
            return Solution(best, confident, shown)
        margins = self.margins(choice, key, rows)
        rivals = {index for index, margin in enumerate(margins) if margin >= 0 and index != key}
        is_settled = best == key and not self._is_wide_open(choice, rows, key)
        status = Status.AMBIGUOUS if rivals else Status.OK if is_settled else Status.UNSURE
        is_beaten = best != key and probabilities[best] >= DOUBT_FROM
        if is_beaten and self.margins(choice, best, rows)[key] < 0:
            status, rivals = Status.KEY_DOUBTFUL, rivals | {best}
        return Solution(best, confident, shown, status, tuple(sorted(rivals)))

    def _is_wide_open(self, choice: Choice, rows: Sequence[Features], key: int) -> bool:
        """In "a ___ house" every word is unlikely, so being unlikely does not make one wrong."""
        if choice.kind != Kind.SENTENCE or len(rows) < 2:
            return False
        runner_up = max(row["reader_mean"] for index, row in enumerate(rows) if index != key)
        entropy = self.evidence.models.reader.entropy(choice.item.pieces, choice.item.holes[0])
        return entropy > OPEN_FROM and runner_up > -entropy - UNUSUAL_BY


def softmax(scores: np.ndarray) -> np.ndarray:
    exponentials = np.exp(scores - scores.max())
    return exponentials / exponentials.sum()
