"""Follow wires, whiskers and cracks, which a reduced copy or superpixels lose, on the real pixels.

A label grows through any pixel that has its seeds' colours and stands out from the ground round
it. The ground is a median over a block, so only what fills less than half a block can stand out.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from segcore.checks.units import own_features
from segcore.jit import inlined, kernel
from segcore.kmeans import group_means, kmeans, thinned

BLOCK = 24  # a side, in pixels and then in cells, since superpixels lose parts many cells wide
SAMPLES = 8  # a block is judged from this many rows and columns
SEEDS = 1000  # pixels enough for a statistic
COLORS = 8  # k-means centres for each label's seeds
# These compare squared distances.
STANDS_OUT = 16.0  # times the ground's own median; under 1 % of noise gets so far
NEARER = 0.6  # to the label than to the ground: a pixel on a thin part's edge is a blend of both
GAP = 2  # a step is this long once under way, so that one noisy pixel does not end a line
PATCH = 12  # cells a side; a seeded cell is judged with those in the nine patches round it
DILUTED = 1.5  # in Lab, a visible difference between such cells and the seeds in them, on average
SHARED = 6.0  # how many cells' worth of that difference must agree


class _Scene(NamedTuple):
    image: np.ndarray
    labels: np.ndarray
    seeds: np.ndarray
    palettes: np.ndarray  # (L + 1, COLORS, channels)
    grounds: np.ndarray  # (block rows, block columns, L + 1, channels): each label's median
    spreads: np.ndarray  # ... and the median squared distance from it; 0 until needed, -1 if none
    block: int
    least_spread: float


def without_traces(seeds: np.ndarray, colors: np.ndarray, copy: np.ndarray) -> np.ndarray:
    """A copy's seeds, but for those along a part too thin for it to show in its true `colors`.

    From them, a method would learn that the label looks like the ground.
    """
    rows, columns = np.nonzero(seeds)
    real, seen = (own_features(values[rows, columns][None])[0] for values in (colors, copy))
    errors, patch = real - seen, (rows // PATCH, columns // PATCH)
    sums = np.zeros((*seeds[::PATCH, ::PATCH].shape, 2 + errors.shape[1]))
    np.add.at(sums, patch, np.column_stack([np.ones(len(rows)), (errors**2).sum(axis=1), errors]))
    sums = ndimage.correlate(sums, np.ones((3, 3, 1)), mode="constant")[patch]
    count, squares, total = sums[:, 0], sums[:, 1], np.square(sums[:, 2:]).sum(axis=1)
    # Errors from noise or texture cancel, so the square of their sum is about that of each, summed.
    traced = (total > SHARED * squares) & (total > (DILUTED * count) ** 2)
    traced &= np.linalg.norm(errors, axis=1) > DILUTED / 2  # a cell within a stroke is true to it
    kept = seeds.copy()
    kept[rows[traced], columns[traced]] = 0
    return kept if kept.any() else seeds


def any_thin_label(labels: np.ndarray, seeds: np.ndarray) -> bool:
    """Whether some label is narrower than a block at most of its seeds."""
    rows, columns = np.divmod(thinned(np.flatnonzero(seeds > 0), SEEDS), seeds.shape[1])
    numbers, steps = seeds[rows, columns], np.array([[-BLOCK // 2], [BLOCK // 2]])
    down = labels[(rows + steps).clip(0, len(labels) - 1), columns]
    across = labels[rows, (columns + steps).clip(0, labels.shape[1] - 1)]
    narrow = (down != numbers).all(axis=0) | (across != numbers).all(axis=0)
    return bool((2 * np.bincount(numbers, narrow) > np.bincount(numbers)).any())


def grow_thin_parts(
    labels: np.ndarray, image: np.ndarray, seeds: np.ndarray, reduction: float
) -> np.ndarray:
    """Labels 1..L with their thin parts, for a copy that was `reduction` times smaller a side."""
    seeded = np.flatnonzero(seeds != 0)
    numbers, pixels = seeds.ravel()[seeded], image.reshape(seeds.size, -1)
    palettes = np.zeros((int(numbers.max()) + 1, COLORS, image.shape[2]))
    for label in range(1, len(palettes)):
        points = pixels[thinned(seeded[numbers == label], SEEDS)].astype(np.float32)
        means, sizes = group_means(points, kmeans(points, COLORS), COLORS)
        palettes[label] = np.where(sizes[:, None] > 0, means, means[sizes.argmax()])
    visible = 2.55 if image.dtype == np.uint8 else 1.0  # a step of 1 in Lab
    for block in sorted({BLOCK, round(BLOCK * reduction)}, reverse=True):
        shape = (math.ceil(len(image) / block), math.ceil(image.shape[1] / block), len(palettes))
        grounds = np.zeros((*shape, image.shape[2]), np.float32), np.zeros(shape, np.float32)
        scene = _Scene(image, labels, seeds, palettes, *grounds, block, visible**2)
        labels = _grow(scene, _rims(labels))
    return labels


def _rims(labels: np.ndarray) -> np.ndarray:
    """The flat indices of the pixels on both sides of each boundary."""
    flat, width = labels.ravel(), labels.shape[1]
    across, down = (np.flatnonzero(flat[step:] != flat[:-step]) for step in (1, width))
    across = across[(across + 1) % width > 0]
    return np.concatenate([across, across + 1, down, down + width])


@kernel
def _grow(scene: _Scene, starts: np.ndarray) -> np.ndarray:
    """Flood each start's label through whatever belongs to it."""
    labels, grown, taken = scene.labels, scene.labels.copy(), scene.seeds > 0
    height, width = labels.shape
    for start in starts:
        top, left = divmod(start, width)
        label, part, length = labels[top, left], [(top, left)], 0
        for row, column in part:
            reach = GAP if len(part) > 1 else 1
            length = max(length, abs(row - top), abs(column - left))
            for y in range(max(row - reach, 0), min(row + reach + 1, height)):
                for x in range(max(column - reach, 0), min(column + reach + 1, width)):
                    if labels[y, x] != label and not taken[y, x] and _belongs(scene, y, x, label):
                        taken[y, x] = True
                        part.append((y, x))
        if length >= scene.block:  # in a photo, anything shorter is more often a speck
            for y, x in part[1:]:
                grown[y, x] = label
    return grown


