"""A left-to-right language model: the best judge of phrases, where masked models are weak."""

from collections.abc import Sequence

from transformers import AutoModelForCausalLM

from ml.network import Network, load_pretrained
from ml.solver.items import filled
from ml.solver.trees import Tree, TreeScorer, log_likelihoods, visibility

MAX_TOKENS = 200
EXACT_LAYERS = (0, 1, 2, 3, 30, 31)  # over half of int8's error arises in these


class SentenceModel(TreeScorer):
    """Scores a filled sentence from the word before its first hole."""

    def __init__(self, name: str) -> None:
        model, tokenizer = load_pretrained(name, AutoModelForCausalLM)
        super().__init__(name, Network(model, tokenizer, batch_size=3, exact_layers=EXACT_LAYERS))

    def _tree(self, pieces: tuple[str, ...], options: list[tuple[str, ...]]) -> Tree:
        tree, start = Tree(), self.network.tokenizer.bos_token_id
        before = self.network.ids(pieces[0].rstrip())
        for parts in options:
            ids = self.network.ids(filled(pieces, parts) or ".")
            # The last token before the hole may merge with the option, so it is always scored.
            shared = max(0, min(len(before), len(ids)) - 1)
            first = max(0, shared - MAX_TOKENS)
            tree.add([start, *ids[first : shared + MAX_TOKENS]], 1 + shared - first)
        return tree

    def _step(self, trees: Sequence[Tree]) -> list[list[float]]:
        model = self.network.model
        visible = visibility(trees, model.device)
        hidden = model.base_model(
            input_ids=self.network.padded([tree.tokens for tree in trees])["input_ids"],
            position_ids=visible.sum(-1) - 1,
            attention_mask=visible[:, None],
            use_cache=False,
        ).last_hidden_state
        return log_likelihoods(trees, hidden, model.lm_head)
