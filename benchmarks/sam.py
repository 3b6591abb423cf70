"""Segment Anything as a peer, and the rows that need a network."""

from functools import partial

import numpy as np

from benchmarks.clicks import BACKGROUND, OBJECT, clicked
from benchmarks.variant import Variant
from segcore import learned
from segcore.checks import as_rgb8
from segcore.learned.prompts import INSIDE, OUTSIDE, Prompt, corrections, fit, places, prompt
from segcore.scale import resample


class SegmentAnything:
    """The network alone. Each label takes the mask that best fits its strokes, of four prompts'."""

    def __init__(self, image: np.ndarray) -> None:
        self.ask = learned.mask_decoder(as_rgb8(image))

    def __call__(self, seeds: np.ndarray, parts: bool = False) -> np.ndarray:
        """Of two labels the second is the object, unless any mask may serve for any label."""
        ids = np.unique(seeds[seeds > 0])
        marks = [places(seeds == label) for label in ids]
        masks = np.zeros((learned.SIDE // 4, learned.SIDE // 4, len(ids)), np.float32)
        for i in range(len(ids) == 2 and not parts, len(ids)):
            masks[..., i] = self.best_mask(marks[i], np.vstack(marks[:i] + marks[i + 1 :]), parts)
        return np.where(seeds > 0, seeds, ids[resample(masks, seeds.shape).argmax(axis=2)])

    def best_mask(self, inside: np.ndarray, outside: np.ndarray, parts: bool) -> np.ndarray:
        kept = slice(None) if parts else [learned.WHOLE]
        three, fitting = prompt(inside, 3), partial(fit, inside=inside, outside=outside)
        prompts = prompt(inside, 1), three, three + prompt(outside, 2, OUTSIDE)
        best = max((mask for asked in prompts for mask in self.ask(asked).masks[kept]), key=fitting)
        if more := corrections(best, inside, outside):
            return max(best, *self.ask(three + more, best).masks[kept], key=fitting)
        return best


class ClickedSegmentAnything:
    """The network as it was trained: each click is a point, and it sees its last mask."""

    def __init__(self, image: np.ndarray) -> None:
        self.ask = learned.mask_decoder(as_rgb8(image))
        self.start(image.shape[:2])

    def start(self, shape: tuple[int, ...]) -> None:
        self.seeds, self.mask = np.zeros(shape, np.uint8), np.zeros(0)
        self.points: Prompt = ()

    def __call__(self, seeds: np.ndarray) -> np.ndarray:
        if self.seeds[seeds == 0].any():  # seeds have gone, so the user has begun again
            self.start(seeds.shape)
        for label, kind in (OBJECT, INSIDE), (BACKGROUND, OUTSIDE):
            new = np.argwhere(((seeds == label) & (self.seeds != label))[1:-1, 1:-1]) + 1
            if len(new):  # the frame is left out; the click is the disc that explains the rest
                misfits = [np.sum(clicked(self.seeds, tuple(at), label) != seeds) for at in new]
                row, column = (new[np.argmin(misfits)] + 0.5) / seeds.shape
                self.points += ((row, column, kind),)
                # Mask 0 is the one that it learnt to give for several points.
                index = learned.WHOLE if len(self.points) == 1 else 0
                self.mask = self.ask(self.points, self.mask).masks[index]
        self.seeds = seeds
        inside = resample(self.mask[..., None], seeds.shape)[..., 0] > 0
        return np.where(seeds > 0, seeds, BACKGROUND + inside)


def sam_by_masks(image: np.ndarray, seeds: np.ndarray) -> dict[str, np.ndarray]:
    solve = SegmentAnything(image)
    return {"whole objects": solve(seeds), "any mask": solve(seeds, parts=True)}


CLICKED = {
    "combined, learned": Variant("combined", "learned"),
    "prompted": Variant("prompted"),
    "SAM 2.1": Variant(ClickedSegmentAnything, staged=True),
}
ROWS = CLICKED | {
    "SAM 2.1": Variant(sam_by_masks),
    "prompted, side=672": Variant("prompted", parameters={"side": 672}, sets=("pascal",)),
    "fast_marching, learned": Variant("fast_marching", "learned"),
    "graph_cut, learned": Variant("graph_cut", "learned"),
}
