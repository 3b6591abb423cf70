"""Two generated animals with exact truth: one in bold stripes, and one that hides."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage import data

from .patterns import Field, grain, mix, noise, to_image
from .sample import Sample
from .strokes import Line, draw_strokes

_SHAPE = (400, 560)


def zebra() -> Sample:
    """Black and white on a savannah: the animal's mean colour is found nowhere on it."""
    y, x = np.indices(_SHAPE, float)
    x, y = (x - 65) / 1.05, (y - 35) / 1.05  # the silhouette's own coordinates
    horse = ndimage.gaussian_filter(1.0 - data.horse(), 1.2)
    body = ndimage.map_coordinates(horse, [y, x], order=1) > 0.5
    crest: Line = [(318, 122), (342, 96), (368, 72), (392, 59), (410, 55)]
    mane = draw_strokes(_SHAPE, {1: [crest]}, radius=9, smooth=True).astype(bool) & ~body
    animal = body | mane

    shadow = np.exp(-(((x - 175) / 150) ** 4) - ((y - 308) / 11) ** 2)
    scene = _savannah() * (1 - 0.45 * shadow[..., None])
    coverage = ndimage.gaussian_filter(animal.astype(float), 0.5)
    image = mix(scene, _coat(x, y, body, mane), coverage)
    image += np.random.default_rng(0).normal(0, 2.5, image.shape)
    strokes: dict[int, list[Line]] = {
        1: [
            [(270, 35), (130, 45), (45, 110), (35, 240), (60, 370)],
            [(520, 40), (515, 170), (470, 280), (420, 370)],
            [(230, 270), (270, 330)],
        ],
        2: [[(150, 215), (165, 160), (250, 180), (340, 175), (385, 110), (425, 85)]],
    }
    return _scene(
        "zebra",
        image,
        strokes,
        animal,
        "Generated from a silhouette by Andreas Preuss and a grass photo by linolafett (CC0)",
    )


def camouflage() -> Sample:
    """A moth on bark. Their colours are the same; only the direction of the grain differs."""
    y, x = np.indices(_SHAPE, float)
    x = np.abs(x - 280)  # a moth is symmetric

    def oval(cx: float, cy: float, long: float, short: float, degrees: float) -> NDArray[np.bool_]:
        turned = (x - cx + 1j * (y - cy)) * np.exp(1j * np.radians(degrees))
        return np.hypot(turned.real / long, turned.imag / short) < 1

    moth = oval(88, 160, 108, 54, 24) | oval(58, 245, 74, 50, -42) | oval(0, 200, 85, 19, 90)
    pattern = np.where(moth, grain(_SHAPE, 0, seed=1), grain(_SHAPE, 90, seed=2))
    bark = mix(
        (58, 44, 34), (176, 156, 126), 0.5 + 0.19 * pattern + 0.06 * noise(_SHAPE, 9, seed=3)
    )
    image = mix(bark, (132, 146, 104), 0.3 * noise(_SHAPE, 14, seed=4).clip(0, 1.5))  # lichen
    strokes: dict[int, list[Line]] = {
        1: [[(230, 45), (70, 45), (45, 200), (110, 340)], [(350, 365), (490, 320), (520, 190)]],
        2: [[(160, 140), (230, 180), (285, 200), (340, 245)], [(340, 170), (400, 145)]],
    }
    return _scene("camouflage", image, strokes, moth, "Generated", animal="moth")


def _scene(
    name: str,
    tones: Field,
    strokes: dict[int, list[Line]],
    mask: NDArray[np.bool_],
    credit: str,
    animal: str = "zebra",
) -> Sample:
    seeds = draw_strokes(_SHAPE, strokes, smooth=True)
    truth = mask.astype(np.uint8) + 1
    return Sample(name, to_image(tones), seeds, truth, ("background", animal), credit)


def _savannah() -> Field:
    y = np.indices(_SHAPE)[0]
    sky = mix((112, 158, 208), (206, 216, 220), y / 105)
    sky = mix(sky, (226, 230, 236), 0.4 * noise(_SHAPE, (5, 28), seed=1))
    hills = mix(sky, (128, 146, 160), (y - 84 + 8 * noise(_SHAPE, 30, seed=2)[0]) / 2)
    leaves = noise(_SHAPE, 1.3, seed=3)
    bush = mix((52, 72, 42), (104, 120, 66), 0.5 + 0.25 * leaves)
    trees = mix(hills, bush, (y - 101 + 5 * noise(_SHAPE, 7, seed=4)[0] + 2 * leaves) / 2)
    # The blades shrink and fade towards the horizon.
    nearness = ((y - 80) / 320).clip(0.05, 1)
    columns = 256 + (np.arange(_SHAPE[1]) - 280) / (0.4 + 0.8 * nearness)
    blades = ndimage.map_coordinates(
        data.grass() / 118, [420 * np.log(nearness), columns], order=1, mode="grid-wrap"
    )
    ground = mix(
        (190, 166, 96), (116, 132, 58), 0.2 + 0.3 * nearness + 0.25 * noise(_SHAPE, (5, 26), 5)
    )
    ground *= (1 + (blades - 1) * (0.25 + 0.5 * nearness))[..., None]
    return mix(trees, ground, (y - 113 + leaves) / 3)


def _coat(x: Field, y: Field, body: NDArray[np.bool_], mane: NDArray[np.bool_]) -> Field:
    """Stripes are the level lines of a count that runs from the hind hoof to the nose."""
    rump = np.arctan2(148 - x, 178 - y).clip(0, None)  # they fan out from the flank
    rump = np.where(y > 178, np.pi / 2 + (y - 178) / 42, rump)
    neck = (x - 250).clip(0, 70) / 70 * (135 - y) / 24  # they lean over on the neck
    count = np.where(x < 148, -3.9 * rump, (x - 148) / 17 + neck)
    count = np.where(
        (y > 140 + 1.3 * np.abs(x - 274)) & (x > 235), (y - 0.4 * np.abs(x - 274)) / 11, count
    )
    count = np.where(x - 0.45 * y > 312, (x - 0.55 * y) / 7.5, count)  # along the face
    count += 0.11 * noise(_SHAPE, 9, seed=6) + 0.025 * noise(_SHAPE, 1.5, seed=7)
    dark = 0.5 + 2.2 * (np.sin(2 * np.pi * count) + 0.22 * noise(_SHAPE, 10, seed=8))
    muzzle, eye = (22 - np.hypot(x - 382, y - 96)) / 5, 5.5 - np.hypot(x - 361, y - 50)
    hooves, tuft = (y - 296) / 3, np.minimum(y - 190, 4 * (52 - x)).clip(None, 4 * (258 - y)) / 20
    dark = np.maximum.reduce([dark, muzzle, eye, hooves, tuft])
    coat = mix((240, 234, 220), (30, 27, 27), dark)
    # Light the animal from above, as if its outline were inflated.
    height = ndimage.gaussian_filter(body.astype(float), 9)
    light = 0.72 + 0.22 * height + 5.0 * np.gradient(height, axis=0).clip(None, 0.02)
    fur = np.where(mane, 0.16, 0.025) * noise(_SHAPE, (1.2, 0.6), seed=9)
    return coat * (light + fur)[..., None]
