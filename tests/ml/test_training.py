from dataclasses import replace

import pytest
from safetensors.torch import load_file

from ml.associations import learn_associations, pruned
from ml.cdgp.generator import Generator
from ml.datasets import LabelledPassage
from ml.errors import InputError
from ml.markup import parse_markup
from ml.solver.classifier import Classifier
from ml.training import classifier
from ml.training.fitting import fit_choices, fit_labels
from ml.training.generator import Recipe, train_generator

pytestmark = pytest.mark.usefixtures("exact")

CAT = LabelledPassage("cat", parse_markup("The [[cat]] sat."), (("dog", "cow", "horse"),))
RED = LabelledPassage("red", parse_markup("She likes [[red]] apples."), (("blue", "green", "and"),))


def quick_recipe(backbone, **changes):
    return Recipe(backbone, **{"rows": 240, "batch_size": 4, "learning_rate": 1e-2, **changes})


def train(folder, recipe, **options):
    places = {"output": folder / "model", "checkpoint": folder / "checkpoint.pt"}
    return train_generator([CAT, RED], recipe, **places, **options)


@pytest.mark.parametrize(
    ("family", "changes"),
    [
        ("bert", {}),
        ("bert", {"answer_relating": False}),
        ("bert", {"rank": 0, "learning_rate": 2e-3}),
        ("roberta", {}),
        ("bart", {"rank": 0, "learning_rate": 4e-3}),
        ("bart", {}),
    ],
)
def test_each_backbone_learns_to_propose_the_teachers_distractors(tiny, tmp_path, family, changes):
    assert train(tmp_path, quick_recipe(tiny(family), **changes))
    generator = Generator(str(tmp_path / "model"))
    assert generator.answer_relating == changes.get("answer_relating", True)
    for passage in (CAT, RED):
        [proposed] = generator.propose(passage.cloze.text, passage.cloze.gaps[0].spans)
        assert next(iter(proposed)) in passage.distractors[0]


def test_stages_give_the_same_weights_as_one_run(tiny, tmp_path):
    recipe = quick_recipe(tiny("bert"), rows=12)
    train(tmp_path / "whole", recipe)
    stages = [train(tmp_path / "staged", recipe, max_minutes=0) for _ in range(3)]
    assert stages == [False, False, True]
    whole, staged = (
        load_file(tmp_path / name / "model" / "adapter_model.safetensors")
        for name in ("whole", "staged")
    )
    assert all(whole[name].equal(staged[name]) for name in whole)
    with pytest.raises(InputError, match="other settings"):
        train(tmp_path / "staged", replace(recipe, seed=1))


def test_a_checkpoint_from_elsewhere_is_used_as_it_is(tiny, tmp_path):
    [proposed] = Generator(tiny("bart")).propose(CAT.cloze.text, CAT.cloze.gaps[0].spans)
    assert list(proposed.values()) == sorted(proposed.values(), reverse=True) != []
    with pytest.raises(InputError, match="Could not load the model"):
        Generator(str(tmp_path))


def test_the_classifier_learns_right_from_wrong(tiny, tmp_path):
    recipe = classifier.Recipe(tiny("bart"), pairs=400, learning_rate=1e-2)
    places = {"output": tmp_path / "model", "checkpoint": tmp_path / "checkpoint.pt"}
    assert classifier.train_classifier([CAT], [RED], recipe, **places)
    right, wrong = Classifier(tmp_path / "model").scores(["The cat sat.", "The cow sat."])
    assert right > 0 > wrong


def test_hidden_units_learn_what_a_sum_cannot():
    groups = [[{"x": x + shift} for x in (-2, 0, 2)] for shift in (-0.2, 0, 0.2)]
    assert fit_choices(groups, [[1]] * 3, decay=1e-3, units=4)(groups[0]).argmax() == 1


def test_scores_for_labels_are_log_odds_in_the_features_own_units():
    scorer = fit_labels([{"x": 100}] * 4 + [{"x": 300}] * 4, [1, 0, 0, 0, 1, 1, 1, 0], decay=0)
    assert scorer([{"x": 100}, {"x": 300}]) == pytest.approx([-1.0986, 1.0986], abs=0.01)


def test_shipped_associations_cannot_spell_a_single_question():
    again = LabelledPassage("again", CAT.cloze, (("dog", "bird", "fish"),))
    table = pruned(learn_associations([CAT, RED, again]))
    assert set(table) == {"cat", "dog"}
    assert next(iter(table["cat"])) == "dog"
