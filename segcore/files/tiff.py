"""Find the one picture in a TIFF, which may also hold thumbnails, channels or a stack."""

from typing import IO, Any

import numpy as np
from PIL.Image import DecompressionBombError

from ..checks import MAX_PIXELS

_MODES = {"MINISBLACK": "L", "MINISWHITE": "L", "PALETTE": "", "RGB": "RGB", "SEPARATED": "CMYK"}


def read_tiff(stream: IO[bytes]) -> tuple[np.ndarray, str, dict] | None:
    """The samples, their mode and metadata. Palettes, bits, Lab and YCbCr are left to Pillow."""
    from tifffile import TiffFile  # slow to import

    found: Any = [s for s in TiffFile(stream, name="-").series if not s.keyframe.is_mask]
    largest = max(each.keyframe.size for each in found)
    series, *others = [each for each in found if 2 * each.keyframe.size > largest]
    # tifffile stores an (H, W, C) array as H pages, whose few columns are the channels.
    is_array = series.axes == "QYX" and series.shape[2] <= 16 < series.shape[0]
    axes, page = "YXS" if is_array else series.axes, series.keyframe
    sizes = dict(zip(axes, series.shape, strict=True), series=1 + len(others))
    stacked = {axis: n for axis, n in sizes.items() if axis not in "YXCS" and n > 1}
    if counts := [f"{n} {'time points' if a == 'T' else 'slices'}" for a, n in stacked.items()]:
        raise NotImplementedError(
            f"This TIFF is a stack of {' × '.join(counts)}. Choose a slice: in ImageJ, with "
            "Image ▸ Duplicate; in Python, with tifffile.imread(path, key=0), where key counts "
            "the pages. If the pages are channels, use np.dstack(tifffile.imread(path))."
        )
    if max(sizes["Y"] * sizes["X"], series.size / 8) > MAX_PIXELS:
        raise DecompressionBombError
    mode, extras, tag = _MODES.get(page.photometric.name), page.extrasamples, page.tags.valueof
    if mode is None or page.bitspersample < 8 or (not mode and series.ndim == 2):
        return None
    samples = np.moveaxis(series.asarray(), [axes.index("Y"), axes.index("X")], [0, 1])
    samples = samples.reshape(*samples.shape[:2], -1)
    if page.photometric.name == "MINISWHITE" and samples.dtype.kind == "u":
        samples[..., 0] = ~samples[..., 0]
    if extras == (1,):  # premultiplied alpha
        white = np.iinfo(samples.dtype).max if samples.dtype.kind == "u" else 1
        colors, alpha = samples[..., :-1], samples[..., -1:]
        colors[:] = np.minimum(colors, alpha) * float(white) / np.where(alpha > 0, alpha, 1)
    if mode == "CMYK" or (mode == "RGB" and extras == (0,)):  # "unspecified" means padding
        samples = samples[..., : len(mode)]
    mode += "A" * (extras in [(1,), (2,)] and mode != "CMYK")
    info = {"icc_profile": page.iccprofile, "no_data": tag("GDAL_NODATA")}
    info["orientation"] = tag("Orientation")
    return samples, mode if len(mode) == samples.shape[2] else "", info
