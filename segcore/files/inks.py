"""Recover the few colours that someone painted with from the many that a file holds.

Anti-aliasing and JPEG blend a stroke's edge but spare its middle. So the inks are read from
the strokes' cores, and an edge pixel only ever joins a core beside it. A doubtful pixel is
left unlabelled: a lost seed costs little, and a wrong one a lot.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .colors import BLACK, Mask, Rgb, chroma, gap, is_grey, pack, unpack
from .crispness import is_crisp
from .windows import window_max, window_min

MAX_INKS = 24
_LUMA = np.array([0.299, 0.587, 0.114])  # the lightness that JPEG stores in full


class Inks(NamedTuple):
    colors: Rgb  # (K, 3)
    which: NDArray[np.integer]  # (H, W); 0 is paper, and k is colors[k - 1]


class _Tolerance(NamedTuple):
    faintest: int  # a smaller difference from the paper is no stroke
    flat: int  # the range of a 3 × 3 window within one stroke
    color: int  # between two strokes of one ink
    hue: int  # the same in degrees, for strokes that are diluted
    pixels: int  # the smallest core that shows a new ink


_LOSSLESS = _Tolerance(faintest=12, flat=2, color=8, hue=10, pixels=5)
_LOSSY = _Tolerance(faintest=40, flat=24, color=24, hue=20, pixels=12)


def find_inks(rgb: Rgb, paper: Rgb | None, diluted: bool = True) -> Inks:
    """Find the inks on a paper, which is one colour, a photo or nothing.

    Strokes from a transparent layer are not ``diluted``: they hold no trace of the paper.
    """
    strength = np.full(rgb.shape[:2], 255, np.uint8) if paper is None else gap(rgb, paper)
    on_photo = paper is not None and paper.ndim == 3
    marked = strength > (6 if on_photo else 0)  # two programs decode a JPEG a few levels apart
    if is_crisp(rgb, marked if on_photo else None):
        codes = pack(rgb)[marked]
        used = np.unique(codes)
        colors, which = unpack(used), np.searchsorted(used, codes)
        # Colours that no eye can tell apart, or from the photo, come from rounding.
        twins = (gap(colors[:, None], colors) <= 3).sum() > len(colors) and not is_grey(colors)
        contrast = np.bincount(which, strength[marked]) / np.bincount(which)
        if not twins and (contrast > (24 if on_photo else 3)).all():
            index = np.zeros(marked.shape, np.uint16)
            index[marked] = which + 1
            return Inks(colors, index)
    return _blended_inks(rgb, paper, strength, diluted)


def _blended_inks(rgb: Rgb, paper: Rgb | None, strength: NDArray[np.uint8], diluted: bool) -> Inks:
    """Read inks from the strokes' cores. Strength is each pixel's difference from the paper."""
    spread = gap(window_max(rgb, 1), window_min(rgb, 1))
    is_lossy = paper is None or _has_ripples(strength, spread)
    tolerance = _LOSSY if is_lossy else _LOSSLESS
    marked = strength > tolerance.faintest
    on_photo = paper is not None and paper.ndim == 3
    certain = marked
    if paper is not None and on_photo and is_lossy:
        # Compression also shifts the photo's own colours, mostly towards their neighbours'.
        foreign = gap(rgb, rgb.clip(window_min(paper, 1), window_max(paper, 1)))
        certain = (foreign > 32) & (strength > 64)
    tint = paper if paper is not None and diluted and not on_photo else BLACK
    inkwell = _Inkwell(rgb, tint, tolerance)

    for core in _pieces(certain & (spread <= tolerance.flat)):
        inkwell.add(core, core[:: len(core) // 999 + 1], thin=False)
    from_middles = len(inkwell.colors)
    if paper is not None:
        # A narrower stroke has no flat middle, but it has a ridge.
        ridge = certain & (strength >= np.float32(0.7) * window_max(strength, 1))
        for group in _by_hue(rgb, ridge & ~window_max(inkwell.index > 0, 4), tint, tolerance.hue):
            for core in _pieces(group):
                purest = core[np.argsort(strength.flat[core])[-(len(core) // 5 + 1) :]]
                thin = diluted and _is_thin(strength, purest)
                # In a JPEG, the strongest pixels of a wider stroke overshoot its ink.
                inkwell.add(core, core if is_lossy and not thin else purest, thin)
    index = _with_edges(inkwell.index, inkwell.colors, rgb, paper, marked)

    missed = certain & ~window_max(index > 0, 2)
    # A hairline takes on the colours of a photo under it, and so breaks up into several inks.
    breaks = (index > 0) & (window_max(index, 2) > index)
    guessed = on_photo and len(inkwell.colors) > from_middles
    if missed.sum() > 0.4 * certain.sum() or (
        guessed and breaks.sum() > 0.02 * np.count_nonzero(index)
    ):
        raise _unreadable()
    colors = np.array(inkwell.colors, np.uint8).reshape(-1, 3)
    # What covers much of the picture is either a map of flat regions or some other photo.
    labelled = index > 0
    if (
        marked.mean() > 0.4
        and (gap(rgb[labelled], colors[index[labelled] - 1]) <= 4).sum() < 0.6 * marked.sum()
    ):
        raise _unreadable()
    return Inks(colors, index)


class _Inkwell:
    """The inks found so far, and the cores that belong to each."""

    def __init__(self, rgb: Rgb, tint: Rgb, tolerance: _Tolerance) -> None:
        self.pixels, self.tint, self.tolerance = rgb.reshape(-1, 3), tint, tolerance
        self.colors: list[Rgb] = []
        self.index = np.zeros(rgb.shape[:2], np.uint8)

    def add(self, core: NDArray[np.intp], purest: NDArray[np.intp], thin: bool) -> None:
        color = np.median(self.pixels[purest], axis=0).astype(np.uint8)
        is_large = len(core) >= self.tolerance.pixels
        if is_large and len(core) < 5 * self.tolerance.pixels:
            is_large = not _around(self.index, core, 4).any()  # or else a blend at a crossing
        thin = thin or not is_large
        same = [k for k, ink in enumerate(self.colors) if self._same(color, ink, thin)]
        if same:
            self.index.flat[core] = 1 + min(same, key=lambda k: gap(color, self.colors[k]))
        elif is_large:
            if len(self.colors) == MAX_INKS:
                raise _unreadable()
            self.colors.append(color)
            self.index.flat[core] = len(self.colors)

    def _same(self, color: Rgb, ink: Rgb, thin: bool) -> bool:
        """JPEG dulls a stroke but keeps its hue and lightness. A thin one keeps just its hue."""
        if gap(color, ink) <= self.tolerance.color:
            return True
        both = np.array([color, ink])
        hues = _hues(both, self.tint)
        both_grey = np.isnan(hues).all()
        if not (both_grey or _turn(*hues) <= self.tolerance.hue):
            return False
        offsets = both - self.tint.astype(float)
        if not thin:
            return not both_grey and bool(np.ptp(offsets @ _LUMA) <= 24)
        if both_grey:
            return bool(gap(color, ink) <= 0.35 * np.abs(offsets).max())
        return bool(offsets[0] @ offsets[1] > 0)


def _has_ripples(strength: NDArray[np.uint8], spread: NDArray[np.uint8]) -> bool:
    """JPEG leaves faint ripples away from the edges, on both sides; anti-aliasing does not."""
    faint = _LOSSLESS.faintest
    outside = (strength > 0) & (window_max(strength, 1) <= faint)
    inside = (strength > faint) & (spread > _LOSSLESS.flat) & (window_max(spread, 1) <= faint)
    edges = (strength > faint) & (spread > faint)
    return bool(outside.sum() + inside.sum() > 0.1 * edges.sum())


def _unreadable() -> ValueError:
    return ValueError(
        "The seed file's colours do not separate into a few strokes. Is it another picture, or "
        "are the strokes very thin or faint? Paint with an opaque brush, at least 5 pixels "
        f"wide, in up to {MAX_INKS} distinct colours, and save as PNG."
    )


def _pieces(mask: Mask) -> list[NDArray[np.intp]]:
    """The flat indices of each connected piece, largest first."""
    from scipy.ndimage import label  # slow to import, and only soft strokes need it

    where = np.flatnonzero(mask)
    piece = label(mask, np.ones((3, 3)))[0].ravel()[where]
    pieces = np.split(where[np.argsort(piece, kind="stable")], np.cumsum(np.bincount(piece))[:-1])
    return sorted(pieces[1:], key=len, reverse=True)


def _is_thin(strength: NDArray[np.uint8], ridge: NDArray[np.intp]) -> bool:
    """Whether a stroke fades so fast beside its ridge that no pixel is fully covered."""
    return bool(_around(strength, ridge, 1).mean() < 0.75 * strength.take(ridge).mean())


def _around(values: NDArray[np.uint8], where: NDArray[np.intp], radius: int) -> NDArray[np.uint8]:
    """The values in a square window round each of these flat indices."""
    steps = np.arange(-radius, radius + 1)
    offsets = np.add.outer(values.shape[1] * steps, steps).ravel()
    return values.take(where[:, None] + offsets, mode="clip")


def _hues(colors: Rgb, tint: Rgb) -> NDArray[np.float64]:
    """Hues in degrees, and NaN for greys."""
    wheel = chroma(colors) - chroma(tint)
    return np.where(np.abs(wheel) > 8 + 0.08 * gap(colors, tint), np.angle(wheel, deg=True), np.nan)


def _turn(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.abs((a - b + 180) % 360 - 180)


def _by_hue(rgb: Rgb, mask: Mask, tint: Rgb, width: int) -> Iterator[Mask]:
    """Split pixels into the greys and then the commonest hues, so that crossing lines part."""
    where = np.flatnonzero(mask)
    hues = _hues(rgb[mask], tint)
    members = np.isnan(hues)
    wheel = np.arange(-180.0, 180.0)
    closeness = (1 - _turn(wheel[:, None], wheel) / width).clip(0, None)
    while len(where):
        group = np.zeros_like(mask)
        group.flat[where[members]] = True
        yield group
        where, hues = where[~members], hues[~members]
        peak = wheel[np.argmax(closeness @ np.histogram(hues, 360, (-180, 180))[0])]
        members = _turn(hues, peak) <= width


def _with_edges(
    index: NDArray[np.uint8], colors: list[Rgb], rgb: Rgb, paper: Rgb | None, marked: Mask
) -> NDArray[np.uint8]:
    """Give each other marked pixel to the likest ink nearby, unless the paper is more like it."""
    edge = np.nonzero(marked & (index == 0))
    pixels = rgb[edge].astype(np.float32)
    under = np.inf if paper is None else np.broadcast_to(paper, rgb.shape)[edge]
    distances = [np.linalg.norm(pixels - under, axis=1)]
    for k, ink in enumerate(colors, 1):
        nearby = window_max(index == k, 3)[edge]
        distances.append(np.where(nearby, np.linalg.norm(pixels - ink, axis=1), np.inf))
    index[edge] = np.argmin(distances, axis=0)
    return index
