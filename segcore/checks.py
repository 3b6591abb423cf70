"""The one door for arrays: check an image or its seeds, and bring the image to 8-bit RGB."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_PIXELS = 64_000_000
_BAND_PIXELS = 1 << 18  # work in bands of rows, so that no full-size float copy exists


def as_rgb8(image: ArrayLike) -> NDArray[np.uint8]:
    """Return any accepted image as a C-contiguous (H, W, 3) uint8 array.

    The image may be uint8, uint16, bool or float in [0, 1], and grey or RGB, with or
    without alpha. Transparent parts are laid over white. An image that has more than
    8 bits of precision but uses little of its range, such as 12-bit data in uint16, is
    stretched; all others keep their tones. An array that is already right is not copied.
    """
    pixels = _checked_image(image)
    has_alpha = pixels.shape[2] in (2, 4)
    color = pixels[..., :-1] if has_alpha else pixels
    # An alpha channel that hides everything is padding, as in many screen grabs.
    has_alpha = has_alpha and bool(pixels[..., -1].any())
    if pixels.dtype == np.uint8 and not has_alpha:
        if pixels.shape[2] == 3:
            return np.ascontiguousarray(pixels)
        return np.broadcast_to(color, (*pixels.shape[:2], 3)).copy()

    black, white = _tone_range(color, pixels[..., -1] if has_alpha else None)
    rgb = np.empty((*pixels.shape[:2], 3), np.uint8)
    for rows in row_bands(pixels.shape):
        levels = _levels((_unit(color[rows]) - black) / (white - black))
        if has_alpha:
            opacity = _levels(_unit(pixels[rows, :, -1:])) / 255
            levels = np.rint(opacity * levels + (1 - opacity) * 255)
        rgb[rows] = levels
    return rgb


def check_seeds(seeds: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.integer]:
    """Return the seeds of an image of this shape as (H, W) integers; 0 is unlabelled.

    An integer array comes back as it is. Whole-valued floats become int64.
    """
    ids = _numbers(seeds, "seeds", "read_seeds")
    if ids.shape != tuple(shape[:2]):
        hint = ""
        if ids.shape[:2] == tuple(shape[:2]):
            hint = " Seeds hold one id per pixel; read_seeds turns coloured strokes into ids."
        elif ids.shape == tuple(shape[1::-1]):
            hint = " One of them is rotated or transposed."
        raise ValueError(
            f"The seeds have shape {ids.shape}, but the image has shape {tuple(shape[:2])}.{hint}"
        )
    if ids.dtype.kind == "b":
        return ids.astype(np.uint8)
    lowest, highest = _finite_extremes(ids, "seeds")
    if lowest < 0:
        raise ValueError(
            f"The seeds hold the negative id {lowest:g}. Ids are positive; 0 means unlabelled."
        )
    if ids.dtype.kind != "f":
        return ids
    if highest > 2**53:
        raise ValueError(f"The seeds hold {highest:g}, which is too large to be an exact id.")
    whole = ids.astype(np.int64)
    fractional = whole != ids
    if fractional.any():
        raise ValueError(
            f"The seeds hold the fractional id {ids[fractional][0]}. Ids are whole numbers; "
            "resize seeds with nearest-neighbour interpolation only."
        )
    return whole


def check_size(height: int, width: int) -> None:
    """Refuse a picture past the size limit, before anything is copied or decoded."""
    if height * width > MAX_PIXELS:
        raise ValueError(
            f"The picture is {width} × {height} pixels, over the limit of "
            f"{MAX_PIXELS // 10**6} megapixels. Shrink or crop it first."
        )


def row_bands(shape: tuple[int, ...]) -> list[slice]:
    """Split an image's rows into bands small enough to convert to float."""
    step = max(1, _BAND_PIXELS // shape[1])
    return [slice(top, top + step) for top in range(0, shape[0], step)]


def _numbers(values: Any, what: str, reader: str) -> NDArray[Any]:
    """View the argument as an array of real numbers."""
    # As bare arrays, a palette picture would pass for grey and a CMYK one for RGBA.
    if what == "image" and hasattr(values, "getbands") and values.mode not in ("L", "RGB", "RGBA"):
        raise TypeError(f"The image is a Pillow picture in mode {values.mode}. Use read_image.")
    array = np.asarray(values)
    if array.dtype.kind not in "buif":
        found = f"dtype {array.dtype}" if array.ndim else type(values).__name__
        raise TypeError(
            f"The {what} must be an array of real numbers, not {found}. "
            f"To open a file, use segcore.{reader}."
        )
    return array


def _finite_extremes(values: NDArray[Any], what: str) -> tuple[float, float]:
    lowest, highest = float(values.min()), float(values.max())  # both propagate NaN
    if not np.isfinite([lowest, highest]).all():
        raise ValueError(f"There are NaN or infinite values in the {what}.")
    return lowest, highest


def _checked_image(image: ArrayLike) -> NDArray[Any]:
    """View a valid image as (H, W, channels)."""
    pixels = _numbers(image, "image", "read_image")
    shape = pixels.shape
    if pixels.ndim == 2:
        pixels = pixels[..., None]
    if pixels.ndim != 3 or pixels.shape[2] > 4:
        channels_first = pixels.ndim == 3 and shape[0] <= 4
        raise ValueError(
            f"The image has shape {shape}; it must be (H, W), (H, W, 3) or (H, W, 4)."
            + (" Put the channels last: np.moveaxis(image, 0, -1)." if channels_first else "")
        )
    if pixels.size == 0:
        raise ValueError(f"The image is empty: its shape is {shape}.")
    check_size(*shape[:2])
    if pixels.dtype.kind == "f":
        lowest, highest = _finite_extremes(pixels, "image")
        if lowest < -0.5 / 255 or highest > 255.5 / 255:  # forgive what rounds into range
            fix = "Divide it by 255." if lowest >= 0 and 2 < highest <= 255 else "Scale or clip it."
            raise ValueError(
                f"A float image must lie in [0, 1], but this one spans {lowest:g} to "
                f"{highest:g}. {fix}"
            )
    elif pixels.dtype.kind == "i" or pixels.dtype.itemsize > 2:
        raise TypeError(
            f"The image has dtype {pixels.dtype}, which does not say what white is. "
            "Convert it to uint8, uint16 or float in [0, 1]."
        )
    return pixels


def _unit(values: NDArray[Any]) -> NDArray[np.float64]:
    """Scale the dtype's range to [0, 1]."""
    white = np.iinfo(values.dtype).max if values.dtype.kind == "u" else 1
    return values.astype(np.float64) / white


def _levels(unit: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.rint(255 * unit.clip(0, 1))


def _tone_range(color: NDArray[Any], alpha: NDArray[Any] | None) -> tuple[float, float]:
    """The values, on a scale of 0 to 1, to show as black and as white."""
    step = int(np.sqrt(color.shape[0] * color.shape[1] / _BAND_PIXELS)) + 1
    sample = _unit(color[::step, ::step])
    if alpha is not None and (visible := alpha[::step, ::step] > 0).any():
        sample[~visible] = np.quantile(sample[visible], 0.5, axis=0, method="lower")
    # An 8-bit picture in a wider dtype has no hidden tones for a stretch to reveal.
    rounding = (
        np.finfo(color.dtype).eps if color.dtype.itemsize == 2 and color.dtype.kind == "f" else 2e-7
    )
    eight_bit = (np.abs(sample - _levels(sample) / 255) <= rounding * sample).all()
    if eight_bit or (sample == sample[0, 0]).all():
        return 0.0, 1.0
    low, high = _content_range(sample)
    is_dim = high < 1 / 4 or high - low < 1 / 16
    return (low, high) if is_dim else (0.0, 1.0)


def _content_range(sample: NDArray[np.float64]) -> tuple[float, float]:
    """The range of a picture's values, leaving out hot pixels and small glaring objects."""
    low, high = np.percentile(sample, [3, 97])
    reach = 2 * (high - low)
    bulk = sample[(sample >= low - reach) & (sample <= high + reach)]
    low, high = bulk.min(), bulk.max()
    if min(sample.shape[:2]) >= 16 and _is_blank(sample.clip(low, high).mean(axis=2)):
        # Small objects are all there is to see. Unlike hot pixels, they fill a 2 × 2 block.
        corners = [sample[1:, 1:], sample[1:, :-1], sample[:-1, 1:], sample[:-1, :-1]]
        low = min(low, np.max(corners, axis=0).min())
        high = max(high, np.min(corners, axis=0).max())
    if low == high:
        low, high = sample.min(), sample.max()
    return float(low), float(high)


def _is_blank(grey: NDArray[np.float64]) -> bool:
    """Whether this is flat or mere noise, whose spread shrinks eightfold in 8 × 8 means."""
    rows, columns = grey.shape[0] // 8, grey.shape[1] // 8
    means = grey[: 8 * rows, : 8 * columns].reshape(rows, 8, columns, 8).mean(axis=(1, 3))
    spread_of_means, spread = (np.ptp(np.percentile(x, [10, 90])) for x in (means, grey))
    return bool(spread_of_means <= spread / 4)
