import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from segcore.graphs import adjacency, grid_edges
from segcore.propagation import factorized, normalized, propagate, random_walker, seed_sources


@given(st.integers(0, 10**6), st.floats(0, 0.99))
def test_sweeps_and_factors_match_the_closed_form(seed, beta):
    random = np.random.default_rng(seed)
    edges = grid_edges((4, 5))
    weights = adjacency(edges, 10 ** random.uniform(-6, 0, len(edges)), 20)
    scale = np.diag(weights.sum(axis=1) ** -0.5)
    sources = np.eye(20)[:, [0, 13]]
    expected = np.linalg.solve(np.eye(20) - beta * scale @ weights.toarray() @ scale, sources)
    similarity = normalized(weights)
    np.testing.assert_allclose(propagate(similarity, sources, beta, 1e-9), expected, 1e-6, 1e-14)
    solve = factorized(sparse.eye_array(20) - beta * similarity)
    np.testing.assert_allclose(solve(sources), expected, 1e-6, 1e-14)


def test_tiny_scores_far_from_the_seeds_keep_their_relative_accuracy():
    similarity = normalized(adjacency(grid_edges((1, 300)), np.ones(299), 300))
    scores = propagate(similarity, np.eye(300)[:, [0]], 0.77)[:, 0]
    decay = (1 - np.sqrt(1 - 0.77**2)) / 0.77  # the root of r = β (1 + r²) / 2
    assert scores[250] < 1e-80
    assert scores[250] / scores[1] == pytest.approx(decay**249, rel=0.02)


def test_a_walk_on_a_chain_divides_like_resistors():
    weights = adjacency(grid_edges((1, 4)), np.array([1, 1 / 2, 1 / 5]), 4)
    chances = random_walker(weights, seed_sources(np.array([[1, 0, 0, 2]]), 4, 2))
    assert chances[:, 1] == pytest.approx([0, 1 / 8, 3 / 8, 1])


def test_beta_of_one_is_refused_since_it_would_never_settle():
    with pytest.raises(ValueError, match="below 1"):
        propagate(sparse.csr_array(np.eye(2)), np.eye(2), 1.0)
