"""What every baseline starts from."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from segcore.checks import as_rgb8, check_seeds
from segcore.color import to_lab
from segcore.segmenter import number_seeds


def lab_and_seeds(
    image: ArrayLike, seeds: ArrayLike, blur: float = 0.0
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The Lab image under a Gaussian of σ = `blur`, the ids, and the seeds numbered 1..L."""
    rgb = as_rgb8(image)
    ids, numbered = number_seeds(check_seeds(seeds, rgb.shape), (rgb.shape[0], rgb.shape[1]))
    return ndimage.gaussian_filter(to_lab(rgb), blur, axes=(0, 1)), ids, numbered
