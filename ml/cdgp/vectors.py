"""fastText vectors for the selector's two measures of distance."""

import re
from pathlib import Path

import fasttext
import numpy as np

from ml.errors import InputError

FILENAME = "fasttext.bin"


def tokenised(text: str) -> str:
    return " ".join(re.findall(r"\w+(?:'\w+)?|[^\w\s]", text.lower()))


class Vectors:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"{path} is missing.")
        try:
            self._model = fasttext.load_model(str(path))
        except ValueError as error:
            raise InputError(f"{path} is not a fastText model.") from error

    def word_distance(self, first: str, second: str) -> float:
        return _distance(*(self._model.get_word_vector(word.lower()) for word in (first, second)))

    def sentence_distance(self, first: str, second: str) -> float:
        return _distance(*(self._model.get_sentence_vector(tokenised(s)) for s in (first, second)))


def _distance(first: np.ndarray, second: np.ndarray) -> float:
    lengths = float(np.linalg.norm(first) * np.linalg.norm(second))
    return 1 - float(first @ second) / lengths if lengths else 1.0
