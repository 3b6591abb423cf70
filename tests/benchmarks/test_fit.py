import json
from dataclasses import fields

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from benchmarks import fit
from benchmarks.expected_iou import Example, best_weights, loss
from benchmarks.strokes import simulated_strokes
from segcore import samples
from segcore.methods import combined, everywhere, fast_marching, graph_cut
from segcore.methods.parameters import DEFAULTS

FITTED = json.loads(fit.FILE.read_text("utf-8"))


@pytest.mark.parametrize("features", fit.SETS)
def test_the_default_weights_are_the_fitted_ones(features):
    defaults = {field.name: field.default for field in fields(combined.Combined)}
    defaults |= DEFAULTS.get(("combined", features), {})
    weights = FITTED.get(features, FITTED)["weights"]
    assert weights == {name: defaults[name] for name in weights}


@pytest.mark.parametrize("module", [combined, everywhere, fast_marching, graph_cut])
def test_the_calibrations_are_the_fitted_ones(module):
    assert list(module.CALIBRATION) == FITTED["calibration"][module.__name__.split(".")[-1]]


def example(labels):
    """Its first term tells the truth, and its second is noise."""
    rng = np.random.default_rng(0)
    truth = np.eye(labels)[rng.integers(0, labels, 900)]
    terms = rng.normal(0, 1, (900, labels, 2))
    terms[..., 0] += 2 * truth
    return Example(terms, 50 * truth, rng.random(900) < 0.05, 1.0)


@pytest.mark.parametrize("labels", [2, 4])
def test_the_fit_follows_the_gradient_to_the_term_that_tells(labels):
    weights, case = np.array([0.7, 0.4]), example(labels)
    expected = approx_fprime(weights, lambda w: loss(w, case)[0])
    np.testing.assert_allclose(loss(weights, case)[1], expected, atol=1e-5)
    telling, noise = best_weights([case])
    assert telling > 5 * noise


def test_simulated_strokes_mark_every_label_and_are_true():
    truth = samples.load("mosaic").truth
    seeds = simulated_strokes(truth, np.random.default_rng(0))
    assert np.array_equal(np.unique(seeds[seeds > 0]), np.unique(truth))
    assert np.array_equal(seeds[seeds > 0], truth[seeds > 0])
