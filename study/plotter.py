"""Draws the plots: a program of its own, as matplotlib takes more than a web process can spare.

It reads its order, and writes the files, as pickles. The plots hold no user's text, so no font or
markup can break them.
"""

import io
import pickle
import sys
from collections.abc import Callable, Sequence
from typing import Any

from study.statistics.clustered import Estimate
from study.statistics.findings import CHANCE, PAPER_CORRECT, PAPER_GUESSES, ArmFindings

INK, ACCENT, PAPER, BAND, GRID = "#1e2a2c", "#17655f", "#b3560b", "#e2f0ed", "#dfded7"
WIDTH_INCHES, HEIGHT_INCHES, DPI = 4.6, 2.9, 220

Row = tuple[str, Estimate, float | None]  # its label, our estimate and the paper's figure
Drawing = Callable[[Any], None]  # draws on the axes that it is given


def render(title: str, draw: Drawing, is_simulated: bool, file_format: str) -> bytes:
    from matplotlib.figure import Figure  # web processes import this module, and never call this

    figure = Figure(figsize=(WIDTH_INCHES, HEIGHT_INCHES), dpi=DPI, layout="constrained")
    axes = figure.subplots()
    draw(axes)
    _style(axes, title)
    if is_simulated:
        figure.suptitle("SIMULATED DATA", color=PAPER, fontsize=10, fontweight="bold")
    figure.savefig(output := io.BytesIO(), format=file_format)
    return output.getvalue()


def correct(arms: Sequence[ArmFindings], axes: Any) -> None:
    _intervals(axes, [(arm.arm, arm.correct, PAPER_CORRECT.get(arm.arm)) for arm in arms])


def guesses(arms: Sequence[ArmFindings], margin: float, axes: Any) -> None:
    rows: list[Row] = [(arm.arm, arm.guesses, None) for arm in arms if arm.guesses]
    rows += [
        (f"human and\n{arm.arm}", arm.detection, PAPER_GUESSES if arm.arm == "cdgp" else None)
        for arm in arms
        if arm.detection
    ]
    edges = 100 * (CHANCE - margin), 100 * (CHANCE + margin)
    axes.axvspan(*edges, color=BAND, label="Chance ± margin")
    axes.axvline(100 * CHANCE, color=INK, linewidth=0.8, linestyle="--")
    _intervals(axes, rows)


def _intervals(axes: Any, rows: Sequence[Row]) -> None:
    for y, (_, estimate, paper) in enumerate(rows):
        if estimate.low is not None and estimate.high is not None:
            axes.plot([100 * estimate.low, 100 * estimate.high], [y, y], color=ACCENT, linewidth=2)
        axes.plot(100 * estimate.value, y, "o", color=ACCENT, clip_on=False, label="This study")
        if paper is not None:
            axes.plot(100 * paper, y + 0.22, "D", color=PAPER, markersize=5, label="CDGP paper")
    axes.set_yticks(range(len(rows)), [label for label, _, _ in rows])
    axes.set(xlim=(0, 100), ylim=(len(rows) - 0.4, -0.6))
    axes.xaxis.set_major_formatter("{x:.0f}%")
    axes.grid(axis="x", color=GRID)


def ratings(arms: Sequence[ArmFindings], scale: str, axes: Any) -> None:
    width = 0.8 / len(arms)
    categories = range(1, len(arms[0].ratings[scale].counts) + 1)
    colours = "#a9b4b4", ACCENT, "#e0a458", "#3d4f8a"
    for index, (arm, colour) in enumerate(zip(arms, colours, strict=False)):
        counts = arm.ratings[scale].counts
        places = [category - 0.4 + width * (index + 0.5) for category in categories]
        axes.bar(
            places, [100 * n / sum(counts) for n in counts], width, color=colour, label=arm.arm
        )
    axes.set_xticks(categories)
    axes.yaxis.set_major_formatter("{x:.0f}%")
    axes.grid(axis="y", color=GRID)


def _style(axes: Any, title: str) -> None:
    axes.set_title(title, fontsize=10, color=INK)
    axes.set_axisbelow(True)
    axes.tick_params(length=0, colors=INK, pad=5)
    axes.spines[:].set_visible(False)
    handles, labels = axes.get_legend_handles_labels()
    once = dict(zip(labels, handles, strict=True))
    layout = {"loc": "outside lower center", "ncols": 4, "columnspacing": 1, "handletextpad": 0.4}
    axes.figure.legend(once.values(), once, frameon=False, fontsize=9, **layout)


if __name__ == "__main__":
    pickle.dump([render(*plot) for plot in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
