"""A pixel classifier, for `everywhere=True`: a label covers all that looks like its strokes."""

from dataclasses import KW_ONLY, dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from segcore.checks import check_parameters, row_bands
from segcore.confidence import STRIDE, Calibration, confidence
from segcore.jit import kernel
from segcore.kmeans import group_means, kmeans, thinned
from segcore.methods.appearance import Appearance

SEEDS = 2000  # pixels enough for a label's means and covariance
VARIANCE_FLOOR = 0.004  # a drawing has no noise, and its covariance no inverse
SHADING = 0.05  # of the least step between labels: a colour varies this much, seen or not
GAIN = 0.04  # the share of seeds that one more Gaussian a label must put right
CALIBRATION = Calibration(0.55, 0.89, 0.06)


class Discriminants(NamedTuple):
    """Under one covariance Σ, a Gaussian's log density is linear in x, but for a common term."""

    slopes: np.ndarray  # (L, K, d): Σ⁻¹μ
    offsets: np.ndarray  # (L, K): -½ μᵀΣ⁻¹μ

    def logits(self, points: np.ndarray) -> np.ndarray:
        """(L, ...): each label's best Gaussian at (..., d) points."""
        linear = self.slopes @ points.reshape(-1, points.shape[-1]).T + self.offsets[..., None]
        return linear.max(axis=1).reshape(-1, *points.shape[:-1])

    def error(self, samples: list[np.ndarray]) -> float:
        """The share of a label's samples that go to another, for the label that fares worst."""
        return max(np.mean(_best(x, *self) != k + 1) for k, x in enumerate(samples))


@dataclass
class Everywhere:
    """Mixture discriminant analysis: Gaussians that share one covariance.

    Sharing it puts each boundary midway between two means, where the edge of an object is, even
    though strokes show only its middle.
    """

    features: np.ndarray
    own: int = 3  # how many of the channels are the pixel's own
    _: KW_ONLY
    components: int = 4  # K, at most
    shrinkage: float = 0.3  # the share added to each variance: a few strokes show few variations

    def __post_init__(self) -> None:
        check_parameters(self, positive=("components",))
        self.appearance = Appearance.of(self.features, self.own)
        del self.features  # as large as the appearance, and no longer needed

    def __call__(self, seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        seeded, labels = np.flatnonzero(seeds > 0), range(1, int(seeds.max()) + 1)
        owners, (height, width) = seeds.take(seeded), seeds.shape
        chosen = (thinned(seeded[owners == label], SEEDS) for label in labels)
        samples = [self.appearance.at(*np.divmod(pixels, width)) for pixels in chosen]
        models = [self.fitted(samples, k + 1) for k in range(self.components)]
        errors = [model.error(samples) + GAIN * k for k, model in enumerate(models)]
        model = models[np.argmin(errors)]

        found, rows, columns = np.empty(seeds.shape, np.uint8), *np.ogrid[:height, :width]
        for band in row_bands((height, width, samples[0].shape[1])):
            points = self.appearance.at(rows[band], columns)
            found[band] = _best(points.reshape(-1, points.shape[2]), *model).reshape(-1, width)
        found.put(seeded, owners)
        coarse = self.appearance.at(rows[::STRIDE], columns[:, ::STRIDE])
        evidence = np.moveaxis(model.logits(coarse), 0, 2)
        return found, confidence(found, evidence, CALIBRATION)

    def fitted(self, samples: list[np.ndarray], count: int) -> Discriminants:
        """`count` Gaussians for each label's (n, d) samples, which k-means divides by colour."""
        means, covariances = [], []
        for points in samples:
            clusters = kmeans(points[:, : self.own], count)
            centres, sizes = group_means(points, clusters, count)
            centres[sizes == 0] = centres[sizes.argmax()]
            means.append(centres)
            covariances.append(np.cov((points - centres[clusters]).T, bias=True))
        shared = np.mean(covariances, axis=0)
        # Or a faint difference that the strokes happen to show could outweigh a plain one.
        step = min(cdist(*pair).min() for pair in combinations(means, 2))
        floors = np.full(len(shared), VARIANCE_FLOOR)
        floors[: 2 * self.own] += (SHADING * step) ** 2
        shared += np.diag(self.shrinkage * shared.diagonal() + floors)
        slopes = np.array(means) @ np.linalg.inv(shared)
        offsets = -(slopes * means).sum(axis=2) / 2
        return Discriminants(slopes.astype(np.float32), offsets.astype(np.float32))


@kernel
def _best(points: np.ndarray, slopes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The label, from 1, with the highest logit at each of (n, d) points."""
    best = np.ones(len(points), np.uint8)
    for index in range(len(points)):
        highest = -np.inf
        for label in range(len(offsets)):
            for k in range(offsets.shape[1]):
                logit = offsets[label, k]
                for axis in range(points.shape[1]):
                    logit += slopes[label, k, axis] * points[index, axis]
                if logit > highest:
                    highest, best[index] = logit, label + 1
    return best
