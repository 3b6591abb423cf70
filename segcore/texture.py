"""Texture from Di Zenzo's (1986) structure tensor."""

import numpy as np
from scipy import ndimage


def structure_tensor(image: np.ndarray, sigma: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The entries (a, b, c) of J = [[a, b], [b, c]] = Σ over channels of ∇I ∇Iᵀ, smoothed.

    `image` is (H, W, channels). With x along a row and y down a column, a is ⟨Ix²⟩, b is ⟨Ix Iy⟩
    and c is ⟨Iy²⟩. Derivatives are central differences; the window is a Gaussian of `sigma`.
    """
    padded = np.pad(image.astype(np.float32), ((1, 1), (1, 1), (0, 0)), mode="edge")
    dx = (padded[1:-1, 2:] - padded[1:-1, :-2]) / 2
    dy = (padded[2:, 1:-1] - padded[:-2, 1:-1]) / 2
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
    a, _, c = structure_tensor(lab, sigma=0)
    return 5 * np.log(ndimage.gaussian_filter(a + c, 1.5) + 0.25)
