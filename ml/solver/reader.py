"""A masked language model that reads the whole passage once, with every blank hidden."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
import torch

from ml.logits import logits_at
from ml.memory import Memory
from ml.network import Network, load_pretrained

WINDOW = 510  # tokens, beside the two that open and close the input
MARGIN = 40  # tokens of context that a blank has at least, on each side

Tokens = tuple[int, ...]


class Reader:
    def __init__(self, name: str, *, is_exact: bool = False) -> None:
        model, tokenizer = load_pretrained(name)
        exact_layers = range(model.config.num_hidden_layers if is_exact else 0)
        self.network = Network(model, tokenizer, batch_size=8, exact_layers=exact_layers)
        self.memory: Memory[Tokens, np.ndarray] = Memory(name, self._read, size=24)
        self._windows = lru_cache(maxsize=32)(self._split)
        self.vector = lru_cache(maxsize=10_000)(self._vector)

    def ids(self, text: str) -> list[int]:
        token = self._tokens.get(text)
        return self.network.ids(text) if token is None else [token]

    def read_ahead(self, texts: Sequence[tuple[str, ...]]) -> None:
        """Read several short texts in one batch."""
        windows = (self._windows(pieces)[0][0] for pieces in texts)
        self.memory.get([window for window in windows if len(window) < WINDOW // 4])

    def at(self, pieces: tuple[str, ...], hole: int) -> np.ndarray:
        """The log-probability of every token in one hole."""
        window, row = self._windows(pieces)[hole]
        return self.memory.get([window])[0][row]

    def option_scores(self, pieces: tuple[str, ...], hole: int, part: str) -> list[float]:
        """Log-probabilities of the part's tokens, each as if it alone filled the hole."""
        scores, space = self.at(pieces, hole), " " if pieces[hole].endswith(" ") else ""
        return [scores.item(token) for token in self.ids(space + part)]

    def entropy(self, pieces: tuple[str, ...], hole: int) -> float:
        """How open the hole is: near 0 when the context leaves one word."""
        scores = self.at(pieces, hole).astype(np.float32)
        return float(-(np.exp(scores) * scores).sum())

    def guesses(self, pieces: tuple[str, ...], hole: int, count: int) -> list[str]:
        """The likeliest tokens that are made of letters, best first."""
        scores = np.where(self._alphabetic, self.at(pieces, hole).astype(np.float32), -np.inf)
        return self._words(_top(scores, count))

    def neighbours(self, word: str, count: int) -> list[str]:
        """Words that the model holds to be like this one, whatever the context."""
        words, vectors = self._word_vectors
        return self._words(words[_top(vectors @ self.vector(word), count)])

    def word_distance(self, first: str, second: str) -> float:
        return 1 - float(self.vector(first) @ self.vector(second))

    def sentence_distance(self, first: str, second: str) -> float:
        return 1 - float(self._vector(first) @ self._vector(second))

    def _vector(self, text: str) -> np.ndarray:
        """A unit vector from the model's input embeddings."""
        rows = self.network.embeddings[self.ids(" " + text)].float().cpu().numpy()
        vector = rows.mean(axis=0) - self._centre
        return vector / np.linalg.norm(vector)

    def _words(self, tokens: np.ndarray) -> list[str]:
        return [self.network.vocabulary[token].strip() for token in tokens]

    @cached_property
    def _tokens(self) -> dict[str, int]:
        words = np.flatnonzero(self._alphabetic).tolist()
        return {text: n for n in words if (text := self.network.vocabulary[n]).startswith(" ")}

    @cached_property
    def _alphabetic(self) -> np.ndarray:
        return np.array([token.strip().isalpha() for token in self.network.vocabulary])

    @cached_property
    def _centre(self) -> np.ndarray:
        return self.network.embeddings.mean(dim=0, dtype=torch.float32).cpu().numpy()

    @cached_property
    def _word_vectors(self) -> tuple[np.ndarray, np.ndarray]:
        whole = [word.startswith(" ") and word.islower() for word in self.network.vocabulary]
        words = np.flatnonzero(self._alphabetic & np.array(whole))
        vectors = self.network.embeddings[words].float().cpu().numpy() - self._centre
        return words, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _split(self, pieces: tuple[str, ...]) -> list[tuple[Tokens, int]]:
        """For each hole, the window that holds it and its place among that window's holes."""
        mask = self.network.tokenizer.mask_token_id
        ids: list[int] = []
        for piece in pieces:
            ids += [*self.network.ids(piece.rstrip()), mask]
        ids.pop()
        places = []
        start = 0
        for position in (n for n, token in enumerate(ids) if token == mask):
            if position >= start + WINDOW - MARGIN:
                start = max(0, min(position - MARGIN, len(ids) - WINDOW))
            places.append((tuple(ids[start : start + WINDOW]), ids[start:position].count(mask)))
        return places

    def _read(self, windows: list[Tokens]) -> list[np.ndarray]:
        tokenizer = self.network.tokenizer

        def step(batch: Sequence[Tokens]) -> list[np.ndarray]:
            rows = [[tokenizer.cls_token_id, *window, tokenizer.sep_token_id] for window in batch]
            inputs = self.network.padded(rows)
            holes = inputs["input_ids"] == tokenizer.mask_token_id
            scores = logits_at(self.network.model, inputs, holes).log_softmax(dim=-1).cpu()
            return [part.half().numpy() for part in scores.split(holes.sum(dim=1).tolist())]

        return self.network.run(windows, step)


def _top(scores: np.ndarray, count: int) -> np.ndarray:
    best = np.argpartition(-scores, count)[:count]
    return best[np.argsort(-scores[best], kind="stable")]