@inlined
def _belongs(scene: _Scene, y: int, x: int, label: int) -> bool:
    """Whether a pixel is unlike its holder's ground in nine blocks round it, but like `label`."""
    holder, pixel = scene.labels[y, x], scene.image[y, x]
    to_label = _nearest(pixel, scene.palettes[label])
    to_holder = _nearest(pixel, scene.palettes[holder])
    row, column, noise = y // scene.block, x // scene.block, np.inf
    for i in range(max(row - 1, 0), min(row + 2, scene.spreads.shape[0])):
        for j in range(max(column - 1, 0), min(column + 2, scene.spreads.shape[1])):
            spread = _spread(scene, i, j, holder)
            if spread > 0:
                to_ground = _distance(pixel, scene.grounds[i, j, holder])
                if to_ground < STANDS_OUT * spread or to_label > NEARER * to_ground:
                    return False
                noise = min(noise, spread)
    if noise < np.inf:  # both labels may have seeds of this colour: it is the one it is joined to
        return to_label < to_holder + STANDS_OUT * noise
    # The holder is itself the thin part, and may have been drawn too wide.
    spread, ground = _spread(scene, row, column, label), scene.grounds[row, column, label]
    plain = 0 < STANDS_OUT * spread < _nearest(ground, scene.palettes[holder])
    return plain and _distance(pixel, ground) < to_holder


@inlined
def _spread(scene: _Scene, i: int, j: int, label: int) -> float:
    """A block's spread, measured along with its ground when first needed."""
    if scene.spreads[i, j, label] == 0:
        _measure_ground(scene, i, j, label)
    return scene.spreads[i, j, label]


@kernel
def _measure_ground(scene: _Scene, i: int, j: int, label: int) -> None:
    """A block has a ground for the label that holds at least half of it."""
    height, width, channels = scene.image.shape
    points, count = np.empty((channels, SAMPLES**2), np.float32), 0
    for sample in range(SAMPLES**2):
        # On a slanted lattice, so that no one row or column of pixels counts for many.
        down, across = sample, sample % SAMPLES * SAMPLES + sample // SAMPLES
        y = min(i * scene.block, max(height - scene.block, 0)) + down * scene.block // SAMPLES**2
        x = min(j * scene.block, max(width - scene.block, 0)) + across * scene.block // SAMPLES**2
        if scene.labels[y % height, x % width] == label:
            for channel in range(channels):
                points[channel, count] = scene.image[y % height, x % width, channel]
            count += 1
    scene.spreads[i, j, label] = -1
    if 2 * count >= SAMPLES**2:
        ground, distances = scene.grounds[i, j, label], np.empty(count, np.float32)
        for channel in range(channels):
            ground[channel] = np.median(points[channel, :count])
        for index in range(count):
            distances[index] = _distance(points[:, index], ground)
        scene.spreads[i, j, label] = max(np.median(distances), scene.least_spread)


@inlined
def _nearest(color: np.ndarray, palette: np.ndarray) -> float:
    least = np.inf
    for k in range(COLORS):
        least = min(least, _distance(color, palette[k]))
    return least


@inlined
def _distance(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for channel in range(len(first)):
        total += (first[channel] - second[channel]) ** 2
    return total
