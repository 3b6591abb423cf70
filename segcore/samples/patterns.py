"""Random patterns for the generated scenes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

Field = NDArray[np.float64]


def noise(shape: tuple[int, ...], size: float | tuple[float, float], seed: int) -> Field:
    """Noise of mean 0 and deviation 1, with blobs of about this size (rows, columns)."""
    white = np.random.default_rng(seed).standard_normal(shape)
    smooth = np.fft.irfft2(ndimage.fourier_gaussian(np.fft.rfft2(white), size, n=shape[1]), shape)
    return (smooth - smooth.mean()) / smooth.std()


def grain(shape: tuple[int, ...], degrees: float, seed: int, period: float = 7) -> Field:
    """Noise like wood grain, of deviation 1, that runs at this angle up from horizontal."""
    rows, columns = np.fft.fftfreq(shape[0])[:, None], np.fft.rfftfreq(shape[1])
    sin, cos = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    across, along = rows * cos + columns * sin, columns * cos - rows * sin
    band = np.exp(-(((np.abs(across) * period - 1) / 0.5) ** 2) - (along * period / 0.22) ** 2)
    white = np.random.default_rng(seed).standard_normal(shape)
    pattern = np.fft.irfft2(np.fft.rfft2(white) * band, shape)
    return pattern / pattern.std()


def mix(under: ArrayLike, over: ArrayLike, amount: ArrayLike) -> Field:
    """Lay one colour or picture over another; the amount is an (H, W) map, clipped to [0, 1]."""
    weight = np.clip(amount, 0.0, 1.0)[..., None]
    return (1 - weight) * np.asarray(under) + weight * np.asarray(over)


def to_image(tones: Field) -> NDArray[np.uint8]:
    """Round grey or colour tones in 0-255 to an RGB image."""
    levels = np.atleast_3d(np.rint(tones).clip(0, 255).astype(np.uint8))
    return np.broadcast_to(levels, (*levels.shape[:2], 3)).copy()
