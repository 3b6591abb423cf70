from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from segcore.graphs import nearest_edges, touching
from segcore.layers import layered_graph
from tests.reference import neighbours


@given(st.integers(1, 6), st.integers(1, 6), st.integers(0, 10**6))
def test_touching_counts_every_shared_side(height, width, seed):
    regions = np.random.default_rng(seed).integers(0, 4, (height, width))
    expected = Counter(
        (regions[pixel], regions[near])
        for pixel in np.ndindex(regions.shape)
        for near in neighbours(pixel, regions.shape)
        if regions[pixel] < regions[near]
    )
    edges, lengths = touching(regions)
    assert dict(zip(map(tuple, edges), lengths, strict=True)) == expected


def test_nearest_edges_lists_each_pair_once():
    assert nearest_edges(np.array([[0.0], [1], [3], [7]]), 1).tolist() == [[0, 1], [1, 2], [2, 3]]
    assert len(nearest_edges(np.zeros((1, 2)), 5)) == 0


def test_the_layered_graph_matches_the_papers_block_matrix():
    features = np.random.default_rng(0).normal(size=(3, 4, 3)).astype(np.float32)
    rows, columns = np.indices((3, 4), np.int32)
    layers = [4 * rows + columns, columns // 2, rows]  # the first is the pixels themselves
    nodes = [(depth, layer == i) for depth, layer in enumerate(layers) for i in np.unique(layer)]
    expected = np.zeros((len(nodes), len(nodes)))
    for i, (depth_i, mask_i) in enumerate(nodes):
        for j, (depth_j, mask_j) in enumerate(nodes):
            gap = features[mask_i].mean(axis=0) - features[mask_j].mean(axis=0)
            touch = any(mask_j[near] for p in np.argwhere(mask_i) for near in neighbours(p, (3, 4)))
            within = depth_i == depth_j and i != j and touch
            between = (depth_i == 0) != (depth_j == 0) and (mask_i & mask_j).any()
            expected[i, j] = np.exp(-gap @ gap / 2 / 1.5**2) * (0.3 * within + between)
    weights = layered_graph(features, layers[1:], alpha=0.3, sigma=1.5, lookalikes=0)
    np.testing.assert_allclose(weights.toarray(), expected, rtol=1e-5)


def test_lookalikes_join_superpixels_that_do_not_touch():
    features = np.array([[[0, 0, 0], [500, 0, 0], [0, 0, 0]]], np.float32)
    layer = np.array([[0, 1, 2]], np.int32)
    assert layered_graph(features, [layer], lookalikes=0)[3, 5] == 0
    assert layered_graph(features, [layer], lookalikes=1)[3, 5] == 0.12
