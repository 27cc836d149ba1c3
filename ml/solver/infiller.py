"""BART as an infiller: ``<mask>`` in the encoder, and the likelihood of each filled sentence."""

from collections.abc import Sequence

import torch
from transformers import AutoModelForSeq2SeqLM

from ml.network import Network, load_pretrained
from ml.solver.items import filled
from ml.solver.trees import Tree, TreeScorer, log_likelihoods, visibility

# Once past the hole the decoder only copies the encoder, so later tokens tell nothing more.
TAIL_TOKENS = 2
MAX_TOKENS = 250


class Infiller(TreeScorer):
    """Scores a filling from its first hole to just past its last."""

    def __init__(self, name: str) -> None:
        super().__init__(name, Network(*load_pretrained(name, AutoModelForSeq2SeqLM), batch_size=5))

    def _tree(self, pieces: tuple[str, ...], options: list[tuple[str, ...]]) -> Tree:
        ids, tokenizer = self.network.ids, self.network.tokenizer
        start, end = tokenizer.bos_token_id, tokenizer.eos_token_id
        before = ids(pieces[0].rstrip())[-MAX_TOKENS:]
        source = list(before)
        for piece in pieces[1:]:
            source += [tokenizer.mask_token_id, *ids(piece.rstrip())]
        tree = Tree([start, *source[: 2 * MAX_TOKENS], end])
        opening = [self.network.model.config.decoder_start_token_id, start, *before]
        space = " " if pieces[0].endswith(" ") else ""
        tail = [*ids(pieces[-1]), end][:TAIL_TOKENS]
        for parts in options:
            middle = filled(("", *pieces[1:-1], ""), parts)
            inside = ids(space + middle)[:MAX_TOKENS] if middle else []
            tree.add([*opening, *inside, *tail], len(opening))
        return tree

    def _step(self, trees: Sequence[Tree]) -> list[list[float]]:
        model, decoder = self.network.model, self.network.model.get_decoder()
        tokens = self.network.padded([tree.tokens for tree in trees])["input_ids"]
        visible = visibility(trees, model.device)
        positions = decoder.embed_positions.weight[decoder.embed_positions.offset :]
        embedded = decoder.embed_tokens(tokens) + positions[visible.sum(-1) - 1]
        # The decoder would add the position of each column; a node has that of its depth instead.
        hook = decoder.embed_positions.register_forward_pre_hook(_all_at_zero, with_kwargs=True)
        try:
            hidden = model.model(
                **self.network.padded([tree.source for tree in trees]),
                decoder_inputs_embeds=embedded - positions[0],
                decoder_attention_mask=visible[:, None],
                use_cache=False,
            ).last_hidden_state
        finally:
            hook.remove()
        return log_likelihoods(trees, hidden, lambda s: model.lm_head(s) + model.final_logits_bias)


def _all_at_zero(_: object, arguments: tuple, named: dict) -> tuple[tuple, dict]:
    return arguments, {**named, "position_ids": torch.zeros_like(named["position_ids"])}
