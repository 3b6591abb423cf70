import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from segcore.widgets.viewport import Viewport


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.tuples(st.integers(1, 900), st.integers(1, 900)),
    st.floats(0.5, 100),
    st.tuples(st.floats(-900, 900), st.floats(-900, 900)),
)
def test_the_pixel_under_the_pointer_is_the_pixel_shown(shape, zoom, drag):
    viewport = Viewport(shape).zoomed(zoom).panned(*drag)
    numbered = np.arange(np.prod(shape)).reshape(shape)
    shown = viewport.sample(numbered)
    width, height = viewport.size
    assert viewport.crop(Image.new("L", shape[::-1])).size == shown.shape[::-1] == (width, height)
    for x, y in [(0, 0), (width - 1, height - 1), (width // 3, height // 2)]:
        pixel = viewport.pixel((x + 0.5, y + 0.5))
        assert shown[y, x] == numbered[pixel]
        assert viewport.pixel(viewport.point(pixel)) == pixel


def test_zoom_keeps_its_anchor_and_the_photo_stays_under_the_labels():
    whole = Viewport((480, 640))
    close = whole.zoomed(4, about=(200.5, 100.5))
    assert close.pixel((200.5, 100.5)) == (100, 200)
    assert close.scale == 4
    noise = np.random.default_rng(0).integers(0, 256, (480, 640), np.uint8)
    close = whole.zoomed(4).panned(40, -24)
    np.testing.assert_array_equal(close.crop(Image.fromarray(noise)), close.sample(noise))


def test_panning_and_zooming_stop_at_the_edges():
    whole = Viewport((480, 640))
    assert whole.panned(50, 50) == whole == whole.zoomed(3).panned(70, 9).zoomed(0)
    assert whole.zoomed(2).panned(-9999, -9999).pixel((639.9, 479.9)) == (479, 639)
    assert whole.zoomed(1e9).scale == pytest.approx(40)
