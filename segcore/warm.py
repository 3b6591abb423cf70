"""Compile every kernel into numba's cache, so that no learner waits: `python -m segcore.warm`."""

import numpy as np

from segcore import METHODS, arrival_time, scale, segment


def warm_up() -> None:
    """Run each method once, on a tiny image."""
    image = np.random.default_rng(0).integers(0, 256, (24, 24, 3), np.uint8)
    seeds = np.zeros((24, 24), np.uint8)
    seeds[0], seeds[-1] = 1, 2
    for method in METHODS:
        for features in ("color", "texture"):
            labels = segment(image, seeds, method, features).labels
    scale.refine(labels, image, image)
    arrival_time(np.ones(seeds.shape), seeds > 0)


if __name__ == "__main__":
    warm_up()
