"""Read a file whose every colour was meant, as a pencil or a program leaves it."""

import numpy as np

from .pixels import OWN, Strokes, at, codes, gap, grown
from .strokes import without_mixtures

_DECODERS = 6  # the levels by which two programs' readings of one JPEG may differ


def hard_strokes(pixels: np.ndarray, ground: np.ndarray, are_ids: bool) -> Strokes | None:
    """Every colour as a label of its own, unless one is a blend or a rounding error."""
    marked, on_photo = codes(pixels) != codes(ground), ground.ndim == 3
    change = gap(at(pixels, marked), at(ground, marked))
    if on_photo and (change <= _DECODERS).sum() > 0.01 * marked.size:
        marked[marked], change = change > _DECODERS, change[change > _DECODERS]
    found = np.unique(codes(pixels)[marked])
    colors, which = found.view(np.uint8).reshape(-1, 4), np.zeros(marked.shape, np.uint8)
    if len(colors) > 255 or len(set(colors[:, 3])) > 1:
        return None
    which[marked] = index = 1 + np.searchsorted(found, codes(pixels)[marked])
    # A blend touches other paint, and lies between its neighbours in every channel that varies.
    is_blend = marked & ((grown(which, 1) > which) | (grown(-which, 1) > -which))
    if is_blend.any() and not on_photo:
        low, here, high = (at(a, is_blend) for a in (~grown(~pixels, 1), pixels, grown(pixels, 1)))
        is_blend[is_blend] = ((low < here) == (here < high)).all(axis=1)
    is_doubtful = is_blend[marked] | (change < 2 * _DECODERS) & (not are_ids)
    doubts = (np.bincount(index, is_doubtful - 0.5) > 0).sum()
    if are_ids or np.isin(found, codes(OWN)).all():  # a thin region may lie between two others
        return (colors, which) if doubts <= 4 + len(colors) // 10 else None
    if doubts or (gap(colors[:, None], colors) <= 3).sum() > len(colors):
        return None
    may_overlap = not on_photo and ground[3] and len(colors) <= 12  # as translucent strokes do
    return colors, without_mixtures(colors, which, [True] * 12, ground) if may_overlap else which
