"""The candidate set generator: a language model that proposes words for a blank."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ml.cdgp.stems import MAX_TOKENS, encode_stem, stem_of
from ml.cloze import Span
from ml.logits import logits_at
from ml.memory import Memory
from ml.network import Network, load_pretrained, with_adapter
from ml.sources import digest_of
from ml.storage import read_json

TOKENS_KEPT = 200

Tokens = tuple[int, ...]


class Generator:
    def __init__(self, source: str, *, answer_relating: bool = True) -> None:
        """``source`` is a folder that ``train generator`` wrote, or any masked language model.

        The first kind remembers how it was trained; the second reads whole sentences.
        """
        folder = Path(source)
        self.reach, self.answer_relating = MAX_TOKENS // 2, answer_relating
        recipe = {}
        if (folder / "recipe.json").is_file():
            recipe = read_json(folder / "recipe.json")
            self.reach, self.answer_relating = recipe["reach"], recipe["answer_relating"]
        model, tokenizer = load_pretrained(recipe["backbone"] if recipe.get("rank") else source)
        model = with_adapter(model, folder) if recipe.get("rank") else model
        self.network = Network(model, tokenizer, batch_size=32)
        self._marks_word_starts = tokenizer.tokenize(" a") != tokenizer.tokenize("a")
        name = digest_of(folder) if folder.is_dir() else source
        self._memory: Memory[Tokens, np.ndarray] = Memory(name, self._predict, size=500)

    def propose(self, text: str, spans: Sequence[Span]) -> list[dict[str, float]]:
        """For each span, the likeliest whole words with their probabilities, best first."""
        tokenizer = self.network.tokenizer
        stems = [stem_of(text, span, self.reach) for span in spans]
        rows = [encode_stem(tokenizer, s, answer_relating=self.answer_relating) for s in stems]
        return [self._words(best) for best in self._memory.get([tuple(row) for row in rows])]

    def _words(self, best: np.ndarray) -> dict[str, float]:
        decoded = [self.network.vocabulary[int(token)] for token in best[0]]
        words: dict[str, float] = {}
        for word, probability in zip(decoded, best[1].tolist(), strict=True):
            is_whole = word.startswith(" ") or word.istitle() or not self._marks_word_starts
            if is_whole and word.strip().isalpha():
                words.setdefault(word.strip().lower(), probability)
        return words

    def _predict(self, rows: list[Tokens]) -> list[np.ndarray]:
        def step(batch: Sequence[Tokens]) -> list[np.ndarray]:
            inputs = self.network.padded(batch)
            holes = inputs["input_ids"] == self.network.tokenizer.mask_token_id
            logits = logits_at(self.network.model, inputs, holes)
            best = logits.softmax(dim=-1).cpu().topk(min(TOKENS_KEPT, logits.shape[-1]))
            return list(np.stack([best.indices.numpy(), best.values.numpy()], axis=1))

        return self.network.run(rows, step)
