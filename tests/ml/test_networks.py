"""Each shortcut gives what the plain, slow way gives."""

import numpy as np
import pytest
import torch

from ml.hardware import precision
from ml.int8 import Int8Linear
from ml.memory import Memory
from ml.network import Network, load_pretrained
from ml.solver.infiller import TAIL_TOKENS, Infiller
from ml.solver.items import filled
from ml.solver.reader import WINDOW, Reader
from ml.solver.sentence_model import SentenceModel

PIECES = ("The dog ", " to the ", " and sat on the mat.")
FILLINGS = [(PIECES, parts) for parts in (("ran", "park"), ("ran", "red cow"), ("can swim", ""))]


def plain_log_probabilities(logits, ids):
    return logits[0].log_softmax(-1)[range(len(ids)), ids].detach().numpy()


def test_the_infillers_tree_equals_one_pass_per_option(tiny, exact):
    infiller = Infiller(tiny("bart"))
    model, tokenizer = infiller.network.model, infiller.network.tokenizer
    source = tokenizer("The dog<mask> to the<mask> and sat on the mat.", return_tensors="pt")
    first, unscored = 1 + len(infiller.network.ids("The dog")), len(infiller.network.ids(PIECES[2]))
    expected = []
    for filling in FILLINGS:
        labels = tokenizer(filled(*filling), return_tensors="pt").input_ids
        scores = plain_log_probabilities(model(**source, labels=labels).logits, labels[0])
        expected.append(scores[first : TAIL_TOKENS - unscored - 1].sum())
    other = (("A ", " can swim."), ("fish",))
    assert infiller.scores([other, *FILLINGS])[1:] == pytest.approx(expected, abs=1e-3)


def test_the_sentence_models_tree_equals_one_pass_per_option(tiny, exact):
    scorer = SentenceModel(tiny("llama"))
    expected = []
    for filling in FILLINGS:
        ids = [scorer.network.tokenizer.bos_token_id, *scorer.network.ids(filled(*filling))]
        logits = scorer.network.model(torch.tensor([ids[:-1]])).logits
        expected.append(plain_log_probabilities(logits, ids[1:]).sum())
    scores = np.array(scorer.scores(FILLINGS))
    assert scores - scores[0] == pytest.approx(expected - expected[0], abs=1e-3)


def test_a_literal_mask_is_not_a_blank(tiny, exact):
    reader = Reader(tiny("roberta"))
    [(window, row)] = reader._split(("A <mask> or [MASK] can ", "."))
    assert (window.count(reader.network.tokenizer.mask_token_id), row) == (1, 0)


def test_each_blank_of_a_long_text_is_read_with_its_own_context(tiny, exact):
    reader = Reader(tiny("roberta"))
    pieces = tuple(f" {n} The cat sat on the mat. " * 5 for n in range(60))
    mask = reader.network.tokenizer.mask_token_id
    for hole, (window, row) in enumerate(reader._split(pieces)):
        position = [n for n, token in enumerate(window) if token == mask][row]
        following = reader.ids(pieces[hole + 1])[:20]
        assert len(window) <= WINDOW
        assert list(window[position + 1 : position + 21]) == following
    assert np.exp(reader.at(pieces, 58).astype(float)).sum() == pytest.approx(1, abs=0.01)


@pytest.mark.skipif(precision(torch.device("cpu")) != "int8", reason="int8 is for x86")
def test_int8_is_close_despite_outliers_and_ignores_the_rest_of_the_batch():
    torch.manual_seed(0)
    linear, inputs = torch.nn.Linear(256, 64), torch.randn(40, 256)
    inputs[:, 3] += 80
    quantised = Int8Linear(linear)
    outputs = quantised(inputs)
    assert (outputs - linear(inputs)).abs().mean() < 0.015
    assert torch.equal(quantised(inputs[5:7]), outputs[5:7])


def test_a_batch_is_halved_until_it_fits(tiny, exact):
    network, sizes = Network(*load_pretrained(tiny("bert")), batch_size=8), []

    def step(batch):
        sizes.append(len(batch))
        if len(batch) > 2:
            raise torch.OutOfMemoryError
        return [row.upper() for row in batch]

    rows = ["ccc", "a", "bb", "dddd", "e", "ff", "g", "h"]
    assert network.run(rows, step) == [row.upper() for row in rows]
    assert sizes == [8, 4, 2, 2, 2, 2]


def test_the_cpu_takes_over_when_one_row_does_not_fit(exact):
    class OnAGpu:
        device = torch.device("cuda")

        def eval(self):
            return self

        def to(self, target, dtype):
            self.device = torch.device(target)
            return self

    def step(batch):
        if model.device.type == "cuda":
            raise torch.OutOfMemoryError
        return batch

    network = Network(model := OnAGpu(), None, batch_size=2)
    network.model = model
    assert network.run(["a", "b"], step) == ["a", "b"]
    assert model.device.type == "cpu"


def test_results_on_disk_let_a_new_run_go_on(tmp_path, monkeypatch):
    monkeypatch.setattr(Memory, "_disk", None)
    Memory.keep_on_disk(tmp_path / "results.db")
    asked = []

    def lengths(keys):
        asked.extend(keys)
        return [float(len(key)) for key in keys]

    assert Memory("one", lengths, size=1).get(["a", "bb", "a"]) == [1, 2, 1]
    assert Memory("one", lengths, size=1).get(["bb", "ccc"]) == [2, 3]
    assert Memory("another", lengths, size=1).get(["a"]) == [1]
    assert asked == ["a", "bb", "ccc", "a"]
