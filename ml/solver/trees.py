"""Scores the filled sentences of one question in a single pass of a left-to-right model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import torch

from ml.memory import Memory
from ml.network import Network

Filling = tuple[tuple[str, ...], tuple[str, ...]]  # a sentence's pieces, and one option's parts


@dataclass
class Tree:
    """Token sequences, with what they begin alike stored, and run, once."""

    source: list[int] = field(default_factory=list)  # for a model with an encoder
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


class TreeScorer(ABC):
    """A model that scores fillings, a tree per sentence, and remembers the results."""

    def __init__(self, name: str, network: Network) -> None:
        self.network = network
        self._memory: Memory[Filling, float] = Memory(name, self._score, size=20_000)

    def scores(self, fillings: Sequence[Filling]) -> list[float]:
        """The log-likelihood of each filling."""
        return self._memory.get(fillings)

    def _score(self, fillings: list[Filling]) -> list[float]:
        trees = [
            self._tree(pieces, [parts for _, parts in group])
            for pieces, group in groupby(fillings, key=lambda filling: filling[0])
        ]
        return [score for scores in self.network.run(trees, self._step) for score in scores]

    @abstractmethod
    def _tree(self, pieces: tuple[str, ...], options: list[tuple[str, ...]]) -> Tree: ...

    @abstractmethod
    def _step(self, trees: Sequence[Tree]) -> list[list[float]]: ...


def visibility(trees: Sequence[Tree], target: torch.device) -> torch.Tensor:
    """Tree by node by node: each node attends to itself and its ancestors."""
    visible = torch.eye(max(map(len, trees)), dtype=torch.bool).repeat(len(trees), 1, 1)
    for row, tree in enumerate(trees):
        for node, path in enumerate(tree.paths):
            visible[row, node, path] = True
    return visible.to(target)


def log_likelihoods(
    trees: Sequence[Tree], hidden: torch.Tensor, head: Callable[[torch.Tensor], torch.Tensor]
) -> list[list[float]]:
    """For each sequence of each tree, the summed log-probability of its scored tokens."""
    needed = sorted(
        {(row, n) for row, tree in enumerate(trees) for steps in tree.scored for n, _ in steps}
    )
    logits = head(hidden[[row for row, _ in needed], [node for _, node in needed]]).float()
    scores = dict(zip(needed, logits.log_softmax(dim=-1).cpu().numpy(), strict=True))
    return [
        [float(sum(scores[row, node][token] for node, token in steps)) for steps in tree.scored]
        for row, tree in enumerate(trees)
    ]
