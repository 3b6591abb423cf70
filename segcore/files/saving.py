"""Save labels with their names, masks and cut-outs as PNG, without ever leaving half a file."""

import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, PngImagePlugin

from ..checks import as_rgba8, check_seeds, check_size
from ..matting import soften
from ..palette import FILE_COLORS
from .decoding import IDS_KEY, NOTES_KEY, File, opened, split_text


class Notes(NamedTuple):
    names: dict[int, str]
    method: str | None


def save_labels(
    file: File, labels: ArrayLike, names: Mapping[int, str] | None = None, method: str | None = None
) -> None:
    """Save labels or seeds for `read_seeds`, and names such as ``{1: "sky"}`` for `read_notes`."""
    if (highest := (ids := _checked(labels)).max()) > 65535:
        raise ValueError(f"A PNG holds ids up to 65535, not {highest}. Renumber the labels.")
    picture = Image.fromarray(ids.astype(np.uint8 if highest <= 255 else np.uint16))
    if highest <= 255:
        picture.putpalette(bytes(3) + FILE_COLORS.tobytes())
        picture.info["transparency"] = 0
    texts = PngImagePlugin.PngInfo()
    texts.add_text(IDS_KEY, "pixel values are label ids")
    texts.add_text(NOTES_KEY, json.dumps(_notes(names or {}, method)._asdict()))
    _write_png(file, picture, pnginfo=texts)


def read_notes(file: File) -> Notes:
    """The names and the method that `save_labels` kept, or none. They are a stranger's text."""
    mangled = suppress(KeyError, TypeError, ValueError, AttributeError, RecursionError)
    with opened(file) as stream, mangled:
        stored = json.loads(split_text(stream)[1][NOTES_KEY])
        return _notes({int(id): name for id, name in stored["names"].items()}, stored["method"])
    return Notes({}, None)


def _notes(names: Mapping[int, str], method: str | None) -> Notes:
    def line(text: str) -> str:  # one, short, and with no half surrogate pair to choke a browser
        return " ".join(text[:200].encode(errors="replace").decode().splitlines())

    if not isinstance(names, Mapping) or not all(
        0 < id <= 65535 and isinstance(name, str) for id, name in names.items()
    ):
        raise ValueError('The names must map ids, 1 to 65535, to text: {1: "sky", 2: "kite"}.')
    return Notes({int(id): line(name) for id, name in names.items()}, method and line(method))


def save_mask(file: File, labels: ArrayLike, label: int) -> None:
    """Save an 8-bit grey PNG that is white where the pixels have this label, and else black."""
    _write_png(file, Image.fromarray(_mask(_checked(labels), label) * np.uint8(255)))


def save_cutout(
    file: File, image: ArrayLike, labels: ArrayLike, label: int, soft: bool = False
) -> None:
    """Save what has this label as a full-size RGBA PNG. A soft edge has no rim of background."""
    rgba = as_rgba8(image)
    mask = _mask(check_seeds(labels, rgba.shape), label)
    rgba = soften(rgba, mask) if soft else rgba
    # Blank the rest: under a transparent pixel it would travel on with the file, unseen.
    rgba.view(np.uint32)[..., 0] *= (rgba[..., 3] > 0) & (mask | soft)
    _write_png(file, Image.fromarray(rgba), compress_level=3)


def _checked(labels: ArrayLike) -> np.ndarray:
    if len(shape := np.shape(labels)) != 2 or 0 in shape:
        raise ValueError(f"Labels must be a non-empty (H, W) array, but their shape is {shape}.")
    check_size(*shape)
    return check_seeds(labels, shape)


def _mask(labels: np.ndarray, label: int) -> np.ndarray:
    if not (mask := labels == label).any():
        raise ValueError(f"No pixel has the label {label!r}, so the file would be empty.")
    return mask


def _write_png(file: File, picture: Image.Image, **options: Any) -> None:
    if not isinstance(file, str | os.PathLike):
        return picture.save(file, "PNG", **options)
    if Path(file).suffix.lower() != ".png":
        raise ValueError(f"This is saved as PNG, so the name must end in .png: {os.fspath(file)}")
    if not (path := Path(file).expanduser().resolve()).parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent} to save into.")
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(f"The file {path} is read-only.")
    # Write beside the target, then rename. A file from `tempfile` would be its owner's alone.
    draft = path.with_name(f".saving-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            picture.save(stream, "PNG", **options)  # which flushes
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
