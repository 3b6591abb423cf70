import io

import numpy as np
from PIL import Image

from course.figures import PICTURE_BYTES, compact, figure, overlay
from segcore import samples
from segcore.palette import PALETTE


def test_overlay_tints_labels_paints_seeds_and_leaves_zero_bare():
    image = np.zeros((1, 3, 3), np.uint8)
    painted = overlay(image, np.array([[0, 2, 2]]), np.array([[0, 0, 1]]), opacity=0.5)
    np.testing.assert_array_equal(painted[0], [(0, 0, 0), PALETTE[1] // 2, PALETTE[0]])
    assert not image.any()


def test_a_photo_is_stored_within_the_budget():
    kind, data = compact(Image.fromarray(samples.load("coffee").image).resize((990, 400)))
    assert kind == "image/jpeg"
    assert len(data) <= PICTURE_BYTES


def test_smooth_colours_are_not_banded_to_save_space():
    y, x = np.indices((256, 256), np.uint8)
    shaded = np.dstack([x, y, 255 - x])
    shaded[::32] = shaded[:, ::32] = 0  # sharp lines, which make the JPEG the larger file
    assert compact(Image.fromarray(shaded))[0] == "image/jpeg"


def test_a_chart_is_stored_sharp_and_on_white():
    fig, ax = figure()
    ax.plot([1, 3, 2])
    fig.savefig(file := io.BytesIO())
    chart = Image.open(file).convert("RGB")
    kind, data = compact(chart)
    stored = np.asarray(Image.open(io.BytesIO(data)).convert("RGB"), int)
    assert kind == "image/png"
    assert np.abs(stored - chart).max() <= 8
    assert stored[0, 0].tolist() == [255, 255, 255]
