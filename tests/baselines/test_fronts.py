import numpy as np
import pytest

from segcore.baselines import ergc, gradient_marching
from segcore.color import to_lab


def race_along_a_row(potential, length):
    """Two fronts from the ends of a row. `potential(pixel, region)` is a front's next step."""
    regions, times = ([0], [length - 1]), [0.0, 0.0]
    while regions[0][-1] + 1 < regions[1][-1]:
        ahead = regions[0][-1] + 1, regions[1][-1] - 1
        offers = [times[k] + potential(ahead[k], regions[k]) for k in (0, 1)]
        k = int(np.argmin(offers))
        regions[k].append(ahead[k])
        times[k] = offers[k]
    return [1] * len(regions[0]) + [2] * len(regions[1])


@pytest.fixture(params=range(5))
def row(request):
    image = np.random.default_rng(request.param).integers(0, 256, (1, 24, 3), np.uint8)
    return image, [[1] + [0] * 22 + [2]], to_lab(image)[0].astype(float)


def test_gradient_fronts_meet_where_the_summed_gradients_do(row):
    image, seeds, lab = row
    gradient = np.linalg.norm(np.gradient(lab, axis=0), axis=1)
    expected = race_along_a_row(lambda pixel, _: 3 + gradient[pixel], 24)
    assert gradient_marching(image, seeds, epsilon=3, blur=0)[0].tolist() == expected


def test_ergc_follows_the_running_means(row):
    image, seeds, lab = row
    expected = race_along_a_row(lambda p, region: ((lab[p] - lab[region].mean(0)) ** 2).sum(), 24)
    assert ergc(image, seeds, blur=0)[0].tolist() == expected
