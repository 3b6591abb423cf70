"""Playing a sequence of label images over a photo."""

from collections.abc import Sequence

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from segcore.checks import as_rgb8
from segcore.widgets import layers
from segcore.widgets.page import Frame, group
from segcore.widgets.pens import Pens
from segcore.widgets.pictures import as_picture
from segcore.widgets.strokes import labels_in, seeds_for
from segcore.widgets.surface import Panel, still_of
from segcore.widgets.viewport import Viewport


class Timeline(widgets.Box):
    """Play buttons and a slider over `count` frames."""

    def __init__(self, count: int, frame: int | None = None, interval: int = 100) -> None:
        value = count // 3 if frame is None else range(count)[frame]
        self.slider = widgets.IntSlider(value, max=count - 1, tooltip="Frame")
        play = widgets.Play(value=value, max=count - 1, interval=interval, show_repeat=False)
        # Linked in the browser, so that a late echo from Python cannot wind it back.
        self._link = widgets.jslink((play, "value"), (self.slider, "value"))
        super().__init__([play, self.slider], _dom_classes=["segcore-timeline"])

    def close(self) -> None:
        if hasattr(self, "_link"):
            self._link.close()
        super().close()


class Replay(Frame):
    """Play `frames` over `image`, with play buttons and a slider.

    Parameters
    ----------
    image
        The image array underneath.
    frames
        A sequence of (h, w) label images, 0 where nothing has arrived, as `segcore.replay`
        makes them; they are stretched over the image. Or a sequence of (h, w, 3) pictures,
        which are shown in its place.
    seeds
        Strokes to draw on top.
    captions
        A line of text for each frame.
    frame
        The frame shown first, and so in a still; by default a third of the way in.
    opacity
        Of the labels' tint, from 0 to 1.
    interval
        Milliseconds between frames.
    """

    def __init__(
        self,
        image: ArrayLike,
        frames: Sequence[np.ndarray] | np.ndarray,
        *,
        seeds: ArrayLike | None = None,
        captions: Sequence[str] = (),
        frame: int | None = None,
        opacity: float = 0.55,
        interval: int = 100,
    ) -> None:
        super().__init__("segcore-replay")
        if len(frames) == 0:
            raise ValueError("A replay needs at least one frame.")
        if len(captions) not in (0, len(frames)):
            raise ValueError(f"There are {len(frames)} frames but {len(captions)} captions.")
        photo = as_rgb8(image)
        strokes = seeds_for(photo, seeds)
        labelled = [strokes, *(labels for labels in frames if labels.ndim == 2)]
        self._pens = Pens(int(label) for labels in labelled for label in labels_in(labels))
        self._frames, self._captions, self._opacity = frames, captions, opacity
        self._viewport = Viewport(photo.shape[:2])
        self._panel = Panel("photo", "overlay", "seeds")
        self._panel.show("photo", self._viewport.crop(Image.fromarray(photo)))
        self._panel.show("seeds", layers.seeds(self._pens.slots(self._viewport.sample(strokes))))
        self._timeline = Timeline(len(frames), frame, interval)
        self.watch(self._timeline.slider, self._draw_frame)
        self.children = [self._page, group("panels", self._panel), self._timeline, self.status]
        self._draw_frame()

    @property
    def frame(self) -> int:
        """The index of the frame on show. Set it to move the slider."""
        return self._timeline.slider.value

    @frame.setter
    def frame(self, index: int) -> None:
        self._timeline.slider.value = range(len(self._frames))[index]

    def still(self) -> Image.Image:
        """A picture of the frame on show."""
        return still_of(self._panel)

    def _draw_frame(self) -> None:
        frame = self._frames[self.frame]
        if frame.ndim == 2:
            layer = layers.overlay(self._pens.slots(self._viewport.sample(frame)), self._opacity)
        else:
            layer = self._viewport.crop(as_picture(frame))
        self._panel.show("overlay", layer)
        if len(self._captions):
            self._panel.caption.say(self._captions[self.frame])
