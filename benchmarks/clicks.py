"""The click protocol: how many corrections does a simulated user need to reach a given IoU?"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy import ndimage
from skimage.draw import disk
from tqdm import tqdm

from benchmarks.accuracy import mean_by_half
from benchmarks.datasets import Case, in_sets
from benchmarks.variant import Variant
from segcore import Result, iou

BACKGROUND, OBJECT = 1, 2
RADIUS, MOST_CLICKS, GOALS = 5, 20, (85, 90)
STARTS = ("frame", "nothing")


def clicks(variants: Mapping[str, Variant], cases: list[Case]) -> dict[str, Any]:
    """For each variant, start and goal: the mean clicks, and the cases that never got there."""
    cases = in_sets(cases, ["sparse"])  # for its images and truth; the strokes are not used
    curves: dict[str, dict[str, list]] = defaultdict(lambda: defaultdict(list))
    for case in tqdm(cases, unit="image", leave=False):
        image, truth = case.image(), case.truth()
        for name, variant in variants.items():
            solve = variant.prepare(image)
            for start in STARTS:
                curves[name][start].append(simulate(solve, truth, start))
    halves = [case.half for case in cases]
    return {
        name: {start: summary(found, halves) for start, found in starts.items()}
        for name, starts in curves.items()
    }


def summary(curves: list[list[float]], halves: list[str]) -> dict[str, Any]:
    """A case that never reaches a goal counts as `MOST_CLICKS`."""
    goals = {}
    for goal in GOALS:
        needed = [next((n for n, score in enumerate(c, 1) if score >= goal), None) for c in curves]
        means = mean_by_half([n or MOST_CLICKS for n in needed], halves)
        goals[str(goal)] = {"clicks": means, "failures": needed.count(None)}
    return goals


def simulate(solve: Callable[[np.ndarray], Result], truth: np.ndarray, start: str) -> list[float]:
    """The IoU, in per cent, after each click. `solve` sees the clicks and nothing else."""
    seeds = np.zeros(truth.shape, np.uint8)
    if start == "frame":
        seeds[[0, -1]] = seeds[:, [0, -1]] = BACKGROUND
    labels, curve = np.full(truth.shape, BACKGROUND), list[float]()
    while len(curve) < MOST_CLICKS and max(curve, default=0) < max(GOALS):
        centre = next_click(labels, truth)
        # The disc is not trimmed to the truth, which would give the boundary away.
        seeds[disk(centre, RADIUS + 0.01, shape=seeds.shape)] = truth[centre]
        if (seeds == BACKGROUND).any() and (seeds == OBJECT).any():
            labels = solve(seeds).labels
        else:
            labels = np.full(truth.shape, seeds.max())
        curve.append(100 * iou(labels, truth))
    return curve


def next_click(labels: np.ndarray, truth: np.ndarray) -> tuple[int, int]:
    """The centre of the largest error: the wrong pixel that lies deepest in its region."""
    errors = [np.pad((truth == label) & (labels != label), 1) for label in (BACKGROUND, OBJECT)]
    depth = np.maximum(*map(ndimage.distance_transform_edt, errors))[1:-1, 1:-1]
    return divmod(int(depth.argmax()), truth.shape[1])
