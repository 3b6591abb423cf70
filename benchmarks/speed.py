"""Processor times. Rivals take turns on each input, so a slow spell hits them all alike."""

import math
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import eikonalfm
import numpy as np
import skfmm
from scipy import ndimage
from tqdm import tqdm

from benchmarks.clicks import clicked, next_click
from benchmarks.datasets import Case, in_sets
from benchmarks.peers import GrabCut
from benchmarks.variant import Variant, labels_of
from segcore import arrival_time, samples

REPEATS = 3
# (megapixels, the fastest speed over the slowest, whether the speed is smooth or white noise)
SPEED_MAPS = ((0.15, 6, True), (1, 6, True), (4, 6, True), (1, 10**6, True), (1, 10**6, False))


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """The function's result, and the milliseconds that it took."""
    start = process_time()
    return function(*arguments), 1000 * (process_time() - start)


def best_of_turns(calls: Mapping[str, Callable[[], Any]]) -> dict[str, float]:
    rounds = [{name: timed(call)[1] for name, call in calls.items()} for _ in range(REPEATS)]
    return {name: round(min(times[name] for times in rounds), 2) for name in calls}


def speed(variants: Mapping[str, Variant], cases: list[Case], every: int = 3) -> dict[str, Any]:
    """Milliseconds for each case: a whole call, then a stroke that corrects its largest error.

    Each row keeps the times of GrabCut from its own run: one iteration, and one on kept models.
    """
    turns = {"GrabCut": Variant(GrabCut, staged=True), **variants}
    scene = samples.shapes()  # warming up on a case would leave its learned features cached
    for variant in turns.values():
        variant.prepare(scene.image)(scene.seeds)
    times: dict[str, Any] = defaultdict(lambda: defaultdict(list))
    for case in tqdm(in_sets(cases, ["sparse"])[::every], unit="image", leave=False, disable=None):
        image, seeds, truth = case.image(), case.seeds("sparse"), case.truth()
        for name, variant in turns.items():
            solve, preparing = timed(variant.prepare, image)
            answer, solving = timed(solve, seeds)
            times[name]["whole"].append(round(preparing + solving, 1))
            if variant.staged or isinstance(variant.method, str):
                centre = next_click(labels_of(answer), truth)
                more = clicked(seeds, centre, truth[centre])
                times[name]["stroke"].append(round(timed(solve, more)[1], 1))
    return {name: {"own": own, "GrabCut": times["GrabCut"]} for name, own in times.items()}


def labels(variants: Mapping[str, Variant], _: list[Case]) -> dict[str, Any]:
    """Milliseconds for a further stroke, with the same 24 strokes as two labels and as 24."""
    image = samples.load("coffee").image
    height, width = image.shape[:2]
    starts = [(width * (x + 0.25) / 6, height * (y + 0.5) / 4) for x in range(6) for y in range(4)]
    lines = {label: [[(x, y), (x + width / 12, y)]] for label, (x, y) in enumerate(starts, 1)}
    many = samples.draw_strokes(image.shape, lines)
    two = (many + 11) // 12  # the left half against the right
    rows = {}
    for name, variant in variants.items():
        solve = variant.prepare(image)  # one for both, so that it cannot reuse its last answer
        rows[name] = best_of_turns({"2": partial(solve, two), "24": partial(solve, many)})
    return rows


def eikonal(*_: Any) -> dict[str, Any]:
    """`arrival_time` beside eikonalfm and scikit-fmm, at first order, from one central source."""
    rows = {}
    for megapixels, span, smooth in SPEED_MAPS:
        side = round(math.sqrt(megapixels * 1e6))
        field = np.random.default_rng(0).random((side, side))
        field = ndimage.gaussian_filter(field, 8 if smooth else 0)
        speeds = float(span) ** ((field - field.max()) / np.ptp(field))
        centre, sources = (side // 2, side // 2), np.zeros((side, side), bool)
        sources[centre] = True
        solvers: dict[str, Callable[[], np.ndarray]] = {
            "segcore": partial(arrival_time, speeds, sources),
            "eikonalfm": partial(eikonalfm.fast_marching, speeds, centre, (1, 1), 1),
            "scikit-fmm": partial(skfmm.travel_time, 1.0 - sources, speeds, order=1),
        }
        reference = solvers["eikonalfm"]()
        gap = np.abs(solvers["segcore"]() - reference).max() / reference.max()
        name = f"{megapixels} megapixels, {'smooth' if smooth else 'noise'}, 1 : {span:,}"
        rows[name] = {"ms": best_of_turns(solvers), "error": float(f"{gap:.2g}")}
    return rows


def startup(variants: Mapping[str, Variant], _: list[Case]) -> dict[str, Any]:
    """Seconds by the clock in a new process: imports, and first calls on a cold and warm cache."""
    rows = {}
    for statement in ("import segcore", "from skimage.segmentation import random_walker"):
        rows[statement] = {"warm_s": min(_in_new_process("", statement) for _ in range(REPEATS))}
    setup = "import segcore, segcore.samples; scene = segcore.samples.shapes()"
    for name, variant in variants.items():
        call = f"segcore.segment(scene.image, scene.seeds, {variant.method!r})"
        with TemporaryDirectory() as cache:
            cold, warm = (_in_new_process(setup, call, NUMBA_CACHE_DIR=cache) for _ in range(2))
        rows[f"first call of {name}"] = {"cold_s": cold, "warm_s": warm}
    return rows


def _in_new_process(setup: str, statement: str, **environment: str) -> float:
    program = f"import timeit; print(timeit.timeit({statement!r}, {setup!r}, number=1))"
    output = subprocess.check_output([sys.executable, "-c", program], env=os.environ | environment)
    return round(float(output), 3)
