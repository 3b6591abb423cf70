"""Other libraries' methods, each as `f(image, seeds) -> labels`."""

import cv2
import numpy as np
from skimage import color, filters, segmentation


def watershed(image: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    lab = color.rgb2lab(image)
    relief = np.sqrt(sum(filters.sobel(lab[..., channel]) ** 2 for channel in range(3)))
    return segmentation.watershed(relief, seeds.astype(np.int32))


def random_walker(image: np.ndarray, seeds: np.ndarray, beta: float) -> np.ndarray:
    ids, numbered = np.unique(seeds, return_inverse=True)  # it would renumber ids with gaps
    return ids[segmentation.random_walker(image, numbered, beta, "bf", channel_axis=-1)]


def grabcut(image: np.ndarray, seeds: np.ndarray, from_watershed: bool = False) -> np.ndarray:
    """Five iterations. Unseeded pixels start as probable background, or as the watershed says."""
    background, foreground = ids = np.unique(seeds[seeds > 0])
    mask = np.full(seeds.shape, cv2.GC_PR_BGD, np.uint8)
    if from_watershed:
        mask[watershed(image, seeds) == foreground] = cv2.GC_PR_FGD
    mask[seeds == background], mask[seeds == foreground] = cv2.GC_BGD, cv2.GC_FGD
    cv2.setRNGSeed(0)
    models = np.zeros((1, 65)), np.zeros((1, 65))
    cv2.grabCut(image, mask, (0, 0, 0, 0), *models, 5, cv2.GC_INIT_WITH_MASK)
    return ids[np.isin(mask, (cv2.GC_FGD, cv2.GC_PR_FGD)).astype(int)]
