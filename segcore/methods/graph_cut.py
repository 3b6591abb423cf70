"""Yuan's method: propagate the labels through layers of superpixels, then cut."""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from segcore.confidence import STRIDE, confidence
from segcore.layers import layered_graph
from segcore.methods.parameters import check_parameters
from segcore.pixel_cut import boundary_weights, cut_pixels
from segcore.propagation import normalized, propagate, seed_sources
from segcore.regions import Regions
from segcore.scale import reduce_seeds, resample
from segcore.superpixels import region_means, slic


@dataclass
class GraphCut:
    """Region costs from F = (I - βS)⁻¹ Y, a contrast-sensitive boundary term, and max-flow."""

    features: np.ndarray
    _: KW_ONLY
    superpixels: tuple[int, ...] = (400, 800, 1600)  # one count a layer
    alpha: float = 0.12  # α
    beta: float = 0.77  # β
    sigma: float | None = None  # σ; by default, in proportion to the image's contrast
    smoothness: float = 3.0  # λ
    lightness: float = 0.5  # the scale of L in the graph, beside a and b
    extra: float = 0.1  # ... and that of any channels after them
    modelled: int = 0  # how many of those channels the boundary term sees
    lookalikes: int = 8  # 0 joins only superpixels that touch
    step: int = 2  # the graph's pixels are blocks of this side; 1 is the paper's
    band: int | None = 8  # cut superpixels, then pixels this near the boundary; None cuts all

    def __post_init__(self) -> None:
        check_parameters(self, positive=("superpixels", "sigma", "step"))
        lab, sharp = self.features[..., :3], self.features[..., : 3 + self.modelled]
        self.layers = [slic(lab, count) for count in self.superpixels]
        self.regions = Regions(self.layers[-1] if self.layers else slic(lab, 1600), sharp)
        self.boundary = boundary_weights(sharp)

        self.shape = lab[:: self.step, :: self.step].shape[:2]
        scales = [self.lightness, 1, 1] + [self.extra] * (self.features.shape[2] - 3)
        blocks = resample(self.features, self.shape) * np.array(scales, np.float32)
        layers = [_renumbered(layer[:: self.step, :: self.step]) for layer in self.layers]
        # In a dull or plain image, even the strongest edge could be below a fixed σ.
        sigma = self.sigma or 0.15 * self.regions.mean_contrast
        weights = layered_graph(blocks, layers, self.alpha, sigma, self.lookalikes)
        self.similarity = normalized(weights)

    def __call__(self, seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        costs = resample(region_costs(self.scores(seeds)), seeds.shape)
        labels = self.cut(costs, seeds, self.smoothness)
        return labels, confidence(labels, -4 * costs[::STRIDE, ::STRIDE])

    def scores(self, seeds: np.ndarray) -> np.ndarray:
        """F on the graph's pixels: (h, w, L)."""
        count = int(seeds.max())
        blocks = reduce_seeds(seeds, np.arange(1, count + 1), self.shape)
        sources = seed_sources(blocks, self.similarity.shape[0], count)
        scores = propagate(self.similarity, sources, self.beta, tolerance=1.0)
        return scores[: blocks.size].reshape(*self.shape, count)

    def cut(self, costs: np.ndarray, seeds: np.ndarray, smoothness: float) -> np.ndarray:
        """The labels that minimise (H, W, L) costs plus `smoothness` times the boundary term."""
        if self.band is None:
            return cut_pixels(costs[seeds == 0], self.boundary, seeds, smoothness)
        regions, shares = self.regions, self.regions.seed_shares(seeds)
        chosen = regions.cut(region_means(costs, regions.index), shares, 1.5 * smoothness)
        labels = regions.undecided(chosen, seeds, self.band)
        band = labels == 0
        costs = costs[band] + regions.out_of_reach(chosen, shares)[regions.index[band]]
        return cut_pixels(costs, self.boundary, labels, smoothness)


def region_costs(scores: np.ndarray) -> np.ndarray:
    """R = log(1 - log(F / max F)).

    F falls off exponentially, so -log F is a distance from the seeds. The outer logarithm makes
    a cut weigh the ratio of two labels' distances, which means the same near and far.
    """
    return np.log1p(-np.log(np.maximum(scores / scores.max(), 1e-300))).astype(np.float32)


def _renumbered(regions: np.ndarray) -> np.ndarray:
    """Close the gaps left by superpixels too thin to hold a block."""
    return (np.cumsum(np.bincount(regions.ravel()) > 0, dtype=np.int32) - 1).take(regions)
