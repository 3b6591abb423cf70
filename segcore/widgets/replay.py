"""Playing a sequence of pictures, or of label images over a photo."""

import html
import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import traitlets
from numpy.typing import ArrayLike
from PIL import Image

from segcore.checks import as_rgb8
from segcore.widgets.cells import CellWidget, scripts
from segcore.widgets.models.pens import pens_for
from segcore.widgets.models.strokes import labels_in, seeds_for
from segcore.widgets.models.viewport import Viewport
from segcore.widgets.pictures import images, layers


class Replay(CellWidget):
    """Play `frames` with a button and a slider. The browser has them all, and needs no kernel.

    Parameters
    ----------
    image
        The image array underneath; or None, to show ready-made pictures at their own size.
    frames
        A sequence of (h, w) label images, 0 where nothing has arrived, as `segcore.replay`
        makes them; they are stretched over the image. Or of pictures, which are shown in its
        place: (h, w, 3) arrays, PIL images or matplotlib figures.
    seeds
        Strokes to draw on top.
    captions
        A line of text for each frame.
    label, values
        The slider's name, and what it reads at each frame.
    frame
        The frame shown first, and so in a still; by default a third of the way in.
    opacity
        Of the labels' tint, from 0 to 1.
    interval
        Milliseconds between frames.
    """

    _esm = scripts("inbox.js", "player.js", "replay.js")
    _film = traitlets.Dict().tag(sync=True)
    alt = traitlets.Unicode(help="What the pictures show, for a screen reader.").tag(sync=True)
    frame = traitlets.CInt(help="The index of the frame on show.").tag(sync=True)

    def __init__(
        self,
        image: ArrayLike | None,
        frames: Iterable[Any],
        *,
        seeds: ArrayLike | None = None,
        captions: Sequence[str] = (),
        label: str = "",
        values: Sequence[Any] = (),
        frame: int | None = None,
        opacity: float = 0.55,
        interval: int = 100,
    ) -> None:
        self._under: Image.Image | None = None
        self._over: Image.Image | None = None
        if image is None:
            self._frames = images.same_size([images.as_picture(each) for each in frames])
        else:
            self._lay_over(as_rgb8(image), list(frames), seeds, opacity)
        count = len(self._frames)
        if count == 0:
            raise ValueError("A replay needs at least one frame.")
        for name, texts in ("captions", captions), ("values", values):
            if len(texts) not in (0, count):
                raise ValueError(f"There are {count} frames but {len(texts)} {name}.")
        film = {
            "frames": [images.data_url(picture) for picture in self._frames],
            "under": self._under and images.data_url(self._under),
            "over": self._over and images.data_url(self._over),
            "captions": [str(caption) for caption in captions],
            "label": label,
            "values": [f"{v:g}" if isinstance(v, float) else str(v) for v in values],
            "interval": interval,
            "width": self._frames[0].width,
        }
        super().__init__(_film=film, frame=count // 3 if frame is None else range(count)[frame])

    def still(self) -> Image.Image:
        """A picture of the frame on show."""
        stack = filter(None, [self._under, self._frames[self.frame], self._over])
        captions = self._film["captions"][self.frame : self.frame + 1] or [""]
        return images.side_by_side([images.flatten(*stack)], captions)

    def html(self) -> str:
        """The replay for any web page, with its script, and a still for want of JavaScript."""
        film = html.escape(json.dumps(self._film | {"frame": self.frame, "alt": self.alt}))
        still, alt = images.data_url(self.still()), html.escape(self.alt or "A replay")
        return (
            f'<segcore-player class="segcore-player" data-film="{film}">'
            f'<img src="{still}" alt="{alt}"></segcore-player>'
            f"<script>{scripts('player.js')}</script>"
        )

    @traitlets.validate("frame")
    def _within_the_film(self, proposal: Any) -> int:
        return range(len(self._frames))[proposal.value]

    def _lay_over(
        self, photo: np.ndarray, frames: list[Any], seeds: ArrayLike | None, opacity: float
    ) -> None:
        strokes, viewport = seeds_for(photo, seeds), Viewport(photo.shape[:2])
        labelled = [each for each in frames if getattr(each, "ndim", 0) == 2]
        pens = pens_for(label for labels in (strokes, *labelled) for label in labels_in(labels))
        self._frames = [
            layers.overlay(pens.slots(viewport.sample(each)), opacity)
            if getattr(each, "ndim", 0) == 2
            else viewport.crop(images.as_picture(each))
            for each in frames
        ]
        if labelled:
            self._under = viewport.crop(Image.fromarray(photo))
        if strokes.any():
            self._over = layers.seeds(pens.slots(viewport.sample_strokes(strokes)))
