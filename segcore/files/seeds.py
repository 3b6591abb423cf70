"""Decide what kind of seed file this is, and turn it into ids."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from ..checks import as_rgb8, check_seeds
from .colors import BLACK, WHITE, Rgb, gap, hue_order
from .decoding import Decoded, File, decode
from .images import shown
from .inks import Inks, blended_inks, exact_inks, is_crisp
from .paper import are_strokes, commonest, flattened, made_opaque, plain_paper, shows_photo
from .saving import IDS_KEY

Ids = NDArray[np.integer]

_SMALL_ID = 32  # greys up to here all look black, so they were computed and not painted
_TRIMAP_LEVELS = np.array([0, 64, 128, 255])
_TRIMAP_IDS = np.array([1, 0, 2], np.uint8)  # for dark, middle and light


def read_seeds(file: File, image: ArrayLike, *, trimap: bool | None = None) -> NDArray[np.int32]:
    """Read the seeds for an image as (H, W) integers, where 0 is unlabelled.

    Palette indices and grey values are the ids. Coloured strokes, on a transparent or
    plain layer or on the photo itself, get 1, 2, ... in the order red, orange, yellow,
    green, cyan, blue, magenta, and then black to white.

    A grey file of just 0, 128 and 255 (perhaps 64) is ambiguous. With ``trimap=True``,
    0 and 64 are background (1), 255 is the object (2) and 128 is unlabelled. With
    ``trimap=False``, it is read like any other grey file.
    """
    photo = as_rgb8(image)
    decoded = decode(file)
    size = decoded.picture.size[::-1]
    check_seeds(np.broadcast_to(np.uint8(0), size), photo.shape)
    if IDS_KEY in decoded.picture.info and decoded.picture.mode in ("P", "I;16") and not trimap:
        return np.array(decoded.picture, np.int32)
    ids, greys = _interpret(decoded, photo)
    if trimap is None and greys is not None and _are_trimap_levels(greys):
        raise ValueError(
            "This grey file holds just 0, 128 and 255 (perhaps 64), which is ambiguous. If it "
            "is a trimap (0 and 64 background, 128 unlabelled, 255 object), use "
            "read_seeds(file, image, trimap=True). If the greys are label ids, use trimap=False."
        )
    if trimap:
        if greys is None or _trimap_error(greys).max() > 4 or greys.max() <= _SMALL_ID:
            raise ValueError("This is no trimap: a trimap is grey, with just 0, 64, 128 and 255.")
        ids = _TRIMAP_IDS[np.digitize(shown(decoded)[..., 0], [96, 192])]
    return ids.astype(np.int32)


def _trimap_error(greys: Ids) -> Ids:
    """Each grey's distance from the nearest trimap level. Some programs write 127 for 128."""
    return np.abs(greys[:, None].astype(int) - _TRIMAP_LEVELS).min(axis=1)


def _are_trimap_levels(greys: Ids) -> bool:
    return bool(
        _trimap_error(greys).max() <= 4 and (abs(greys - 128.0) <= 4).any() and greys.max() > 250
    )


def _interpret(decoded: Decoded, photo: Rgb) -> tuple[Ids, Ids | None]:
    """The ids and, if the file is an opaque grey one, the greys that it means."""
    picture, deep = decoded
    if deep is not None and (deep.ndim == 2 or (_is_grey(deep) and deep[..., 3:].all())):
        values = check_seeds(np.atleast_3d(deep)[..., 0], photo.shape)
        highest = int(values.max())
        if highest >= 2**31:
            raise ValueError(f"The seed file holds the id {highest}, which is too large.")
        picture = Image.fromarray((values >> 8 * (highest > 255)).astype(np.uint8))
        # Ids are counted up from 1; only something painted or scaled comes near to white.
        if highest > 255 and (
            highest < 32768 or highest > 65535 or is_crisp(np.asarray(picture.convert("RGB")))
        ):
            return values, np.unique(values) // 257 if highest == 65535 else None

    rgba = np.asarray(picture.convert("RGBA"))
    rgb, alpha = rgba[..., :3], rgba[..., 3]
    seen = (
        shown(Decoded(picture, None))
        if picture.info.get("icc_profile") or alpha.min() < 255
        else rgb
    )
    for painted in (
        seen,
        rgb,
    ):  # an editor may keep a profile that it did not apply, or the reverse
        if shows_photo(painted, photo):
            return _numbered(_inks(made_opaque(painted, photo), photo)), None

    is_layer = alpha.min() <= alpha.max() // 8
    if picture.mode == "P" and _indices_are_ids(np.asarray(picture), rgb, alpha, is_layer):
        return np.asarray(picture), np.unique(rgb[..., 0]) if _is_grey(
            rgb
        ) and not is_layer else None
    if is_layer:
        inks = _inks(*flattened(rgb, alpha), diluted=False)
        are_ids = _is_grey(inks.colors) and inks.colors.all()
        return _grey_ids(inks) if are_ids else _numbered(inks), None
    if not _is_grey(rgb):
        return _numbered(_inks(rgb, plain_paper(rgb, is_grey=False))), None
    return _from_grey(rgb, picture.format)


def _from_grey(rgb: Rgb, file_format: str | None) -> tuple[Ids, Ids]:
    grey = rgb[..., 0]
    if grey.max() <= _SMALL_ID:
        if file_format == "JPEG" and grey.any():
            raise ValueError("JPEG has blurred these small ids into one another. Save them as PNG.")
        return grey, np.unique(grey)
    paper = plain_paper(rgb, is_grey=True)
    assert paper is not None
    if is_crisp(rgb) and paper[0] <= _SMALL_ID:
        return grey, np.unique(grey)
    inks = _inks(rgb, paper)
    greys = np.append(inks.colors[:, 0], paper[0])
    return _grey_ids(inks) if paper[0] <= _SMALL_ID else _numbered(inks), greys


def _indices_are_ids(indices: Ids, rgb: Rgb, alpha: NDArray[np.uint8], is_layer: bool) -> bool:
    """Tell a label image from a painting that was squeezed into a palette, as in any GIF."""
    if len(np.unique(alpha)) > 2 or not is_crisp(rgb):
        return False
    if is_layer:
        return not indices[alpha == alpha.min()].any()
    color = commonest(rgb)
    blank = gap(rgb, color) == 0
    is_paper = min(gap(color, BLACK), gap(color, WHITE)) == 0 and are_strokes(~blank)
    return not (is_paper and indices[blank].all())


def _is_grey(colors: NDArray[Any]) -> bool:
    return bool(
        (colors[..., 0] == colors[..., 1]).all() and (colors[..., 1] == colors[..., 2]).all()
    )


def _inks(rgb: Rgb, paper: Rgb | None, diluted: bool = True) -> Inks:
    on_photo = paper is not None and paper.ndim == 3
    # Two programs decode one JPEG photo a few levels apart.
    marked = np.ones(rgb.shape[:2], bool) if paper is None else gap(rgb, paper) > 6 * on_photo
    if is_crisp(rgb, marked if on_photo else None):
        return exact_inks(rgb, marked)
    return blended_inks(rgb, paper, diluted)


def _numbered(inks: Inks) -> Ids:
    rank = np.argsort(hue_order(inks.colors))
    return np.append(0, rank + 1).astype(np.uint16)[inks.index]


def _grey_ids(inks: Inks) -> Ids:
    return np.append(np.uint8(0), inks.colors[:, 0])[inks.index]
