"""Yuan's method: propagate the labels through layers of superpixels, then cut."""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from segcore.checks import check_parameters
from segcore.confidence import STRIDE, Calibration, confidence
from segcore.layers import layered_graph
from segcore.pieces import attached
from segcore.pixel_cut import boundary_weights, cut_band, cut_pixels
from segcore.propagation import NEGLIGIBLE, normalized, propagate, seed_sources
from segcore.region_cut import cut_regions, region_borders, seed_counts
from segcore.scale import reduce_seeds, resample
from segcore.superpixels import region_means, slic

SIGMA_SHARE = 0.15  # σ, as a share of the typical step between superpixels
REGION_SMOOTHNESS = 1.5  # times λ, as a superpixel's cost is a mean and its border a ratio
SHARPNESS = 4.0  # from costs to log-probabilities, for the confidence
CALIBRATION = Calibration(0.94, 0.3, 0.27)


@dataclass
class GraphCut:
    """Region costs from F = (I - βS)⁻¹ Y, a contrast-sensitive boundary term, and max-flow."""

    features: np.ndarray
    own: int = 3  # how many of the channels are the pixel's own
    _: KW_ONLY
    superpixels: tuple[int, ...] = (400, 800, 1600)  # one count a layer
    alpha: float = 0.12  # α
    beta: float = 0.77  # β
    sigma: float | None = None  # σ; by default, in proportion to the image's contrast
    smoothness: float = 3.0  # λ
    lightness: float = 0.5  # the scale of L in the graph, beside a and b
    extra: float = 0.1  # ... and that of any channels after the pixel's own
    modelled: int = 0  # how many of those channels the boundary term sees
    lookalikes: int = 8  # 0 joins only superpixels that touch
    step: int = 2  # the graph's pixels are blocks of this side; 1 is the paper's
    band: int | None = 8  # cut superpixels, then pixels this near the boundary; None cuts all

    def __post_init__(self) -> None:
        check_parameters(self, positive=("superpixels", "sigma", "step"))
        own, sharp = self.features[..., : self.own], self.features[..., : self.own + self.modelled]
        self.layers = [slic(own, count) for count in self.superpixels]
        self.boundary = boundary_weights(sharp)

        # The first cut is on the finest superpixels.
        self.regions = self.layers[-1] if self.layers else slic(own, GraphCut.superpixels[-1])
        self.borders = region_borders(sharp, self.regions)

        self.shape = own[:: self.step, :: self.step].shape[:2]
        scales = np.full(self.features.shape[2], self.extra, np.float32)
        scales[0], scales[1 : self.own] = self.lightness, 1
        blocks = resample(self.features, self.shape) * scales
        layers = [_renumbered(layer[:: self.step, :: self.step]) for layer in self.layers]
        # In a dull or plain image, even the strongest edge could be below a fixed σ.
        sigma = self.sigma or SIGMA_SHARE * self.borders.contrast
        weights = layered_graph(blocks, layers, self.alpha, sigma, self.lookalikes)
        self.similarity = normalized(weights)

    def __call__(self, seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        costs = resample(region_costs(self.scores(seeds)), seeds.shape)
        labels = self.cut(costs, seeds, self.smoothness)
        if self.lookalikes:  # their edges carry a label over stripes, but also to other objects
            labels = attached(labels, seeds)
        return labels, confidence(labels, -SHARPNESS * costs[::STRIDE, ::STRIDE], CALIBRATION)

    def scores(self, seeds: np.ndarray) -> np.ndarray:
        """F on the graph's pixels: (h, w, L)."""
        count = int(seeds.max())
        blocks = reduce_seeds(seeds, self.shape)
        sources = seed_sources(blocks, self.similarity.shape[0], count)
        scores = propagate(self.similarity, sources, self.beta, tolerance=1.0)
        return scores[: blocks.size].reshape(*self.shape, count)

    def cut(self, costs: np.ndarray, seeds: np.ndarray, smoothness: float) -> np.ndarray:
        """The labels that minimise (H, W, L) costs plus `smoothness` times the boundary term."""
        if self.band is None:
            return cut_pixels(costs[seeds == 0], self.boundary, seeds, smoothness)
        means, counts = region_means(costs, self.regions), seed_counts(self.regions, seeds)
        chosen = cut_regions(means, self.borders, counts, REGION_SMOOTHNESS * smoothness)
        rough = (chosen + 1).astype(np.int32).take(self.regions)
        return cut_band(
            lambda band: costs[band], self.boundary, rough, seeds, self.band, smoothness
        )


def region_costs(scores: np.ndarray) -> np.ndarray:
    """R = log(1 - log(F / max F)).

    F falls off exponentially, so -log F is a distance from the seeds. The outer logarithm makes
    a cut weigh the ratio of two labels' distances, which means the same near and far.
    """
    return np.log1p(-np.log(np.maximum(scores / scores.max(), NEGLIGIBLE)), dtype=np.float32)


def _renumbered(regions: np.ndarray) -> np.ndarray:
    """Close the gaps left by superpixels too thin to hold a block."""
    return (np.cumsum(np.bincount(regions.ravel()) > 0, dtype=np.int32) - 1).take(regions)
