"""Small measures of RGBA colours and of their neighbourhoods."""

import numpy as np
from scipy import ndimage

from ..palette import FILE_COLORS

CLEAR, BLACK, WHITE = np.array([(0, 0, 0, 0), (0, 0, 0, 255), (255, 255, 255, 255)], np.uint8)
OWN = np.insert(FILE_COLORS, 3, 255, axis=1)


def gap(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The largest difference in any channel."""
    red, green, blue, alpha = np.moveaxis(np.maximum(a, b) - np.minimum(a, b), -1, 0)
    return np.maximum(np.maximum(red, green), np.maximum(blue, alpha))


def hues(colors: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """Degrees from just before red, and 720 for greys. Thin grey shows its paper's tint."""
    paper, spokes = ground if ground.ndim == 1 else CLEAR, np.exp(2j * np.pi * np.arange(3) / 3)
    wheel, tint, strength = colors[:, :3] @ spokes, paper[:3] @ spokes, gap(colors, paper) / 255
    tinted = tint * np.clip((wheel * tint.conj()).real / (abs(tint) ** 2 + 1), 0, 1)
    degrees = (np.angle(wheel, deg=True) + 20) % 360
    return np.where(np.abs(wheel - tinted) < 2 + 20 * strength, 720, degrees)


def codes(pixels: np.ndarray) -> np.ndarray:
    """One number for each colour."""
    return np.ascontiguousarray(pixels).view(np.uint32)[..., 0]


def at(pixels: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """``pixels[mask]``, several times quicker. One colour stands for a picture full of it."""
    return np.broadcast_to(codes(pixels), mask.shape)[mask].view(np.uint8).reshape(-1, 4)


def grown(values: np.ndarray, radius: int) -> np.ndarray:
    """The maximum over a square window, by shifts: far quicker than scipy's filter."""
    result = values.copy()
    for view in [result, result.swapaxes(0, 1)] * radius:
        np.maximum(view[1:], view[:-1], out=view[1:])
        np.maximum(view[:-1], view[1:], out=view[:-1])
    return result


def spread(values: np.ndarray, radius: int) -> np.ndarray:
    """The range of unsigned values over a square window."""
    return grown(values, radius) - ~grown(~values, radius)


def total(mask: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """For each pixel of a mask, how many in its connected piece are counted. Elsewhere 0."""
    piece, totals = ndimage.label(mask, np.ones((3, 3)))[0][mask], np.zeros(mask.shape, np.int32)
    totals[mask] = np.bincount(piece, counted[mask])[piece]
    return totals
