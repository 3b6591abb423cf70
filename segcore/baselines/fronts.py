"""Fast marching under the two potentials that came before the mixtures."""

import numpy as np
from numpy.typing import ArrayLike

from segcore.baselines.inputs import lab_and_seeds
from segcore.marching import march
from segcore.potentials import gradient_potential, mean_color_potential


def gradient_marching(
    image: ArrayLike, seeds: ArrayLike, *, epsilon: float = 0.1, blur: float = 5.0
) -> np.ndarray:
    """Fronts that all slow down at edges: P = ε + ‖∇I‖, in Lab blurred by σ = `blur`."""
    if not 0 < epsilon < np.inf:
        raise ValueError(f"epsilon must be above 0 and finite, not {epsilon}")
    lab, ids, numbered = lab_and_seeds(image, seeds, blur)
    return ids[march(gradient_potential(lab, epsilon), numbered).labels - 1]


def ergc(image: ArrayLike, seeds: ArrayLike, *, blur: float = 0.0) -> np.ndarray:
    """Eikonal region growing clustering: P = ‖x - μ‖², with μ the label's running mean in Lab."""
    lab, ids, numbered = lab_and_seeds(image, seeds, blur)
    return ids[march(mean_color_potential(lab, numbered), numbered).labels - 1]
