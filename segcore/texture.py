"""Texture from Di Zenzo's (1986) structure tensor, and thin lines from the Hessian."""

import numpy as np
from scipy import ndimage

from segcore.scale import resample

FADE = 0.7  # the weight of each octave beside the last: coarse ones widen a line


def structure_tensor(image: np.ndarray, sigma: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The entries (a, b, c) of J = [[a, b], [b, c]] = Σ over channels of ∇I ∇Iᵀ, smoothed.

    `image` is (H, W, channels). With x along a row and y down a column, a is ⟨Ix²⟩, b is ⟨Ix Iy⟩
    and c is ⟨Iy²⟩. Derivatives are central differences; the window is a Gaussian of `sigma`.
    """
    dx, dy = _gradients(image)
    a, b, c = (
        ndimage.gaussian_filter(np.einsum("ijk,ijk->ij", first, second), sigma)
        for first, second in ((dx, dx), (dx, dy), (dy, dy))
    )
    return a, b, c


def texture_features(lab: np.ndarray, sigma: float = 5.0) -> np.ndarray:
    """(H, W, 3): the tensor's log energy, and its doubled angle as a vector of length coherence.

    An eigenvector's sign is arbitrary, and doubling its angle makes both signs one point. The
    scales put the three on a par with Lab, well above the mixtures' variance floor.
    """
    a, b, c = structure_tensor(lab, sigma)
    energy = a + c + 0.01
    return np.dstack([20 * np.log(energy), 40 * (a - c) / energy, 80 * b / energy])


def roughness(lab: np.ndarray) -> np.ndarray:
    """(H, W): the tensor's log energy in a small window, on a par with Lab."""
    dx, dy = _gradients(lab)
    energy = (dx * dx + dy * dy) @ np.ones(lab.shape[2], np.float32)
    return 5 * np.log(ndimage.gaussian_filter(energy, 1.5) + 2)  # 2: the energy of faint noise


def ridges(brightness: np.ndarray, octaves: int = 3) -> np.ndarray:
    """(H, W, 2): the Hessian's highest and lowest eigenvalue over the scales σ = 1, 2, 4, ...

    The first is large on dark lines and spots, and the second far below 0 on light ones. Each
    octave is worked out on a copy of half the last one's size, which normalises it for scale.
    """
    f = np.pad(ndimage.gaussian_filter(brightness, 1, truncate=3), 1, mode="edge")
    xx = f[1:-1, 2:] - 2 * f[1:-1, 1:-1] + f[1:-1, :-2]
    yy = f[2:, 1:-1] - 2 * f[1:-1, 1:-1] + f[:-2, 1:-1]
    xy = (f[2:, 2:] - f[2:, :-2] - f[:-2, 2:] + f[:-2, :-2]) / 4
    mean, radius = (xx + yy) / 2, np.sqrt(((xx - yy) / 2) ** 2 + xy**2)
    coarser = np.zeros(2, np.float32)
    if octaves > 1:
        half = resample(brightness[..., None], tuple(-(-side // 2) for side in mean.shape))
        coarser = FADE * resample(ridges(half[..., 0], octaves - 1), mean.shape)
    highest, lowest = mean + radius, mean - radius
    return np.dstack([np.maximum(highest, coarser[..., 0]), np.minimum(lowest, coarser[..., 1])])


def _gradients(image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    half = np.pad(image.astype(np.float32) / 2, ((1, 1), (1, 1), (0, 0)), mode="edge")
    return half[1:-1, 2:] - half[1:-1, :-2], half[2:, 1:-1] - half[:-2, 1:-1]
