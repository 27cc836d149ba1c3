"""Tells whether a passage was in the training data, from checksums that cannot give it back."""

import re
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from ml.sources import WEIGHTS

FILENAME = "seen.npz"
RUN_LENGTH = 8
KEEP_ONE_IN = 8
SHARE_OF_A_MATCH = 0.25


def was_trained_on(text: str, profile: str) -> bool:
    """True also for a lightly edited copy, which exam passages often are."""
    if profile == "open":
        return False
    own = _checksums(text)
    matches = int(np.isin(list(own), _training_checksums()).sum())
    return matches >= max(2, SHARE_OF_A_MATCH * len(own))


def record_training_texts(texts: Iterable[str], folder: Path) -> None:
    checksums = sorted(set().union(*map(_checksums, texts)))
    np.savez_compressed(folder / FILENAME, checksums=np.array(checksums, dtype=np.uint32))


@cache
def _training_checksums() -> np.ndarray:
    with np.load(WEIGHTS / FILENAME) as saved:
        return saved["checksums"]


def _checksums(text: str) -> set[int]:
    words = re.findall("[a-z]+", text.lower())
    runs = (" ".join(words[n : n + RUN_LENGTH]) for n in range(len(words) - RUN_LENGTH + 1))
    return {value for run in runs if (value := zlib.crc32(run.encode())) % KEEP_ONE_IN == 0}
