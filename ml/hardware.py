"""Chooses the device and precision from the hardware."""

import os
from functools import cache

import torch


@cache
def device() -> torch.device:
    """``CLOZE_DEVICE`` if set, else CUDA, else Apple's MPS, else the CPU."""
    if name := os.environ.get("CLOZE_DEVICE"):
        return torch.device(name)
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def has_native_bf16(target: torch.device) -> bool:
    """Where bf16 is only emulated it is many times slower than fp32."""
    if target.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return target.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def autocast(target: torch.device) -> torch.autocast:
    return torch.autocast(target.type, dtype=torch.bfloat16, enabled=has_native_bf16(target))


def inference_dtype(target: torch.device) -> torch.dtype:
    """``CLOZE_PRECISION`` (bf16 or fp32) if set, else bf16 only where it is native."""
    chosen = os.environ.get("CLOZE_PRECISION") or ("bf16" if has_native_bf16(target) else "fp32")
    return torch.bfloat16 if chosen == "bf16" else torch.float32
