"""What a new study says to its participants. The owner can change all but the levels."""

from typing import TypedDict


class Scale(TypedDict):
    name: str  # the download's column is rating_<name>
    question: str
    labels: list[str]  # lowest first


CONSENT = """\
We are studying how the wrong options of a multiple-choice English test affect the people who \
sit it. You will fill in the blanks of a short text, then say what you thought of each question. \
It takes about 15 minutes.

We store your answers, your opinions and how long you took, under a random id. Results are \
reported and shared under that id only.

Taking part is your choice. If you say no, you can still sit the test, and your answers stay out \
of the research. You can withdraw at any time, which deletes your data. Your mark does not count \
towards any grade."""

GUESS_QUESTION = "Who do you think wrote the wrong options?"
HUMAN_LABEL = "A person"
GENERATED_LABEL = "A computer"
PROFICIENCY_LEVELS = {
    "A1": "Beginner (A1)",
    "A2": "Elementary (A2)",
    "B1": "Intermediate (B1)",
    "B2": "Upper intermediate (B2)",
    "C1": "Advanced (C1)",
    "C2": "Proficient (C2)",
    "native": "It is my first language",
}


def paper_scales() -> list[Scale]:
    return [
        {
            "name": "difficulty",
            "question": "How hard were the wrong options to rule out?",
            "labels": ["Very easy", "Easy", "Neither easy nor hard", "Hard", "Very hard"],
        }
    ]
