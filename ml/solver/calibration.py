"""The learned weights and thresholds that turn the models' scores into answers and verdicts."""

from dataclasses import asdict, dataclass
from pathlib import Path

from ml.scorer import Scorer
from ml.storage import read_json, write_json

FILENAME = "solver.json"


@dataclass(frozen=True)
class Calibration:
    answers: dict[str, Scorer]  # by kind of question: the log-odds of each option
    # The log-odds that an option fits as well as the key. "glance" needs only the reader.
    fits: dict[str, Scorer]
    flag_from: dict[str, float]  # the log-odds at which each of those scorers says yes
    confident_from: float  # the least probability of an answer that is given as sure

    @classmethod
    def load(cls, folder: Path) -> "Calibration":
        saved = read_json(folder / FILENAME)
        for part in ("answers", "fits"):
            saved[part] = {name: Scorer(**scorer) for name, scorer in saved[part].items()}
        return cls(**saved)

    def save(self, folder: Path) -> None:
        write_json(folder / FILENAME, asdict(self))
