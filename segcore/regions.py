"""One layer of superpixels as a small graph, on which a cut takes about a millisecond."""

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from segcore.cut import FORBIDDEN, minimize
from segcore.graphs import squared_distances, touching
from segcore.jit import kernel
from segcore.superpixels import region_centres, region_means


class Regions:
    """The superpixels `index`, (H, W) and numbered from 0, of an image with these features."""

    def __init__(self, index: np.ndarray, features: np.ndarray) -> None:
        self.index = index
        self.means = region_means(features, index)
        self.centres = region_centres(index) / index.size**0.5  # the image has area 1
        self.edges, lengths = touching(index)
        self.lengths = relative(lengths)
        steps = np.sqrt(squared_distances(self.means, self.edges))
        self.contrast, self.mean_contrast = relative(steps), _safe_mean(steps)
        self.on_frame = np.zeros(len(self.means), bool)
        self.on_frame[index[[0, -1]]] = self.on_frame[index[:, [0, -1]]] = True
        ranks = np.arange(min(12, len(self.means))) + 1
        self.around = KDTree(self.centres).query(self.centres, ranks)[1]  # itself included

    def seed_shares(self, seeds: np.ndarray) -> np.ndarray:
        """(regions, L): how each region's seeds divide among the labels; all 0 if it has none."""
        seeded, count = seeds > 0, int(seeds.max())
        cells = self.index[seeded] * count + seeds[seeded] - 1
        counts = np.bincount(cells, minlength=len(self.means) * count).reshape(-1, count)
        return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    def cut(self, costs: np.ndarray, shares: np.ndarray, smoothness: float) -> np.ndarray:
        """Each region's label, from 0. A border costs its length, and less along an edge."""
        weights = smoothness * self.lengths * (np.exp(-1.6 * self.contrast) + 0.025)
        outvoted = shares < shares.max(axis=1, keepdims=True)
        return minimize(np.where(outvoted, FORBIDDEN, costs), self.edges, weights)

    def undecided(self, chosen: np.ndarray, seeds: np.ndarray, radius: int) -> np.ndarray:
        """(H, W) labels from 1, with 0 on the unseeded pixels within `radius` of a boundary."""
        labels = np.where(seeds > 0, seeds, (chosen + 1).astype(np.int32).take(self.index))
        boundary = np.zeros(labels.shape, bool)
        boundary[1:] = labels[1:] != labels[:-1]
        boundary[:, 1:] |= labels[:, 1:] != labels[:, :-1]
        if radius:
            labels[ndimage.maximum_filter(boundary, 2 * radius) & (seeds == 0)] = 0
        return labels

    def out_of_reach(self, chosen: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """(regions, L): `FORBIDDEN` for the labels found nowhere around a region, else 0."""
        present = (chosen[:, None] == np.arange(shares.shape[1])) | (shares > 0)
        return np.where(present[self.around].any(axis=1), 0, FORBIDDEN)

    def vote(self, chances: np.ndarray, features: np.ndarray, where: np.ndarray) -> np.ndarray:
        """At each pixel `where`, the mean chances of the regions around, weighted by likeness."""
        return _vote(chances, features, np.flatnonzero(where), self.index, self.means, self.around)


def relative(values: np.ndarray) -> np.ndarray:
    """Non-negative values in units of their mean, so that a dull image acts like a vivid one."""
    return values / _safe_mean(values)


def _safe_mean(values: np.ndarray) -> float:
    """Above 0 even for a constant image, or one with a single region."""
    return max(float(values.sum()) / max(len(values), 1), 1e-3)


@kernel
def _vote(
    chances: np.ndarray,
    features: np.ndarray,
    pixels: np.ndarray,
    index: np.ndarray,
    means: np.ndarray,
    around: np.ndarray,
) -> np.ndarray:
    votes = np.zeros((len(pixels), chances.shape[1]))
    for voter, pixel in enumerate(pixels):
        row, column = divmod(pixel, index.shape[1])
        total = 0.0
        for rank in range(around.shape[1]):
            region, unlike = around[index[row, column], rank], 0.0
            for axis in range(means.shape[1]):
                unlike += (features[row, column, axis] - means[region, axis]) ** 2
            weight = 1 / (1 + unlike / 36) ** 2  # heavy tails: some region always counts
            total += weight
            for label in range(chances.shape[1]):
                votes[voter, label] += weight * chances[region, label]
        for label in range(chances.shape[1]):
            votes[voter, label] /= total
    return votes
