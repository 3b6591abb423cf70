import sys

import numpy as np
import pytest

pytest.importorskip("tqdm")

from benchmarks.scale import boundary_agreement, measure_apart
from benchmarks.variant import Variant


def stripes(*starts):
    return np.tile(np.searchsorted(starts, np.arange(60), "right"), (10, 1))


@pytest.mark.parametrize(
    ("starts", "share"),
    [((22, 38), 1), ((24, 44), 0), ((20,), 0.5), ((5, 20, 40, 55), 0.5), ((), 0)],
)
def test_moved_missed_and_spurious_boundaries_all_count(starts, share):
    assert boundary_agreement(stripes(*starts), stripes(20, 40)) == share


@pytest.mark.skipif(sys.platform == "win32", reason="peak memory comes from the resource module")
def test_peak_memory_is_the_measured_process_own():
    ballast = np.ones(900_000_000, np.uint8)
    row = measure_apart(Variant("fast_marching"), (120, 160))
    assert 30 < row["peak_mb"] < ballast.nbytes / 1e6
    assert row["thin_stroke_iou"] > 90
