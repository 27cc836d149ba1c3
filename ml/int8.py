"""Runs a model's linear layers in 8-bit integers, which x86 processors multiply twice as fast."""

import ctypes
import platform
import warnings
from collections.abc import Collection
from typing import Any

import torch

# Evens out the few input channels that dwarf the rest, sharing the burden with the weights.
SMOOTHING = 0.6
SAMPLE = (
    'Mia {mask} the last bus, so she walked home through the rain. "Why didn\'t you call?" her '
    "father asked. Scientists have {mask} that bees, which visit 2,000 flowers a day, can count."
)


class Int8Linear(torch.nn.Module):
    """Fits itself to the first input it sees.

    Each token is scaled by itself, so a result does not depend on the rest of its batch.
    """

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self._unfitted: tuple[torch.Tensor, torch.Tensor | None] | None = (
            linear.weight.data,
            None if linear.bias is None else linear.bias.data,
        )

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if self._unfitted:
            # The first token's activations are extreme, and unlike any other's.
            self._fit(*self._unfitted, usual=inputs.flatten(end_dim=-2)[1:])
            self._unfitted = None
        rows = torch.addcmul(self.shift, inputs, self.gain)
        peak = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)) + 1e-8
        # With 7 bits for the inputs, AVX2's 16-bit sums cannot overflow.
        outputs = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            rows.div_(peak), 1 / 63.4, 64, self.packed
        )
        return torch.addcmul(self.offset, outputs, peak, out=outputs)

    def _fit(self, weight: torch.Tensor, bias: torch.Tensor | None, usual: torch.Tensor) -> None:
        weight = weight.to(torch.float32, copy=True)
        centre = usual.median(dim=0).values
        spread = (usual - centre).square().mean(dim=0).sqrt()
        spread = (spread / spread.mean()).clamp(min=1.0) ** SMOOTHING
        self.offset = weight @ centre + (0.0 if bias is None else bias.float())
        self.gain, self.shift = 1 / spread, -centre / spread
        weight *= spread
        steps = torch.maximum(weight.amax(dim=1), -weight.amin(dim=1)).clamp(min=1e-8) / 127
        zeros = torch.zeros(len(steps), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):  # deprecated, with no successor for AVX2
            rounded = torch.quantize_per_channel(weight, steps.double(), zeros, 0, torch.qint8)
        self.packed = torch.ops.quantized.linear_prepack(rounded, None)


def quantise(model: Any, tokenizer: Any, exact_layers: Collection[int] = ()) -> None:
    for path, parent in list(model.named_modules()):
        is_exact = any(str(layer) in path.split(".") for layer in exact_layers)
        for name, child in parent.named_children():
            if isinstance(child, torch.nn.Linear) and not is_exact:
                setattr(parent, name, Int8Linear(child))
    # Copies, so that nothing keeps the mapped file of full-size weights in memory.
    for tensor in (*model.parameters(), *model.buffers()):
        kind = torch.float32 if tensor.is_floating_point() else tensor.dtype
        tensor.data = tensor.data.to(kind, copy=True)
    mask = tokenizer.mask_token if "mask_token" in tokenizer.special_tokens_map else "seen"
    with torch.no_grad():
        model(input_ids=torch.tensor([tokenizer.encode(SAMPLE.format(mask=mask))]))
    if platform.libc_ver()[0] == "glibc":
        # It would keep the gaps that the full-size copies left between the packed weights.
        ctypes.CDLL("libc.so.6").malloc_trim(0)
