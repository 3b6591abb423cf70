"""Wall-clock times. Rivals take turns on each input, so a slow spell hits them all alike."""

import math
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import eikonalfm
import numpy as np
import skfmm
from scipy import ndimage
from tqdm import tqdm

from benchmarks.datasets import Case, in_sets
from benchmarks.variant import Variant
from segcore import arrival_time, samples

REPEATS = 3
# (megapixels, the fastest speed over the slowest, whether the speed is smooth or white noise)
SPEED_MAPS = ((0.15, 6, True), (1, 6, True), (4, 6, True), (1, 10**6, True), (1, 10**6, False))


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """The function's result, and the milliseconds that it took."""
    start = perf_counter()
    return function(*arguments), 1000 * (perf_counter() - start)


def best_of_turns(calls: Mapping[str, Callable[[], Any]]) -> dict[str, float]:
    rounds = [{name: timed(call)[1] for name, call in calls.items()} for _ in range(REPEATS)]
    return {name: round(min(times[name] for times in rounds), 2) for name in calls}


def speed(variants: Mapping[str, Variant], cases: list[Case]) -> dict[str, Any]:
    """Mean milliseconds over the sparse set: a whole call and, for ours, a further stroke."""
    cases = in_sets(cases, ["sparse"])
    variants = {name: v for name, v in variants.items() if v.sets is None or "sparse" in v.sets}
    scene = samples.shapes()  # warming up on a case would leave its learned features cached
    for variant in variants.values():
        variant.prepare(scene.image)(scene.seeds)
    times = defaultdict(list)
    for case in tqdm(cases, unit="image", leave=False):
        image, seeds = case.image(), case.seeds("sparse")
        for name, variant in variants.items():
            solve, preparing = timed(variant.prepare, image)
            solving = timed(solve, seeds)[1]
            times[name].append((preparing + solving, solving))
    rows = {}
    for name, found in times.items():
        whole, stroke = np.mean(found, axis=0).round(2).tolist()
        is_ours = isinstance(variants[name].method, str)
        rows[name] = {"whole_ms": whole, "stroke_ms": stroke if is_ours else None}
    return rows


def labels(variants: Mapping[str, Variant], _: list[Case]) -> dict[str, Any]:
    """Milliseconds for a further stroke, with the same eight strokes as two labels and as eight."""
    image = samples.load("coffee").image
    height, width = image.shape[:2]
    starts = [(width * (x + 0.25) / 4, height * (y + 0.5) / 2) for x in range(4) for y in range(2)]
    lines = {label: [[(x, y), (x + width / 8, y)]] for label, (x, y) in enumerate(starts, 1)}
    eight = samples.draw_strokes(image.shape, lines)
    two = (eight + 3) // 4  # the left half against the right
    rows = {}
    for name, variant in tqdm(variants.items(), leave=False):
        solve = variant.prepare(image)
        rows[name] = best_of_turns({"2": partial(solve, two), "8": partial(solve, eight)})
    return rows


def eikonal(*_: Any) -> dict[str, Any]:
    """`arrival_time` beside eikonalfm and scikit-fmm, at first order, from one central source."""
    rows = {}
    for megapixels, span, smooth in tqdm(SPEED_MAPS, leave=False):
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
    """Seconds in a new process: imports, and a first call with numba's cache empty, then full."""
    rows = {}
    for statement in ("import segcore", "from skimage.segmentation import random_walker"):
        rows[statement] = {"warm_s": min(_in_new_process("", statement) for _ in range(REPEATS))}
    setup = "import segcore, segcore.samples; scene = segcore.samples.shapes()"
    for name, variant in tqdm(variants.items(), leave=False):
        call = f"segcore.segment(scene.image, scene.seeds, {variant.method!r})"
        with TemporaryDirectory() as cache:
            cold, warm = (_in_new_process(setup, call, NUMBA_CACHE_DIR=cache) for _ in range(2))
        rows[f"first call of {name}"] = {"cold_s": cold, "warm_s": warm}
    return rows


def _in_new_process(setup: str, statement: str, **environment: str) -> float:
    program = f"import timeit; print(timeit.timeit({statement!r}, {setup!r}, number=1))"
    output = subprocess.check_output([sys.executable, "-c", program], env=os.environ | environment)
    return round(float(output), 3)
