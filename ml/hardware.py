"""Chooses the device and precision from the hardware."""

import os
from functools import cache

import torch

from ml.errors import InputError


@cache
def device() -> torch.device:
    """``CLOZE_DEVICE`` if set, else CUDA, else Apple's MPS, else the CPU."""
    if name := os.environ.get("CLOZE_DEVICE"):
        try:
            return torch.empty(0, device=name).device
        except (RuntimeError, AssertionError) as error:
            raise InputError(f"CLOZE_DEVICE={name} cannot be used here. Try cpu.") from error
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


def precision(target: torch.device) -> str:
    """``CLOZE_PRECISION`` if set; else int8 on an x86 CPU, bf16 where it is native, or fp32."""
    has_int8 = target.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    best = "int8" if has_int8 else "bf16" if has_native_bf16(target) else "fp32"
    chosen = os.environ.get("CLOZE_PRECISION") or best
    if chosen not in (best, "bf16", "fp32"):
        raise InputError(f"CLOZE_PRECISION={chosen} cannot be used here. Try {best}.")
    return chosen
