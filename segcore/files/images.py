"""Read a photo as a viewer shows it, and a measurement as it was stored."""

import io
from contextlib import suppress
from functools import lru_cache

import numpy as np
from imagecodecs import cms_profile, cms_transform
from PIL import Image, ImageCms

from ..checks import has_alpha
from .decoding import File, Raster, decode

_NO_DATA = np.float32(1e30)  # programs mark a gap with NaN, or with the largest float
_SRGB_ERROR = 4  # the levels by which the many copies of the sRGB profile differ


def read_image(file: File) -> np.ndarray:
    """Read a path or binary file as an upright array.

    An 8-bit picture is (H, W, 3) uint8 in sRGB, or (H, W, 4) if any of it is transparent.
    A measurement keeps its dtype, its values and its channels: (H, W) or (H, W, channels).
    """
    return as_image(decode(file))


def as_image(raster: Raster) -> np.ndarray:
    (pixels, mode, info), alpha = raster, None
    profile, no_data = info.get("icc_profile"), info.get("no_data")
    if mode == "P":
        pixels = info["palette"].take(pixels[..., 0], axis=0, mode="clip")
    white = np.iinfo(pixels.dtype).max if pixels.dtype.kind in "iu" else 1
    if pixels.dtype.kind == "f" or (white > 255 and no_data):
        valid = (np.abs(pixels) < _NO_DATA) & (pixels != float(no_data or "nan"))
        if not valid.any():
            raise ValueError("Every pixel of this file is marked as holding no data.")
        pixels = pixels if valid.all() else np.where(valid, pixels, np.median(pixels[valid]))
    if mode in ("LA", "RGBA", "P"):
        pixels, alpha = pixels[..., :-1], pixels[..., -1]
    if mode == "CMYK":
        pixels = in_srgb((pixels // (white // 255)).astype(np.uint8), profile)
        return np.array(_picture(pixels).convert("RGB"))
    pixels = in_srgb(pixels, profile if mode else None, white)
    # An alpha channel that hides everything is padding, as in many screen grabs.
    if alpha is not None and alpha.any() and (alpha != white).any():
        return np.dstack([np.broadcast_to(pixels, (*alpha.shape, 3)), alpha])
    if pixels.shape[2] == 1:
        return pixels.repeat(3, axis=2) if pixels.dtype == np.uint8 else pixels[..., 0].copy()
    if has_alpha(pixels) and (pixels % 1 == 0).all():  # so it seems; signed integers have none
        return pixels.astype(np.int16 if pixels.dtype == np.uint8 else np.int64)
    return np.ascontiguousarray(pixels)


def in_srgb(pixels: np.ndarray, profile: bytes | None, white: int = 255) -> np.ndarray:
    """Apply an ICC profile, such as a phone's Display P3 or a printer's CMYK."""
    if not profile or not (transform := _transform(profile, count := pixels.shape[2])):
        return pixels
    if pixels.dtype == np.uint8:
        return np.array(transform.apply(given := _picture(pixels), given if count == 3 else None))
    space, values = ("rgb", pixels) if count == 3 else ("gray", pixels[..., 0])
    unit, srgb = np.divide(values, white, dtype=np.float32, order="C"), cms_profile("srgb")
    rgb = cms_transform(unit, profile, srgb, colorspace=space, outcolorspace="rgb")[..., :count]
    return (rgb if white == 1 else np.rint(rgb.clip(0, 1) * white)).astype(pixels.dtype)


@lru_cache(maxsize=4)
def _transform(profile: bytes, count: int) -> ImageCms.ImageCmsTransform | None:
    """The way to sRGB, unless the profile is that, or is broken, when viewers ignore it too."""
    # A name proves nothing, so try the profile on a lattice of colours.
    lattice = 51 * np.indices((6,) * count, np.uint8).reshape(count, 1, -1).T
    with suppress(ImageCms.PyCMSError):
        tried, srgb = _picture(lattice), ImageCms.createProfile("sRGB")
        transform = ImageCms.buildTransform(io.BytesIO(profile), srgb, tried.mode, "RGB")
        shown = np.array(transform.apply(tried), int)
        return transform if count == 4 or np.abs(shown - lattice).max() > _SRGB_ERROR else None
    return None


def _picture(levels: np.ndarray) -> Image.Image:
    mode = {1: "L", 3: "RGB", 4: "CMYK"}[levels.shape[2]]
    return Image.frombytes(mode, levels.shape[1::-1], np.ascontiguousarray(levels).data)
