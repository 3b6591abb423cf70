"""Lesson 14: Segment Anything or its stand-in, the figures, and the exercises' checks."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.spatial.distance import cdist

from segcore import iou, learned
from segcore.checks import as_rgb8
from segcore.color import to_lab
from segcore.learned.prompts import Answer, Prompt
from segcore.samples import Sample, draw_strokes, load
from segcore.samples.strokes import Line
from segcore.scale import resample

from .exercises import AlsoRight, Mistake, exercise, expect_cases, expect_number
from .figures import figure, heatmap, overlay, panels, picture
from .patches import astronaut_strokes, available


def load_network() -> tuple[Callable[[np.ndarray], learned.Ask], bool]:
    """What looks at an image and can then be prompted, and whether it is the network."""
    real = available(learned.SAM, stand_in="a rule that picks similar colours nearby")
    look = learned.mask_decoder if real else _stand_in
    return lambda image: look(as_rgb8(image)), real


def _stand_in(image: np.ndarray) -> learned.Ask:
    side = 128
    cells = np.dstack([resample(to_lab(image), (side, side)), *np.indices((side, side)) / 2])

    def ask(points: Prompt) -> Answer:
        chosen = [cells[int(row * side), int(column * side)] for row, column, _ in points]
        unlike = cdist(cells.reshape(side * side, -1), chosen).min(axis=1).reshape(side, side)
        return Answer(np.stack([reach - unlike for reach in (25, 35, 10, 18)]) / 2, np.full(4, 0.5))

    return ask


def two_strokes() -> Sample:
    """The astronaut, with one stroke on her and one on the wall."""
    return load("astronaut")._replace(seeds=astronaut_strokes())


def unusual_strokes() -> Sample:
    """The astronaut's suit and the flag as one label; her face and the wall as the other."""
    lines: dict[int, list[Line]] = {
        1: [[(200, 80), (230, 150)], [(320, 40), (335, 190)], [(420, 400), (480, 330)]],
        2: [[(40, 30), (45, 230)], [(140, 270), (190, 420), (300, 300)]],
    }
    return load("astronaut")._replace(seeds=draw_strokes((512, 512), lines, radius=4))


# Figures.


def at_full_size(mask: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """(H, W): a mask's log-odds, interpolated to an image's pixels."""
    return resample(mask[..., None], shape)[..., 0]


def masked(image: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The image, tinted orange where a mask's log-odds are above 0."""
    return overlay(image, 1 + (at_full_size(mask, image.shape) > 0), opacity=0.5)


def with_points(fig: Figure, points: Prompt, shape: tuple[int, ...]) -> Figure:
    """Mark a prompt's points on every panel."""
    rows, columns = (np.array(points)[:, :2] * shape[:2]).T
    for ax in fig.axes:
        ax.plot(columns, rows, "o", color="white", markeredgecolor="black")
    return fig


def answers(image: np.ndarray, ask: learned.Ask, points: Prompt, columns: int = 4) -> Figure:
    """The network's four masks for one prompt."""
    found = enumerate(zip(*ask(points), strict=True))
    grey = as_rgb8(image.mean(axis=2).astype(np.uint8))  # so that the tint shows on any colour
    drawn = {f"mask {i}: expects {iou:.0%}": masked(grey, mask) for i, (mask, iou) in found}
    return with_points(panels(drawn, columns), points, image.shape)


def log_odds(image: np.ndarray, mask: np.ndarray, window: tuple[slice, slice]) -> Figure:
    """A mask's numbers: all of them, and a window close up, beside the same part of the image."""
    fig, (whole, close, pixels) = figure(3, height=3)
    scale: dict[str, Any] = {"cmap": "RdBu_r", "vmin": -10, "vmax": 10}
    rows, columns = (
        slice(part.start * len(mask) // side, part.stop * len(mask) // side)
        for part, side in zip(window, image.shape[:2], strict=True)
    )
    heatmap(whole, mask, "the mask", **scale)
    heatmap(close, mask[rows, columns], "close up", "log-odds", **scale)
    picture(pixels, image[window], "the photo there")
    return fig


def contest(sample: Sample, results: Mapping[str, np.ndarray]) -> tuple[Figure, dict[str, float]]:
    """A sample's strokes and each result, and the results' IoU if the truth is known."""
    truth = sample.truth
    ious = {} if truth is None else {name: iou(found, truth) for name, found in results.items()}
    drawn = {"strokes": overlay(sample.image, seeds=sample.seeds)}
    for name, found in results.items():
        drawn[f"{name}: IoU {ious[name]:.0%}" if ious else name] = overlay(sample.image, found)
    return panels(drawn), ious


# Exercises.


@exercise(
    Mistake("cell_width = 16", "cell_width = 4", "256"),
    Mistake("cells_across_hair = 0.19", "cells_across_hair = 5.3", "hair's width by"),
    AlsoRight("cell_width = 16", "cell_width = 15.625"),
    AlsoRight("cells_across_hair = 0.19", "cells_across_hair = 0.2"),
)
def check_cells(cell_width: float, cells_across_hair: float) -> str:
    expect_number(cell_width, 4000 / 256, "The mask has 256 cells along each side.", within=0.7)
    advice = "Divide the hair's width by a cell's."
    expect_number(cells_across_hair, 3 * 256 / 4000, advice, within=0.02)
    return "A mask cannot draw what is much thinner than its cells. Only the pixels can."


@exercise(
    Mistake("mask > -margin", "mask > 0", "both"),
    Mistake("mask > -margin", "mask < -margin", "both"),
    Mistake("mask > margin", "mask > 1", "margin"),
    AlsoRight("strict.sum() / lenient.sum()", "(strict & lenient).mean() / lenient.mean()"),
)
def check_stability(answer: Callable[[np.ndarray, float], float]) -> str:
    ramp = np.linspace(-4.1, 6.3, 30).reshape(5, 6)
    cases = [
        ((ramp, 1), "Move the threshold both ways, and count the cells above it each time."),
        ((ramp, 2.5), "Use the margin that you are given."),
        ((100 * ramp, 1), "A steep mask hardly changes."),
    ]
    expect_cases(answer, lambda mask, m: np.sum(mask > m) / np.sum(mask > -m), cases)
    return "A stable mask is one that the network is sure of. It may still be the wrong thing."


@exercise(
    Mistake("(np.array(pixel) + 0.5)", "np.array(pixel)", "centre"),
    Mistake("shape[:2]", "max(shape)", "own side"),
    Mistake("shape[:2]", "shape[1::-1]", "own side"),
    AlsoRight("(np.array(pixel) + 0.5)", "np.add(pixel, 1 / 2)"),
)
def check_place(answer: Callable[..., np.ndarray]) -> str:
    cases = [
        (((0, 0), (4, 4)), "Take the pixel's centre."),
        (((10, 300), (200, 400, 3)), "Divide each coordinate by its own side."),
        (((7, 1), (8, 2)), "The row comes first."),
    ]
    expect_cases(answer, lambda pixel, shape: np.add(pixel, 0.5) / shape[:2], cases)
    return "A test on a square image would never have found this."
