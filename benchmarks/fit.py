"""Fit `combined`'s weights and the methods' calibrations: `python -m benchmarks.fit [PART ...]`.

A part is a kind of features, "calibration", or "prompted" for that method's calibration. The
results go into fit.json, and a test holds the defaults to them. graz2 is never read.
"""

import argparse
import copy
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.datasets import EVERYWHERE, SCORED_BY_ERROR, Case, find_cases, in_sets
from benchmarks.expected_iou import Example, best_weights
from benchmarks.strokes import simulated_strokes
from segcore import Segmenter, confidence, error, iou
from segcore.baselines.intervals import paired_interval
from segcore.checks import as_rgb8
from segcore.methods.combined import Combined
from segcore.methods.parameters import DEFAULTS
from segcore.region_cut import seed_counts
from segcore.scale import enlarge, reduce_image, working_shape
from segcore.segmenter import prepare

FILE = Path(__file__).with_name("fit.json")
PHOTOS = ("sparse", "dense", "lasso", "pascal", "graz")
SETS = {"color": PHOTOS, "learned": PHOTOS, "texture": ("mosaics", "graz")}
SIMULATED = 2  # more sets of strokes for each image
LIKE_REAL = 0.1  # what one of those counts for: unlike people, they aim at nothing
FOLDS = 5
SHIFTS = [{"extent": e, "color": c} for e in (0, 0.3, 0.6) for c in (0, 0.25)]
OTHER_PARTS = ("frame", "band", "nearby", "pixel_color", "smoothness")


class Trial(NamedTuple):
    """One set of strokes on one image."""

    method: Combined
    image: int
    on: str  # the set, or "simulated"
    seeds: np.ndarray
    truth: np.ndarray


def trials(cases: list[Case], features: str) -> Iterator[Trial]:
    """The real and the simulated strokes of each case, at working size."""
    rng = np.random.default_rng(0)
    for number, case in enumerate(cases):
        image = as_rgb8(case.image())
        image = reduce_image(image, working_shape(image.shape))
        method = prepare(Combined, features, DEFAULTS.get(("combined", features), {}), image, image)
        ids = np.union1d(0, case.truth())
        truth, *real = (
            enlarge(np.searchsorted(ids, mask).astype(np.uint8), image.shape)
            for mask in (case.truth(), *map(case.seeds, case.seed_files))
        )
        simulated = [("simulated", simulated_strokes(truth, rng)) for _ in range(SIMULATED)]
        for on, seeds in [*zip(case.seed_files, real, strict=True), *simulated]:
            yield Trial(method, number, on, seeds, truth)


def weighed(method: Combined, weights: dict[str, Any]) -> Combined:
    """The same prepared image, with other parameters."""
    changed = copy.copy(method)
    vars(changed).update(weights)
    return changed


