"""Small measures of RGBA colours and of their neighbourhoods."""

from functools import reduce

import numpy as np
from PIL import Image
from scipy import ndimage

from ..palette import FILE_COLORS

Strokes = tuple[np.ndarray, np.ndarray]  # K colours, and a map in which k means colors[k - 1]
CLEAR, BLACK, WHITE = np.array([(0, 0, 0, 0), (0, 0, 0, 255), (255, 255, 255, 255)], np.uint8)
OWN = np.insert(FILE_COLORS, 3, 255, axis=1)


def gap(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The largest difference in any channel."""
    return reduce(np.maximum, np.moveaxis(np.maximum(a, b) - np.minimum(a, b), -1, 0))


def hues(colors: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """Degrees from just before red, and 720 for greys. Thin paint loses its paper's tint."""
    paper, spokes = ground if ground.ndim == 1 else CLEAR, np.exp(2j * np.pi * np.arange(3) / 3)
    wheel, tint, strength = colors[:, :3] @ spokes, paper[:3] @ spokes, gap(colors, paper) / 255
    tinted = tint * np.clip((wheel * tint.conj()).real / (abs(tint) ** 2 + 1), 0, 1)
    degrees = (np.angle(wheel - tint * (1 - strength), deg=True) + 20) % 360
    return np.where(np.abs(wheel - tinted) < 2 + 20 * strength, 720, degrees)


def tone(pixels: np.ndarray) -> np.ndarray:
    """The lightness, which JPEG stores in full."""
    return np.asarray(Image.fromarray(pixels).convert("L"))


def codes(pixels: np.ndarray) -> np.ndarray:
    """One number for each colour."""
    return np.ascontiguousarray(pixels).view(np.uint32)[..., 0]


def at(pixels: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """``pixels[mask]``, several times quicker. One colour stands for a picture full of it."""
    return np.broadcast_to(codes(pixels), mask.shape)[mask].view(np.uint8).reshape(-1, 4)


def grown(values: np.ndarray, radius: int) -> np.ndarray:
    """The maximum over a square window, by shifts that double: far quicker than scipy's filter."""
    result = values.copy()
    for view in (result, result.swapaxes(0, 1)):
        reached = 0
        while step := min(reached + 1, radius - reached):
            np.maximum(view[step:], view[:-step], out=view[step:])
            np.maximum(view[:-step], view[step:], out=view[:-step])
            reached += step
    return result


def spread(values: np.ndarray, radius: int) -> np.ndarray:
    """The range of unsigned values over a square window."""
    return grown(values, radius) - ~grown(~values, radius)


def total(mask: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """For each pixel of a mask, how many in its connected piece are counted. Elsewhere 0."""
    piece, totals = ndimage.label(mask, np.ones((3, 3)))[0][mask], np.zeros(mask.shape, np.int32)
    totals[mask] = np.bincount(piece, counted[mask])[piece]
    return totals
