"""Find what the strokes were drawn on: the photo, a transparent layer or a plain one."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from .colors import BLACK, WHITE, Mask, Rgb, gap, pack, unpack
from .windows import window_max, window_min

_SAME = 24  # how far saving as JPEG moves most of a photo's pixels


def commonest(rgb: Rgb) -> Rgb:
    codes, counts = np.unique(pack(_thinned(rgb)), return_counts=True)
    return unpack(codes[counts.argmax()])


def shows_photo(rgb: Rgb, photo: Rgb) -> bool:
    """Whether the strokes lie on the photo, judged where a plain layer would differ from it."""
    telling = gap(_thinned(photo), commonest(rgb)) > _SAME
    matching = gap(_thinned(photo), _thinned(rgb)) <= _SAME
    return bool((matching & telling).sum() > telling.sum() / 2 and telling.mean() > 0.002)


def made_opaque(rgb: Rgb, photo: Rgb) -> Rgb:
    """Undo a translucent brush, whose opacity shows in how much of the photo's detail is left."""
    marked = gap(rgb, photo) > _SAME
    y, x = np.nonzero(window_min(marked, 1)[:, :-1])
    detail, left = (layer[y, x + 1].astype(np.int16) - layer[y, x] for layer in (photo, rgb))
    clear = np.abs(detail) >= 8
    through = np.median(left[clear] / detail[clear]) if clear.sum() > 50 else 0
    if not 0.15 < through < 0.85:
        return rgb
    opaque, changed = rgb.copy(), gap(rgb, photo) > 0
    opaque[changed] = np.rint((rgb[changed] - through * photo[changed]) / (1 - through)).clip(
        0, 255
    )
    return opaque


def flattened(rgb: Rgb, alpha: NDArray[np.uint8]) -> tuple[Rgb, Rgb]:
    """Put a transparent layer's strokes on a paper unlike any of them. Returns both."""
    covered = (alpha > alpha.max() // 8) & (alpha >= window_max(alpha, 1) / np.float32(2))
    used = unpack(np.unique(pack(rgb[covered])))
    papers = np.array(list(product((0, 128, 255), repeat=3)), np.uint8)
    paper = max(papers, key=lambda color: gap(used, color).min(initial=255))
    return np.where(covered[..., None], rgb, paper), paper


def plain_paper(rgb: Rgb) -> Rgb | None:
    """The colour that means unlabelled, or None if every pixel has a label."""
    color = commonest(rgb)
    if gap(color, BLACK) <= 2 or are_strokes(gap(rgb, color) > _SAME):
        return color
    shares = [(gap(_thinned(rgb), blank) <= 4).mean() for blank in (BLACK, WHITE)]
    return (BLACK, WHITE)[np.argmax(shares)] if max(shares) > 0.005 else None


def are_strokes(marked: Mask) -> bool:
    """Whether these pixels are few and narrow, unlike the regions of a label map."""
    return bool(marked.mean() < 0.4 and not window_min(marked, min(marked.shape) // 14 + 2).any())


def _thinned(rgb: Rgb) -> Rgb:
    step = max(1, min(rgb.shape[:2]) // 300)
    return rgb[::step, ::step]
