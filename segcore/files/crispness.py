"""Tell a picture whose colours were all meant from one with blends along its edges."""

import numpy as np

from .colors import Mask, Rgb, gap, pack, unpack
from .windows import window_max, window_min


def is_crisp(rgb: Rgb, marked: Mask | None = None) -> bool:
    """Whether every colour (of the marked pixels) was meant, none being a blend at an edge."""
    codes = pack(rgb)
    colors, counts = np.unique(codes if marked is None else codes[marked], return_counts=True)
    if len(colors) > 256:
        return False
    on_edge = window_max(codes, 1) != window_min(codes, 1)
    if marked is None and len(colors) > 32 and on_edge.mean() > 0.6:
        return False  # a grey photo
    y, x = np.nonzero(on_edge if marked is None else on_edge & marked)
    padded = np.pad(rgb, ((1, 1), (1, 1), (0, 0)), mode="edge")
    here, which = rgb[y, x], np.searchsorted(colors, codes[y, x])
    between, touching = np.zeros((2, len(y)), bool)
    paper = unpack(colors[counts.argmax()]) if marked is None else here
    for dy, dx in ((0, 1), (1, 0), (1, 1), (1, -1)):
        a, b = padded[y + 1 + dy, x + 1 + dx], padded[y + 1 - dy, x + 1 - dx]
        inside = ((np.minimum(a, b) <= here) & (here <= np.maximum(a, b))).all(axis=1)
        to_a, to_b = gap(a, here), gap(b, here)
        between |= inside & (np.maximum(to_a, to_b) < gap(a, b)) & (np.minimum(to_a, to_b) > 0)
        touching |= (to_a > 0) & (gap(a, paper) > 0)
    # Where thin lines cross, the blend lies between nothing, but it is a speck on a stroke.
    is_speck = (counts <= 4) & ((counts >= 50).sum() >= 2)
    blended = np.bincount(which, between | (touching & is_speck[which]), len(colors))
    return bool((blended >= 0.9 * counts).sum() <= len(colors) // 10)
