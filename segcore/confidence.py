"""How far to trust each pixel's label."""

import numpy as np
from scipy import ndimage

from segcore.scale import enlarge


def confidence(labels: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """(H, W) in [0, 1], from (h, w, L) log-odds on every fourth row and column."""
    odds = np.exp(evidence - evidence.max(axis=2, keepdims=True))
    own = np.take_along_axis(odds, labels[::4, ::4, None] - 1, axis=2)[..., 0] / odds.sum(axis=2)
    return enlarge(ndimage.gaussian_filter(own, 1).astype(np.float32).clip(0, 1), labels.shape)
