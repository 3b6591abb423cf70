"""Run a method on an image of any size, closest up where the strokes are."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from segcore.scale.boundaries import refine
from segcore.scale.resizing import (
    enlarge,
    reduce_image,
    reduce_seeds,
    seed_colors,
    without_gaps,
    working_shape,
)
from segcore.scale.thin_parts import any_thin_label, grow_thin_parts, without_traces
from segcore.scale.windows import Window, whole, window_round

Maps = tuple[np.ndarray, np.ndarray]  # labels as uint8, and confidence
CLOSER = 2  # a second look changes the question, so it must at least double the resolution


class _View(NamedTuple):
    """A method's answer for a copy of one window."""

    window: Window
    colors: np.ndarray  # what each of the copy's cells stands for
    labels: np.ndarray
    confidence: np.ndarray

    @property
    def reduction(self) -> float:
        """How many pixels make a cell's side."""
        return math.sqrt(math.prod(self.window.shape) / self.labels.size)


class Zoom:
    """`prepare(image, picture)` makes the method for a copy of `image`, and of an RGB `picture`.

    Only a network needs the picture, and it is too slow to run again on each window, so an image
    with a picture gets none. Seeds are uint8, numbered from 1. A result has the image's shape or
    its working shape.
    """

    def __init__(
        self, prepare: Callable[..., Any], image: np.ndarray, picture: np.ndarray | None
    ) -> None:
        self._prepare, self._image, self._picture = prepare, image, picture
        self._shape, self._working = image.shape[:2], working_shape(image.shape)
        self._whole = whole(self._shape)
        self._methods: dict[tuple[Window, tuple[int, ...]], tuple[np.ndarray, Any]] = {}
        self._method(self._whole, self._working)  # a bad parameter is reported now

    def __getstate__(self) -> dict[str, Any]:
        """A factorised matrix cannot be pickled, and is quickly made again."""
        return self.__dict__ | {"_methods": {}}

    def throughout(self, seeds: np.ndarray, shape: tuple[int, ...], at: tuple[int, ...]) -> Maps:
        """Label the whole image, from a copy of shape `at`."""
        return self._composed([self._view(self._whole, seeds, at)], seeds, shape)

    def near_strokes(self, seeds: np.ndarray, shape: tuple[int, ...]) -> Maps:
        """Label the image, with a closer look at the strokes or the object if either is small."""
        window = self._window_round(seeds)
        views = self._from_within(window, seeds) if window else [self._view(self._whole, seeds)]
        if shape != self._shape:
            return self._composed(views, seeds, shape)
        labels, confidence = self._full_size(views, seeds)
        if window or views[0].reduction < CLOSER:
            return labels, confidence
        ground = int(np.bincount(views[0].labels.ravel()).argmax())
        if window := self._window_round(labels != ground):
            inside = seeds[window.slices].copy()
            for side in window.sides(inside, self._shape):  # its own strokes may all be far away
                side[side == 0] = ground
            return self._full_size([*views, self._view(window, inside)], seeds)
        return labels, confidence

    def _window_round(self, marks: np.ndarray) -> Window | None:
        worthwhile = self._picture is None and self._shape != self._working
        return window_round(marks) if worthwhile else None

    def _from_within(self, window: Window, seeds: np.ndarray) -> list[_View]:
        """Label the window round the strokes. Whatever runs out of it then seeds the rest."""
        near = self._view(window, seeds[window.slices])
        rim = np.concatenate(window.sides(near.labels, self._shape))
        if rim.min() == rim.max():
            trust = np.concatenate(window.sides(near.confidence, self._shape)).mean(keepdims=True)
            return [_View(self._whole, near.colors[:1, :1], rim[:1, None], trust[:, None]), near]
        core = window.core(self._shape)
        part = core.within(window).scaled(window.shape, near.labels.shape)
        near = _View(core, *(values[part.slices] for values in near[1:]))
        found = seeds.copy()
        found[core.slices] = enlarge(near.labels, core.shape)
        return [self._view(self._whole, found), near]

    def _view(self, window: Window, seeds: np.ndarray, at: tuple[int, ...] = ()) -> _View:
        """Run the method on a window with these full-size seeds, by default at working size."""
        copy, method = self._method(window, at or working_shape(window.shape))
        reduced = reduce_seeds(seeds, copy.shape[:2])
        colors, shown = copy, reduced
        if reduced.shape != seeds.shape:
            colors = seed_colors(copy, self._image[window.slices], seeds)
            shown = without_traces(reduced, colors, copy)
        used, numbered = without_gaps(shown)
        labels, confidence = method(numbered) if len(used) > 1 else (1, np.ones(shown.shape))
        if len(used) < used[-1]:
            labels = used.take(labels - 1)
        labels = np.where(reduced > 0, reduced, np.asarray(labels, np.uint8))
        return _View(window, colors, labels, confidence)

    def _method(self, window: Window, shape: tuple[int, ...]) -> tuple[np.ndarray, Any]:
        """A window's copy and its method. Those of the whole image and the last window are kept."""
        if not (made := self._methods.get((window, shape))):
            copy = reduce_image(self._image[window.slices], shape)
            picture = None if self._picture is None else reduce_image(self._picture, shape)
            made = copy, self._prepare(copy, picture)
            kept = {key: old for key, old in self._methods.items() if key[0] == self._whole}
            self._methods = kept | {(window, shape): made}
        return made

    def _full_size(self, views: list[_View], seeds: np.ndarray) -> Maps:
        labels, confidence = self._composed(views, seeds, self._shape)
        if self._shape == self._working and not any_thin_label(labels, seeds):
            return labels, confidence  # the method saw all there is, and its superpixels fit
        reduction = max((view.reduction for view in views if view.labels.size > 1), default=1)
        return grow_thin_parts(labels, self._image, seeds, reduction), confidence

    def _composed(self, views: list[_View], seeds: np.ndarray, shape: tuple[int, ...]) -> Maps:
        """Lay each view over those before it, and the seeds on top."""
        labels, confidence = np.empty(shape, np.uint8), np.empty(shape, np.float32)
        for view in views:
            part = view.window.scaled(self._shape, shape)
            if shape == self._shape and view.labels.size > 1:
                real = self._image[part.slices], seeds[part.slices]
                labels[part.slices] = refine(view.labels, view.colors, *real)
            else:
                labels[part.slices] = enlarge(view.labels, part.shape)
            confidence[part.slices] = enlarge(view.confidence, part.shape)
        seeds = reduce_seeds(seeds, shape)
        seeded = seeds != 0
        labels[seeded], confidence[seeded] = seeds[seeded], 1
        return labels, confidence
