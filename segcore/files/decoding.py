"""Decode a file with the library that suits it, and give its samples upright, as stored."""

import io
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import IO, Any, NamedTuple

import imagecodecs
import numpy as np
from PIL import ExifTags, Image

from ..checks import MAX_PIXELS, check_size
from . import png, tiff

File = str | os.PathLike[str] | IO[bytes]


class Raster(NamedTuple):
    samples: np.ndarray  # (H, W, C), in the file's own dtype
    mode: str  # L, LA, RGB, RGBA or CMYK at any depth; P for indices; or "" for measurements
    info: dict[Any, Any]  # the metadata, by Pillow's names, and the "palette" as (N, 4) RGBA


def opened(file: File) -> AbstractContextManager[IO[bytes]]:
    """A stream at the file's start. One that the caller opened is left open."""
    if isinstance(file, str | os.PathLike):
        return open(os.path.expanduser(file), "rb")
    if not hasattr(file, "read") or isinstance(file, io.TextIOBase):
        raise TypeError(f"Give a path or a binary file, such as io.BytesIO, not {type(file)}.")
    if not file.seekable():
        return io.BytesIO(file.read())
    file.seek(0)
    return nullcontext(file)


def decode(file: File) -> Raster:
    """The picture in a file. Whatever is wrong with it raises ValueError."""
    with opened(file) as stream:
        if not (start := stream.read(32)):
            raise ValueError("The file is empty.")
        stream.seek(0)
        if start.startswith(tiff.SIGNATURES):
            with _damage_reported():
                pictures = tiff.pictures(stream)
            if tiff.holds_levels(series := tiff.only_one(pictures)):
                with _damage_reported():
                    (samples, mode), tag = tiff.read(series), series.keyframe.tags.valueof
                info = {"icc_profile": tag("InterColorProfile"), "no_data": tag("GDAL_NODATA")}
                return Raster(_upright(samples, tag("Orientation")), mode, info)
        if start[4:].startswith((b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")):
            _register_heif()
        stream, texts = png.split_text(stream)
        with _damage_reported():
            picture = Image.open(stream)
        check_size(picture.height, picture.width)
        with _damage_reported():
            is_deep = picture.format == "PNG" and start[24] == 16  # Pillow would keep 8 bits
            samples, mode = _deep_png(stream) if is_deep else _samples(picture)
        picture.info.update(texts, is_lossy=picture.format in ("JPEG", "MPO") or b"PVP8 " in start)
        with suppress(Exception):  # viewers show a picture whose metadata is broken
            samples = _upright(samples, picture.getexif().get(ExifTags.Base.Orientation))
    return Raster(samples, mode, picture.info)


def _deep_png(stream: IO[bytes]) -> tuple[np.ndarray, str]:
    stream.seek(0)
    samples = np.atleast_3d(imagecodecs.png_decode(stream.read()))
    return samples, ("L", "LA", "RGB", "RGBA")[samples.shape[2] - 1]


def _samples(picture: Image.Image) -> tuple[np.ndarray, str]:
    mode = "L" if picture.mode[0] in "IF" else picture.mode
    if mode == "P":
        picture.apply_transparency()
        picture.info["palette"] = np.array(picture.getpalette("RGBA"), np.uint8).reshape(-1, 4)
    elif picture.mode[0] not in "IF" and mode != "CMYK":
        mode = ("L" if mode in ("1", "L", "LA") else "RGB") + "A" * picture.has_transparency_data
        picture = picture if picture.mode == mode else picture.convert(mode)
    return np.atleast_3d(np.array(picture)), mode


def _upright(samples: np.ndarray, orientation: Any) -> np.ndarray:
    """Undo an EXIF orientation: 5 to 8 are transposed, and then flipped as 1 to 4 are."""
    is_transposed, flip = divmod(int(orientation) - 1 if orientation in range(1, 9) else 0, 4)
    return np.flip(samples.swapaxes(0, is_transposed), [(), (1,), (0, 1), (0,)][flip])


def _register_heif() -> None:
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        raise ValueError('HEIC needs pillow-heif: pip install ".[heic]". Or use JPEG.') from None
    register_heif_opener()


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise ValueError(f"The picture is over {MAX_PIXELS // 10**6} megapixels.") from error
    except Image.UnidentifiedImageError as error:
        raise ValueError("The file is not an image, or is damaged. Try PNG or JPEG.") from error
    except Exception as error:  # each decoder fails in its own way
        raise ValueError(f"The image file is truncated or damaged ({error!r}).") from error
