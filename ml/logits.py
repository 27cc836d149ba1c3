"""Runs a language model's output layer at chosen positions only."""

from collections.abc import Mapping
from typing import Any

import torch


def logits_at(model: Any, inputs: Mapping[str, torch.Tensor], chosen: torch.Tensor) -> torch.Tensor:
    """One row of logits per true cell of ``chosen`` (batch by position), in reading order.

    The projection onto the vocabulary costs as much as several layers, and a blank needs one row.
    """
    projection = model.get_output_embeddings()
    hook = projection.register_forward_pre_hook(lambda _, arguments: (arguments[0][chosen],))
    try:
        return model(**inputs).logits.float()
    finally:
        hook.remove()
