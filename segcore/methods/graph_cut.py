"""Yuan's method: propagate the labels through layers of superpixels, then cut."""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from segcore.confidence import confidence
from segcore.layers import layered_graph
from segcore.pixel_cut import boundary_weights, cut_pixels
from segcore.propagation import normalized, propagate
from segcore.superpixels import slic


@dataclass
class GraphCut:
    features: np.ndarray
    _: KW_ONLY
    superpixels: tuple[int, ...] = (400, 800, 1600)
    alpha: float = 0.12
    beta: float = 0.77
    sigma: float = 2.0
    smoothness: float = 20.0

    def __post_init__(self) -> None:
        layers = [slic(self.features[..., :3], count) for count in self.superpixels]
        self.similarity = normalized(layered_graph(self.features, layers, self.alpha, self.sigma))
        self.boundary = boundary_weights(self.features)

    def __call__(self, seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        sources = np.zeros((self.similarity.shape[0], seeds.max()))
        sources[: seeds.size] = seeds.reshape(-1, 1) == np.arange(1, seeds.max() + 1)
        logs = np.log(propagate(self.similarity, sources, self.beta)[: seeds.size] + 1e-300)
        costs = np.minimum(logs.max(axis=1, keepdims=True) - logs, 5).reshape(*seeds.shape, -1)
        labels = cut_pixels(costs[seeds == 0], self.boundary, seeds, self.smoothness)
        return labels, confidence(labels, -costs[::4, ::4])
