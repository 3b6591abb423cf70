"""Decide what kind of seed file this is, and turn it into ids."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from ..checks import as_rgba8, check_image, check_seeds
from .decoding import File, Raster, decode
from .ground import are_strokes, on_photo, plain_ground
from .hard import hard_strokes
from .images import as_image
from .pixels import BLACK, OWN, codes, gap, hues
from .png import IDS_KEY
from .strokes import soft_strokes

_SMALL_ID = 32  # greys up to here all look black, so they were computed and not painted
_NO_TRIMAP = "This is no trimap: a trimap is grey, with just 0, 64, 128 and 255."
_UNPAINTED = "This file is the photo itself: it holds no strokes."


def read_seeds(file: File, image: ArrayLike, *, trimap: bool | None = None) -> NDArray[np.int32]:
    """Read the seeds for an image as (H, W) integers, where 0 is unlabelled.

    Palette indices and grey values are the ids, and segcore's own colours keep theirs. Other
    strokes, on a transparent or plain layer or on the photo itself, get 1, 2, ... in the order
    red, orange, yellow, green, cyan, blue, magenta, and then black to white.

    A grey file of just 0, 128 and 255 (perhaps 64) is ambiguous. With ``trimap=True``,
    0 and 64 are background (1), 255 is the object (2) and 128 is unlabelled. With
    ``trimap=False``, it is read like any other grey file.
    """
    image, raster = check_image(image), decode(file)
    size, wanted = raster.samples.shape[1::-1], image.shape[1::-1]
    if size != wanted:
        raise ValueError(
            "The seed file is {} × {} pixels, but the image is {} × {}.".format(*size, *wanted)
            + " One of them is rotated." * (size == wanted[::-1])
        )
    if raster.mode == "P" and not trimap and np.array_equal(raster.info["palette"][1:5], OWN[:4]):
        return raster.samples[..., 0].astype(np.int32)
    stored = np.atleast_3d(as_image(raster, None, None))
    if stored.dtype == np.uint8 or (stored != stored[..., :1]).any():
        return _read(as_rgba8(stored), raster, image, trimap).astype(np.int32)
    values = check_seeds(stored[..., 0], image.shape)
    if np.array_equal(stored, image) and len(np.unique(values)) > 8:
        raise ValueError(_UNPAINTED)
    if (highest := int(values.max())) >= 2**31:
        raise ValueError(f"The seed file holds the id {highest}, which is too large.")
    widened = highest in range(128 * 257, 65536, 257) and IDS_KEY not in raster.info
    if highest <= 255 or widened or trimap:  # 8-bit greys, and so perhaps paint
        levels = (values >> 8 * (highest > 255)).astype(np.uint8)
        ids = _read(as_rgba8(levels), raster, image, trimap)
        values = values if np.array_equal(ids, levels) else ids
    return values.astype(np.int32)


def _read(pixels: np.ndarray, raster: Raster, image: np.ndarray, trimap: bool | None) -> np.ndarray:
    values, is_opaque = pixels[..., 0], codes(pixels).min() >= codes(BLACK)
    indices = raster.samples[..., 0] if raster.mode == "P" else None
    if not is_opaque:
        codes(pixels)[pixels[..., 3] == 0] = 0  # what cannot be seen has no colour
    is_grey = (values == pixels[..., 1]).all() and (values == pixels[..., 2]).all()
    if trimap and not (is_grey and is_opaque and values.max() > _SMALL_ID):
        raise ValueError(_NO_TRIMAP)
    # A mask of a few values may well resemble its image, but it is still a mask.
    is_mask = (is_grey or indices is not None) and bool(Image.fromarray(pixels).getcolors(8))
    if not is_mask and (pair := on_photo(pixels, raster.info, image)):
        hard = not raster.info.get("is_lossy") and hard_strokes(pair[0], pair[1], False)
        if not (ids := _numbered(*(hard or soft_strokes(*pair)), pair[1])).any():
            raise ValueError(_UNPAINTED)
        return ids
    is_blurred = raster.info.get("is_lossy") and codes(pixels).max() > codes(BLACK)
    if is_grey and is_opaque and values.max() <= _SMALL_ID:
        if is_blurred:
            raise ValueError("JPEG has blurred these small ids into one another. Save them as PNG.")
        return values if indices is None else indices

    ground = plain_ground(pixels, is_grey, is_mask)
    blank = codes(pixels) == codes(ground)
    # A palette whose layer is not index 0 is a painting, as in any GIF. Black cannot be an id.
    is_layer = not ground[3] or (ground[:3].sum() in (0, 3 * 255) and are_strokes(pixels, ground))
    by_index = indices is not None and not (is_layer and indices[blank].any())
    by_grey = is_grey and not ground[0] and values[~blank].all()
    hard = not is_blurred and hard_strokes(pixels, ground, by_index or by_grey)
    colors, which = hard or soft_strokes(pixels, ground)
    greys = np.append(ground[0], colors[:, 0])
    is_ours = np.isin(codes(colors), codes(OWN)).all()
    ids = greys[which] if by_grey else _numbered(colors, which, ground)
    ids = raster.samples[..., 0] if hard and by_index and not is_ours else ids
    if is_grey and is_opaque:
        return _as_declared(ids, values, greys[np.union1d(0, which[which > 0])], trimap)
    return ids


def _as_declared(
    ids: np.ndarray, values: np.ndarray, greys: np.ndarray, trimap: bool | None
) -> np.ndarray:
    """Ask about a grey file that has two common meanings, unless the caller has said which."""
    # Some programs write 127 for 128, and JPEG moves every level a little.
    near = np.abs(greys[:, None] - np.array([0, 64, 128, 255])) <= 4
    if trimap:
        if not near.any(axis=1).all():
            raise ValueError(_NO_TRIMAP)
        return np.array([1, 0, 2])[np.digitize(values, [96, 192])]
    if trimap is None and near.any(axis=1).all() and near.any(axis=0)[2:].all():
        raise ValueError(
            "This grey file holds just 0, 128 and 255 (perhaps 64), which is ambiguous. If it "
            "is a trimap (0 and 64 background, 128 unlabelled, 255 object), use "
            "read_seeds(file, image, trimap=True). If the greys are label ids, use trimap=False."
        )
    white = ids == 255
    frame = np.concatenate([white[0], white[-1], white[:, 0], white[:, -1]])
    may_be_paint = not ids.all() and (greys[greys > 0] > _SMALL_ID).all()
    if trimap is None and may_be_paint and min(white.mean(), frame.mean()) > 0.5:
        raise ValueError(
            "This mostly white file could be a 0/255 mask, or very wide black strokes on white. "
            "For a mask, use read_seeds(file, image, trimap=False). For strokes, paint in colours."
        )
    return ids


def _numbered(colors: np.ndarray, which: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """segcore's own colours keep their ids. The others follow by hue, and then dark to light."""
    used = np.unique(which[which > 0])
    colors, ids = colors[used - 1], np.zeros(len(colors) + 1, np.int32)
    gaps = gap(colors[:, None] | BLACK, OWN)
    error = gaps[:, :8].min(axis=1)
    # Compression shifts a colour, but one that is only near ours may be someone's own choice.
    is_ours = error <= (24 if (error <= 24).all() and len(used) > 1 else 3)
    ids[used] = is_ours * (1 + gaps[:, : 8 if gaps.min(axis=1).any() else None].argmin(axis=1))
    order = np.argsort(hue := hues(colors, paper))
    family = np.cumsum(np.diff(hue[order], prepend=0) > 6)
    order = order[np.lexsort((colors[order, :3].sum(axis=1), family))]
    others = used[order][~is_ours[order]]
    ids[others] = ids.max() + 1 + np.arange(len(others))
    return ids.take(which)
