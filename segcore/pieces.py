"""Connected components by union-find. Working on runs of equal pixels makes it quick."""

import numpy as np

from segcore.graphs import touching
from segcore.jit import inlined, kernel

BACKDROP = 0.25  # a label that holds this much of the frame, beside the one that holds most


@kernel
def connected_pieces(labels: np.ndarray, diagonal: bool) -> np.ndarray:
    """Number each connected piece of one label, from 0 in reading order."""
    height, width = labels.shape
    run, parent, runs = np.empty(labels.shape, np.int32), np.empty(labels.size, np.int32), 0
    for row in range(height):
        start = 0
        for end in range(1, width + 1):
            if end < width and labels[row, end] == labels[row, start]:
                continue
            run[row, start:end] = parent[runs] = runs
            joined = -1
            for column in range(max(start - diagonal, 0), min(end + diagonal, width) if row else 0):
                above = run[row - 1, column]
                if above != joined and labels[row - 1, column] == labels[row, start]:
                    first, second = find_root(parent, above), find_root(parent, runs)
                    parent[max(first, second)], joined = min(first, second), above
            start, runs = end, runs + 1
    number, pieces = np.empty(runs, np.int32), 0
    for index in range(runs):  # a run's parent comes before it
        number[index] = pieces if parent[index] == index else number[parent[index]]
        pieces += parent[index] == index
    for row in range(height):
        for column in range(width):
            run[row, column] = number[run[row, column]]
    return run


@inlined
def find_root(parent: np.ndarray, node: int) -> int:
    """The node that stands for this one's set. The path to it is halved on the way."""
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


def attached(labels: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """Give each piece of an object that holds no seed to the label round it.

    A backdrop may have such pieces, since it shows through gaps. It is a label whose seeded pieces
    hold much of the frame.
    """
    pieces = connected_pieces(labels, diagonal=True)
    owner, kept = np.zeros(pieces.max() + 1, np.int32), np.zeros(pieces.max() + 1, bool)
    owner[pieces.ravel()] = labels.ravel()
    kept[pieces[seeds > 0]] = True
    rim = np.concatenate([pieces[0], pieces[-1], pieces[:, 0], pieces[:, -1]])
    held = np.bincount(owner[rim], kept[rim], minlength=owner.max() + 1)
    kept |= held[owner] >= BACKDROP * held.max()
    if kept.all():
        return labels
    edges, lengths = touching(pieces)
    edges, lengths = np.vstack([edges, edges[:, ::-1]]), np.tile(lengths, 2)
    while not kept.all():  # from the outside in
        inward = kept[edges[:, 0]] & ~kept[edges[:, 1]]
        by_length = np.argsort(lengths[inward], kind="stable")
        outer, inner = edges[inward][by_length].T
        owner[inner], kept[inner] = owner[outer], True  # the last, longest border wins
    return owner.take(pieces)
