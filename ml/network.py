"""A pretrained model with its tokenizer, run in batches that fit the memory there is."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer
from transformers.utils import logging as transformers_logging

from ml.errors import InputError
from ml.fetch import locate
from ml.hardware import device, inference_dtype

Row = TypeVar("Row")
Result = TypeVar("Result")

logger = logging.getLogger(__name__)


def load_pretrained(name: str, kind: Any = AutoModelForMaskedLM, **options: Any) -> tuple[Any, Any]:
    """The model and tokenizer of a hub name or folder."""
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    source = locate(name)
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


class Network:
    def __init__(self, model: Any, tokenizer: Any, batch_size: int) -> None:
        self.model = model.to(device(), inference_dtype(device())).eval()
        self.tokenizer = tokenizer
        self.batch_size = batch_size

    def ids(self, text: str) -> list[int]:
        return plain_ids(self.tokenizer, text)

    def padded(self, rows: Sequence[Sequence[int]]) -> dict[str, torch.Tensor]:
        inputs = self.tokenizer.pad([{"input_ids": list(row)} for row in rows], return_tensors="pt")
        return dict(inputs.to(self.model.device))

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
        while waiting:
            batch = waiting[: self.batch_size]
            try:
                with torch.inference_mode():
                    results.update(zip(batch, step([rows[n] for n in batch]), strict=True))
                waiting = waiting[len(batch) :]
            except torch.OutOfMemoryError:
                if len(batch) > 1:
                    self.batch_size = len(batch) // 2
                elif self.model.device.type == "cpu":
                    raise
                else:
                    logger.warning("The GPU has too little memory, so a model moves to the CPU.")
                    self.model.to("cpu", torch.float32)
                torch.cuda.empty_cache()
        return [results[index] for index in range(len(rows))]
