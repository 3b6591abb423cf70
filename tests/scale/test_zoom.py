"""What the reduced copy cannot show must still be right."""

import numpy as np
import pytest
from PIL import Image

from segcore import METHODS, Segmenter, iou, samples, segment

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.parametrize("method", METHODS)]
LARGE = (3000, 4000)


def painted(mask, ground=(130, 170, 220), ink=(40, 40, 50), noise=5):
    grain = np.random.default_rng(0).normal(0, noise, (509, 503, 3)).round().astype(np.int16)
    grain = np.tile(grain, (6, 8, 1))[: mask.shape[0], : mask.shape[1]]
    return (np.where(mask[..., None], np.int16(ink), np.int16(ground)) + grain).astype(np.uint8)


def blank(shape):
    """An empty mask, and seeds with background strokes along the top and the bottom."""
    seeds = np.zeros(shape, np.uint8)
    seeds[50:56, 50:-50] = seeds[-56:-50, 50:-50] = 1
    return np.zeros(shape, bool), seeds


def score(mask, seeds, method, **colors):
    return iou(segment(painted(mask, **colors), seeds, method).labels, mask + np.uint8(1))


@pytest.mark.parametrize("shape", [(630, 630), (640, 640), LARGE])
def test_a_one_pixel_line_is_followed_to_its_end(method, shape):
    mask, seeds = blank(shape)
    mask[320, 100:500], seeds[320, 100:160] = True, 2
    assert score(mask, seeds, method) > 0.99


def test_wires_stay_joined_to_their_body(method):
    mask, seeds = blank(LARGE)
    columns = np.arange(2000, 3900)
    for offset in range(6):
        mask[1500 + offset, 100:2000] = mask[2500 + offset - columns // 2, columns] = True
    wires = mask.copy()
    mask[1300:1700, 1800:2200], seeds[1490:1510, 1850:2150] = True, 2
    labels = segment(painted(mask), seeds, method).labels
    assert (labels[wires] == 2).mean() > 0.99
    assert iou(labels, mask + np.uint8(1)) > 0.99


def test_a_pole_too_narrow_for_superpixels_stays_joined(method):
    mask, seeds = blank((2000, 3000))
    mask[850:1150, 1350:1650] = mask[990:1010, 100:2900] = True
    seeds[995:1005, 1400:1600] = 2
    assert score(mask, seeds, method) > 0.99


@pytest.mark.parametrize("ink", [60, 130, 145])
def test_a_traced_crack_keeps_its_width(method, ink):
    mask, seeds = blank(LARGE)
    columns = np.arange(200, 3800)
    rows = (1500 + 400 * np.sin(columns / 500)).astype(int)
    mask[rows + np.arange(-1, 2)[:, None], columns], seeds[rows, columns] = True, 2
    assert score(mask, seeds, method, ground=170, ink=ink, noise=4) > 0.99


def test_a_small_object_far_from_the_other_strokes_is_exact(method):
    mask, seeds = blank(LARGE)
    mask[990:1011, 990:1011], seeds[1000, 1000] = np.hypot(*np.mgrid[-10:11, -10:11]) < 9, 2
    assert score(mask, seeds, method) > 0.99


def test_an_object_stays_whole_beyond_the_window_round_its_strokes(method):
    mask, seeds = np.zeros((1500, 2000), bool), np.zeros((1500, 2000), np.uint8)
    mask[700:800, 100:1900] = mask[300:1200, 1500:1900] = True
    seeds[620:630, 200:300], seeds[745:755, 200:300] = 1, 2
    assert score(mask, seeds, method) > 0.99


def test_a_panorama_is_cut_along_its_horizon(method):
    mask, seeds = np.zeros((300, 3000), bool), np.zeros((300, 3000), np.uint8)
    mask[150:], seeds[60:66, 100:400], seeds[230:236, 2600:2900] = True, 1, 2
    assert score(mask, seeds, method, ground=(90, 140, 220), ink=(70, 150, 60), noise=6) > 0.999


def test_a_small_photo_in_a_large_ground_does_as_well_as_alone(method):
    zebra = samples.load("zebra")
    image = np.array(Image.fromarray(zebra.image).resize((8, 6)).resize(LARGE[::-1]))
    seeds = np.zeros(LARGE, np.uint8)
    middle = np.s_[1300 : 1300 + len(zebra.image), 1700 : 1700 + zebra.image.shape[1]]
    image[middle], seeds[middle] = zebra.image, zebra.seeds
    segmenter = Segmenter(image, method)
    alone = iou(segment(zebra.image, zebra.seeds, method).labels, zebra.truth)
    assert iou(segmenter(seeds).labels[middle], zebra.truth) > alone - 0.03
    assert segmenter.preview(seeds).labels.shape == segmenter.working_shape
