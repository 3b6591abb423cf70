import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from skimage.segmentation import find_boundaries

from segcore import METHODS, Segmenter, iou, samples, scale, segment


@given(st.integers(1, 10**6), st.integers(1, 10**6))
def test_the_working_shape_is_within_the_limit_and_the_image(height, width):
    rows, columns = scale.working_shape((height, width))
    assert 1 <= rows <= height
    assert 1 <= columns <= width
    assert rows * columns <= scale.WORKING_PIXELS
    assert ((rows, columns) == (height, width)) == (height * width <= scale.WORKING_PIXELS)


def test_the_rarer_label_wins_a_shared_cell():
    seeds = np.array([[700, 3, 3, 3, 0, 0]])
    assert scale.reduce_seeds(seeds, np.array([3, 700]), (1, 3)).tolist() == [[2, 1, 0]]


def test_refining_recovers_an_edge_that_runs_through_cells():
    truth = (np.hypot(*np.mgrid[-60:60, -60:60]) < 41).astype(np.int32)
    image = np.dstack([50 + 100 * truth] * 3).astype(np.uint8)
    reduced = scale.reduce_image(image, (20, 20))
    np.testing.assert_array_equal(scale.refine(reduced[..., 0] > 100, reduced, image), truth)


@pytest.mark.parametrize("method", METHODS)
def test_a_large_image_gets_a_sharp_boundary_from_one_pixel_wide_strokes(method):
    scene = samples.shapes(1500, 2000, labels=3)
    seeds = scene.seeds * find_boundaries(scene.seeds, mode="inner")
    segmenter = Segmenter(scene.image, method)
    labels, confidence = segmenter(seeds)
    off = ndimage.distance_transform_edt(~find_boundaries(scene.truth))[find_boundaries(labels)]
    assert (off <= 2).mean() >= 0.95
    assert iou(labels, scene.truth) > 0.99
    assert confidence.shape == seeds.shape
    assert segmenter.preview(seeds).labels.shape == segmenter.working_shape


@pytest.mark.parametrize("method", METHODS)
def test_seeds_that_share_one_working_pixel_keep_their_labels(method):
    seeds = np.zeros((1400, 1400), np.uint8)
    seeds[0, :2] = 4, 9
    labels = segment(np.zeros(seeds.shape, np.uint8), seeds, method).labels
    assert labels[0, :2].tolist() == [4, 9]
    assert set(np.unique(labels)) == {4, 9}


def test_noise_leaves_no_speckle_beside_a_refined_edge():
    truth = (np.hypot(*np.mgrid[-300:300, -300:300]) < 200).astype(np.int32)
    noise = np.random.default_rng(0).normal(0, 10, (600, 600, 3))
    image = (100 + 30 * truth[..., None] + noise).astype(np.uint8)
    reduced = scale.reduce_image(image, (100, 100))
    labels = scale.refine(reduced[..., 0] > 115, reduced, image)
    off = ndimage.distance_transform_edt(~find_boundaries(truth))[find_boundaries(labels)]
    assert (off <= 2).mean() > 0.99
