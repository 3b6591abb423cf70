"""Find the one picture in a TIFF, which may also hold thumbnails, channels or a stack."""

from typing import IO, Any

import numpy as np

from ..checks import MAX_PIXELS, check_size

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_MODES = {"MINISBLACK": "L", "MINISWHITE": "L", "PALETTE": "", "RGB": "RGB", "SEPARATED": "CMYK"}


def pictures(stream: IO[bytes]) -> list[Any]:
    """The file's series of pages, but for masks and thumbnails."""
    from tifffile import TiffFile  # slow to import

    series = [each for each in TiffFile(stream, name="-").series if not each.keyframe.is_mask]
    largest = max(each.keyframe.size for each in series)
    return [each for each in series if 2 * each.keyframe.size > largest]


def only_one(pictures: list[Any]) -> Any:
    """Refuse a stack, and a picture past the size limit."""
    sizes = dict(zip(_axes(series := pictures[0]), series.shape, strict=True), series=len(pictures))
    stacked = {axis: n for axis, n in sizes.items() if axis not in "YXCS" and n > 1}
    if counts := [f"{n} {'time points' if a == 'T' else 'slices'}" for a, n in stacked.items()]:
        raise ValueError(
            f"This TIFF is a stack of {' × '.join(counts)}. Choose a slice: in ImageJ, with "
            "Image ▸ Duplicate; in Python, with tifffile.imread(path, key=0), where key counts "
            "the pages. If the pages are channels, use np.dstack(tifffile.imread(path))."
        )
    check_size(sizes["Y"], sizes["X"])
    if series.size > 8 * MAX_PIXELS:
        raise ValueError(f"This TIFF holds over {8 * MAX_PIXELS:,} values. Drop some channels.")
    return series


def holds_levels(series: Any) -> bool:
    """Whether the samples need no interpreting. Pillow knows palettes, bits, Lab and YCbCr."""
    model, depth = series.keyframe.photometric.name, series.keyframe.bitspersample
    return model in _MODES and depth >= 8 and (model != "PALETTE" or series.ndim > 2)


def read(series: Any) -> tuple[np.ndarray, str]:
    """The samples, channels last, and the mode that the tags give them."""
    model, extras = series.keyframe.photometric.name, series.keyframe.extrasamples
    samples = np.moveaxis(series.asarray(), [_axes(series).index(axis) for axis in "YX"], [0, 1])
    samples, mode = samples.reshape(*samples.shape[:2], -1), _MODES[model]
    if model == "MINISWHITE" and samples.dtype.kind == "u":
        samples[..., 0] = ~samples[..., 0]
    if extras == (1,):  # premultiplied alpha
        white = np.iinfo(samples.dtype).max if samples.dtype.kind == "u" else 1
        colors, alpha = samples[..., :-1], samples[..., -1:]
        colors[:] = np.minimum(colors, alpha) * float(white) / np.where(alpha > 0, alpha, 1)
    if mode == "CMYK" or (mode == "RGB" and extras == (0,)):  # "unspecified" means padding
        return samples[..., : len(mode)], mode
    mode += "A" * (extras in [(1,), (2,)])
    return samples, mode if len(mode) == samples.shape[2] else ""


def _axes(series: Any) -> str:
    """tifffile stores an (H, W, C) array as H pages, whose few columns are the channels."""
    is_array = series.axes == "QYX" and series.shape[2] <= 16 < series.shape[0]
    return "YXS" if is_array else series.axes
