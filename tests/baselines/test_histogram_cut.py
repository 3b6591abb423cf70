from itertools import combinations, product

import numpy as np
import pytest

from segcore.baselines import boykov_jolly
from segcore.baselines.histogram_cut import histogram_costs
from segcore.color import to_lab


def test_costs_are_minus_log_of_the_smoothed_shares():
    lab = np.array([[[1, 0, -1], [2, 0, -2], [15, 0, -1], [16, 0, -1], [1, 0, 1]]], float)
    costs = histogram_costs(lab, np.array([[1, 1, 1, 2, 0]]), bin_width=10, uniform=0.3)
    shares = np.array([[2 / 3, 0], [2 / 3, 0], [1 / 3, 1], [1 / 3, 1], [0, 0]])
    np.testing.assert_allclose(np.exp(-costs[0]), 0.7 * shares + 0.1)


@pytest.mark.parametrize("seed", range(5))
def test_no_labelling_has_less_energy(seed):
    image = np.random.default_rng(seed).integers(60, 160, (3, 4, 3), np.uint8)
    seeds = np.array([[1, 0, 0, 2], [0, 0, 0, 0], [1, 0, 0, 2]])
    lab = to_lab(image).astype(float)
    costs = histogram_costs(lab, seeds, 30, 0.1)
    pixels = list(np.ndindex(3, 4))
    pairs = [(p, q) for p, q in combinations(pixels, 2) if np.abs(np.subtract(p, q)).max() == 1]
    contrast = np.array([((lab[p] - lab[q]) ** 2).sum() for p, q in pairs])
    weights = np.exp(-contrast / (2 * contrast.mean())) / [
        np.hypot(*np.subtract(*e)) for e in pairs
    ]

    def energy(labels):
        cut = [labels[p] != labels[q] for p, q in pairs]
        return sum(costs[p][labels[p] - 1] for p in pixels) + 0.7 * weights[cut].sum()

    def filled(choice):
        labels = seeds.copy()
        labels[seeds == 0] = choice
        return labels

    least = min(energy(filled(choice)) for choice in product((1, 2), repeat=8))
    found = boykov_jolly(image, seeds, bin_width=30, uniform=0.1, smoothness=0.7)
    assert energy(found) == pytest.approx(least)
