"""Segmenting in the background while the user draws. Nothing here needs a browser."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numba.core import event

from segcore import learned
from segcore.segmenter import Result, Segmenter
from segcore.widgets.strokes import labels_in
from segcore.widgets.worker import Worker

FRAMES = 40
SEGMENTERS_KEPT = 3


@dataclass(frozen=True)
class Setup:
    """A method, its features and its parameters."""

    method: str
    features: str
    parameters: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        settings = (f"{name}={value}" for name, value in self.parameters.items())
        features = self.features.replace("color", "colour")
        return ", ".join([f"{self.method.replace('_', ' ')} on {features}", *settings])


@dataclass(frozen=True, eq=False)
class Job:
    """Segment an image with each setup, and perhaps film a replay."""

    image: np.ndarray
    seeds: np.ndarray
    setups: list[Setup]
    film: Callable[..., np.ndarray] | None = None

    def same_as(self, other: "Job") -> bool:
        return self.seeds is other.seeds and (self.setups, self.film) == (other.setups, other.film)


@dataclass(eq=False)
class Outcome:
    """What came of a job. With fewer than two labels, or after an error, it has no previews."""

    job: Job
    segmenter: Segmenter | None = None
    previews: list[Result] = field(default_factory=list)  # one a setup, at working size
    full_size: Result | None = None
    frames: np.ndarray | None = None
    seconds: float = 0.0
    error: Exception | None = None

    def result(self) -> Result | None:
        """The first setup's result at full size. A large image's is made when first asked for."""
        if self.error and not self.segmenter:
            raise self.error
        if self.segmenter and not self.full_size:
            self.full_size = self.segmenter(self.job.seeds)
        return self.full_size


class Live:
    """Works on the newest job only, and never delivers the outcome of an older one."""

    def __init__(
        self,
        on_busy: Callable[[str], None],
        on_outcome: Callable[[Outcome], None],
        on_error: Callable[[Exception], None],
    ) -> None:
        self._on_busy, self._on_outcome = on_busy, on_outcome
        self._worker = Worker(on_error)
        self._image: np.ndarray | None = None
        self._segmenters: list[tuple[Setup, Segmenter]] = []  # for that image, newest last

    def submit(self, job: Job) -> None:
        self._newest = job
        self._on_busy("Segmenting…")
        self._worker.submit(partial(self._run, job))

    def wait(self) -> Outcome:
        """The newest job's outcome, once there is one."""
        self._worker.wait()
        return self._outcome

    def _run(self, job: Job) -> None:
        try:
            with event.install_listener("numba:compile", _CompileListener(self._on_busy)):
                outcome = self._compute(job)
        except Exception as error:
            # If only the second setup or the replay failed, the first can still give its result.
            first = self._prepared(job.setups[0]) if len(labels_in(job.seeds)) > 1 else None
            outcome = Outcome(job, first, error=error)
        if job is self._newest:
            self._outcome = outcome
            self._on_outcome(outcome)

    def _compute(self, job: Job) -> Outcome:
        segmenters = [self._segmenter(job.image, setup) for setup in job.setups]
        if job is not self._newest or len(labels_in(job.seeds)) < 2:
            return Outcome(job)
        start = time.perf_counter()
        previews = [segmenter.preview(job.seeds) for segmenter in segmenters]
        outcome = Outcome(job, segmenters[0], previews, seconds=time.perf_counter() - start)
        if previews[0].labels.shape == job.seeds.shape:
            outcome.full_size = previews[0]
        if job.film:
            self._on_busy("Making the replay…")
            outcome.frames = job.film(job.image, job.seeds, FRAMES, job.setups[0].features)
        return outcome

    def _prepared(self, setup: Setup) -> Segmenter | None:
        return next((made for known, made in self._segmenters if known == setup), None)

    def _segmenter(self, image: np.ndarray, setup: Setup) -> Segmenter:
        if image is not self._image:
            self._image, self._segmenters = image, []
        segmenter = self._prepared(setup)
        if segmenter is None:
            if setup.features == "learned":
                with suppress(Exception):  # whatever went wrong, the Segmenter explains it
                    learned.download(
                        lambda done: self._on_busy(f"Downloading the network, 88 MB: {done:.0%}")
                    )
                self._on_busy("Running the network…")
            else:
                self._on_busy("Preparing the picture…")
            segmenter = Segmenter(image, setup.method, setup.features, **setup.parameters)
        others = [pair for pair in self._segmenters if pair[1] is not segmenter]
        self._segmenters = [*others, (setup, segmenter)][-SEGMENTERS_KEPT:]
        return segmenter


class _CompileListener(event.Listener):
    """numba tells this when a kernel is not in its cache."""

    def __init__(self, on_busy: Callable[[str], None]) -> None:
        self._on_busy = on_busy

    def on_start(self, _: event.Event) -> None:
        self._on_busy("Compiling, on first use only. You can keep drawing…")

    def on_end(self, _: event.Event) -> None:
        pass
