import pytest

from ml.errors import InputError
from ml.interface import Question
from ml.markup import parse_markup
from ml.solver.items import filled, item_of, items_of
from ml.solver.sentences import sentence_of


def fill(stem, option):
    item = item_of(Question(stem, (option, option)))
    return filled(item.pieces, item.parts(option))


@pytest.mark.parametrize(
    ("stem", "option", "expected"),
    [
        ("He plays ___ football.", "/", "He plays football."),
        ("___ Tom ___ I swim .", "neither; nor", "Neither Tom nor I swim ."),
        ("Go ______ .", "home", "Go home."),
        ("— Where is he? — He ___ out.", "went", '"Where is he?" "He went out."'),
    ],
)
def test_options_are_filled_in_as_a_reader_would(stem, option, expected):
    assert fill(stem, option) == expected


def test_blanks_of_the_context_stay_hidden():
    item = item_of(Question("It ___.", ("a", "b"), None, "We ___ out.", "So we ___."))
    assert item.pieces == ("We ", " out. It ", ". So we ", ".")
    assert item.holes == (1,)


def test_a_long_passage_is_cut_to_the_sentence_and_shows_no_other_key():
    filler = "The day went by. " * 20
    item = items_of(parse_markup(f"{filler}Mr. Lee [[opened]] the [[door]] slowly. {filler}"))[0]
    assert sentence_of(item, lambda hole: "box") == ("Mr. Lee ", " the box slowly.")


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (Question("No blank.", ("a", "b")), "0 blanks"),
        (Question("___", ("a",)), "2 to 10 options"),
        (Question("___ and ___", ("a; b", "c")), "Option 2 needs 2 parts"),
        (Question("___", ("a", " ")), "Option 2 is empty"),
        (Question("___", ("a", "b"), 2), "from 0 to 1"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(question, cause):
    with pytest.raises(InputError, match=cause):
        item_of(question)
