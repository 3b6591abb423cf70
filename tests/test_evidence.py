import numpy as np
import pytest

from segcore import evidence
from segcore.cut import FORBIDDEN
from segcore.graphs import adjacency, grid_edges
from segcore.mixtures import fit_mixtures
from segcore.regions import Regions


def pixel_regions(height, width):
    """Each pixel of a flat image as its own region."""
    index = np.arange(height * width, dtype=np.int32).reshape(height, width)
    return Regions(index, np.zeros((height, width, 3), np.float32))


def test_seed_shares_and_the_cut_follow_the_majority():
    regions = Regions(np.array([[0, 0, 0, 1, 2]], np.int32), np.zeros((1, 5, 3)))
    shares = regions.seed_shares(np.array([[1, 2, 2, 0, 1]]))
    np.testing.assert_allclose(shares, [[1 / 3, 2 / 3], [0, 0], [1, 0]])
    assert regions.cut(np.array([[0, 9.0], [0, 1], [9, 0]]), shares, 1).tolist() == [1, 0, 0]


def test_the_band_surrounds_the_boundary_and_spares_seeds():
    seeds = np.array([[0, 0, 0, 1, 0, 0, 0, 0, 0, 0]])
    labels = pixel_regions(1, 10).undecided(np.arange(10) // 5, seeds, radius=2)
    assert np.count_nonzero(labels == 0) == 4
    assert labels[0, [0, 3, 4, 5, 9]].tolist() == [1, 1, 0, 0, 2]


def test_only_labels_found_around_a_region_are_within_reach():
    costs = pixel_regions(1, 40).out_of_reach(np.arange(40) // 20, np.zeros((40, 2)))
    assert costs[[0, 19, 39]].tolist() == [[0, FORBIDDEN], [0, 0], [FORBIDDEN, 0]]


def test_the_vote_is_a_mean_weighted_by_likeness():
    features = np.array([[[0, 0, 0], [6, 0, 0]]], np.float32)
    regions = Regions(np.array([[0, 1]], np.int32), features)
    votes = regions.vote(np.eye(2), features, np.ones((1, 2), bool))
    np.testing.assert_allclose(votes, [[0.8, 0.2], [0.2, 0.8]])


def test_a_walk_takes_each_way_in_proportion_to_its_weight():
    graph = adjacency(grid_edges((1, 3)), np.array([1.0, 2.0]), 3)
    shares = np.array([[1.0, 0], [0, 0], [0, 1]])
    ends, leaves = evidence.walk_chances(graph, shares, exits=np.array([0, 5.0, 0]))
    assert [*ends[1], *leaves[1]] == pytest.approx([1 / 8, 2 / 8, 5 / 8])


@pytest.mark.parametrize("owner", [0, 1])
def test_the_background_is_the_label_that_holds_the_frame(owner):
    regions, shares = pixel_regions(5, 5), np.eye(25)[:, [6, 12]]
    chances = np.where(regions.on_frame[:, None] == (np.arange(2) == owner), 0.8, 0.2)
    assert evidence.frame_owner(regions, chances, shares)[owner] > 0.99


def test_colours_unlike_every_label_get_even_odds():
    mixtures = fit_mixtures([np.zeros((1, 3)), np.full((1, 3), 20.0)])
    chances = evidence.color_chances(mixtures, np.array([[0.0] * 3, [90.0] * 3]))
    np.testing.assert_allclose(chances, [[1, 0], [0.5, 0.5]], atol=1e-4)


def test_paths_are_cheap_where_a_label_is_likely():
    chances, shares = np.tile([1.0, 0], (4, 1)), np.eye(4)[:, [0, 3]]
    distances = evidence.geodesic_distances(pixel_regions(1, 4), chances, shares)
    np.testing.assert_allclose(distances.T, [0.005 * np.arange(4), 1.005 * np.arange(4)[::-1]])


def test_the_probe_is_a_line_through_the_seeds_however_many_each_label_has():
    looks = np.array([[0.0], [0], [0], [4], [1]])
    shares = np.array([[1.0, 0], [1, 0], [1, 0], [0, 1], [0, 0]])
    assert evidence.linear_probe(looks, shares, ridge=0)[4] == pytest.approx([0.25, -0.25])


def test_an_island_has_no_seed_is_off_the_frame_and_is_not_background():
    chosen = np.zeros((5, 11), int)
    chosen[1:4, 1:4], chosen[2, 2], chosen[2, 6], chosen[0, 9] = 1, 0, 1, 1
    found = evidence.islands(pixel_regions(5, 11), chosen.ravel(), np.eye(55)[:, [0, 12]])
    assert np.argwhere(found.reshape(5, 11, 2)).tolist() == [[2, 6, 1]]
