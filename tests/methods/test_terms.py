"""For each part of `combined`, a scene on which it does worse without it."""

import numpy as np
import pytest

from benchmarks.strokes import simulated_strokes
from segcore import iou, samples, segment
from segcore.methods.combined import Combined


@pytest.mark.parametrize(
    ("without", "name", "strokes", "loss"),
    [
        ({"walk": 0}, "zebra", 2, 0.3),
        ({"color": 0}, "brightness", 0, 0.02),
        ({"frame": 0}, "brightness", 2, 0.1),
        ({"extent": 0}, "brightness", 4, 0.08),
        ({"rounds": 1}, "camouflage", 3, 0.01),
        ({"band": 0}, "brightness", 1, 0.05),
        ({"nearby": 0}, "zebra", None, 0.005),
        ({"pixel_color": 0}, "zebra", None, 0.004),
        ({"smoothness": 0}, "brightness", 1, 0.05),
    ],
    ids=str,
)
def test_each_part_earns_its_place(without, name, strokes, loss):
    sample = samples.load(name)
    image, seeds, truth = sample.image, sample.seeds, sample.truth
    if strokes is not None:
        seeds = simulated_strokes(truth, np.random.default_rng(strokes))
    whole, less = (iou(segment(image, seeds, **p).labels, truth) for p in ({}, without))
    assert less < whole - loss


@pytest.mark.parametrize("term", ["spread", "probe"])
def test_further_features_find_what_colour_cannot(term):
    truth = np.where(np.arange(120) < 30, 1, 2) * np.ones((60, 1), int)
    features = np.random.default_rng(0).normal(0, 3, (60, 120, 4)).astype(np.float32)
    features[..., 3] = 8 * truth
    seeds = np.zeros(truth.shape, np.uint8)
    seeds[10:50, 5], seeds[10:50, 114] = 1, 2
    whole, less = (
        iou(Combined(features, superpixels=200, extra=3, **{term: w})(seeds)[0], truth)
        for w in (8, 0)
    )
    assert less < 0.8 < 0.9 < whole
