"""The first paper's method with the choices that segcore makes differently."""

import numpy as np

from segcore.baselines.inputs import lab_and_seeds
from segcore.marching import MIXTURE, Potential, march
from segcore.mixtures import fit_mixtures
from segcore.texture import structure_tensor


def fast_marching(
    image: np.ndarray,
    seeds: np.ndarray,
    rgb: bool = False,
    eigenvector: bool = False,
    lag: float = 0.03,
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
    samples = [features[numbered == label] for label in range(1, len(ids) + 1)]
    potential = Potential(MIXTURE, features, fit_mixtures(samples, lag=lag), online=True)
    return ids[march(potential, numbered).labels - 1]
