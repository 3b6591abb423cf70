"""Decide what kind of seed file this is, and turn it into ids."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from ..checks import as_rgba8, check_image, check_seeds
from .decoding import IDS_KEY, File, Raster, decode
from .ground import are_strokes, on_photo, plain_ground
from .images import as_image
from .pixels import BLACK, OWN, codes, gap, hues
from .strokes import hard_strokes, soft_strokes

_SMALL_ID = 32  # greys up to here all look black, so they were computed and not painted
_NO_TRIMAP = "This is no trimap: a trimap is grey, with just 0, 64, 128 and 255."
_UNPAINTED = "This file is the photo itself: it holds no strokes that can be seen."


def read_seeds(file: File, image: ArrayLike, *, trimap: bool | None = None) -> NDArray[np.int32]:
    """Read the seeds for an image as (H, W) integers, where 0 is unlabelled.

    Palette indices and grey values are the ids, and segcore's own colours keep theirs. Other
    strokes, on a layer or on the photo, get 1, 2, ... from red round to magenta, then black to
    white. With ``trimap=True``, grey 0 and 64 become 1, 255 becomes 2, and 128 is unlabelled.
    """
    image, raster = check_image(image), decode(file)
    if (size := raster.samples.shape[1::-1]) != (wanted := image.shape[1::-1]):
        sizes = "The seed file is {} × {} pixels, but the image is {} × {}.".format(*size, *wanted)
        raise ValueError(sizes + " One of them is rotated." * (size == wanted[::-1]))
    if raster.mode == "P" and not trimap and np.array_equal(raster.info["palette"][1:5], OWN[:4]):
        return raster.samples[..., 0].astype(np.int32)  # our palette, and not sorted since
    stored = np.atleast_3d(as_image(raster._replace(info={"palette": raster.info.get("palette")})))
    if stored.dtype == np.uint8 or (stored != stored[..., :1]).any():
        return _read(as_rgba8(stored), raster, image, trimap).astype(np.int32, copy=False)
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
    if not (is_opaque := codes(pixels).min() >= codes(BLACK)):
        codes(pixels)[pixels[..., 3] == 0] = 0  # what cannot be seen has no colour
    values, has_palette = pixels[..., 0], raster.mode == "P"
    is_grey = all((values == pixels[..., channel]).all() for channel in (1, 2))
    if trimap and not (is_grey and is_opaque and values.max() > _SMALL_ID):
        raise ValueError(_NO_TRIMAP)
    is_lossy = raster.info.get("is_lossy") and codes(pixels).max() > codes(BLACK)
    # A mask of a few values may well resemble its image, but it is still a mask.
    is_mask = (is_grey or has_palette) and bool(Image.fromarray(pixels).getcolors(8))
    if not is_mask and (pair := on_photo(pixels, raster.info, image)):
        hard = not is_lossy and hard_strokes(pair[0], pair[1], are_ids=False)
        if not (ids := _numbered(*(hard or soft_strokes(*pair)), pair[1])).any():
            raise ValueError(_UNPAINTED)
        return ids
    if is_grey and is_opaque and values.max() <= _SMALL_ID:
        if is_lossy:
            raise ValueError("JPEG has blurred these small ids into one another. Save them as PNG.")
        return raster.samples[..., 0] if has_palette else values
    ground = plain_ground(pixels, is_grey, is_mask)
    blank = codes(pixels) == codes(ground)
    # A palette whose layer is not index 0 is a painting, as in any GIF. Black cannot be an id.
    is_layer = not ground[3] or (ground[:3].sum() in (0, 3 * 255) and are_strokes(pixels, ground))
    by_index = has_palette and not (is_layer and raster.samples[blank].any())
    by_grey = is_grey and not ground[0] and values[~blank].all()
    hard = not is_lossy and hard_strokes(pixels, ground, by_index or by_grey)
    colors, which = hard or soft_strokes(pixels, ground, ground)
    greys = np.append(ground[0], colors[:, 0])
    ids = greys.take(which) if by_grey else _numbered(colors, which, ground)
    if hard and by_index and not np.isin(codes(colors), codes(OWN)).all():
        ids = raster.samples[..., 0]
    if is_grey and is_opaque:
        return _as_declared(ids, values, greys[np.union1d(0, which[which > 0])], trimap)
    return ids


def _as_declared(ids: NDArray, values: NDArray, greys: NDArray, trimap: bool | None) -> NDArray:
    """Ask about a grey file that has two common meanings, unless the caller has said which."""
    near = np.abs(greys[:, None] - np.array([0, 64, 128, 255])) <= 4  # some write 127 for 128
    if not (fits := near.any(axis=1).all()) and trimap:
        raise ValueError(_NO_TRIMAP)
    if trimap is None and fits and near.any(axis=0)[2:].all():
        raise ValueError(
            "This grey file of just 0, 128 and 255 (perhaps 64) is ambiguous. For a trimap, where "
            "128 is unlabelled, pass trimap=True. If the greys are label ids, pass trimap=False."
        )
    may_be_paint = trimap is None and not ids.all() and (greys[greys > 0] > _SMALL_ID).all()
    if may_be_paint and min(np.mean(part == 255) for part in (ids, ids[[0, -1]])) > 0.5:
        raise ValueError(
            "This mostly white file could be a 0/255 mask, or very wide black strokes on white. "
            "For a mask, pass trimap=False. For strokes, paint in colours."
        )
    return np.array([1, 0, 2])[np.digitize(values, [96, 192])] if trimap else ids


def _numbered(colors: np.ndarray, which: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """segcore's own colours keep their ids. The others follow by hue, and then dark to light."""
    used, ids = np.unique(which[which > 0]), np.zeros(len(colors) + 1, np.int32)
    gaps, hue = gap(colors[used - 1, None] | BLACK, OWN), hues(colors[used - 1], ground)
    # Compression shifts a colour, but one that is only near ours may be someone's own choice.
    error, are_exact = gaps[:, :8].min(axis=1), not gaps.min(axis=1).any()
    is_ours = error <= (24 if (error <= 24).all() and len(used) > 1 else 3)
    ids[used] = is_ours * (1 + gaps[:, : None if are_exact else 8].argmin(axis=1))
    family = np.cumsum(np.diff(np.sort(hue), prepend=0) > 6)[hue.argsort().argsort()]
    others = [k for k in used[np.lexsort((colors[used - 1].sum(axis=1), family))] if not ids[k]]
    ids[others] = ids.max() + 1 + np.arange(len(others))
    return ids.take(which)
