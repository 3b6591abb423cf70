"""A scene that can be drawn at any size."""

import numpy as np

from ..checks import check_size, row_bands
from .sample import Sample
from .strokes import Line, draw_strokes

_COLORS = np.array([(96, 128, 150), (214, 120, 60), (96, 160, 84)], np.float32)
_STROKES: dict[int, list[Line]] = {
    1: [[(0.06, 0.85), (0.07, 0.15), (0.5, 0.08), (0.93, 0.12)], [(0.3, 0.92), (0.92, 0.9)]],
    2: [[(0.26, 0.43), (0.34, 0.46), (0.36, 0.57)]],
    3: [[(0.7, 0.42), (0.77, 0.5), (0.73, 0.6)]],
}


def shapes(height: int = 480, width: int = 640, *, labels: int = 2) -> Sample:
    """A flower and a diamond with sharp edges, on a shaded and noisy ground.

    Both shapes are label 2; with ``labels=3`` the diamond is label 3. The scene stretches to
    fill any size from 32 × 32, and is drawn in bands, so it needs little more memory than
    its result.
    """
    if min(height, width) < 32 or labels not in (2, 3):
        raise ValueError("The shapes scene needs at least 32 × 32 pixels, and 2 or 3 labels.")
    check_size(height, width)
    image, truth = np.empty((height, width, 3), np.uint8), np.empty((height, width), np.uint8)
    across, down = ((np.arange(n, dtype=np.float32) + 0.5) / n for n in (width, height))
    rng = np.random.default_rng(0)
    for rows in row_bands(truth.shape):
        x, y = across, down[rows, None]
        petal = (x - 0.32) * 4 / 3 + 1j * (y - 0.5)
        flower = np.abs(petal) < 0.21 + 0.05 * np.cos(5 * np.angle(petal))
        diamond = np.abs(x - 0.74) / 0.16 + np.abs(y - 0.5) / 0.28 < 1
        region = flower + 2 * diamond
        shade = 30 * (x - y) + 8 * np.sin(19 * x) * np.cos(14 * y)
        grain = 5 * rng.standard_normal((*region.shape, 3), np.float32)
        image[rows] = (_COLORS[region] + shade[..., None] + grain).clip(0, 255)
        truth[rows] = np.minimum(region + 1, labels)
    strokes = {
        label: [[(x * (width - 1), y * (height - 1)) for x, y in line] for line in lines]
        for label, lines in _STROKES.items()
    }
    seeds = draw_strokes(truth.shape, strokes, min(height, width) // 150, smooth=True)
    names = ("background", "shapes") if labels == 2 else ("background", "flower", "diamond")
    return Sample("shapes", image, seeds.clip(0, labels), truth, names, "Generated")
