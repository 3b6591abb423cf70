import numpy as np
import pytest

pytest.importorskip("tqdm")

from benchmarks.accuracy import accuracy, confidence_tally
from benchmarks.datasets import find_cases
from benchmarks.variant import Variant
from segcore import Result, error, samples, segment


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


def test_a_variant_scores_as_segment_does_with_the_same_settings(make_set):
    cases = find_cases(make_set())
    rows = accuracy({"ours": Variant("fast_marching", "texture", {"floor": 1e6})}, cases)
    image, seeds, truth = cases[1].image(), cases[1].seeds("sparse"), cases[1].truth()
    labels = segment(image, seeds, "fast_marching", "texture", floor=1e6).labels
    alone = round(100 * error(labels, truth, seeds), 3)
    assert rows["ours"]["sets"]["sparse"]["error"]["held_out"] == alone > 0


def test_confidence_counts_only_scored_unseeded_pixels():
    result = Result(np.array([1, 1, 1, 1, 1, 1]), np.array([0.1, 0.2, 0.8, 1, 1, 1]))
    tally = confidence_tally(result, np.array([2, 1, 2, 1, 0, 2]), np.array([0, 0, 0, 0, 0, 1]))
    assert tally.tolist() == [[2, 0, 1, 0, 1], [1, 0, 1, 0, 0]]
