import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from segcore import arrival_time
from tests import reference


def point(shape, pixel):
    sources = np.zeros(shape, bool)
    sources[pixel] = True
    return sources


@pytest.mark.parametrize("speed", [1e-200, 0.25, 3.0, 1e200])
def test_a_line_source_gives_distance_over_speed(speed):
    time = arrival_time(np.full((5, 9), speed), point((5, 9), np.s_[:, 0]))
    np.testing.assert_allclose(time, np.tile(np.arange(9) / speed, (5, 1)), rtol=1e-12)


def test_the_diagonal_neighbour_solves_the_quadratic():
    time = arrival_time(np.full((2, 2), 0.2), point((2, 2), (0, 0)))
    assert time[1, 1] == pytest.approx(5 * (1 + 0.5**0.5))


def test_the_error_halves_with_the_grid_spacing():
    errors = []
    for n in (50, 100, 200):
        radius = np.hypot(*np.mgrid[-n : n + 1, -n : n + 1]) / n
        time = arrival_time(np.full(radius.shape, 2.5 * n), radius <= 0.3)
        errors.append(np.abs(time - np.maximum(radius - 0.3, 0) / 2.5).max())
    assert np.log2(np.divide(errors[:-1], errors[1:])) == pytest.approx([1, 1], abs=0.2)


@given(st.integers(0, 10**6), st.integers(1, 20), st.integers(1, 20), st.sampled_from([1, 6, 60]))
def test_it_matches_a_heap_at_any_range_of_speeds(seed, height, width, orders):
    random = np.random.default_rng(seed)
    speed = 10 ** (orders * random.random((height, width))) * (random.random((height, width)) > 0.1)
    sources = point(speed.shape, (height // 2, 0)) | (random.random(speed.shape) < 0.01)
    _, expected = reference.march(
        sources.astype(int), lambda pixel, _: 1 / speed[pixel] if speed[pixel] else np.inf
    )
    np.testing.assert_allclose(arrival_time(speed, sources), expected, rtol=1e-6)


def test_fast_ground_behind_a_slow_moat_is_still_in_order():
    speed = 1e3 * 10 ** (2 * np.random.default_rng(0).random((40, 40)))
    speed[:3, :3] = 1
    sources = point(speed.shape, (0, 0))
    _, expected = reference.march(sources.astype(int), lambda pixel, _: 1 / speed[pixel])
    np.testing.assert_allclose(arrival_time(speed, sources), expected, rtol=1e-7)


def test_nothing_passes_a_wall():
    assert arrival_time([[1, 1, -0.0, 1]], point((1, 4), (0, 0))).tolist() == [
        [0, 1, np.inf, np.inf]
    ]
    assert arrival_time([[0, 0]], point((1, 2), (0, 0))).tolist() == [[0, np.inf]]


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float16, np.float32])
def test_dtype_and_memory_order_do_not_matter(dtype):
    speed = np.random.default_rng(0).integers(1, 9, (7, 5))
    sources = point(speed.shape, (1, 2))
    np.testing.assert_allclose(
        arrival_time(speed.astype(dtype).T, sources.T).T, arrival_time(speed, sources), rtol=1e-8
    )


@pytest.mark.parametrize(
    ("speed", "sources", "kind", "message"),
    [
        ([[1, np.nan]], [[True, False]], ValueError, "NaN"),
        ([[1, -1]], [[True, False]], ValueError, "negative"),
        ([[1, 1]], [[False, False]], ValueError, "no sources"),
        ([[1, 1]], [[1, 0]], TypeError, "boolean"),
        ([["a"]], [[True]], TypeError, "real numbers"),
        ([1, 1], [True, False], ValueError, "2-D"),
        ([[1, 1]], [[True], [False]], ValueError, r"\(2, 1\).*\(1, 2\)"),
        (np.broadcast_to(1, (9000, 9000)), np.broadcast_to(True, (9000, 9000)), ValueError, "64"),
    ],
)
def test_bad_input_names_its_cause(speed, sources, kind, message):
    with pytest.raises(kind, match=message):
        arrival_time(speed, sources)
