"""Buyssens and Lézoray's multivalued diffusion: fronts steered by mixtures that learn."""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from segcore.confidence import confidence
from segcore.marching import march
from segcore.mixtures import log_speeds
from segcore.potentials import mixture_potential


@dataclass
class FastMarching:
    """Each label's front runs at the speed max_k π_k G_k(x) of its own Gaussian mixture."""

    features: np.ndarray
    _: KW_ONLY
    components: int = 10  # K
    floor: float = 1.0  # added to every variance
    online: bool = True  # False freezes the mixtures as the seeds made them

    def __call__(self, seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        potential = mixture_potential(
            self.features, seeds, self.components, self.floor, self.online
        )
        labels = march(potential, seeds).labels
        return labels, confidence(labels, log_speeds(potential.mixtures, self.features[::4, ::4]))
