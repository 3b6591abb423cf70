"""Read soft strokes by one rule, and refuse what it does not explain.

A stroke is where the file differs from its ground. Its colour is that of its core, and only the
core becomes seeds. The work is done on cells of 3 × 3 pixels, as a mean keeps a mixture a mixture,
and undoes JPEG's ripples.
"""

from itertools import combinations

import numpy as np
from PIL import Image
from scipy import ndimage

from .inks import separate
from .pixels import CLEAR, Strokes, at, gap, grown, hues, spread, tone, total

_DAB = 12  # cells; a smaller blemish is overlooked
_OTHER = "These are not strokes in up to 24 colours. Is it another picture, or an edited photo?"
_FAINT = "A stroke is too faint, or too close to the colour under it. Use an opaque, vivid colour."
_SHADES = "Soft strokes of the same hue may be one label or two. Use distinct hues, and one brush."
_COATS = "A colour lies only where strokes meet, and may be their overlap. Use an opaque brush."


def soft_strokes(pixels: np.ndarray, ground: np.ndarray) -> Strokes:
    """The cores of strokes that are anti-aliased, feathered, translucent or compressed."""
    pictures = [Image.fromarray(np.array(each, ndmin=3, copy=None)) for each in (pixels, ground)]
    file, under = (np.asarray(each.convert("RGBa").reduce(3)) for each in pictures)
    on_photo, is_clear = ground.ndim == 3, not ground[..., 3].any()
    change, sharp = gap(file, under), pixels[..., 3] if is_clear else gap(pixels, ground)
    changed, middles = _above_noise(change, under)
    inks, ink_at, amount, fits = separate(file, under, changed, middles)
    is_even = spread(np.roll(tone(pixels), -1, (0, 1)), 1)[::3, ::3] < 48
    peak = grown(sharp, 2)[::3, ::3]
    visible = middles & fits & (peak > (24 if on_photo else 40))  # a photo's detail tells more
    paints, (which, edge, weak) = [], np.zeros((3, *change.shape), np.uint8)
    for k in np.unique(ink_at[visible]):
        if not (stroke := total(ink_at == k, visible) > 1).any():
            continue
        level = stroke * (amount if on_photo else change)
        slopes = spread(level, 1)[stroke] + 1e-3
        flank = 1 + int(level.max() * slopes.sum() / (slopes @ slopes))  # height over slope
        crest = grown(level, flank)
        top = stroke & (level >= crest - crest // 10)
        edge[stroke] = (0.4 * change[stroke] * crest[stroke] / level[stroke].clip(1)).clip(0, 255)
        shades = [] if is_clear else _flat_shades(stroke, top & is_even, tone(file), under)
        for shade in sorted(shades, key=lambda each: level[each].mean()):
            paints.append((np.median(at(file, shade), axis=0), True))
            which[stroke & (grown(shade, 1) | grown(shade, 2 * flank) & (which == 0))] = len(paints)
        if not shades:
            color = inks[k - 1] if on_photo else np.median(at(file, top), axis=0)
            paints.append((color / color[3] * 255, is_clear and color[3] > 240))
        if len(shades) < 2:  # a weaker part may be another shade, unless its alpha shows why
            which[stroke], height = len(paints), crest if on_photo else peak
            lack = np.quantile(height[top], 0.8) / height[top].clip(1) - 1
            weak[top] = (lack > 1 / 3) & (lack * change[top] > 24) & (not is_clear)
            weak[stroke] &= (3 * total(stroke, weak) > total(stroke, top))[stroke]  # no taper
    colors = np.rint([color for color, _ in paints]).astype(np.uint8).reshape(-1, 4)
    are_flat = [is_flat for _, is_flat in paints]
    off = np.minimum(change, gap(file, np.vstack([under[0, 0], colors]).take(which, axis=0)))
    if len(inks) > 24 or (off <= (24 if on_photo else 4)).mean() < 0.25:
        raise ValueError(_OTHER)
    which = without_mixtures(colors, which, are_flat, under)
    lost = (middles | changed & ~fits) & ~grown(which > 0, 3)
    if len(inks) and total(grown(lost, 2), lost).max() > _DAB:
        raise ValueError(_OTHER if changed.mean() > 0.75 else _FAINT)
    sizes, hue = np.bincount(which[which > 0] - 1), hues(colors, ground)
    if weak[which > 0].sum() > _DAB:
        raise ValueError(_SHADES)
    for j, k in combinations(np.flatnonzero(sizes), 2):  # only flat paint shows its exact shade
        turn, apart = abs(hue[j] - hue[k]), gap(colors[j], colors[k])
        are_distinct = apart > 12 if are_flat[j] and are_flat[k] else apart > 96 and turn < 6
        if turn < 20 + 200 / min(sizes[[j, k]]) and not are_distinct:
            raise ValueError(_SHADES)
    cells = np.array([np.where(changed, each, grown(each, 1)) for each in (which, edge)])
    cells = cells.repeat(3, 2).repeat(3, 1)[:, : len(sharp), : sharp.shape[1]]
    return colors, cells[0] * (sharp >= cells[1])


def _above_noise(change: np.ndarray, under: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cells that have changed, and the middles of their strokes."""
    typical = np.sort(change, axis=None, kind="stable")[: change.size // 2 + 1].mean()
    noise: np.ndarray | int = 4 if under.size == 4 else 2
    if under.size > 4 and typical > 0.02:  # a compressed photo, which errs most at its edges
        noise = gap(spread(under, 1), CLEAR) // 8 + np.uint8(min(3 + 4 * typical, 32))
    changed = (change > noise) & (change > grown(change, 5) // 5)  # a stroke echoes in its block
    return changed, changed & (change // 2 > noise) & (change > grown(change, 1) // 3 * 2)


def _flat_shades(stroke: np.ndarray, top: np.ndarray, tones: np.ndarray, under: np.ndarray) -> list:
    """Pink is only thin red, unless it lies flat: as a spike in the histogram of lightness."""
    flat = np.convolve(np.bincount(tones[top], minlength=256), np.ones(9), "same")
    every = np.convolve(np.bincount(tones[stroke], minlength=256), np.ones(35), "same")
    spike_of, count = ndimage.label(ndimage.maximum_filter(flat > 0.3 * every + 2, 7))
    shades = [top & (spike_of == k + 1)[tones] for k in range(count)]
    # On a photo it must also hide the detail, which over a plain patch cannot be known.
    pairs = [np.cov(tone(under)[each], tones[each])[0] + 4 for each in shades if under.size > 4]
    return [
        each for k, each in enumerate(shades) if not pairs or abs(pairs[k][1]) < pairs[k][0] / 12
    ]


def without_mixtures(
    colors: np.ndarray, which: np.ndarray, are_flat: list, ground: np.ndarray
) -> np.ndarray:
    """Drop the colours that no one chose: fringes and second coats, hemmed in by larger strokes."""
    kept, sizes = which.copy(), np.bincount(which[which > 0])
    for k in np.flatnonzero(sizes) if (grown(which, 1) > which)[which > 0].any() else ():
        own, others = which == k, (which != k) & (which > 0)
        rim = own & grown(~own, 1)
        hemmed = 3 * total(own, rim & grown(others, 1)) > total(own, rim)
        met = np.unique(which[others & grown(hemmed, 8)])
        if len(met := met[sizes[met] > total(own, own)[hemmed].max(initial=0)]):
            from scipy.optimize import nnls  # slow to import

            parts = colors - at(ground, hemmed).mean(axis=0)
            shares, error = nnls(parts[met - 1].T, parts[k - 1])
            # A second coat adds to the first, and touches the ground where the two part.
            is_coat = 1.1 < shares.sum() < 2.2 and not which[grown(hemmed, 2)].all()
            is_fringe = not are_flat[k - 1] or (
                ground.ndim == 3 and (rim[hemmed].all() or shares.sum() < 0.3)
            )
            if error < np.linalg.norm(parts[k - 1]) / 4 and (is_coat or is_fringe):
                if 3 * hemmed.sum() > sizes[met].sum():
                    raise ValueError(_COATS)
                kept[hemmed] = 0
    return kept
