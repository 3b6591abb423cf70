"""The vector of numbers that describes each pixel."""

import numpy as np

from segcore.color import to_lab
from segcore.texture import texture_features

FEATURES = ("color", "texture", "learned")


def pixel_features(image: np.ndarray, kind: str = "color") -> np.ndarray:
    """(H, W, d) float32 for an 8-bit RGB image. The first three channels are always Lab."""
    if kind not in FEATURES:
        raise ValueError(f"features must be one of {FEATURES}, not {kind!r}")
    lab = to_lab(image)
    if kind == "texture":
        return np.dstack([lab, texture_features(lab)])
    if kind == "learned":
        from segcore.learned import learned_features

        return np.dstack([lab, learned_features(image)])
    return lab
