"""Two pretrained networks: DINOv2 describes patches, and Segment Anything outlines things.

This module is NumPy in and NumPy out, and loads PyTorch only when a network is first needed.
`dino` and `sam` are the networks, written out on `layers`; `weights` fetches and checks their
numbers, `passes` keeps their results, and `prompts` turns strokes into points.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from segcore.learned.passes import Arrays, once
from segcore.learned.prompts import Answer, Prompt
from segcore.learned.weights import DINO, SAM, Model, download, load
from segcore.scale import resample

__all__ = [
    "DINO",
    "SAM",
    "download",
    "learned_features",
    "mask_decoder",
    "patch_features",
    "principal_components",
]

PATCHES = 62  # along the image's long side
COMPONENTS = 24
SIDE = 1024  # of the square that Segment Anything was trained on
WHOLE = 1  # which of its four masks tends to be the whole object, and not a part

Ask = Callable[..., Answer]


def learned_features(image: np.ndarray) -> np.ndarray:
    """(H, W, 24): the patch features' first principal components, interpolated to the pixels."""
    return resample(once(_dino_components, image, PATCHES)[0], image.shape)


def patch_features(image: np.ndarray, patches: int | None = None) -> np.ndarray:
    """(rows, columns, 384): a unit vector for each patch of an 8-bit RGB image."""
    net, scale = _layers(DINO), (patches or PATCHES) / max(image.shape[:2])
    from segcore.learned.dino import describe

    found = describe(net, image, *(max(round(side * scale), 1) for side in image.shape[:2]))
    return found / np.linalg.norm(found, axis=2, keepdims=True)


def principal_components(patches: np.ndarray, count: int) -> np.ndarray:
    """(rows, columns, count): the coordinates along the directions in which patches vary most."""
    centred = patches.reshape(-1, patches.shape[2]).astype(np.float64)
    centred -= centred.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :count]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(count)])  # the sign is arbitrary
    return (centred @ axes).reshape(*patches.shape[:2], count).astype(np.float32)


def mask_decoder(image: np.ndarray, side: int = SIDE) -> Ask:
    """Let Segment Anything look at an 8-bit RGB image, and return a function that prompts it.

    That function takes a `Prompt`, and perhaps an earlier mask to improve on. The masks of its
    `Answer` have `side` / 4 cells a side.
    """
    if side % 32 or not 32 <= side <= SIDE:
        raise ValueError(f"side must be a multiple of 32, from 32 to {SIDE}, not {side}")
    net = _layers(SAM)
    from segcore.learned.sam import Decoder

    decode = Decoder(net, once(_sam_embedding, image, side))

    @lru_cache(maxsize=64)  # a further stroke leaves most prompts as they were
    def answer(points: Prompt, last: bytes) -> Answer:
        mask = np.frombuffer(last, np.float32).reshape(side // 4, -1) if last else None
        return Answer(*decode(points, mask))

    return lambda points, last=(): answer(points, np.asarray(last, np.float32).tobytes())


def _dino_components(image: np.ndarray, patches: int) -> Arrays:
    components = principal_components(patch_features(image, patches), COMPONENTS)
    return (100 * components,)  # on a par with Lab


def _sam_embedding(image: np.ndarray, side: int) -> Arrays:
    from segcore.learned.sam import encode

    return encode(_layers(SAM), image, side)


def _layers(model: Model) -> Any:
    tensors = load(model)  # first, because it explains a missing extra
    from segcore.learned.layers import Layers

    return Layers(tensors)
