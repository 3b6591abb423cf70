"""What both networks are made of. A layer is a function of its input and of named weights."""

from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

_MEAN, _SPREAD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]  # of the training images
# These processors multiply 16-bit floats about four times as fast. The others only emulate them.
BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Layers:
    """The tensors whose names begin with `prefix`. `layers / "name"` goes one level down."""

    def __init__(self, tensors: dict[str, Tensor], prefix: str = "") -> None:
        self.tensors, self.prefix = tensors, prefix

    def __truediv__(self, name: str) -> "Layers":
        return Layers(self.tensors, f"{self.prefix}{name}.")

    def __getitem__(self, name: str) -> Tensor:
        return self.tensors[self.prefix + name]

    def pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self[f"{name}.weight"], self[f"{name}.bias"]

    def linear(self, name: str, x: Tensor) -> Tensor:
        """Wx + b along the last axis, which is also what a 1 × 1 convolution does."""
        weight, bias = self.pair(name)
        return functional.linear(x, weight.flatten(1), bias)

    def norm(self, name: str, x: Tensor, epsilon: float = 1e-6) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], *self.pair(name), epsilon)

    def patches(
        self, name: str, image: np.ndarray, size: tuple[int, int], **options: Any
    ) -> Tensor:
        """(rows, columns, d): the first convolution of an RGB image, resized to (height, width)."""
        resized = np.asarray(Image.fromarray(image).resize(size[::-1]))
        pixels = torch.from_numpy(((resized / 255 - _MEAN) / _SPREAD).astype(np.float32))
        planes = functional.conv2d(pixels.permute(2, 0, 1)[None], *self.pair(name), **options)
        return planes[0].permute(1, 2, 0)


def quick_products() -> torch.autocast:
    """A context in which matrix products take 16-bit floats, if that is quicker."""
    return torch.autocast("cpu", torch.bfloat16, enabled=BFLOAT16)


def attention(queries: Tensor, keys: Tensor, values: Tensor, heads: int) -> Tensor:
    """softmax(QKᵀ / √d) V on (batch, tokens, channels), with the channels shared among heads."""
    if queries.dtype == torch.float32:  # PyTorch's own, which gains nothing from 16 bits
        split = (x.unflatten(2, (heads, -1)).transpose(1, 2) for x in (queries, keys, values))
        return functional.scaled_dot_product_attention(*split).transpose(1, 2).flatten(2)
    heard = []
    for q, k, v in zip(*(x.chunk(heads, dim=2) for x in (queries, keys, values)), strict=True):
        k, v = (k / k.shape[2] ** 0.5).mT, v.contiguous()
        # A few queries at a time stay in the processor's cache.
        heard.append(torch.cat([(few @ k).softmax(dim=2) @ v for few in q.split(256, dim=1)], 1))
    return torch.cat(heard, dim=2)


def stretched(positions: Tensor, shape: tuple[int, ...]) -> Tensor:
    """(1, d, h, w) learned positions, interpolated to (rows, columns, d)."""
    return functional.interpolate(positions, shape[:2], mode="bicubic")[0].permute(1, 2, 0)
