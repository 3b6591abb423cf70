"""The terms of `combined`. Each is (superpixels, L), and higher where a label is likelier.

`sources` is (superpixels, L): how each superpixel's seeds divide among the labels, or all 0.
"""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from segcore.methods.combined.regions import Regions
from segcore.mixtures import Mixtures, log_speeds
from segcore.propagation import factorized

LEAST = 0.02  # added to a probability, so that no one term can overrule all the others
OUTLIER = -4.5  # a log density, for each dimension, below which a colour is simply unknown
ABSORPTION = 6.0  # the weight of a seed's edge to its label, beside 1 for a like neighbour
STOP = 0.001  # ... and of stopping anywhere: about once in a walk across the image
ESCAPE = 2.0  # nearness to the frame outweighs scatter, or one dab could not mark a background
NARROWEST = 0.06  # the least extent of strokes, as a share of the image's side
RIDGE = 50.0  # in squared Lab: a direction that varies less than this is not trusted


def bounded_log(probabilities: np.ndarray) -> np.ndarray:
    """log(p + ε)."""
    return np.log(probabilities + LEAST)


def posterior(mixtures: Mixtures, points: np.ndarray) -> np.ndarray:
    """Bayes' rule with even priors, at (..., d) points. One unlike every label gets even odds."""
    likelihoods = np.exp(np.maximum(log_speeds(mixtures, points), OUTLIER * points.shape[-1]))
    return likelihoods / (likelihoods @ np.ones(likelihoods.shape[-1]))[..., None]


def backdrop(regions: Regions, sources: np.ndarray, extents: np.ndarray) -> np.ndarray:
    """(L,): the probability that each label is the background. No id is told that it is.

    A walk from its strokes soon leaves by the frame, and they are scattered.
    """
    escape = np.log(regions.escape + 1e-3) @ (sources / sources.sum(axis=0))
    return softmax(ESCAPE * escape - extents[0])


def random_walk(
    regions: Regions, sources: np.ndarray, colors: np.ndarray, exits: np.ndarray
) -> np.ndarray:
    """The probability that a walk ends in each label: (L + A) P = A Y, for absorption rates A.

    A seed absorbs it for its label, and the frame at each label's rate in `exits`. Elsewhere it
    may, rarely, stop and go by colour (Grady, 2005), which settles regions that edges wall in.
    """
    targets = ABSORPTION * sources + np.outer(regions.on_frame, exits) + STOP * colors
    return regions.solve(targets.sum(axis=1), targets).clip(0, 1)


def extent(regions: Regions, sources: np.ndarray) -> np.ndarray:
    """-½ log det Σ, for the covariance Σ of where a label's strokes lie.

    Scattered strokes are near everything, so every other term favours them. This evens that out.
    """
    scatters = np.array([np.cov(regions.centres[source > 0].T, bias=True) for source in sources.T])
    areas = np.linalg.det(scatters + NARROWEST**2 * np.eye(2))
    return np.broadcast_to(-np.log(areas) / 2, sources.shape)


def spread(system: sparse.sparray, sources: np.ndarray) -> np.ndarray:
    """The second paper's F = (I - βS)⁻¹ Y, with each label's mass made equal."""
    scores = factorized(system)(sources).clip(1e-300)
    scores /= scores.sum(axis=0)
    return np.log(scores / scores.sum(axis=1, keepdims=True) + 7 * LEAST)


def linear_probe(descriptors: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """A ridge regression from descriptors to labels, in which each label's seeds weigh the same."""
    weights = (sources / sources.sum(axis=0)).mean(axis=1)
    centred = descriptors - weights @ descriptors
    weighted = centred.T * weights
    covariance = weighted @ centred + RIDGE * np.eye(len(weighted))
    return (centred @ np.linalg.solve(covariance, weighted @ sources)).clip(-0.5, 0.5)
