"""The job behind the Solve page."""

from typing import Any

from cloze_site.jobs.running import Run
from ml.interface import Question
from solver.engines import engine_for


def solve(run: Run) -> list[dict[str, Any]]:
    """A solution for each question that could be read, in order."""
    questions = [
        Question(each["stem"], tuple(each["options"]))
        for each in run.arguments["questions"]
        if not each["problem"]
    ]
    solutions: list[dict[str, Any]] = []
    for solution in engine_for(run.arguments["profile"]).solve(questions):
        solutions.append(
            {
                "best": int(solution.best),
                "confident": bool(solution.confident),
                "probabilities": [float(each) for each in solution.probabilities],
            }
        )
        run.progress(len(solutions), len(questions))
    return solutions
