import pytest

from ml.datasets import read_cloth
from ml.evaluation.distractors import list_figures, published_lists
from ml.evaluation.metrics import percentage, ranking_scores
from ml.evaluation.second_answers import own_sentences, planted_in
from ml.evaluation.sets import questions_of, read_questions
from ml.seen import was_trained_on
from ml.solver.items import item_of


def test_ranking_measures_on_a_worked_example():
    scores = ranking_scores(["x", "B", "y", "c"], ["a", "b", "c"])
    assert scores == pytest.approx(
        {
            "P@1": 0,
            "F1@3": 1 / 3,
            "F1@10": 4 / 13,
            "MRR@10": 1 / 2,
            "paper NDCG@10": (1 + 1 / 2) / (1 + 1),
            "NDCG@10": (0.6309 + 0.4307) / (1 + 0.6309 + 0.5),
        },
        abs=1e-3,
    )


def test_an_interval_widens_when_values_come_in_groups():
    values = [1] * 50 + [0] * 50
    alone = percentage("", "", values)
    grouped = percentage("", "", values, [str(n // 25) for n in range(100)])
    assert alone.value == grouped.value == 50
    assert grouped.low < 39 < alone.low < 42


def test_our_own_labels_never_call_an_option_both_right_and_wrong():
    for one in own_sentences():
        options = [one.passage.cloze.key(0), *one.also_fit, *one.passage.distractors[0]]
        assert len(set(options)) == len(options) > 2


@pytest.mark.shared
def test_the_authors_outputs_score_as_published(shared_data):
    figures = [figure.value for figure in list_figures("", published_lists(shared_data))]
    assert figures[:5] == [20.00, 15.17, 15.37, 31.46, 39.23]


@pytest.mark.shared
def test_no_question_is_both_for_choosing_and_for_reporting(shared_data):
    choose, report = (
        {one.id for one in read_questions(shared_data, "zhongkao", part)}
        for part in ("choose", "report")
    )
    assert not choose & report
    assert len(choose | report) == 2750


@pytest.mark.shared
def test_cloth_questions_hide_every_key(shared_data):
    passages = read_cloth(shared_data, "test")
    for number, one in enumerate(questions_of(passages[0])):
        item = item_of(one.question)
        assert (item.holes, len(item.pieces)) == ((number,), len(passages[0].distractors) + 1)
        assert one.question.options[one.key] == passages[0].cloze.key(number)
    assert len(planted_in(passages, "test")) >= 200


@pytest.mark.shared
def test_a_training_passage_is_recognised(shared_data):
    text = read_cloth(shared_data, "train")[1].cloze.text
    assert was_trained_on(f"A new opening. {text}", "cdgp")
    assert not was_trained_on(text, "open")
    assert not was_trained_on(" ".join(reversed(text.split())), "cdgp")
