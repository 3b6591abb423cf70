"""Read strokes by one rule: a stroke is where the file differs from its ground, its colour is
that of its core, and only the core becomes seeds. What the rule does not explain is refused.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from .inks import has_second_coat, separate
from .pixels import CLEAR, OWN, at, codes, gap, grown, hues, spread, total

Strokes = tuple[np.ndarray, np.ndarray]  # K colours, and a map in which k means colors[k - 1]
_DECODERS = 6  # the levels by which two programs' readings of one JPEG may differ
_DAB = 9  # cells; a smaller blemish is overlooked
_OTHER = "These are not strokes in up to 24 colours. Is it another picture, or an edited photo?"
_FAINT = "A stroke is too faint, tiny, or close to the colour under it. Use a bold, opaque brush."
_SHADES = "Soft strokes of the same hue may be one label or two. Use distinct hues, and one brush."
_COATS = "A colour lies only where strokes meet, and may be their overlap. Use an opaque brush."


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
    if not on_photo and ground[3] and len(colors) <= 12 and has_second_coat(colors, ground, 0.009):
        _chosen(colors, which, np.ones(12, bool), ground)  # refuses it where strokes meet
    return colors, which


def soft_strokes(pixels: np.ndarray, ground: np.ndarray, resaved: np.ndarray) -> Strokes:
    """The cores of strokes that are anti-aliased, feathered, translucent or compressed."""
    # The mean of a cell of 3 × 3 pixels keeps a mixture a mixture, and undoes JPEG's ripples.
    pictures = [Image.fromarray(np.array(a, ndmin=3, copy=None)) for a in (pixels, ground, resaved)]
    file, under, saved = (np.asarray(each.convert("RGBa").reduce(3)) for each in pictures)
    on_photo, is_clear = ground.ndim == 3, not ground[..., 3].any()
    change, sharp = gap(file, under), pixels[..., 3] if is_clear else gap(pixels, resaved)
    residue = np.minimum(change, gap(file, saved))  # what saving alone does not explain
    typical = np.sort(change, axis=None, kind="stable")[: change.size // 2 + 1].mean()
    noise: np.ndarray | int = 2 if on_photo else 4
    if on_photo and typical > 0.02:  # a compressed photo, which errs most at its edges
        noise = gap(spread(under, 1), CLEAR) // 8 + np.uint8(min(3 + 4 * typical, 32))
    changed = (residue > noise) & (change > grown(change, 5) // 5)  # a stroke echoes in its block
    middles = changed & (change // 2 > noise) & (change > grown(change, 1) // 3 * 2)
    inks, ink_at, amount, fits = separate(file, under, changed, middles)
    tones, beneath = (np.asarray(Image.fromarray(each).convert("L")) for each in (file, under))
    is_even = spread(np.roll(np.array(pictures[0].convert("L")), -1, (0, 1)), 1)[::3, ::3] < 48
    peak = grown(sharp, 2)[::3, ::3]
    # A photo's detail betrays a pale ink, unless it is compressed. Coloured paper disguises one.
    faint = (40 if np.median(change) else 24) if on_photo else 40 + min(np.ptp(ground[:3]), 48)
    visible = middles & fits & (peak > faint)
    paints, (which, edge, weak) = [], np.zeros((3, *change.shape), np.uint8)
    for k in np.unique(ink_at[visible]):
        if not (stroke := total(ink_at == k, visible) > (not on_photo)).any():
            continue  # a lone cell may be where two regions of a map mix
        level = stroke * (amount if on_photo else change)
        slopes = spread(level, 1)[stroke] + 1e-3
        flank = 1 + int(level.max() * slopes.sum() / (slopes @ slopes))  # height over slope
        # Within sharp edges, a level patch is a crest of its own, even beside a higher one.
        terrace = grown(level * (visible & (spread(level, 1) < 12)), 1) * (flank + 2 * on_photo < 3)
        crest = np.where(terrace, terrace, grown(level, flank))
        top = stroke & (level >= crest - crest // 10)
        core = np.maximum(0.4 * crest[stroke], 0.3 * on_photo * np.quantile(level[stroke], 0.95))
        edge[stroke] = (change[stroke] * core / level[stroke].clip(1)).clip(12, 255)
        inner = stroke & (is_even | (np.median(terrace[stroke]) == 0))
        shades = [] if is_clear else _flat_shades(inner, top & is_even, tones, beneath)
        for shade in sorted(shades, key=lambda each: level[each].mean()):
            paints.append((np.median(at(file, shade), axis=0), True))
            which[stroke & (grown(shade, 1) | grown(shade, 2 * flank) & (which == 0))] = len(paints)
        if not shades:
            color = inks[k - 1] if on_photo else np.median(at(file, top), axis=0)
            paints.append((color / color[3] * 255, is_clear and color[3] > 240))
        if len(shades) < 2:  # a weaker part may be another shade, unless its alpha shows why
            which[stroke], height = len(paints), crest if on_photo else peak
            lack = np.quantile(height[top], 0.8) / height[top].clip(1) - 1
            weak[top] = (lack > 1 / 3) & (lack * change[top] > 12) & (not is_clear) | ~fits[top]
            weak[stroke] &= (3 * total(stroke, weak) > total(stroke, top))[stroke]  # no taper
    colors = np.rint([color for color, _ in paints]).astype(np.uint8).reshape(-1, 4)
    are_flat = np.array([is_flat for _, is_flat in paints], bool)
    if len(inks) > 24 or (changed.mean() > 0.75 and np.median(spread(tones, 1)) > 2):
        raise ValueError(_OTHER)  # regions that fill the picture would be flat
    which = _chosen(colors, which, are_flat, under)
    # Left over are strong changes with no seeds near, and patches, however faint, with none.
    limit = (2 if resaved is ground else 4) + 4 * np.quantile(residue * ~grown(which > 0, 5), 0.95)
    lost = (middles | changed & ~fits) & ~(near := grown(which > 0, 3)) & (change > _DECODERS)
    lost |= (trace := on_photo & (residue > limit)) & (total(grown(trace, 1), near) == 0)
    if len(inks) and total(grown(lost, 3), lost).max() > _DAB:
        raise ValueError(_FAINT)
    sizes, hue = np.bincount(which[which > 0] - 1), hues(colors, ground)
    j, k = np.flatnonzero(sizes)[np.array(np.triu_indices(sum(sizes > 0), 1))]  # every pair
    turn, apart = abs(hue[j] - hue[k]), gap(colors[j], colors[k])
    # Only flat paint shows its exact shade, and a small stroke's hue is unsure.
    least = np.where(are_flat[j] & are_flat[k], 40 if on_photo else 20, 96)
    are_distinct = (apart > least) & (are_flat[j] & are_flat[k] | (turn < 6))
    are_distinct |= turn > 20 + 200 / np.minimum(sizes[j], sizes[k])
    if not are_distinct.all() or weak[which > 0].sum() > _DAB:
        raise ValueError(_SHADES)
    cells = np.array([np.where(changed, each, grown(each, 1)) for each in (which, edge)])
    cells = cells.repeat(3, 2).repeat(3, 1)[:, : len(sharp), : sharp.shape[1]]
    seeds = cells[0] * (sharp >= cells[1])
    for k in np.unique(which[(which > 0) & (grown(which, 2) != -grown(-which, 2))]):
        near = grown(cells[0] == k, 6) & (seeds > 0)  # where paints meet, a cell is too coarse
        seeds[near] = np.where(gap(at(pixels, near), colors[k - 1]) < 12, k, seeds[near])
    return colors, seeds


def _flat_shades(stroke: np.ndarray, top: np.ndarray, tones: np.ndarray, under: np.ndarray) -> list:
    """Pink is only thin red, unless it lies flat: as a spike in the histogram of lightness."""
    flat = np.convolve(np.bincount(tones[top], minlength=256), np.ones(9), "same")
    every = np.convolve(np.bincount(tones[stroke], minlength=256), np.ones(35), "same")
    spike_of, count = ndimage.label(ndimage.maximum_filter(flat > 0.3 * every + 2, 7))
    shades = [top & (spike_of == k + 1)[tones] for k in range(count)]
    # On a photo it must also hide the detail, which over a plain patch cannot be known.
    cov = [np.cov(under[s], tones[s])[0] + 4 if under.size > 1 else (1, 0) for s in shades]
    return [s for s, (detail, shown) in zip(shades, cov, strict=True) if abs(shown) < detail / 16]


def _chosen(colors: NDArray, which: NDArray, are_flat: NDArray, ground: NDArray) -> NDArray:
    """Drop the mixtures that are hemmed in by larger strokes. Refuse those that may be labels."""
    kept, sizes = which.copy(), np.bincount(which[which > 0])
    is_paint = np.ptp(colors[:, :3], axis=1).any()  # and not grey ids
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
            is_coat = ground.size == 4 and has_second_coat(colors[[k - 1, *met - 1]], ground, 0.04)
            is_coat = is_coat and 1.1 < shares.sum() < 2.2 and not which[grown(hemmed, 2)].all()
            is_fringe = ground.ndim == 3 and (rim[hemmed].all() or shares.sum() < 0.3 * is_paint)
            if error < np.linalg.norm(parts[k - 1]) / 4:
                if is_fringe or (not are_flat[k - 1] and 3 * hemmed.sum() < sizes[met].sum()):
                    kept[hemmed] = 0
                elif not are_flat[k - 1] or (is_coat and is_paint):
                    raise ValueError(_COATS)
    return kept
