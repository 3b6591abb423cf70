"""Any image as 8 bits for a screen. The methods never see these tones."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segcore.checks.arrays import check_image, row_bands
from segcore.checks.tones import eight_bit_white, nominal_white, sample, split_alpha, value_range

_DIM = 1 / 4  # of the scale; 12-bit and 14-bit data in uint16 stay below it
_FAINT = 1 / 16  # of the scale; a narrower span would show as a few levels


def as_rgb8(image: ArrayLike) -> NDArray[np.uint8]:
    """Any image as C-contiguous (H, W, 3) uint8, with transparent parts laid over white.

    An 8-bit picture keeps its tones, as does an image that is neither dim nor faint on a scale
    up to 1, 255 or 65535. Any other is stretched from black to white. Two channels show as green
    and magenta, and more than three take turns at red, green and blue. RGB uint8 is not copied.
    """
    channels, alpha = split_alpha(check_image(image))
    return _rgb(channels) if alpha is None else over_white(_rgb(channels), alpha)


def as_rgba8(image: ArrayLike) -> NDArray[np.uint8]:
    """The tones of `as_rgb8` as a new (H, W, 4) array, with the image's own alpha, or 255."""
    channels, alpha = split_alpha(check_image(image))
    rgba = np.empty((*channels.shape[:2], 4), np.uint8)
    for k, plane in enumerate(
        [*np.moveaxis(_rgb(channels), 2, 0), 255 if alpha is None else alpha]
    ):
        rgba[..., k] = plane  # three times as quick as copying triples
    return rgba


def over_white(rgb: NDArray[np.uint8], alpha: np.ndarray) -> NDArray[np.uint8]:
    """An 8-bit picture as it looks on white paper."""
    shown = np.empty(rgb.shape, np.uint8)
    for rows in row_bands(rgb.shape):
        ink = (255 - rgb[rows]).astype(np.uint16) * alpha[rows, :, None]
        shown[rows] = 255 - (ink + 127) // 255
    return shown


def _rgb(channels: np.ndarray) -> NDArray[np.uint8]:
    levels, count = _levels(channels), channels.shape[2]
    if count == 3:
        return np.ascontiguousarray(levels)
    if count < 3:
        return levels.take([-1, 0, -1], axis=2)
    return np.dstack([levels[..., first::3].max(axis=2) for first in range(3)])


def _levels(channels: np.ndarray) -> NDArray[np.uint8]:
    if channels.dtype == np.uint8:
        return channels
    if channels.shape[2] in (1, 3):
        black, white = np.array(_black_and_white(channels))
    else:  # unrelated measurements, each with a range of its own
        black, white = np.transpose([_black_and_white(c) for c in np.moveaxis(channels, 2, 0)])
    levels = np.empty(channels.shape, np.uint8)
    for rows in row_bands(channels.shape):
        scaled = np.subtract(channels[rows], black, dtype=np.float64) * (255 / (white - black))
        levels[rows] = np.rint(scaled.clip(0, 255))
    return levels


def _black_and_white(values: np.ndarray) -> tuple[float, float]:
    if white := eight_bit_white(values):
        return 0.0, white
    low, high = value_range(values)
    white = nominal_white(low, high)
    plain = (sample(values) == values[0, 0]).all()
    if white and (plain or (high > _DIM * white and high - low > _FAINT * white)):
        return 0.0, white
    return low, high if low < high else low + max(abs(low), 1)
