"""Patch features from DINOv2-small (Oquab et al., 2023), a network trained without labels."""

import os
from collections.abc import Callable
from functools import lru_cache
from io import StringIO
from typing import Any

import numpy as np
from PIL import Image

from segcore.scale import resample

MODEL = "facebook/dinov2-small"
PATCH = 14  # pixels a side, fixed by the network
PATCHES = 62  # along the image's long side
COMPONENTS = 24
_MEAN, _SPREAD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]  # of its training images


def learned_features(image: np.ndarray) -> np.ndarray:
    """(H, W, 24): the patch features' first principal components, interpolated to the pixels."""
    return resample(_components(image.tobytes(), image.shape, _source()), image.shape)


def patch_features(image: np.ndarray) -> np.ndarray:
    """(rows, columns, 384): a unit vector for each patch of an 8-bit RGB image."""
    network = _network(_source())
    import torch

    rows, columns = (
        max(round(side * PATCHES / max(image.shape[:2])), 1) for side in image.shape[:2]
    )
    resized = Image.fromarray(image).resize((columns * PATCH, rows * PATCH))
    pixels = ((np.asarray(resized) / 255 - _MEAN) / _SPREAD).astype(np.float32)
    with torch.inference_mode():
        tokens = network(torch.from_numpy(pixels).permute(2, 0, 1)[None]).last_hidden_state
    patches = tokens[0, 1:].numpy().reshape(rows, columns, -1)  # token 0 is the whole image's
    return patches / np.linalg.norm(patches, axis=2, keepdims=True)


def principal_components(patches: np.ndarray, count: int) -> np.ndarray:
    """(rows, columns, count): the coordinates along the directions in which patches vary most."""
    centred = patches.reshape(-1, patches.shape[2]).astype(np.float64)
    centred -= centred.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :count]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(count)])  # the sign is arbitrary
    return (centred @ axes).reshape(*patches.shape[:2], count).astype(np.float32)


def download(on_progress: Callable[[float], None]) -> None:
    """Fetch the weights if they are needed, and report the fraction done instead of a bar."""
    import torch  # noqa: F401  # without it, the weights would be of no use
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options["total"], initial=options["initial"], file=StringIO())

        def display(self, *_: Any, **__: Any) -> None:
            on_progress(self.n / self.total)

    if _source() == MODEL and not try_to_load_from_cache(MODEL, "model.safetensors"):
        hf_hub_download(MODEL, "model.safetensors", tqdm_class=Bar)


@lru_cache(maxsize=4)
def _components(pixels: bytes, shape: tuple[int, ...], source: str) -> np.ndarray:
    """Cached, so that changing the method does not run the network again."""
    image = np.frombuffer(pixels, np.uint8).reshape(shape)
    return 100 * principal_components(patch_features(image), COMPONENTS)  # on a par with Lab


def _source() -> str:
    folder = os.environ.get("SEGCORE_MODEL")
    if folder and not os.path.isdir(folder):  # or the hub would be asked for a model of that name
        raise OSError(f"SEGCORE_MODEL must name a folder that holds {MODEL}, but it is {folder!r}.")
    return folder or MODEL


@lru_cache(maxsize=1)
def _network(source: str) -> Any:
    try:
        import torch  # noqa: F401
        from transformers import Dinov2Model
    except ImportError as missing:
        raise ImportError(
            'features="learned" needs the extra segcore[learned]. In segcore\'s folder, run '
            '`pip install ".[learned]"` with the Python that runs this code, then restart it. '
            f"First use downloads {MODEL} (88 MB). See docs/learned.md."
        ) from missing
    try:
        # A built-in class and safetensors weights: nothing that is downloaded can run.
        return Dinov2Model.from_pretrained(source, use_safetensors=True).eval()
    except Exception as failure:  # a missing or damaged file raises any of several kinds
        raise OSError(
            f"Could not load {source}. Go online once to download {MODEL} (88 MB) from "
            "huggingface.co, or set SEGCORE_MODEL to a folder that holds its config.json and "
            "model.safetensors."
        ) from failure
