"""The public door: check the input once, then hand clean arrays to a method."""

from dataclasses import fields
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from segcore.checks import as_rgb8, check_seeds
from segcore.checks.units import standardized
from segcore.features import pixel_features
from segcore.methods.everywhere import Everywhere
from segcore.methods.parameters import _METHODS, DEFAULTS
from segcore.scale import reduce_seeds, without_gaps, working_shape
from segcore.scale.zoom import Zoom

# Those that every install can run. `_METHODS` also has any that need an extra.
METHODS = tuple(name for name, method in _METHODS.items() if not hasattr(method, "needs_extra"))
MAX_LABELS = 100  # time and memory grow with their number, and more are seldom meant
SURE = 0.8  # the confidence at which a look-alike becomes a seed


class Result(NamedTuple):
    """A segmentation."""

    labels: np.ndarray  # (H, W), in the caller's own ids; seeds keep theirs
    confidence: np.ndarray  # (H, W) float32 in [0, 1]; errors gather where it is low


def segment(
    image: ArrayLike,
    seeds: ArrayLike,
    method: str = "combined",
    features: str = "color",
    *,
    everywhere: bool = False,
    **parameters: Any,
) -> Result:
    """Give every pixel one of the seeds' labels.

    Parameters
    ----------
    image : (H, W) or (H, W, channels), of any real dtype and range
    seeds : (H, W) whole numbers
        0 is unlabelled. There must be from 2 to 100 other ids.
    method : "combined", "fast_marching", "graph_cut" or "prompted"
    features : "color", "texture" or "learned"
    everywhere : bool
        Whether a label covers all that looks like its strokes, or only what they are on.
    **parameters
        The method's own; see its class in `segcore.methods`.

    Examples
    --------
    >>> image = np.array([[0, 0, 0, 255, 255]], np.uint8)
    >>> segment(image, [[3, 0, 0, 0, 700]]).labels
    array([[  3,   3,   3, 700, 700]])
    """
    return Segmenter(image, method, features, everywhere=everywhere, **parameters)(seeds)


class Segmenter:
    """`segment` in two halves: the work for an image, once, and the work for each set of seeds."""

    def __init__(
        self,
        image: ArrayLike,
        method: str = "combined",
        features: str = "color",
        *,
        everywhere: bool = False,
        **parameters: Any,
    ) -> None:
        if method not in tuple(_METHODS):
            raise ValueError(f"method must be one of {tuple(_METHODS)}, not {method!r}")
        if everywhere not in (True, False):
            raise TypeError(f"everywhere must be True or False, not {everywhere!r}")
        pixels = standardized(image)
        # Networks were trained on pictures, so they see what the screen shows.
        networked = features == "learned" or hasattr(_METHODS[method], "needs_extra")
        picture = as_rgb8(image).copy() if networked else None

        def zoom(kind: Any, parameters: dict[str, Any]) -> Zoom:
            return Zoom(partial(prepare, kind, features, parameters), pixels, picture)

        self._shape, self.working_shape = pixels.shape[:2], working_shape(pixels.shape)
        self._features, self._classifier, self._method = features, None, None
        if everywhere:
            self._classifier = zoom(Everywhere, parameters if method == "combined" else {})
        if not everywhere or method != "combined":
            self._method = zoom(_METHODS[method], DEFAULTS.get((method, features), {}) | parameters)

    def __call__(self, seeds: ArrayLike) -> Result:
        """Segment the image at full size."""
        return self._segment(seeds, self._shape)

    def preview(self, seeds: ArrayLike) -> Result:
        """Segment from full-size seeds, but stop at `working_shape`, which is quicker."""
        return self._segment(seeds, self.working_shape)

    def _segment(self, seeds: ArrayLike, shape: tuple[int, ...]) -> Result:
        ids, numbered = _numbered(check_seeds(seeds, self._shape))
        if self._classifier and self._features != "color":  # too coarse to gain from more pixels
            labels, confidence = self._classifier.throughout(numbered, shape, self.working_shape)
        elif self._classifier:
            labels, confidence = self._classifier.throughout(numbered, shape, shape)
        if self._classifier and self._method:  # the method settles what the classifier doubts
            found = labels * (confidence >= SURE)
            labels, confidence = self._method.throughout(found, shape, self.working_shape)
        elif self._method:
            labels, confidence = self._method.near_strokes(numbered, shape)
        return Result(np.insert(ids, 0, 0)[labels], confidence)


def parameter_names(method: str, everywhere: bool = False) -> list[str]:
    """The keywords that a method takes."""
    kind = Everywhere if everywhere and method == "combined" else _METHODS[method]
    return [field.name for field in fields(kind) if field.kw_only]


def prepare(
    kind: Any,
    features: str,
    parameters: dict[str, Any],
    image: np.ndarray,
    picture: np.ndarray | None,
) -> Any:
    """A method's object for a `standardized` image. It gets whichever inputs it has fields for."""
    offered = {"own": image.shape[2], "picture": picture}
    inputs = {field.name: offered[field.name] for field in fields(kind) if field.name in offered}
    return kind(pixel_features(image, features, picture), **inputs, **parameters)


def number_seeds(seeds: np.ndarray, shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """The ids in use, and seeds of `shape` in which the i-th of them is numbered i + 1."""
    ids, numbered = _numbered(seeds)
    kept, numbered = without_gaps(reduce_seeds(numbered, shape))
    return ids[kept - 1], numbered


def _numbered(seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    seeded = seeds != 0
    values = seeds[seeded]
    ids = np.unique(values)
    if len(ids) == 0:
        raise ValueError("There are no seeds: every pixel is 0. Mark at least two labels.")
    if len(ids) == 1:
        raise ValueError(f"The seeds hold only one label, {ids[0]}. Mark a second label.")
    if len(ids) > MAX_LABELS:
        raise ValueError(
            f"The seeds hold {len(ids)} labels, over the limit of {MAX_LABELS}. "
            "If they are soft strokes from a file, open it with read_seeds."
        )
    numbered = np.zeros(seeds.shape, np.uint8)
    numbered[seeded] = np.searchsorted(ids, values) + 1
    return ids, numbered
