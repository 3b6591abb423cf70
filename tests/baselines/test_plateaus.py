import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from segcore.baselines.plateaus import plateau_probabilities
from segcore.graphs import grid_edges


def reconstructed(contrast, edges, seeds):
    """Raise each edge to the lowest level at which water from a seed covers it."""
    level = np.where(seeds[edges].any(axis=1), contrast, np.inf)
    touching = (edges[:, None, :, None] == edges[None, :, None, :]).any(axis=(2, 3))
    for _ in edges:
        level = np.maximum(contrast, np.where(touching, level, np.inf).min(axis=1))
    return level


def random_walker(weights, edges, seeds):
    matrix = np.zeros((len(seeds), len(seeds)))
    matrix[edges[:, 0], edges[:, 1]] = matrix[edges[:, 1], edges[:, 0]] = weights
    laplacian, free = np.diag(matrix.sum(axis=1)) - matrix, seeds == 0
    x = (seeds[:, None] == np.arange(1, seeds.max() + 1)).astype(float)
    x[free] = np.linalg.solve(laplacian[free][:, free], matrix[free] @ x)
    return x


@given(st.integers(0, 10**6), st.integers(1, 5), st.integers(3, 6), st.integers(2, 3))
def test_it_is_the_random_walker_with_weights_to_a_high_power(seed, height, width, labels):
    rng, edges = np.random.default_rng(seed), grid_edges((height, width))
    contrast = rng.integers(0, 4, len(edges)).astype(float)
    seeds = np.zeros(height * width, int)
    seeds[rng.choice(len(seeds), labels, replace=False)] = np.arange(1, labels + 1)
    expected = random_walker(1e-7 ** reconstructed(contrast, edges, seeds), edges, seeds)
    found = plateau_probabilities(contrast, seeds.reshape(height, width))
    np.testing.assert_allclose(found.reshape(expected.shape), expected, atol=1e-4)


def test_a_flat_row_is_shared_out_linearly():
    x = plateau_probabilities(np.zeros(4), np.array([[1, 0, 0, 0, 2]]))
    np.testing.assert_allclose(x[0, :, 1], [0, 0.25, 0.5, 0.75, 1])
