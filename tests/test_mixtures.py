import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from segcore.kmeans import kmeans
from segcore.mixtures import absorb, covariances, fit_mixtures, log_speeds


@given(st.integers(0, 10**6), st.integers(2, 40), st.sampled_from([0, 1e4]))
def test_online_updates_match_np_cov(seed, count, offset):
    random = np.random.default_rng(seed)
    points = (random.normal(size=(count, 3)) @ random.normal(size=(3, 3)) + offset).astype("f4")
    mixtures = fit_mixtures([points[:1]], components=1, floor=0.5)
    for x in points[1:]:
        absorb(mixtures, 0, 0, x)
    np.testing.assert_allclose(mixtures.mean[0, 0], points.mean(axis=0, dtype=float), atol=1e-9)
    np.testing.assert_allclose(
        covariances(mixtures)[0, 0], np.cov(points.T) + np.eye(3) / 2, atol=1e-8
    )


@pytest.mark.parametrize("d", [3, 4, 6])
def test_the_speed_is_the_largest_weighted_density(d):
    random = np.random.default_rng(d)
    clouds = [
        random.normal(size=(n, d)) @ random.normal(size=(d, d)) + 50 * i
        for i, n in enumerate((60, 90))
    ]
    queries = random.normal(25, 20, (30, d)).astype(np.float32)
    expected = np.max(
        [
            np.log(len(cloud) / 150)
            + multivariate_normal(cloud.mean(axis=0), np.cov(cloud.T) + np.eye(d)).logpdf(queries)
            for cloud in clouds
        ],
        axis=0,
    )
    mixtures = fit_mixtures([np.vstack(clouds)], components=2)
    np.testing.assert_allclose(log_speeds(mixtures, queries)[:, 0], expected, rtol=1e-5)


def test_a_flat_scribble_is_one_gaussian_as_wide_as_the_floor():
    mixtures = fit_mixtures([np.full((20, 3), 7.0)], floor=4)
    assert np.count_nonzero(mixtures.count) == 1
    assert log_speeds(mixtures, np.full((1, 3), 7.0)) == pytest.approx(-1.5 * np.log(2 * np.pi * 4))


def test_kmeans_finds_separate_clouds():
    truth = np.random.default_rng(0).integers(0, 3, 5000)
    points = np.random.default_rng(1).normal(size=(5000, 2)) + 30 * truth[:, None]
    np.testing.assert_array_equal(kmeans(points, 3), truth)
