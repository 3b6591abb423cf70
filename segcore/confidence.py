"""How far to trust each pixel's label."""

import numpy as np
from scipy import ndimage
from scipy.special import softmax

from segcore.scale import resample

STRIDE = 4  # confidence is smooth, so it is worked out on every fourth row and column


def confidence(labels: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """(H, W) in [0, 1]: low where the evidence is against the label, and near a boundary.

    `evidence` is each label's log-probability, up to a constant, on every `STRIDE`-th pixel.
    """
    coarse = labels[::STRIDE, ::STRIDE]
    support = np.take_along_axis(softmax(evidence, axis=2), coarse[..., None] - 1, axis=2)[..., 0]
    boundary = ndimage.maximum_filter(coarse, 3) != ndimage.minimum_filter(coarse, 3)
    trust = ndimage.gaussian_filter(support * np.where(boundary, 0.5, 1), 1.5)
    return resample(trust[..., None], labels.shape)[..., 0].clip(0, 1)
