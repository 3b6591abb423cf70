"""Score variants against the truth, and see whether their confidence predicts their errors."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

import numpy as np
from tqdm import tqdm

from benchmarks.datasets import Case
from benchmarks.variant import Variant
from segcore import Result, error, iou

CONFIDENCE_EDGES = (0.0, 0.5, 0.7, 0.9, 0.99, 1.0)


def accuracy(variants: Mapping[str, Variant], cases: list[Case]) -> dict[str, Any]:
    """For each variant: {"sets": {set: {"iou", "error", "cases"}}, "confidence"}, in per cent."""
    many_labels = _sets_with_many_labels(cases)
    scores: dict[str, dict[str, list]] = {name: defaultdict(list) for name in variants}
    tallies: dict[str, list[np.ndarray]] = defaultdict(list)

    def sets_for(variant: Variant, case: Case) -> list[str]:
        wanted = [s for s in case.seed_files if variant.sets is None or s in variant.sets]
        return [s for s in wanted if not (variant.two_labels_only and s in many_labels)]

    cases = [case for case in cases if any(sets_for(v, case) for v in variants.values())]
    for case in tqdm(cases, unit="image", leave=False):
        image, truth = case.image(), case.truth()
        # Image by image, so that the variants share the network's cached features.
        for name, variant in variants.items():
            prepared = cache(partial(variant.prepare, image))
            for set_name in sets_for(variant, case):
                seeds = case.seeds(set_name)
                labels = prepared()(seeds)
                if isinstance(labels, Result):
                    tallies[name].append(confidence_tally(labels, truth, seeds))
                    labels = labels.labels
                score = case.half, 100 * iou(labels, truth), 100 * error(labels, truth, seeds)
                scores[name][set_name].append(score)

    rows: dict[str, Any] = {}
    for name, variant in variants.items():
        if scores[name]:
            sets = {set_name: _summary(found) for set_name, found in scores[name].items()}
            rows[name] = {"parameters": dict(variant.parameters), "sets": sets}
        if tallies[name]:
            pixels, wrong = np.sum(tallies[name], axis=0).tolist()
            rows[name]["confidence"] = {"edges": CONFIDENCE_EDGES, "pixels": pixels, "wrong": wrong}
    return rows


def confidence_tally(result: Result, truth: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """(2, bins): how many scored, unseeded pixels fall in each bin, and how many are wrong."""
    counted = (truth > 0) & (seeds == 0)
    masks = counted, counted & (result.labels != truth)
    return np.array([np.histogram(result.confidence[m], CONFIDENCE_EDGES)[0] for m in masks])


def mean_by_half(values: Any, halves: Any) -> dict[str, float]:
    """The mean over all cases, and over each half that has any."""
    values, halves = np.asarray(values), np.asarray(halves)
    groups = {"all": values} | {half: values[halves == half] for half in ("tuning", "held_out")}
    return {name: round(float(group.mean()), 3) for name, group in groups.items() if len(group)}


def _summary(scores: list[tuple[str, float, float]]) -> dict[str, Any]:
    halves, ious, errors = zip(*scores, strict=True)
    means = {"iou": mean_by_half(ious, halves), "error": mean_by_half(errors, halves)}
    return {"cases": len(scores), **means}


def _sets_with_many_labels(cases: list[Case]) -> set[str]:
    return {s for c in cases for s in c.seed_files if np.count_nonzero(np.unique(c.seeds(s))) > 2}
