"""The parts of `combined`, against slow references and closed forms."""

import numpy as np
import pytest
from scipy import sparse
from skimage.draw import disk

from segcore.graphs import adjacency, grid_edges
from segcore.methods.combined import Combined, evidence, pixels
from segcore.methods.combined.strokes import medial_axes, separate_strokes
from segcore.propagation import absorbing_solver


@pytest.fixture(scope="module")
def graph():
    """Regions, their sources and their posteriors."""
    rng = np.random.default_rng(0)
    regions = Combined(rng.normal(50, 9, (40, 50, 3)).astype(np.float32), superpixels=40).regions
    sources = np.zeros((len(regions.centres), 3))
    sources[[0, 1, 17, -1], [0, 0, 1, 2]] = 1
    return regions, sources, rng.dirichlet(np.ones(3), len(sources))


def test_the_absorbing_solver_is_a_dense_solve():
    rng, edges = np.random.default_rng(0), grid_edges((5, 6))
    weights = adjacency(edges, rng.random(len(edges)), 30)
    laplacian = sparse.diags_array(weights.sum(axis=1)) - weights
    rates, targets = rng.random(30), rng.random((30, 2))
    expected = np.linalg.solve(laplacian.toarray() + np.diag(rates), targets)
    np.testing.assert_allclose(absorbing_solver(laplacian)(rates, targets), expected)


def test_every_walk_ends_somewhere_and_one_from_a_seed_mostly_there(graph):
    regions, sources, colors = graph
    exits = 0.05 * evidence.backdrop(regions, sources, evidence.extent(regions, sources))
    ends = evidence.random_walk(regions, sources, colors, exits)
    np.testing.assert_allclose(ends.sum(axis=1), 1)
    assert (ends[sources > 0] > 0.5).all()


def test_with_no_frame_weight_the_frame_plays_no_part():
    features = np.random.default_rng(0).normal(50, 9, (40, 50, 3)).astype(np.float32)
    seeds = np.zeros((40, 50), np.uint8)
    seeds[2, 2:40], seeds[20, 20:30] = 1, 2
    for frame, same in ((0.0, True), (0.5, False)):
        method = Combined(features, superpixels=40, frame=frame)
        before, regions = method.terms(seeds)[0], method.regions
        method.regions = regions._replace(on_frame=~regions.on_frame, escape=1 - regions.escape)
        after = method.terms(seeds)[0]
        assert np.allclose(before["walk"], after["walk"]) == same


def test_the_vote_is_a_weighted_mean():
    rng = np.random.default_rng(0)
    means, points = (rng.normal(0, 9, (n, 4)).astype(np.float32) for n in (6, 5))
    shares, around = rng.dirichlet(np.ones(3), 6), rng.integers(0, 6, (5, 4), np.int32)
    unlike = ((points[:, None] - means[around])[..., :3] ** 2).sum(axis=2)
    weights = (1 + unlike / pixels.LIKENESS**2) ** -2
    expected = np.einsum("pr,prl->pl", weights, shares[around]) / weights.sum(axis=1)[:, None]
    np.testing.assert_allclose(pixels.vote(shares, means, points, around), expected, rtol=1e-5)


def test_a_stroke_shrinks_to_its_path_and_a_filled_area_stays():
    seeds = np.zeros((100, 100), np.uint8)
    seeds[:40], seeds[50:57, 10:90], seeds[95, 5:60] = 1, 2, 2
    seeds[disk((75, 30), 10)] = 2
    axes = medial_axes(seeds)
    assert (axes[:40] == 1).all() and (axes[95] == seeds[95]).all()
    assert np.flatnonzero(axes[41:60, 50]).tolist() == [53 - 41]
    assert axes[75, 30] == 2 and np.abs(np.argwhere(axes[60:90]) - (15, 30)).max() <= 2


def test_a_dab_is_a_short_stroke_of_a_label_that_has_a_long_one():
    seeds = np.zeros((200, 200), np.uint8)
    seeds[10, 10:90], seeds[30:35, 30:35], seeds[100:105, 100:105] = 1, 1, 2
    strokes, dabs = separate_strokes(seeds)
    assert np.array_equal(np.argwhere(dabs[strokes]), np.argwhere(np.ones((5, 5))) + 30)
