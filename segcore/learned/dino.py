"""DINOv2-small (Oquab et al., 2023): a vision transformer that was trained without labels."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import gelu

from segcore.learned.layers import Layers, attention, quick_products, stretched

PATCH = 14  # pixels a side
LAYERS, HEADS = 12, 6
TRAINED_GRID = (37, 37)  # the patches for which it learned a position


@torch.inference_mode()
def describe(net: Layers, image: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """(rows, columns, 384): a vector for each patch of an RGB image."""
    start, size = net / "embeddings", (rows * PATCH, columns * PATCH)
    x = start.patches("patch_embeddings.projection", image, size, stride=PATCH)
    positions = start["position_embeddings"]  # token 0 stands for the whole image
    x = x + stretched(positions[:, 1:].mT.unflatten(2, TRAINED_GRID), x.shape)
    x = torch.cat([start["cls_token"] + positions[:, :1], x.flatten(0, 1)[None]], dim=1)
    for number in range(LAYERS):
        with quick_products():
            x = _block(net / f"encoder.layer.{number}", x)
    return net.norm("layernorm", x)[0, 1:].unflatten(0, (rows, columns)).numpy()


def _block(net: Layers, x: Tensor) -> Tensor:
    """Every token attends to all the others, and then passes through a perceptron."""
    y = net.norm("norm1", x)
    q, k, v = (net.linear(f"attention.attention.{n}", y) for n in ("query", "key", "value"))
    y = net.linear("attention.output.dense", attention(q, k, v, HEADS))
    x += net["layer_scale1.lambda1"] * y
    y = net.linear("mlp.fc2", gelu(net.linear("mlp.fc1", net.norm("norm2", x))))
    return x + net["layer_scale2.lambda1"] * y
