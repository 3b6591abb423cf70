import numpy as np
from scipy import ndimage
from skimage.segmentation import find_boundaries

from segcore import iou, samples, segment
from segcore.methods import appearance
from segcore.methods.appearance import Appearance
from segcore.methods.everywhere import Discriminants, _best
from segcore.scale import resample
from segcore.texture import FADE, ridges


def test_a_parabolic_valley_has_its_curvature_at_the_coarsest_scale():
    valley = np.tile(0.01 * (np.arange(256, dtype=np.float32) - 128) ** 2, (64, 1))
    curvature = 0.02 * 4**2 * FADE**2
    np.testing.assert_allclose(ridges(valley)[32, 128], [curvature, 0], atol=0.005)
    np.testing.assert_allclose(ridges(-valley)[32, 128], [0, -curvature], atol=0.005)


def test_the_features_are_a_blur_and_an_interpolation():
    features = np.random.default_rng(0).normal(0, 60, (35, 27, 5)).astype(np.float32)[:34, :26]
    made = Appearance.of(features, 3)
    x = (features[..., :3] - np.median(features[..., :3], axis=(0, 1))) / appearance.KNEE
    colors = appearance.KNEE * np.where(abs(x) > 1, np.sign(x) * (1 + np.log(abs(x) + 1e-9)), x)
    cross = np.array([[0, 1, 0], [1, 2, 1], [0, 1, 0]])[..., None] / 6
    blurred = ndimage.correlate(colors, cross, mode="nearest")
    context = resample(made.context, (34, 26))
    expected = np.dstack([blurred, blurred - context[..., :3], context[..., 3:], features[..., 3:]])
    np.testing.assert_allclose(made.at(*np.ogrid[:34, :26]), expected, atol=1e-3)


def test_a_point_goes_to_the_highest_logit():
    rng = np.random.default_rng(0)
    points, *model = (rng.normal(size=n).astype(np.float32) for n in ((99, 4), (3, 2, 4), (3, 2)))
    assert np.array_equal(_best(points, *model) - 1, Discriminants(*model).logits(points).argmax(0))


def test_boundaries_follow_the_edges_and_not_the_lighting():
    scene = samples.shapes(900, 1200, labels=3)
    labels = segment(scene.image, scene.seeds, everywhere=True).labels
    off = ndimage.distance_transform_edt(~find_boundaries(scene.truth))[find_boundaries(labels)]
    assert (off <= 2).mean() > 0.99
    assert iou(labels, scene.truth) > 0.995
