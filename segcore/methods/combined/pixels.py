"""From superpixels back to pixels."""

import numpy as np

from segcore.jit import kernel

LIKENESS = 6.0  # in Lab: a superpixel this unlike a pixel has a quarter of a vote


@kernel
def vote(
    probabilities: np.ndarray, means: np.ndarray, points: np.ndarray, around: np.ndarray
) -> np.ndarray:
    """Joint bilateral upsampling: the mean probabilities of the superpixels `around` each point.

    The likest count most. Roughness, the last feature, is left out: every edge is rough.
    """
    votes = np.zeros((len(points), probabilities.shape[1]))
    for voter in range(len(points)):
        total = 0.0
        for rank in range(around.shape[1]):
            region, unlike = around[voter, rank], 0.0
            for axis in range(means.shape[1] - 1):
                unlike += (points[voter, axis] - means[region, axis]) ** 2
            weight = 1 / (1 + unlike / LIKENESS**2) ** 2  # heavy tails: some region always counts
            total += weight
            for label in range(votes.shape[1]):
                votes[voter, label] += weight * probabilities[region, label]
        for label in range(votes.shape[1]):
            votes[voter, label] /= total
    return votes
