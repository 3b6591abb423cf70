"""Compile every kernel into numba's cache, so that no learner waits: `python -m segcore.warm`."""

import numpy as np

from segcore import METHODS, arrival_time, segment
from segcore.checks.units import own_features
from segcore.scale.boundaries import refine
from segcore.scale.resizing import reduce_seeds, seed_colors
from segcore.scale.thin_parts import grow_thin_parts


def warm_up() -> None:
    """Run each method once, on a tiny image."""
    image = np.random.default_rng(0).integers(0, 256, (24, 24, 3), np.uint8)
    seeds = np.zeros((24, 24), np.uint8)
    seeds[0], seeds[12], seeds[-1] = 1, 2, 3
    for method in METHODS:
        for features in ("color", "texture"):
            labels = segment(image, seeds, method, features).labels
    segment(image, seeds, everywhere=True)
    reduce_seeds(seeds, (12, 12))
    refine(labels[::2, ::2], image[::2, ::2], image, seeds)
    for pixels in (image, own_features(image)):
        seed_colors(pixels[::2, ::2], pixels, seeds)
        grow_thin_parts(labels, pixels, seeds, 2.0)
    arrival_time(np.ones(seeds.shape), seeds > 0)


if __name__ == "__main__":
    warm_up()
