"""Pictures that work offline, each with starter strokes, and many with exact truth."""

from . import animals, mosaics, photos
from .sample import Sample
from .scalable import shapes
from .strokes import draw_strokes

__all__ = ["NAMES", "Sample", "draw_strokes", "load", "shapes"]

_MAKERS = {
    "coffee": photos.coffee,
    "cat": photos.cat,
    "astronaut": photos.astronaut,
    "rocket": photos.rocket,
    "espresso": photos.espresso,
    "zebra": animals.zebra,
    "camouflage": animals.camouflage,
    "orientations": mosaics.orientations,
    "brightness": mosaics.brightness,
    "mosaic": mosaics.mosaic,
    "shapes": shapes,
}
NAMES = tuple(_MAKERS)


def load(name: str) -> Sample:
    """Make the sample with this name: the same each time, and the caller's to change."""
    if name not in _MAKERS:
        raise ValueError(f"There is no sample {name!r}. Choose from: {', '.join(NAMES)}.")
    return _MAKERS[name]()
