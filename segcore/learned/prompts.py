"""Segment Anything takes a few points, not strokes. A place is (row, column) as fractions of 1."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from segcore.kmeans import group_means, thinned

Prompt = tuple[tuple[float, float, int], ...]  # places, each with one of these kinds:
OUTSIDE, INSIDE, TOP_LEFT, BOTTOM_RIGHT = range(4)  # the last two make a box
APART = 0.04  # points nearer than this would say the same thing twice
STRAY = 0.015  # this share of the seeds may be a stroke's tip, across a border by accident


class Answer(NamedTuple):
    """The network's answer to one prompt."""

    masks: np.ndarray  # (4, n, n) log-odds, on a square grid that covers the image
    expected_ious: np.ndarray  # (4,): what it thinks of each


def places(marked: np.ndarray) -> np.ndarray:
    """(n, 2): the places of up to a thousand of the pixels of an (H, W) mask."""
    pixels = np.unravel_index(thinned(np.flatnonzero(marked), 1000), marked.shape)
    return (np.column_stack(pixels) + 0.5) / marked.shape


def prompt(seeds: np.ndarray, count: int, kind: int = INSIDE) -> Prompt:
    """Up to `count` of these places, spread over them by k-means from farthest points."""
    centres = seeds[cdist(seeds.mean(axis=0)[None], seeds).argmin(axis=1)]
    while len(centres) < count and (gaps := cdist(centres, seeds).min(axis=0)).max() > APART:
        centres = np.vstack([centres, seeds[gaps.argmax()]])
    for _ in range(5):
        means, sizes = group_means(seeds, cdist(centres, seeds).argmin(axis=0), len(centres))
        centres = means[sizes > 0]
    chosen = seeds[cdist(centres, seeds).argmin(axis=1)]  # a curve's mean is not on the curve
    return tuple((row, column, kind) for row, column in chosen.tolist())


def corrections(mask: np.ndarray, inside: np.ndarray, outside: np.ndarray) -> Prompt:
    """Up to two points on the seeds that a mask misses, and two on those onto which it leaks."""
    points: Prompt = ()
    for kind, seeds in (INSIDE, inside), (OUTSIDE, outside):
        if (wrong := covers(mask, seeds) != (kind == INSIDE)).mean() > STRAY:
            points += prompt(seeds[wrong], 2, kind)
    return points


def covers(mask: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """Whether a mask of log-odds holds each of these places."""
    rows, columns = (seeds * mask.shape).astype(int).T
    return mask[rows, columns] > 0


def fit(mask: np.ndarray, inside: np.ndarray, outside: np.ndarray, leak: float = 1.0) -> float:
    """The share of its label's seeds that a mask holds, less `leak` times that of the others'."""
    return float(covers(mask, inside).mean() - leak * covers(mask, outside).mean())
