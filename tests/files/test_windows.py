import numpy as np
import pytest
from scipy import ndimage

from segcore.files.windows import window_max, window_min


@pytest.mark.parametrize("shape", [(1, 9), (40, 33)])
@pytest.mark.parametrize("radius", [0, 1, 2, 5, 12])
def test_windows_match_scipy(shape, radius):
    values = np.random.default_rng(0).integers(0, 2**16, shape, np.uint16)
    size = 2 * radius + 1
    assert (window_max(values, radius) == ndimage.maximum_filter(values, size)).all()
    assert (window_min(values, radius) == ndimage.minimum_filter(values, size)).all()