def fit(cases: list[Case], features: str) -> dict[str, Any]:
    """The weights; each set's score with weights from other images; and what each part is worth."""
    cases = in_sets(cases, SETS[features])
    runs, folders = list(trials(cases, features)), [case.image_file.parent for case in cases]
    found = [run.method.first_round(run.seeds) for run in runs]
    names = list(found[0].terms)
    counted = [
        (
            seed_counts(run.method.index, run.truth),
            seed_counts(run.method.index, run.seeds).sum(axis=1) > 0,
            # A small set counts like a large one.
            (LIKE_REAL if run.on == "simulated" else 1) / folders.count(folders[run.image]),
        )
        for run in runs
    ]

    def weights(fold: int | None = None, without: str = "") -> dict[str, float]:
        """Fit to the first round's terms; then to the last round's, which depend on that fit."""
        used = [k for k, run in enumerate(runs) if run.image % FOLDS != fold]
        kept = [name for name in names if name != without]

        def fitted(terms: Iterable[dict[str, np.ndarray]]) -> dict[str, float]:
            stacked = (np.dstack([each[name] for name in kept]) for each in terms)
            examples = [Example(x, *counted[k]) for k, x in zip(used, stacked, strict=True)]
            best = best_weights(examples).round(2).tolist()
            return dict.fromkeys(names, 0.0) | dict(zip(kept, best, strict=True))

        start = fitted(found[k].terms for k in used)
        return fitted(weighed(runs[k].method, start).refitted(found[k])[0] for k in used)

    sets, images = np.array([run.on for run in runs]), np.array([run.image for run in runs])
    real = np.flatnonzero(sets != "simulated")

    def scores(by_fold: list[dict[str, Any]], which: Iterable[int] = real) -> np.ndarray:
        """Each of these trials' IoU, or minus its error."""
        points = []
        for run, first in ((runs[k], found[k]) for k in which):
            method = weighed(run.method, by_fold[run.image % len(by_fold)])
            # Closing the frame changes the first round's walks.
            terms, mixtures = method.refitted(first) if method.frame else method.terms(run.seeds)
            labels = method.cut(method.weighted(terms), mixtures, run.seeds)
            wrong = run.on in SCORED_BY_ERROR
            points.append(-error(labels, run.truth, run.seeds) if wrong else iou(labels, run.truth))
        return 100 * np.array(points)

    def shifted(fitted: dict[str, float], shift: dict[str, float]) -> dict[str, float]:
        return {name: round(weight + shift.get(name, 0), 2) for name, weight in fitted.items()}

    # The smooth loss cannot see that the cut and `attached` remove the stray pieces that larger
    # weights of `extent` and `color` bring. So try a few of those on the real score.
    smooth = weights()
    tried = np.array([scores([shifted(smooth, shift)]) for shift in SHIFTS])
    shares = 1 / np.bincount(images[real])[images[real]]  # each photo counts once

    def finished(fitted: dict[str, float], fold: int | None = None) -> dict[str, float]:
        return shifted(fitted, SHIFTS[(tried @ (shares * (images[real] % FOLDS != fold))).argmax()])

    whole, folds = finished(smooth), [finished(weights(fold), fold) for fold in range(FOLDS)]
    print(features, whole, flush=True)
    validated = scores(folds)
    changes = {name: finished(weights(without=name)) | {name: 0} for name in names}
    changes |= {name: whole | {name: 0} for name in OTHER_PARTS if getattr(runs[0].method, name)}
    changes["refit"] = whole | {"rounds": 1}

    def by_image(weights: dict[str, Any]) -> np.ndarray:  # one photo's trials are not independent
        return np.bincount(images, scores([weights], range(len(runs)))) / np.bincount(images)

    full = by_image(whole)
    return {
        "weights": whole,
        "cross_validated": {
            on: round(abs(validated[sets[real] == on].mean()), 2) for on in SETS[features]
        },
        "without": {
            name: np.round(paired_interval(by_image(change), full), 2).tolist()
            for name, change in changes.items()
        },
    }


def calibration(
    cases: list[Case], method: str = "combined", everywhere: bool = False
) -> list[float]:
    """Logistic regression from `confidence.cues` to whether an unseeded pixel is right."""
    seen, cues, right = [], [], []

    def watched(labels: np.ndarray, evidence: np.ndarray) -> np.ndarray:
        seen.append((labels, original(labels, evidence)))
        return seen[-1][1]

    original, step = confidence.cues, confidence.STRIDE
    for case in cases:
        segmenter = Segmenter(case.image(), method, everywhere=everywhere)
        for seeds in map(case.seeds, case.seed_files):
            with patch.object(confidence, "cues", watched):
                segmenter(seeds)
            labels, values = seen[-1]  # one method may ask another first
            seen.clear()
            truth, free = (
                enlarge(m, labels.shape)[::step, ::step] for m in (case.truth(), seeds == 0)
            )
            ids, counted = np.union1d(0, seeds), free & (truth > 0)
            cues.append(values[counted][::7])
            right.append((ids[labels[::step, ::step]] == truth)[counted][::7])
    x, y = np.vstack(cues), np.concatenate(right)

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        z = x @ w
        return np.mean(np.logaddexp(0, z) - y * z), (expit(z) - y) @ x / len(y)

    return minimize(loss, np.zeros(3), jac=True).x.round(2).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*SETS, "calibration"])
    parser.add_argument("--data", type=Path, default=os.environ.get("SEGCORE_DATA"))
    options = parser.parse_args()
    if options.data is None:
        parser.error("name the folder of sets, with --data or SEGCORE_DATA")
    cases = find_cases(options.data)
    for part in options.parts:
        if part == "calibration":
            photos = in_sets(cases, ("sparse", "pascal", "graz", "lasso"))
            result: Any = {
                m: calibration(photos, m) for m in ("combined", "fast_marching", "graph_cut")
            }
            result["everywhere"] = calibration(in_sets(cases, EVERYWHERE), everywhere=True)
        elif part == "prompted":  # on its own, because it needs the network
            result = calibration(in_sets(cases, ("sparse", "pascal", "graz")), part)
        else:
            result = fit(cases, part)
        print(part, json.dumps(result), flush=True)
        stored = json.loads(FILE.read_text("utf-8")) if FILE.exists() else {}
        stored |= result if part == "color" else {part: result}
        FILE.write_text(json.dumps(stored, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
