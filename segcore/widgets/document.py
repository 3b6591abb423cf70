"""What a board is opened on, checked in full before the board lets go of what it has."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from segcore.checks import as_rgb8, check_seeds
from segcore.files import read_image
from segcore.samples import Sample
from segcore.widgets.pens import MAX_PENS, Names, Pens
from segcore.widgets.strokes import labels_in, seeds_for

Source = ArrayLike | Sample | str | PathLike[str]


@dataclass(frozen=True, eq=False)
class Document:
    name: str
    image: np.ndarray
    seeds: np.ndarray
    truth: np.ndarray | None
    pens: Pens
    from_sample: bool  # the seeds are a sample's own, so replacing them loses nothing

    def with_seeds(self, seeds: np.ndarray) -> "Document":
        """The same picture with other seeds. The pens keep their names if they still fit."""
        fit = set(labels_in(seeds)) <= set(self.pens)
        names = {label: pen.name for label, pen in self.pens.items() if fit}
        return document(self.image, seeds, self.truth, names, self.name)


def document(
    source: Source,
    seeds: ArrayLike | None = None,
    truth: ArrayLike | None = None,
    names: Names = (),
    name: str = "",
) -> Document:
    """Gather an array, a file or a sample with its seeds, ground truth and pens."""
    from_sample = isinstance(source, Sample) and seeds is None
    if isinstance(source, Sample):
        seeds = source.seeds if seeds is None else seeds
        truth = source.truth if truth is None else truth
        names = names or (source.label_names if from_sample else ())
        name, image = source.name, as_rgb8(source.image)
    elif isinstance(source, str | PathLike):
        name, image = Path(source).name, read_image(source)
    else:
        image = as_rgb8(source)
    if image.flags.writeable:  # the caller may go on to change theirs
        image = image.copy()
        image.flags.writeable = False
    seeds = seeds_for(image, seeds)
    labels = labels_in(seeds)
    if truth is not None:
        if np.shape(truth) != seeds.shape:
            raise ValueError(f"The truth's shape is {np.shape(truth)}, the image's {seeds.shape}.")
        truth = check_seeds(truth, seeds.shape)
        if not truth.any():
            raise ValueError("The truth has no scored pixels: every one is 0.")
        truth = truth.copy()
        labels = labels or labels_in(truth)[:MAX_PENS]
    return Document(name, image, seeds, truth, Pens(labels, names), from_sample)
