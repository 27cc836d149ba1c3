"""A pretrained model with its tokenizer, run in batches that fit the memory there is."""

import logging
import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import torch
from tqdm import tqdm
from transformers import AutoModelForMaskedLM, AutoTokenizer
from transformers.utils import logging as transformers_logging

from ml.errors import InputError
from ml.fetch import locate
from ml.hardware import device, precision
from ml.int8 import quantise

Row = TypeVar("Row")
Result = TypeVar("Result")

logger = logging.getLogger(__name__)
_DTYPES = {"bf16": "bfloat16", "fp32": "float32"}
# tqdm's own lock is a semaphore, which a stopped worker would be warned of leaking.
tqdm.set_lock(threading.RLock())


def load_pretrained(name: str, kind: Any = AutoModelForMaskedLM, **options: Any) -> tuple[Any, Any]:
    """The model and tokenizer of a hub name or folder."""
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    source = locate(name)
    if Path(source).is_absolute() and not Path(source).exists():
        raise InputError(f"{source} is missing.")
    try:
        return kind.from_pretrained(source, **options), AutoTokenizer.from_pretrained(source)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"Could not load the model {name}: {cause}") from error


def with_adapter(model: Any, adapter: Path) -> Any:
    from peft import PeftModel  # slow to import, and only some models need it

    return PeftModel.from_pretrained(model, str(adapter)).merge_and_unload()


def plain_ids(tokenizer: Any, text: str) -> list[int]:
    """Token ids in which a literal "[MASK]" or "<mask>" stays text."""
    return tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)


def padded(
    rows: Sequence[Sequence[int]], tokenizer: Any, target: torch.device
) -> dict[str, torch.Tensor]:
    width, filler = max(map(len, rows)), tokenizer.pad_token_id or 0
    columns = {
        "input_ids": [[*row, *[filler] * (width - len(row))] for row in rows],
        "attention_mask": [[1] * len(row) + [0] * (width - len(row)) for row in rows],
    }
    return {name: torch.tensor(values, device=target) for name, values in columns.items()}


class Network:
    def __init__(
        self, model: Any, tokenizer: Any, batch_size: int, exact_layers: Sequence[int] = ()
    ) -> None:
        self._exact_layers = exact_layers
        self._as_loaded = model.eval()
        self.tokenizer = tokenizer
        self.batch_size = batch_size

    @cached_property
    def model(self) -> Any:
        """On its device and in its precision, which takes seconds and so waits for first use."""
        chosen = precision(device())
        if chosen == "int8":
            quantise(self._as_loaded, self.tokenizer, self._exact_layers)
            return self._as_loaded
        try:
            return self._as_loaded.to(device(), getattr(torch, _DTYPES[chosen]))
        except torch.OutOfMemoryError:
            return _on_cpu(self._as_loaded)

    @property
    def embeddings(self) -> torch.Tensor:
        return self._as_loaded.get_input_embeddings().weight.detach()

    @cached_property
    def vocabulary(self) -> list[str]:
        """The text of each token."""
        return self.tokenizer.batch_decode([[token] for token in range(len(self.embeddings))])

    def ids(self, text: str) -> list[int]:
        return plain_ids(self.tokenizer, text)

    def padded(self, rows: Sequence[Sequence[int]]) -> dict[str, torch.Tensor]:
        return padded(rows, self.tokenizer, self.model.device)

    def run(
        self,
        rows: Sequence[Row],
        step: Callable[[Sequence[Row]], Sequence[Result]],
        length: Callable[[Any], int] = len,
    ) -> list[Result]:
        """``step`` on batches of rows of similar length; results in the order of ``rows``.

        When the GPU's memory runs out the batch is halved, and at one row the CPU takes over.
        """
        waiting = sorted(range(len(rows)), key=lambda index: length(rows[index]))
        results: dict[int, Result] = {}
        model = self.model
        while waiting:
            batch = waiting[: self.batch_size]
            try:
                with torch.inference_mode():
                    results.update(zip(batch, step([rows[n] for n in batch]), strict=True))
                waiting = waiting[len(batch) :]
            except torch.OutOfMemoryError:
                if len(batch) > 1:
                    self.batch_size = len(batch) // 2
                elif model.device.type == "cpu":
                    raise
                else:
                    _on_cpu(model)
                torch.cuda.empty_cache()
        return [results[index] for index in range(len(rows))]


def _on_cpu(model: Any) -> Any:
    logger.warning("The GPU has too little memory, so a model moves to the CPU.")
    return model.to("cpu", torch.float32)
