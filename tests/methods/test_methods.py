import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import spsolve

from segcore import error, iou, samples, segment
from segcore.features import pixel_features
from segcore.marching import march
from segcore.methods.graph_cut import GraphCut
from segcore.potentials import mean_color_potential
from segcore.propagation import seed_sources


def test_mixtures_find_the_zebra_where_one_mean_colour_fails():
    zebra = samples.load("zebra")
    single = march(mean_color_potential(pixel_features(zebra.image), zebra.seeds), zebra.seeds)
    assert iou(single.labels, zebra.truth) < 0.8
    for method in ("fast_marching", "combined"):
        assert iou(segment(zebra.image, zebra.seeds, method).labels, zebra.truth) > 0.95


@pytest.mark.parametrize("method", ["fast_marching", "combined"])
@pytest.mark.parametrize("name", ["orientations", "brightness", "mosaic"])
def test_texture_separates_the_papers_three_kinds_of_mosaic(method, name):
    scene = samples.load(name)
    labels = segment(scene.image, scene.seeds, method, "texture").labels
    assert error(labels, scene.truth, scene.seeds) < 0.08


@pytest.mark.parametrize("sigma", [None, 2.0])
def test_propagation_labels_a_photo_as_a_direct_solve_does_even_far_from_the_seeds(sigma):
    features = pixel_features(samples.load("coffee").image[::3, ::3].copy())
    seeds = np.zeros(features.shape[:2], np.int32)
    seeds[5, 5:20], seeds[60, 90:110] = 1, 2
    method = GraphCut(features, step=1, sigma=sigma)
    nodes = method.similarity.shape[0]
    system = sparse.eye_array(nodes, format="csc") - method.beta * method.similarity
    exact = spsolve(system, seed_sources(seeds, nodes, 2))[: seeds.size]
    agree = method.scores(seeds).argmax(axis=2).ravel() == exact.argmax(axis=1)
    far = exact.max(axis=1) < np.quantile(exact.max(axis=1), 0.1)
    assert exact[far].max() < 1e-12
    assert agree.mean() > 0.999
    assert agree[far].mean() > 0.995


@pytest.mark.parametrize(
    ("method", "parameters"),
    [
        ("fast_marching", {"components": 1}),
        ("fast_marching", {"floor": 50}),
        ("fast_marching", {"online": False}),
        ("fast_marching", {"seed_weight": 1}),
        ("graph_cut", {"alpha": 1}),
        ("graph_cut", {"beta": 0.2}),
        ("graph_cut", {"smoothness": 0}),
        ("graph_cut", {"superpixels": ()}),
        ("graph_cut", {"step": 1, "lookalikes": 0, "band": None}),
        *[("combined", {term: 0}) for term in ("walk", "extent", "color", "band")],
    ],
)
def test_a_parameter_reaches_its_method(method, parameters):
    cat = samples.load("cat")
    image, seeds = cat.image[::2, ::2], cat.seeds[::2, ::2]
    changed = segment(image, seeds, method, **parameters).labels
    assert (changed != segment(image, seeds, method).labels).any()


@pytest.mark.parametrize("method", ["fast_marching", "graph_cut"])
def test_separate_lookalikes_stay_background(method):
    truth, seeds = np.ones((2, 200, 400), np.uint8)
    truth[70:130, 40:100], seeds[:] = 2, 0
    seeds[20:25], seeds[-25:-20], seeds[95:105, 60:80] = 1, 1, 2
    squares = truth + np.roll(truth, 130, axis=1) + np.roll(truth, 260, axis=1)
    image = np.random.default_rng(0).normal(50 * squares, 4).astype(np.uint8)
    assert iou(segment(image, seeds, method).labels, truth) > 0.99
