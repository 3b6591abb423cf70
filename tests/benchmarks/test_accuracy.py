import numpy as np
import pytest

pytest.importorskip("tqdm")

from benchmarks.accuracy import accuracy, confidence_tally
from benchmarks.datasets import find_cases
from benchmarks.variant import Variant
from segcore import Result, error, samples, segment, segmenter


def right_on_even_widths(image, seeds):
    height, width = seeds.shape
    return np.ones_like(seeds) if width % 2 else samples.shapes(height, width).truth


def test_means_are_split_by_half_and_rows_keep_to_their_sets(make_set):
    make_set()
    cases = find_cases(make_set("graz", ("strokes",), labels=3))
    variants = {
        "two": Variant(right_on_even_widths, two_labels_only=True),
        "lasso": Variant(right_on_even_widths, sets=("lasso",)),
        "absent": Variant(right_on_even_widths, sets=("pascal",)),
    }
    rows = accuracy(variants, cases)
    sets = {name: set(row["sets"]) for name, row in rows.items()}
    assert sets == {"two": {"sparse", "lasso"}, "lasso": {"lasso"}}
    assert rows["two"]["sets"]["sparse"]["iou"] == {"all": 66.667, "tuning": 100, "held_out": 0}


def test_features_are_computed_once_an_image_and_change_no_score(make_set, monkeypatch):
    cases, calls, compute = find_cases(make_set()), [], segmenter.pixel_features
    monkeypatch.setattr(segmenter, "pixel_features", lambda *a: calls.append(1) or compute(*a))
    methods = ("combined", "fast_marching", "graph_cut")
    rows = accuracy({method: Variant(method, "texture") for method in methods}, cases)
    assert len(calls) == len(cases)
    image, seeds, truth = cases[1].image(), cases[1].seeds("sparse"), cases[1].truth()
    for method in methods:
        alone = 100 * error(segment(image, seeds, method, "texture").labels, truth, seeds)
        assert rows[method]["sets"]["sparse"]["error"]["held_out"] == round(alone, 3)


def test_confidence_counts_only_scored_unseeded_pixels():
    result = Result(np.array([1, 1, 1, 1, 1, 1]), np.array([0.1, 0.2, 0.8, 1, 1, 1]))
    tally = confidence_tally(result, np.array([2, 1, 2, 1, 0, 2]), np.array([0, 0, 0, 0, 0, 1]))
    assert tally.tolist() == [[2, 0, 1, 0, 1], [1, 0, 1, 0, 0]]
