import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.cloze import Cloze, Gap
from ml.errors import InputError
from ml.markup import parse_markup, to_markup
from ml.text import check_cloze, for_models


def keys(source):
    cloze = parse_markup(source)
    return [cloze.key(index) for index in range(len(cloze.gaps))]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("You [[1:must]] go; you [[stay]], you [[1:can't]].", ["must; can't", "stay"]),
        ("We meet at [[7:30]] \\[[not a blank]].", ["7:30"]),
        ("😀 “Go”\r\n<b>[MASK]</b> <mask> [[go]] go", ["go"]),
        ("\ufeff[[ Cafe\u0301 ]] [[and/or]] [[[5*]]]", ["Café", "and/or", "5*"]),
    ],
)
def test_keys(source, expected):
    assert keys(source) == expected


@given(st.lists(st.text("ab1:[]\\😀", min_size=1, max_size=5), min_size=2, max_size=7))
def test_any_text_survives_a_round_trip(pieces):
    text, gaps = "", []
    for number, piece in enumerate(pieces):
        if number % 2:
            gaps.append(Gap(((len(text), len(text) + len(piece)),)))
        text += piece
    cloze = Cloze(text, tuple(gaps))
    assert parse_markup(to_markup(cloze)) == cloze


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (" \n", "empty"),
        ("It is cold.", "no blanks"),
        ("It is\n[[cold.", "line 2 is not closed"),
        ("It is [[ ]].", "is empty"),
        ("Der Hund [[läuft]] schnell über die große Straße nach Hause.", "English"),
        ("今天[[天气]]很好", "English"),
        ("It is [[cold]]. " + "word " * 5000, "5,000 words"),
        ("It is [[cold]]. " * 201, "limit is 200"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_passage_is_refused_with_its_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        check_cloze(parse_markup(source))


def test_text_for_the_models_keeps_every_position():
    assert for_models("“It’s a kite(风筝)，Tom.”") == '"It\'s a kite    ,Tom."'
