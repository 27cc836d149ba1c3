import pytest

from ml.cdgp.selector import min_max, select
from ml.distractors.linked import crossed_options, paired_options
from ml.distractors.phrases import number_candidates
from ml.distractors.screen import screened
from ml.distractors.verbs import phrasal_variants, verb_variants
from ml.interface import Request
from ml.language.articles import article_for
from ml.language.forms import in_case_of
from ml.language.tagging import Word
from ml.language.vocabulary import is_usable, level_of


def tagged(text):
    """Words written as text/tag/lemma/role."""
    fields = [(word + "//").split("/") for word in text.split()]
    return [Word(f[0], (n, n + 1), f[1], "", f[2], f[3], 0, False) for n, f in enumerate(fields)]


@pytest.mark.parametrize("word", ["##ing", ",", "ing", "don", "london", "tom", "shit", "idiots"])
def test_fragments_names_and_insults_are_never_offered(word):
    assert not is_usable(word)


@pytest.mark.parametrize("word", ["apple", "lake", "go", "i", "whom", "fat", "children"])
def test_ordinary_words_are(word):
    assert is_usable(word)


def test_a_contraction_is_easy_with_either_apostrophe():
    assert level_of("isn’t") == level_of("isn't") == 0


def test_articles_go_by_sound():
    words = ["hour", "university", "uninvited", "apple", "pear", "one-way", "umbrella"]
    assert [article_for(word) for word in words] == ["an", "a", "an", "an", "a", "a", "an"]


@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [("However", "so", "So"), ("NEVER", "often", "OFTEN"), ("I", "we", "we"), ("he", "i", "I")],
)
def test_letter_case_follows_the_key(key, text, expected):
    assert in_case_of(key, text) == expected


def test_the_screen_drops_the_key_repeats_refusals_and_hard_words():
    request = Request(0, keep=("Won’t",), avoid=("may",), level="A2")
    options = ["cannot", "will not", "may", "must", "Must", "ubiquitous", "go up"]
    assert screened(options, "can't", request) == ["must", "go up"]


def test_tenses_agree_with_the_subject_and_keep_the_negation():
    sentence = tagged("They/PRP/they/nsubj did/VBD/do n't/RB/not go/VB/go")
    variants = verb_variants(sentence[1:], sentence)
    assert {"weren't going", "haven't gone", "don't go", "won't go"} <= set(variants)
    assert not any(v.startswith(("was", "has", "does")) or "n't" not in v for v in variants)


def test_a_phrasal_verb_gets_real_ones_in_its_own_form():
    variants = phrasal_variants(tagged("gave/VBD/give")[0], "up")
    assert {"gave in", "gave away", "came up"} <= set(variants)
    assert "gave up" not in variants


def test_in_linked_options_each_part_is_as_common_as_the_keys():
    assert crossed_options(["must", "can't"], [["may"], ["needn't"]]) == [
        "must; needn't",
        "may; can't",
        "may; needn't",
    ]
    assert paired_options(["Neither", "nor"])[:2] == ["both; and", "either; or"]


def test_numbers_keep_their_shape():
    assert number_candidates("2,000")[:2] == ["4,000", "1,000"]
    assert number_candidates("3rd")[:2] == ["1st", "4th"]
    assert number_candidates("7:30")[0] == "5:30"


def test_the_selector_weighs_scaled_features_as_the_paper_does():
    assert min_max([2, 4, 3]) == [0, 1, 0.5]
    assert min_max([1, 1]) == [1, 1]
    features = {"x": dict(enumerate([0, 1, 1, 1])), "y": dict(enumerate([1, 0, 0, 0]))}
    assert [(one.text, one.score) for one in select(features)] == [("y", 0.6), ("x", 0.4)]
