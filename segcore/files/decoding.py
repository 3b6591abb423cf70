"""Decode a file with the library that suits it, and give its samples upright, as stored."""

import io
import os
import zlib
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib import import_module
from typing import IO, Any, NamedTuple

import numpy as np
from imagecodecs import png_decode
from PIL import ExifTags, Image
from PIL.JpegImagePlugin import JpegImageFile, get_sampling

from ..checks import MAX_PIXELS

File = str | os.PathLike[str] | IO[bytes]
IDS_KEY, NOTES_KEY = "segcore", "segcore notes"  # the first says that the stored values are ids
_MODES = {"MINISBLACK": "L", "MINISWHITE": "L", "PALETTE": "", "RGB": "RGB", "SEPARATED": "CMYK"}
_DEEP = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}  # a 16-bit PNG's mode, by its channels
_KEYWORDS = (IDS_KEY, NOTES_KEY, "Raw profile type exif", "XML:com.adobe.xmp")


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
    (stream := file if file.seekable() else io.BytesIO(file.read())).seek(0)
    return nullcontext(stream)


def decode(file: File) -> Raster:
    """The picture in a file. Whatever is wrong with it raises ValueError."""
    with opened(file) as stream:
        start, _ = stream.read(32), stream.seek(0)
        try:
            is_tiff = start.startswith((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"))
            samples, mode, info = (is_tiff and _read_tiff(stream)) or _read_other(stream, start)
        except NotImplementedError as error:
            raise ValueError(str(error)) from None
        except ImportError as error:
            raise ValueError(f'{error}. HEIC needs pillow-heif: pip install ".[heic]"') from None
        except (Image.DecompressionBombError, Image.DecompressionBombWarning):
            raise ValueError(f"The picture is over {MAX_PIXELS // 10**6} megapixels.") from None
        except Image.UnidentifiedImageError:
            raise ValueError("The file is not an image, or is empty or damaged.") from None
        except Exception as error:  # each decoder fails in its own way
            raise ValueError(f"The image file is truncated or damaged ({error!r}).") from error
    # EXIF's orientations 5 to 8 are transposed, and then flipped as 1 to 4 are.
    is_transposed, flip = divmod({n + 1: n for n in range(8)}.get(info["orientation"], 0), 4)
    upright = np.flip(samples.swapaxes(0, is_transposed), [(), (1,), (0, 1), (0,)][flip])
    return Raster(upright, mode, info)


def _read_tiff(stream: IO[bytes]) -> tuple[np.ndarray, str, dict] | None:
    """The one picture among thumbnails. Palettes, bits, Lab and YCbCr are left to Pillow."""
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
        raise Image.DecompressionBombError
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


def _read_other(stream: Any, start: bytes) -> tuple[np.ndarray, str, dict]:
    if start[4:].startswith((b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")):
        import_module("pillow_heif").register_heif_opener()
    stream, texts = split_text(stream)
    picture = Image.open(stream)
    shown: Image.Image = picture
    if picture.height * picture.width > MAX_PIXELS:
        raise Image.DecompressionBombError
    if (mode := "L" if picture.mode[0] in "IF" else picture.mode) == "P":
        picture.apply_transparency()
        picture.info["palette"] = np.array(picture.getpalette("RGBA"), np.uint8).reshape(-1, 4)
    elif picture.mode[0] not in "IF" and mode != "CMYK":
        mode = ("L" if mode in ("1", "L", "LA") else "RGB") + "A" * picture.has_transparency_data
        shown = picture if picture.mode == mode else picture.convert(mode)
    is_deep = picture.format == "PNG" and start[24] == 16  # Pillow would keep 8 of these bits
    samples = np.atleast_3d(png_decode(stream.getvalue()) if is_deep else np.array(shown))
    if is_jpeg := isinstance(picture, JpegImageFile):
        picture.info.update(qtables=picture.quantization, subsampling=get_sampling(picture))
    picture.info.update(texts, is_lossy=is_jpeg or b"WEBPVP8 " in start, orientation=1)
    with suppress(Exception):  # viewers show a picture whose metadata is broken
        picture.info["orientation"] = picture.getexif().get(ExifTags.Base.Orientation)
    return samples, _DEEP[samples.shape[2]] if is_deep else mode, picture.info


def split_text(stream: IO[bytes]) -> tuple[IO[bytes], dict[str, str]]:
    """Take a PNG's texts out, as Pillow refuses the picture if one is long or broken."""
    kept, texts = [stream.read(8)], {}
    if kept != [b"\x89PNG\r\n\x1a\n"]:
        return stream, {}
    while head := stream.read(8):
        kind, rest = head[4:], stream.read(int.from_bytes(head[:4]) + 4)
        if kind not in (b"tEXt", b"zTXt", b"iTXt"):
            kept += head, rest
        elif zlib.crc32(kind + rest[:-4]) == int.from_bytes(rest[-4:]):
            keyword, _, text = rest[:-4].partition(b"\0")
            with suppress(IndexError, zlib.error):
                is_packed = kind == b"zTXt" or text.startswith(b"\1")
                text = text[2:].split(b"\0", 2)[2] if kind == b"iTXt" else text[is_packed:]
                if (key := keyword.decode("latin-1")) in _KEYWORDS and key not in texts:
                    text = zlib.decompressobj().decompress(text, 1 << 25) if is_packed else text
                    texts[key] = text.decode(errors="replace")
    return io.BytesIO(b"".join(kept)), texts
