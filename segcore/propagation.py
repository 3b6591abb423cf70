"""Label propagation (Zhou et al., 2003): F = (I - βS)⁻¹ Y, with S = D^-½ W D^-½."""

import numpy as np
from scipy import sparse

from segcore.jit import step


def normalized(weights: sparse.csr_array) -> sparse.csr_array:
    """S = D^-½ W D^-½, where D holds the row sums of W."""
    scale = 1 / np.sqrt(np.maximum(weights.sum(axis=1), np.finfo(float).tiny))
    values = weights.data * scale.repeat(np.diff(weights.indptr)) * scale.take(weights.indices)
    return sparse.csr_array((values, weights.indices, weights.indptr), shape=weights.shape)


def propagate(
    similarity: sparse.csr_array, sources: np.ndarray, beta: float, tolerance: float = 0.02
) -> np.ndarray:
    """Solve F = Y + βSF for (nodes, labels) sources Y ≥ 0, by Gauss-Seidel sweeps.

    Far from the seeds F is tiny, and only its ratios matter, so a small residual proves nothing.
    The sweeps stop once no single entry grows by more than `tolerance` of itself.
    """
    if not 0 <= beta < 1:
        raise ValueError(f"beta must be at least 0 and below 1, not {beta}")
    if len(sources) != similarity.shape[0]:
        raise ValueError(f"{len(sources)} rows of sources for {similarity.shape[0]} nodes")
    # Unsigned indices spare the kernel a check for negative ones.
    starts, neighbours = similarity.indptr.astype(np.uint32), similarity.indices.astype(np.uint32)
    scores = np.zeros(sources.shape[::-1])
    for score, source in zip(scores, np.ascontiguousarray(sources.T, float), strict=True):
        _relax(starts, neighbours, similarity.data, source, beta, tolerance * (1 - beta), score)
    return scores.T


@step
def _relax(
    starts: np.ndarray,
    neighbours: np.ndarray,
    similarity: np.ndarray,
    source: np.ndarray,
    beta: float,
    tolerance: float,
    score: np.ndarray,
) -> None:
    nodes, forwards, growing = len(score), True, True
    while growing:
        growing = False
        # Each update sees the last, so one sweep can carry a label across the whole image.
        for turn in range(nodes):
            node = turn if forwards else nodes - 1 - turn
            inflow = 0.0
            for edge in range(starts[node], starts[node + 1]):
                inflow += similarity[edge] * score[neighbours[edge]]
            updated = source[node] + beta * inflow
            growing |= updated > score[node] * (1 + tolerance) + 1e-300
            score[node] = updated
        forwards = not forwards
