"""The candidate set generator: a language model that proposes words for a blank."""

import json
from collections.abc import Sequence
from pathlib import Path

from ml.cdgp.stems import MAX_TOKENS, encode_stem, stem_of
from ml.cloze import Span
from ml.logits import logits_at
from ml.network import Network, load_pretrained, with_adapter


class Generator:
    def __init__(self, source: str, *, answer_relating: bool = True) -> None:
        """``source`` is a folder that ``train generator`` wrote, or any masked language model.

        The first kind remembers how it was trained; the second reads whole sentences.
        """
        folder = Path(source)
        self.reach, self.answer_relating = MAX_TOKENS // 2, answer_relating
        recipe = {}
        if (folder / "recipe.json").is_file():
            recipe = json.loads((folder / "recipe.json").read_text(encoding="utf-8"))
            self.reach, self.answer_relating = recipe["reach"], recipe["answer_relating"]
        model, tokenizer = load_pretrained(recipe["backbone"] if recipe.get("rank") else source)
        model = with_adapter(model, folder) if recipe.get("rank") else model
        self.network = Network(model, tokenizer, batch_size=32)

    def propose(self, text: str, spans: Sequence[Span], count: int) -> list[dict[str, float]]:
        """For each span, the likeliest whole words with their probabilities, best first."""
        tokenizer = self.network.tokenizer
        marks_word_starts = tokenizer.tokenize(" a") != tokenizer.tokenize("a")

        def step(rows: Sequence[list[int]]) -> list[dict[str, float]]:
            inputs = self.network.padded(rows)
            holes = inputs["input_ids"] == tokenizer.mask_token_id
            logits = logits_at(self.network.model, inputs, holes)
            best = logits.softmax(dim=-1).topk(min(count, logits.shape[-1]))
            proposals = []
            for tokens, probabilities in zip(best.indices.tolist(), best.values.tolist(), strict=True):
                words: dict[str, float] = {}
                for token, probability in zip(tokens, probabilities, strict=True):
                    word = tokenizer.decode([token])
                    is_whole = word.startswith(" ") or word.istitle() or not marks_word_starts
                    if is_whole and word.strip().isalpha():
                        words.setdefault(word.strip().lower(), probability)
                proposals.append(words)
            return proposals

        stems = [stem_of(text, span, self.reach) for span in spans]
        rows = [encode_stem(tokenizer, stem, answer_relating=self.answer_relating) for stem in stems]
        return self.network.run(rows, step)
