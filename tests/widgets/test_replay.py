import numpy as np
import pytest

from segcore.palette import PALETTE
from segcore.widgets import Replay
from tests.widgets.scenes import IMAGE, TRUTH, shown


def test_frames_of_any_size_are_stretched_over_the_image():
    replay = Replay(IMAGE, [0 * TRUTH[::2, ::2], TRUTH[::2, ::2]], captions=["a", "b"], opacity=1)
    np.testing.assert_array_equal(shown(replay)[100, [100, 500]], IMAGE[0, [0, -1]])
    replay.frame = -1
    np.testing.assert_array_equal(shown(replay)[100, [100, 500]], PALETTE[:2])


def test_frames_may_be_pictures():
    replay = Replay(IMAGE, np.full((2, 6, 8, 3), 77, np.uint8))
    assert (shown(replay) == 77).all()


@pytest.mark.parametrize(
    ("frames", "captions", "cause"), [([], [], "at least one"), ([TRUTH], ["a", "b"], "2 captions")]
)
def test_bad_frames_are_refused(frames, captions, cause):
    with pytest.raises(ValueError, match=cause):
        Replay(IMAGE, frames, captions=captions)
