"""Segment Anything 2.1 (Ravi et al., 2024): a slow encoder for the image, a quick mask decoder."""

import math
from itertools import count

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import conv2d, gelu, pad, relu

from segcore.learned.layers import Layers, attention, quick_products, stretched
from segcore.learned.prompts import Prompt

STAGES = ((1, 8), (2, 4), (7, 14), (2, 7))  # the blocks in each, and the side of their windows
GLOBAL_BLOCKS = (5, 7, 9)  # these attend to the whole image
HEADS = 8  # of the decoder's attention


@torch.inference_mode()
def encode(net: Layers, image: np.ndarray, side: int) -> tuple[np.ndarray, ...]:
    """The embedding of an RGB image, stretched to a square: grids of `side` / 4, / 8 and / 16."""
    backbone, neck = net / "vision_encoder.backbone", net / "vision_encoder.neck.convs"
    x = backbone.patches("patch_embed.projection", image, (side, side), stride=4, padding=3)
    x = x + stretched(backbone["pos_embed"], x.shape)
    x += backbone["pos_embed_window"][0].permute(1, 2, 0).tile(side // 32, side // 32, 1)
    levels, numbers = [], count()
    for stage, (blocks, window) in enumerate(STAGES):
        for block, number in zip(range(blocks), numbers, strict=False):
            halve = stage > 0 and block == 0
            size = STAGES[stage - 1][1] if halve else len(x) if number in GLOBAL_BLOCKS else window
            with quick_products():
                x = _block(backbone / f"blocks.{number}", x, size, 2**stage, halve)
        levels.append(neck.linear(str(3 - stage), x))
    coarse = levels[2] + levels[3].repeat_interleave(2, 0).repeat_interleave(2, 1)
    coarse += net["no_memory_embedding"] + net["prompt_encoder.no_mask_embed.weight"]
    decoder = net / "mask_decoder"
    fine, middle = decoder.linear("conv_s0", levels[0]), decoder.linear("conv_s1", levels[1])
    return fine.numpy(), middle.numpy(), coarse.numpy()


def _block(net: Layers, x: Tensor, window: int, heads: int, halve: bool) -> Tensor:
    """Attention within square windows, then a perceptron. It may halve the grid's side."""
    y, across, extra = net.norm("layer_norm1", x), math.ceil(len(x) / window), -len(x) % window
    if halve:
        x = _pooled(net.linear("proj", y)).float()
    y = pad(y, (0, 0, 0, extra, 0, extra)).view(across, window, across, window, -1).transpose(1, 2)
    queries, keys, values = net.linear("attn.qkv", y.flatten(0, 1)).chunk(3, dim=-1)
    if halve:
        queries, window = _pooled(queries), window // 2
    y = attention(queries.flatten(1, 2), keys.flatten(1, 2), values.flatten(1, 2), heads)
    y = y.reshape(across, across, window, window, -1).transpose(1, 2).flatten(2, 3).flatten(0, 1)
    x = x + net.linear("attn.proj", y[: len(x), : len(x)])
    for rows in x.split(8):  # a few at a time stay in the processor's cache
        hidden = gelu(net.linear("mlp.proj_in", net.norm("layer_norm2", rows)))
        rows += net.linear("mlp.proj_out", hidden)
    return x


def _pooled(x: Tensor) -> Tensor:
    """The maximum of each 2 × 2 square of (..., rows, columns, d)."""
    x = torch.maximum(x[..., ::2, :, :], x[..., 1::2, :, :])
    return torch.maximum(x[..., ::2, :], x[..., 1::2, :])


class Decoder:
    """Turns points into masks, for one image's embedding."""

    @torch.inference_mode()
    def __init__(self, net: Layers, embedding: tuple[np.ndarray, ...]) -> None:
        self.net, self.prompts = net / "mask_decoder", net / "prompt_encoder"
        fine, middle, self.coarse = map(torch.from_numpy, embedding)
        # The finer grids, as the 2 × 2 children and the 2 × 2 grandchildren of each coarse cell
        self.middle = _in_fours(middle + self.net["upscale_conv1.bias"])
        self.fine = _in_fours(_in_fours(fine + self.net["upscale_conv2.bias"]))
        centres = (torch.arange(len(self.coarse)) + 0.5) / len(self.coarse)
        self.grid = self._positions(torch.cartesian_prod(centres, centres))

    @torch.inference_mode()
    def __call__(
        self, points: Prompt, last: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Four masks as log-odds, and the IoU that each expects. It may see its `last` mask."""
        net, given = self.net, torch.tensor(points, dtype=torch.float32)
        asked = (
            self._positions(given[:, :2]) + self.prompts["point_embed.weight"][given[:, 2].long()]
        )
        answers = [
            net[f"{name}.weight"] for name in ("obj_score_token", "iou_token", "mask_tokens")
        ]
        start = torch.cat([*answers, asked, self.prompts["not_a_point_embed.weight"]])
        image = self.coarse if last is None else self.coarse + self._embedded(last)
        tokens, image = self._exchange(net / "transformer", start, image.flatten(0, 1))

        # Each mask token becomes the weights of a linear classifier of the pixels.
        heads = [
            _perceptron(net / f"output_hypernetworks_mlps.{i}", tokens[2 + i]) for i in range(4)
        ]
        classifiers, side, strips = torch.stack(heads), len(self.coarse), []
        grids = image.view(self.coarse.shape), self.middle, self.fine
        for x, middle, fine in zip(*(grid.split(4) for grid in grids), strict=True):  # as in _block
            x = gelu(
                net.norm("upscale_layer_norm", _doubled(net["upscale_conv1.weight"], x, middle))
            )
            strips.append(classifiers @ gelu(_doubled(net["upscale_conv2.weight"], x, fine)).T)
        masks = torch.cat(strips, dim=1).view(4, side, side, 2, 2, 2, 2)
        masks = masks.permute(0, 1, 3, 5, 2, 4, 6).reshape(4, 4 * side, 4 * side)
        return masks.numpy(), _perceptron(net / "iou_prediction_head", tokens[1]).sigmoid().numpy()

    def _positions(self, points: Tensor) -> Tensor:
        waves = self.prompts["shared_embedding.positional_embedding"]
        phases = 2 * math.pi * (2 * points.flip(1) - 1) @ waves
        return torch.cat([phases.sin(), phases.cos()], dim=1)

    def _embedded(self, mask: np.ndarray) -> Tensor:
        """What a mask adds to the coarse grid, in place of the vector that says there is none."""
        net, x = self.prompts / "mask_embed", torch.tensor(mask)[..., None]
        for step in "12":
            x = conv2d(x.permute(2, 0, 1), *net.pair(f"conv{step}"), stride=2).permute(1, 2, 0)
            x = gelu(net.norm(f"layer_norm{step}", x))
        return net.linear("conv3", x) - self.prompts["no_mask_embed.weight"]

    def _exchange(self, net: Layers, start: Tensor, image: Tensor) -> tuple[Tensor, Tensor]:
        """The tokens read each other and the image, and the image reads the tokens, twice."""
        tokens = start
        for number in range(2):
            layer, placed = net / f"layers.{number}", image + self.grid
            asking = tokens + start if number else tokens
            heard = _tokens_read(layer / "self_attn", asking, asking, tokens)
            tokens = layer.norm("layer_norm1", tokens + heard if number else heard, 1e-5)
            heard = _tokens_read(layer / "cross_attn_token_to_image", tokens + start, placed, image)
            tokens = layer.norm("layer_norm2", tokens + heard, 1e-5)
            thought = layer.linear("mlp.proj_out", relu(layer.linear("mlp.proj_in", tokens)))
            tokens = layer.norm("layer_norm3", tokens + thought, 1e-5)
            heard = _cells_read(layer / "cross_attn_image_to_token", placed, tokens + start, tokens)
            image = layer.norm("layer_norm4", heard.add_(image), 1e-5)
        placed = image + self.grid
        heard = _tokens_read(net / "final_attn_token_to_image", tokens + start, placed, image)
        return net.norm("layer_norm_final_attn", tokens + heard, 1e-5), image


# Attention between a few tokens and thousands of cells. A product of matrices can be bracketed
# either way, so the projections are all applied to the tokens, which halves the work.


def _tokens_read(net: Layers, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    queries = _heads(net.linear("q_proj", queries).T).mT
    probes = queries @ _heads(net["k_proj.weight"]) / math.sqrt(queries.shape[2])
    means = (probes @ keys.T).softmax(dim=2) @ values  # the keys' bias cancels in the softmax
    heard = (_heads(net["v_proj.weight"]) @ means.mT).flatten(0, 1).T + net["v_proj.bias"]
    return net.linear("o_proj", heard)


def _cells_read(net: Layers, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    keys, values = (
        _heads(x.T).mT for x in (net.linear("k_proj", keys), net.linear("v_proj", values))
    )
    keys = keys / math.sqrt(keys.shape[2])
    weight, bias = map(_heads, net.pair("q_proj"))
    shares = (keys @ weight @ queries.T).add_(keys @ bias[..., None]).softmax(dim=1)
    messages = values @ _heads(net["o_proj.weight"].T)
    return torch.addmm(net["o_proj.bias"], shares.flatten(0, 1).T, messages.flatten(0, 1))


def _heads(x: Tensor) -> Tensor:
    return x.unflatten(0, (HEADS, -1))


def _in_fours(x: Tensor) -> Tensor:
    """(n / 2, n / 2, 4d): the cells of each 2 × 2 square of (n, n, d), side by side."""
    return x.reshape(len(x) // 2, 2, len(x) // 2, -1).transpose(1, 2).flatten(2)


def _doubled(weight: Tensor, x: Tensor, skip: Tensor) -> Tensor:
    """A transposed convolution, by which each cell becomes four, plus the encoder's own cells."""
    cells = x.view(-1, len(weight)) @ weight.permute(0, 2, 3, 1).flatten(1)
    return cells.add_(skip.view(cells.shape)).view(-1, weight.shape[1])


def _perceptron(net: Layers, token: Tensor) -> Tensor:
    return net.linear("proj_out", relu(net.linear("layers.0", relu(net.linear("proj_in", token)))))
