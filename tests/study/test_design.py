from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from study.design import Design, first_free_place, shuffled


@given(
    seed=st.integers(0, 10**9),
    arms=st.integers(2, 4),
    per_arm=st.integers(1, 5),
    passages=st.integers(1, 5),
    each=st.integers(1, 3),
    blocks=st.integers(1, 6),
)
def test_whole_blocks_show_each_blank_equally_often_in_each_arm(
    seed, arms, per_arm, passages, each, blocks
):
    names, each = list("abcd"[:arms]), min(each, passages)
    design = Design(seed, names, passages, arms * per_arm, each)
    seen = Counter()
    for place in range(blocks * arms):
        layout = design.layout(place)
        assert len(layout) == each
        for passage, assigned in layout.items():
            assert Counter(assigned) == dict.fromkeys(names, per_arm)
            seen.update((passage, blank, arm) for blank, arm in enumerate(assigned))
    assert all(
        seen[passage, blank, arm] == seen[passage, blank, "a"] for passage, blank, arm in seen
    )
    readings = [seen[passage, 0, "a"] for passage in range(passages)]
    assert max(readings) - min(readings) <= 1


def test_which_blanks_are_generated_varies_with_the_seed_and_the_block():
    def first(seed, place):
        return tuple(Design(seed, ["human", "cdgp"], 1, 10).layout(place)[0])

    assert len({first(seed, 0) for seed in range(20)}) > 15
    assert len({first(1, place) for place in range(0, 40, 2)}) > 15


def test_a_stored_seed_keeps_its_meaning():
    # By `printf 7/passages/a | sha256sum`, and so on.
    assert shuffled("abcd", 7, "passages") == list("bacd")


def test_the_lowest_free_place_is_given_out():
    assert [first_free_place(taken) for taken in ([], [0, 1], [0, 2, 2], [1])] == [0, 2, 1, 0]
