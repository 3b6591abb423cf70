"""Save labels with their names, masks and cut-outs as PNG, without ever leaving half a file."""

import json
import os
import secrets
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
from .decoding import File, opened
from .png import IDS_KEY, NOTES_KEY, split_text


class Notes(NamedTuple):
    names: dict[int, str]
    method: str | None


def save_labels(
    file: File, labels: ArrayLike, names: Mapping[int, str] | None = None, method: str | None = None
) -> None:
    """Save labels or seeds, which `read_seeds` gives back exactly.

    Ids up to 255 make a palette PNG in the canvas's colours, with 0 transparent.
    Larger ones, up to 65,535, make a 16-bit grey PNG. `read_notes` gives back the
    labels' names, such as ``{1: "sky", 2: "kite"}``, and the method's.
    """
    ids = _checked(labels)
    if (highest := ids.max()) > 65535:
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
    """Read the names and the method that `save_labels` kept. What is mangled comes back empty.

    The texts are a stranger's: show them as text, and look the method up before using it.
    """
    with opened(file) as stream:
        texts = split_text(stream)[1]
    with suppress(KeyError, TypeError, ValueError, AttributeError, RecursionError):
        stored = json.loads(texts[NOTES_KEY])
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
    """Save the part of the image that has this label, as an RGBA PNG of the full size.

    The image's own transparency is kept. With ``soft=True`` the edge is anti-aliased, and
    the background's colour is taken out of it.
    """
    rgba = as_rgba8(image)
    mask = _mask(check_seeds(labels, rgba.shape), label)
    if soft:
        rgba = soften(rgba, mask)
    else:
        rgba[..., 3] *= mask
    # Blank the rest: under a transparent pixel it would travel on with the file, unseen.
    rgba *= rgba[..., 3:] > 0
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
    path = Path(file).expanduser().resolve()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent} to save into.")
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(f"The file {path} is read-only.")
    # Write beside the target, then rename: the old file is whole until the new one is.
    # A file from `tempfile` would be its owner's alone; this one has its folder's permissions.
    draft = path.with_name(f".saving-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            picture.save(stream, "PNG", **options)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
