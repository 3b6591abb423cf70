"""The three kinds of texture mosaic in Buyssens and Lézoray's paper, generated afresh."""

import numpy as np
from numpy.typing import NDArray
from skimage import data

from .patterns import Field, grain, to_image
from .sample import Sample
from .strokes import Line, draw_strokes

_SHAPE = (320, 320)
# The strokes are lopsided, so that giving each pixel to the nearest one is no solution.
_OUTSIDE: list[Line] = [[(28, 215), (30, 100), (70, 40), (140, 26)]]
_INSIDE: list[Line] = [[(105, 125), (135, 150), (140, 190)]]


def _assemble(
    name: str, truth: NDArray[np.uint8], credit: str, **regions: tuple[Field, list[Line]]
) -> Sample:
    textures, lines = zip(*regions.values(), strict=True)
    seeds = draw_strokes(_SHAPE, dict(enumerate(lines, 1)), smooth=True)
    return Sample(
        name, to_image(np.choose(truth - 1, textures)), seeds, truth, tuple(regions), credit
    )


def _polar() -> tuple[Field, Field]:
    y, x = np.indices(_SHAPE) - 159.5
    return np.hypot(x, y), np.arctan2(y, x)


def _blob() -> NDArray[np.uint8]:
    radius, angle = _polar()
    return (1 + (radius < 92 + 14 * np.cos(3 * angle + 1))).astype(np.uint8)


def _standard(photo: NDArray[np.uint8]) -> Field:
    crop = photo[: _SHAPE[0], : _SHAPE[1]]
    return (crop - crop.mean()) / crop.std()


def orientations() -> Sample:
    """One texture at two angles: the same greys on both sides."""
    outside, inside = (128 + 40 * grain(_SHAPE, angle, seed=angle) for angle in (30, 120))
    return _assemble(
        "orientations", _blob(), "Generated", outside=(outside, _OUTSIDE), inside=(inside, _INSIDE)
    )


def brightness() -> Sample:
    """One texture at two brightnesses, whose greys overlap."""
    grass = 28 * _standard(data.grass())
    return _assemble(
        "brightness",
        _blob(),
        "Generated from a grass photo by linolafett (CC0)",
        dark=(100 + grass, [*_OUTSIDE, [(150, 295), (280, 280), (294, 170)]]),
        light=(155 + grass, [[(120, 130), (170, 115), (200, 160), (150, 200)]]),
    )


def mosaic() -> Sample:
    """Five textures with the same mean grey."""
    radius, angle = _polar()
    quadrant = np.floor(angle / (np.pi / 2)) + 3  # clockwise from the top left
    weave = (grain(_SHAPE, 0, seed=1, period=4) + grain(_SHAPE, 90, seed=2, period=4)) / np.sqrt(2)
    return _assemble(
        "mosaic",
        np.where(radius < 72, 5, quadrant).astype(np.uint8),
        "Generated, with photos of gravel and brick from CC0Textures (CC0)",
        gravel=(128 + 26 * _standard(data.gravel()), [[(85, 25), (125, 35), (135, 70)]]),
        wood=(128 + 36 * grain(_SHAPE, 10, seed=3), [[(295, 85), (285, 125), (250, 135)]]),
        brick=(128 + 30 * _standard(data.brick()), [[(240, 295), (195, 285), (185, 250)]]),
        straw=(128 + 36 * grain(_SHAPE, 130, seed=4), [[(25, 235), (35, 195), (70, 185)]]),
        cloth=(128 + 42 * weave, [[(135, 160), (160, 140), (185, 165)]]),
    )
