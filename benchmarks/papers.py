"""The first paper's method with the choices that segcore makes differently."""

import numpy as np

from segcore.baselines.inputs import lab_and_seeds
from segcore.marching import march
from segcore.methods.fast_marching import FastMarching
from segcore.texture import structure_tensor


def fast_marching(
    image: np.ndarray,
    seeds: np.ndarray,
    rgb: bool = False,
    eigenvector: bool = False,
    eager: bool = False,
) -> np.ndarray:
    lab, ids, numbered = lab_and_seeds(image, seeds)
    features = image.astype(np.float32) if rgb else lab
    if eigenvector:
        a, b, c = structure_tensor(lab, sigma=5)
        largest = (a + c + np.hypot(a - c, 2 * b)) / 2
        angle = np.arctan2(2 * b, a - c) / 2
        # The scales lift the three above the variance floor.
        features = np.dstack(
            [features, 5 * np.sqrt(largest), 20 * np.cos(angle), 20 * np.sin(angle)]
        )
    weight = 1 if eigenvector else FastMarching.seed_weight  # as with segcore's own features
    potential = FastMarching(features.astype(np.float32), seed_weight=weight).potential(numbered)
    if eager:
        potential.mixtures.refresh_at[:] = 0
        potential = potential._replace(mixtures=potential.mixtures._replace(lag=0.0))
    return ids[march(potential, numbered).labels - 1]
