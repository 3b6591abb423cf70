import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image
from skimage import data

from segcore.checks import as_rgb8, check_seeds

pictures = arrays(np.uint8, st.tuples(st.integers(1, 20), st.integers(1, 20), st.integers(1, 4)))


def difference(a, b):
    return np.abs(a.astype(float) - b)


@given(pictures)
def test_every_dtype_and_memory_order_gives_the_same_picture(picture):
    expected = as_rgb8(picture)
    deep = picture.astype(np.uint16) * 257
    floats = [picture.astype(dtype) / 255 for dtype in (np.float16, np.float32, np.float64)]
    for form in (deep, deep.astype(">u2"), np.asfortranarray(picture), *floats):
        form.flags.writeable = False
        rgb = as_rgb8(form)
        assert rgb.dtype == np.uint8 and rgb.flags.c_contiguous
        np.testing.assert_array_equal(rgb, expected)


def test_a_clean_image_is_not_copied():
    image = data.chelsea()
    assert np.shares_memory(as_rgb8(image), image)


def test_grey_bool_and_alpha():
    assert as_rgb8(np.array([[7]], np.uint8)).tolist() == [[[7, 7, 7]]]
    assert as_rgb8(np.array([[False, True]]))[0, :, 0].tolist() == [0, 255]
    red = np.array([[[255, 0, 0, alpha] for alpha in (255, 128, 0)]], np.uint8)
    assert as_rgb8(red).tolist() == [[[255, 0, 0], [255, 127, 127], [255, 255, 255]]]
    assert as_rgb8(red[:, 2:]).tolist() == [[[255, 0, 0]]]  # all-zero alpha is padding


@pytest.mark.parametrize(("offset", "span"), [(0, 655), (30000, 655), (100, 3995), (0, 16383)])
@pytest.mark.parametrize("flaw", ["none", "hot pixels", "bright object"])
@pytest.mark.parametrize("as_float", [False, True])
def test_a_dim_deep_image_becomes_its_8_bit_stretch(offset, span, flaw, as_float):
    stretched = data.camera()
    dim = np.rint(offset + span * (stretched / 255)).astype(np.uint16)
    flawed = np.zeros(dim.shape, bool)
    flawed[::50, ::50] = flaw == "hot pixels"
    flawed[20:80, 20:80] |= flaw == "bright object"
    dim[flawed] = 65535
    rgb = as_rgb8(dim / 65535 if as_float else dim)
    assert difference(rgb[..., 0], stretched)[~flawed].max() <= 2
    assert (rgb[flawed] == 255).all()


def test_small_objects_on_a_blank_field_keep_their_own_tones():
    cells = np.random.default_rng(0).normal(100, 3, (200, 200)).astype(np.uint16)
    cells[20:30, 20:30], cells[90:100, 90:100], cells[150, 150] = 400, 700, 65535
    grey = as_rgb8(cells)[..., 0]
    assert np.median(grey) < 10 and 115 < grey[25, 25] < 140 and grey[95, 95] == 255


@pytest.mark.parametrize("name", ["chelsea", "rocket", "moon", "hubble_deep_field", "page"])
def test_ordinary_deep_images_keep_their_tones(name):
    image = getattr(data, name)()
    deep = (image + np.random.default_rng(0).uniform(-0.4, 0.4, image.shape)).clip(0, 255) / 255
    np.testing.assert_array_equal(as_rgb8(deep), as_rgb8(image))


def test_flat_float_images_keep_their_tones():
    assert (as_rgb8(np.full((9, 9, 3), (0.1, 0.15, 0.2))) == (26, 38, 51)).all()
    assert as_rgb8(np.array([[0.41, 0.61]]))[0, :, 0].tolist() == [105, 156]


@pytest.mark.parametrize(
    ("image", "error", "cause"),
    [
        (np.full((4, 4), 200.0), ValueError, "Divide it by 255"),
        (np.full((4, 4), -0.5), ValueError, r"\[0, 1\].*-0.5"),
        (np.full((4, 4), np.nan), ValueError, "NaN"),
        (np.full((4, 4), np.inf), ValueError, "infinite"),
        (np.zeros((4, 4), np.int64), TypeError, "int64"),
        (np.zeros((4, 4), complex), TypeError, "complex"),
        (np.zeros((0, 4), np.uint8), ValueError, "empty"),
        (np.zeros(4, np.uint8), ValueError, r"\(4,\)"),
        (np.zeros((3, 9, 9), np.uint8), ValueError, "channels last"),
        ("photo.jpg", TypeError, "read_image"),
        (None, TypeError, "NoneType"),
        (Image.new("P", (4, 4)), TypeError, "mode P"),
        (np.broadcast_to(np.nan, (10**5, 10**5)), ValueError, "64 megapixels"),
    ],
)
def test_a_bad_image_is_refused_with_its_cause(image, error, cause):
    with pytest.raises(error, match=cause):
        as_rgb8(image)


def test_twelve_megapixels_need_little_more_memory_than_the_result():
    image = np.broadcast_to(np.arange(4000, dtype=np.uint16)[:, None], (3000, 4000, 4))
    tracemalloc.start()
    rgb = as_rgb8(image)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * rgb.nbytes


def test_seeds_keep_the_callers_ids():
    seeds = np.array([[0, 3, 700]], np.uint16)
    assert check_seeds(seeds, (1, 3, 3)) is seeds
    from_floats = check_seeds(seeds.astype(np.float32), (1, 3))
    assert from_floats.dtype.kind == "i" and from_floats.tolist() == [[0, 3, 700]]


@pytest.mark.parametrize(
    ("seeds", "error", "cause"),
    [
        ([[0, -1, 2]], ValueError, "negative id -1"),
        ([[0, 1.5, 2]], ValueError, "fractional id 1.5"),
        ([[0, np.nan, 2]], ValueError, "NaN"),
        ([[0, 1e30, 2]], ValueError, "too large"),
        ([[0, 1]], ValueError, r"\(1, 2\).*\(1, 3\)"),
        ([[0], [1], [2]], ValueError, "transposed"),
        (np.zeros((1, 3, 3)), ValueError, "read_seeds"),
        ("strokes.png", TypeError, "read_seeds"),
    ],
)
def test_bad_seeds_are_refused_with_their_cause(seeds, error, cause):
    with pytest.raises(error, match=cause):
        check_seeds(seeds, (1, 3))


def test_hidden_pixels_do_not_hold_back_the_stretch():
    image = np.full((64, 64, 4), 65535, np.uint16)
    image[..., :3] = 1000 + 10 * np.arange(64)[:, None]
    image[:16] = 65535, 65535, 65535, 0
    assert np.ptp(as_rgb8(image)[16:]) > 240
