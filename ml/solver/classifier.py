"""The classifier of Liu et al. (2021): BART reads a filled sentence and calls it right or wrong."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from transformers import AutoModel

from ml.memory import Memory
from ml.network import Network, load_pretrained, plain_ids, with_adapter
from ml.sources import digest_of
from ml.storage import read_json

HIDDEN_UNITS = 1024
MAX_TOKENS = 200
HEAD_FILE = "head.safetensors"


class SentenceClassifier(torch.nn.Module):
    """softmax(W1 tanh(W0 t + b0) + b1), where t is the decoder's last hidden state."""

    def __init__(self, bart: Any) -> None:
        super().__init__()
        self.bart = bart
        self.head = torch.nn.Sequential(
            torch.nn.Linear(bart.config.d_model, HIDDEN_UNITS),
            torch.nn.Tanh(),
            torch.nn.Linear(HIDDEN_UNITS, 2),
        )

    @property
    def device(self) -> torch.device:
        return self.bart.device

    def forward(
        self, input_ids: torch.Tensor, attention_mask: torch.Tensor | None = None
    ) -> torch.Tensor:
        """Logits for (wrong, right). Without a mask, at every position and not only the last."""
        output = self.bart(input_ids=input_ids, attention_mask=attention_mask, use_cache=False)
        states = output.last_hidden_state
        if attention_mask is not None:
            states = states[torch.arange(len(states)), attention_mask.sum(dim=1) - 1]
        return self.head(states)


def encode_sentence(tokenizer: Any, text: str) -> list[int]:
    ids = plain_ids(tokenizer, text)[:MAX_TOKENS]
    return [tokenizer.bos_token_id, *ids, tokenizer.eos_token_id]


class Classifier:
    def __init__(self, folder: Path) -> None:
        recipe = read_json(folder / "recipe.json")
        bart, tokenizer = load_pretrained(recipe["backbone"], AutoModel)
        model = SentenceClassifier(with_adapter(bart, folder))
        model.head.load_state_dict(load_file(folder / HEAD_FILE))
        self.network = Network(model, tokenizer, batch_size=16)
        self._memory: Memory[str, float] = Memory(digest_of(folder), self._score, size=20_000)

    def scores(self, sentences: Sequence[str]) -> list[float]:
        """The log-odds that each sentence is right."""
        return self._memory.get(sentences)

    def _score(self, sentences: list[str]) -> list[float]:
        def step(rows: Sequence[list[int]]) -> list[float]:
            logits = self.network.model(**self.network.padded(rows)).float()
            return (logits[:, 1] - logits[:, 0]).tolist()

        rows = [encode_sentence(self.network.tokenizer, sentence) for sentence in sentences]
        return self.network.run(rows, step)
