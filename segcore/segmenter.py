"""The public door: check the input once, then hand clean arrays to a method."""

from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from segcore import scale
from segcore.checks import as_rgb8, check_seeds
from segcore.features import pixel_features
from segcore.methods.combined import Combined
from segcore.methods.fast_marching import FastMarching
from segcore.methods.graph_cut import GraphCut
from segcore.methods.parameters import DEFAULTS

_METHODS: dict[str, Any] = {
    "combined": Combined,
    "fast_marching": FastMarching,
    "graph_cut": GraphCut,
}
METHODS = tuple(_METHODS)
MAX_LABELS = 100


class Result(NamedTuple):
    """A segmentation."""

    labels: np.ndarray  # (H, W), in the caller's own ids; seeds keep theirs
    confidence: np.ndarray  # (H, W) float32 in [0, 1]; errors gather where it is low


def segment(
    image: ArrayLike,
    seeds: ArrayLike,
    method: str = "combined",
    features: str = "color",
    **parameters: Any,
) -> Result:
    """Give every pixel one of the seeds' labels.

    Parameters
    ----------
    image : (H, W), (H, W, 3) or (H, W, 4); uint8, uint16 or float in [0, 1]
    seeds : (H, W) whole numbers
        0 is unlabelled. There must be from 2 to 100 other ids.
    method : "combined", "fast_marching" or "graph_cut"
    features : "color", "texture" or "learned"
    **parameters
        The method's own; see its class in `segcore.methods`.

    Examples
    --------
    >>> image = np.array([[0, 0, 0, 255, 255]], np.uint8)
    >>> segment(image, [[3, 0, 0, 0, 700]]).labels
    array([[  3,   3,   3, 700, 700]])
    """
    return Segmenter(image, method, features, **parameters)(seeds)


class Segmenter:
    """`segment` in two halves: the work for an image, once, and the work for each set of seeds."""

    def __init__(
        self, image: ArrayLike, method: str = "combined", features: str = "color", **parameters: Any
    ) -> None:
        if method not in METHODS:
            raise ValueError(f"method must be one of {METHODS}, not {method!r}")
        self._image = as_rgb8(image).copy()
        self.working_shape = scale.working_shape(self._image.shape)
        self._reduced = scale.reduce_image(self._image, self.working_shape)
        self._method = prepare(self._reduced, method, features, **parameters)

    def __call__(self, seeds: ArrayLike) -> Result:
        """Segment the image at full size."""
        seeds = check_seeds(seeds, self._image.shape)
        ids, labels, confidence = self._solve(seeds)
        if seeds.shape == self.working_shape:
            return Result(ids[labels - 1], confidence)
        labels = ids[scale.refine(labels - 1, self._reduced, self._image)]
        confidence = scale.enlarge(confidence, seeds.shape)
        seeded = seeds != 0
        labels[seeded], confidence[seeded] = seeds[seeded], 1
        return Result(labels, confidence)

    def preview(self, seeds: ArrayLike) -> Result:
        """Segment from full-size seeds, but stop at `working_shape`, which is quicker."""
        ids, labels, confidence = self._solve(check_seeds(seeds, self._image.shape))
        return Result(ids[labels - 1], confidence)

    def _solve(self, seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        ids, numbered = number_seeds(seeds, self.working_shape)
        labels, confidence = self._method(numbered)
        confidence[numbered > 0] = 1
        return ids, labels, confidence


def parameter_names(method: str) -> list[str]:
    """The keywords that a method takes."""
    return [field.name for field in fields(_METHODS[method]) if field.kw_only]


def prepare(image: np.ndarray, method: str, features: str, **parameters: Any) -> Any:
    """A method's object for an 8-bit RGB image, with the defaults that suit the features."""
    parameters = DEFAULTS.get((method, features), {}) | parameters
    return _METHODS[method](pixel_features(image, features), **parameters)


def number_seeds(seeds: np.ndarray, shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """The ids in use, and seeds of `shape` in which the i-th of them is numbered i + 1."""
    ids = np.unique(seeds[seeds != 0])
    if len(ids) == 0:
        raise ValueError("There are no seeds: every pixel is 0. Mark at least two labels.")
    if len(ids) == 1:
        raise ValueError(f"The seeds hold only one label, {ids[0]}. Mark a second label.")
    if len(ids) > MAX_LABELS:
        raise ValueError(
            f"The seeds hold {len(ids)} labels, over the limit of {MAX_LABELS}. "
            "If they are soft strokes from a file, open it with read_seeds."
        )
    numbered = scale.reduce_seeds(seeds, ids, shape)
    if shape != seeds.shape:
        # A label may have lost its every cell to another. The rest must still count 1, 2, ...
        kept = np.unique(numbered[numbered != 0])
        ids, numbered = ids[kept - 1], scale.reduce_seeds(numbered, kept, shape)
    return ids, numbered
