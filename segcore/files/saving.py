"""Save labels, seeds and cut-outs as PNG, without ever leaving half a file."""

import io
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, PngImagePlugin

from ..checks import as_rgb8, check_seeds, check_size
from ..palette import PALETTE
from .decoding import File

#: A PNG text chunk that tells `read_seeds` to take the stored values as they are.
IDS_KEY, IDS_NOTE = "segcore", "pixel values are label ids"


def save_labels(file: File, labels: ArrayLike) -> None:
    """Save labels or seeds, which `read_seeds` gives back exactly.

    Ids up to 255 make a palette PNG in the canvas's colours, with 0 transparent.
    Larger ones, up to 65,535, make a 16-bit grey PNG.
    """
    shape = np.shape(labels)
    if len(shape) != 2 or 0 in shape:
        raise ValueError(f"Labels must be a non-empty (H, W) array, but their shape is {shape}.")
    check_size(*shape)
    ids = check_seeds(labels, shape)
    highest = int(ids.max())
    if highest > 65535:
        raise ValueError(f"A PNG holds ids up to 65535, not {highest}. Renumber the labels.")
    note = PngImagePlugin.PngInfo()
    note.add_text(IDS_KEY, IDS_NOTE)
    picture = Image.fromarray(ids.astype(np.uint8 if highest <= 255 else np.uint16))
    if highest <= 255:
        picture.putpalette(bytes(3) + np.resize(PALETTE, (255, 3)).tobytes())
        picture.info["transparency"] = 0
    _write_png(file, picture, pnginfo=note)


def save_cutout(file: File, image: ArrayLike, labels: ArrayLike, label: int) -> None:
    """Save the part of the image that has this label, as an RGBA PNG of the full size."""
    rgb = as_rgb8(image)
    kept = check_seeds(labels, rgb.shape) == label
    if not kept.any():
        raise ValueError(f"No pixel has the label {label!r}, so the cut-out would be empty.")
    # Blank the rest: under a transparent pixel it would travel on with the file, unseen.
    rgba = np.full((*kept.shape, 4), 255, np.uint8)
    rgba[..., :3] = rgb
    rgba *= kept[..., None]
    _write_png(file, Image.fromarray(rgba), compress_level=3)


def _write_png(file: File, picture: Image.Image, **options: Any) -> None:
    encoded = io.BytesIO()
    picture.save(encoded, "PNG", **options)
    if not isinstance(file, str | os.PathLike):
        file.write(encoded.getvalue())
        return
    if Path(file).suffix.lower() != ".png":
        raise ValueError(f"This is saved as PNG, so the name must end in .png: {os.fspath(file)}")
    path = Path(file).expanduser().resolve()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent} to save into.")
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(f"The file {path} is read-only.")
    # Write beside the target, then rename: the old file is whole until the new one is.
    with tempfile.TemporaryDirectory(prefix=".saving-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as stream:
            stream.write(encoded.getbuffer())
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
