"""Read a photo the way that a viewer shows it."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

from ..checks import as_rgb8
from .decoding import Decoded, File, decode


def read_image(file: File) -> NDArray[np.uint8]:
    """Read a path or binary file as an upright (H, W, 3) uint8 array in sRGB.

    Transparent parts become white, and dim 16-bit pictures are stretched, as in `as_rgb8`.
    A file that is damaged, no image or past the size limit raises ValueError.
    """
    return shown(decode(file))


def shown(decoded: Decoded) -> NDArray[np.uint8]:
    """The sRGB tones of a decoded file."""
    picture, deep = decoded
    profile = picture.info.get("icc_profile")
    if deep is not None:
        picture = Image.fromarray(as_rgb8(_with_known_white(deep, picture)))
    elif picture.has_transparency_data:
        picture = Image.fromarray(as_rgb8(np.asarray(picture.convert("RGBA"))))
    elif picture.mode not in ("RGB", "CMYK"):
        picture = picture.convert("RGB")
    if profile:
        picture = _in_srgb(picture, profile)
    return np.array(picture if picture.mode == "RGB" else picture.convert("RGB"))


def _with_known_white(deep: NDArray[Any], picture: Image.Image) -> NDArray[Any]:
    """Bring deep samples to a form that `as_rgb8` takes."""
    if deep.dtype.kind == "u":
        if "transparency" not in picture.info:
            return deep
        keyed = (np.atleast_3d(deep) == picture.info["transparency"]).all(axis=2)
        return np.dstack([deep, np.where(keyed, np.uint16(0), np.uint16(65535))])
    lowest, highest = float(deep.min()), float(deep.max())
    if deep.dtype.kind == "i" and lowest >= 0 and highest <= 65535:
        return deep.astype(np.uint16)
    if not np.isfinite(highest - lowest) or (lowest >= 0 and highest <= 1):
        return deep
    # Measurements in units of their own, such as CT numbers or heights.
    return (deep.astype(np.float32) - lowest) / ((highest - lowest) or 1)


def _in_srgb(picture: Image.Image, profile: bytes) -> Image.Image:
    """Apply an ICC profile, such as a phone's Display P3 or a printer's CMYK."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if (source.profile.profile_description or "").startswith("sRGB"):
            return picture
        described = picture.convert("L") if source.profile.xcolor_space == "GRAY" else picture
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.profileToProfile(described, source, srgb, outputMode="RGB") or picture
    except (OSError, ImageCms.PyCMSError):
        return picture  # viewers ignore a broken profile too
