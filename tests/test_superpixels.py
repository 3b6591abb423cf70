import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage import data, measure, segmentation

from segcore.color import to_lab
from segcore.superpixels import region_centres, region_means, slic


@given(st.integers(1, 30), st.integers(1, 30), st.integers(1, 200))
def test_superpixels_are_connected_and_numbered_without_gaps(height, width, count):
    lab = np.random.default_rng(count).normal(0, 20, (height, width, 3)).astype(np.float32)
    regions = slic(lab, count)
    pieces = measure.label(regions, background=-1, connectivity=1).max()
    assert pieces == len(np.unique(regions)) == regions.max() + 1


def test_no_superpixel_crosses_a_sharp_edge():
    inside = np.hypot(*np.mgrid[-40:50, -50:40]) < 27
    regions = slic(np.dstack([50.0 * inside] * 3), 60)
    assert not set(regions[inside]) & set(regions[~inside])


def test_they_explain_a_photo_as_well_as_scikit_images():
    image = data.coffee()[::2, ::2].copy()
    lab = to_lab(image)
    ours = slic(lab, 400)
    theirs = segmentation.slic(image, 400, start_label=0).astype(np.int32)
    residuals = [((region_means(lab, r)[r] - lab) ** 2).mean() for r in (ours, theirs)]
    assert ours.max() == pytest.approx(400, rel=0.15)
    assert residuals[0] < 1.05 * residuals[1]


def test_means_centres_and_samples_belong_to_their_region():
    random = np.random.default_rng(0)
    regions, values = random.integers(0, 5, (8, 9), np.int32), random.random((8, 9, 2))
    for region in range(5):
        inside = regions == region
        assert region_means(values, regions)[region] == pytest.approx(values[inside].mean(axis=0))
        assert region_centres(regions)[region] == pytest.approx(np.argwhere(inside).mean(axis=0))
