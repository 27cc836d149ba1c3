"""BART as an infiller: ``<mask>`` in the encoder, and the likelihood of each filled sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

import torch
from transformers import AutoModelForSeq2SeqLM

from ml.memory import Memory
from ml.network import Network, load_pretrained
from ml.solver.items import filled

# Once past the hole the decoder only copies the encoder, so later tokens tell nothing more.
TAIL_TOKENS = 2
MAX_TOKENS = 500

Filling = tuple[tuple[str, ...], tuple[str, ...]]  # a sentence's pieces, and one option's parts


@dataclass
class _Tree:
    """The filled sentences of one question, with what they begin alike stored, and run, once."""

    source: list[int]
    tokens: list[int] = field(default_factory=list)
    paths: list[list[int]] = field(default_factory=list)  # from the root to each node
    scored: list[list[tuple[int, int]]] = field(default_factory=list)  # (node, the next token)
    _nodes: dict[tuple[int, int], int] = field(default_factory=dict)

    def add(self, sequence: Sequence[int], first_scored: int) -> None:
        path: list[int] = []
        for token in sequence[:-1]:
            node = self._nodes.setdefault((path[-1] if path else -1, token), len(self.tokens))
            path = [*path, node]
            if node == len(self.tokens):
                self.tokens.append(token)
                self.paths.append(path)
        self.scored.append(list(zip(path, sequence[1:], strict=True))[first_scored - 1 :])

    def __len__(self) -> int:
        return len(self.tokens)


class Infiller:
    def __init__(self, name: str) -> None:
        self.network = Network(*load_pretrained(name, AutoModelForSeq2SeqLM), batch_size=7)
        self.memory: Memory[Filling, float] = Memory(self._score, size=20_000)

    def scores(self, fillings: Sequence[Filling]) -> list[float]:
        """The log-likelihood of each filling, from its first hole to just past its last."""
        return self.memory.get(fillings)

    def _score(self, fillings: list[Filling]) -> list[float]:
        trees = [
            self._tree(pieces, [parts for _, parts in group])
            for pieces, group in groupby(fillings, key=lambda filling: filling[0])
        ]
        return [score for scores in self.network.run(trees, self._step) for score in scores]

    def _tree(self, pieces: tuple[str, ...], options: list[tuple[str, ...]]) -> _Tree:
        ids, tokenizer = self.network.ids, self.network.tokenizer
        start, end = tokenizer.bos_token_id, tokenizer.eos_token_id
        before = ids(pieces[0].rstrip())[-MAX_TOKENS:]
        source = list(before)
        for piece in pieces[1:]:
            source += [tokenizer.mask_token_id, *ids(piece.rstrip())]
        tree = _Tree([start, *source[: 2 * MAX_TOKENS], end])
        opening = [self.network.model.config.decoder_start_token_id, start, *before]
        space = " " if pieces[0].endswith(" ") else ""
        tail = [*ids(pieces[-1]), end][:TAIL_TOKENS]
        for parts in options:
            middle = filled(("", *pieces[1:-1], ""), parts)
            inside = ids(space + middle)[:MAX_TOKENS] if middle else []
            tree.add([*opening, *inside, *tail], len(opening))
        return tree

    def _step(self, trees: Sequence[_Tree]) -> list[list[float]]:
        model, decoder = self.network.model, self.network.model.get_decoder()
        tokens = self.network.padded([tree.tokens for tree in trees])["input_ids"]
        count, width = tokens.shape
        visible = torch.eye(width, dtype=torch.bool).repeat(count, 1, 1)
        for row, tree in enumerate(trees):
            for node, path in enumerate(tree.paths):
                visible[row, node, path] = True
        visible = visible.to(model.device)
        # The decoder adds the position of each column; a node needs that of its depth instead.
        positions = decoder.embed_positions.weight[decoder.embed_positions.offset :]
        columns = torch.arange(width, device=model.device)
        embedded = decoder.embed_tokens(tokens) + positions[visible.sum(-1) - 1] - positions[columns]
        hidden = model.model(
            **self.network.padded([tree.source for tree in trees]),
            decoder_inputs_embeds=embedded,
            decoder_attention_mask=visible[:, None],
            use_cache=False,
        ).last_hidden_state
        needed = sorted(
            {(row, n) for row, tree in enumerate(trees) for steps in tree.scored for n, _ in steps}
        )
        states = hidden[[row for row, _ in needed], [node for _, node in needed]]
        logits = model.lm_head(states).float() + model.final_logits_bias
        scores = dict(zip(needed, logits.log_softmax(dim=-1).cpu().numpy(), strict=True))
        return [
            [float(sum(scores[row, node][token] for node, token in steps)) for steps in tree.scored]
            for row, tree in enumerate(trees)
        ]
