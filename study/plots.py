"""Which plots a study has. ``study.plotter`` draws them."""

import base64
import pickle
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from study import plotter
from study.dataset import Dataset


@dataclass(frozen=True)
class Plot:
    title: str
    is_simulated: bool
    files: Mapping[str, bytes]  # by format

    @property
    def data_url(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.files['png']).decode()}"


def plots_of(data: Dataset, formats: Sequence[str] = ("png",)) -> dict[str, Plot]:
    """By file name. There are none until somebody has finished."""
    if not data.findings.arms:
        return {}
    drawings = _drawings(data)
    order = [
        (*drawing, data.is_simulated, kind) for drawing in drawings.values() for kind in formats
    ]
    files = iter(run_plotter(order))
    return {
        name: Plot(title, data.is_simulated, {kind: next(files) for kind in formats})
        for name, (title, _) in drawings.items()
    }


def run_plotter(order: Sequence[tuple[str, plotter.Drawing, bool, str]]) -> list[bytes]:
    finished = subprocess.run(
        [sys.executable, "-m", plotter.__name__],
        cwd=Path(__file__).parents[1],
        input=pickle.dumps(order),
        capture_output=True,
        timeout=120,
        check=True,
    )
    return pickle.loads(finished.stdout)


def _drawings(data: Dataset) -> dict[str, tuple[str, plotter.Drawing]]:
    arms, study = data.findings.arms, data.study
    drawings: dict[str, tuple[str, plotter.Drawing]] = {
        "correct": ("Correct answers, with 95% intervals", partial(plotter.correct, arms))
    }
    if study.asks_origin:
        draw = partial(plotter.guesses, arms, study.plan.guess_margin)
        drawings["guesses"] = "Right guesses of origin, with 95% intervals", draw
    for name in study.plan.scales:
        drawings[f"rating_{name}"] = f"Rating of {name}", partial(plotter.ratings, arms, name)
    return drawings
