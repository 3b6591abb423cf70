"""A lesson's sliders and steppers, and the stills that stand in for widgets when stored."""

from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

from segcore.widgets import Replay
from segcore.widgets.cells import close_on_rerun

from .figures import compact, overlay

STILL_WIDTH = 990
NOTICE_HEIGHT = 30


def flipbook(
    draw: Callable[[Any], tuple[Figure | np.ndarray, str]],
    values: Iterable[Any],
    alt: str,
    *,
    start: int = 0,
    interval: int = 500,
) -> Replay:
    """A slider over `draw(value)`, which returns a figure or an image, and a line of plain text.

    Every frame is drawn now, so the slider needs no kernel. `alt` describes the whole for a
    reader who cannot see it, and `start` is the index of the frame shown first.
    """
    frames, captions = [], []
    for value in values:
        drawing, caption = draw(value)
        frames.append(_pixels(drawing) if isinstance(drawing, Figure) else overlay(drawing))
        captions.append(caption)
    start = min(start, len(frames) - 1)  # the reader may have asked for fewer
    player = Replay(None, frames, captions=captions, frame=start, interval=interval)
    player.alt = alt
    return player


def _pixels(fig: Figure) -> np.ndarray:
    """Uncropped, so that every frame has the same size."""
    canvas = FigureCanvasAgg(fig)
    canvas.draw()
    pixels = np.array(canvas.buffer_rgba())[..., :3]
    fig.clear()
    return pixels


class Controls(widgets.VBox):
    """Sliders, menus or tick boxes above a Sketchpad, which responds again when one changes."""

    def __init__(self, pad: Any, *controls: widgets.ValueWidget) -> None:
        self.pad = pad
        for control in controls:
            control.style.description_width = "initial"
            if control.has_trait("continuous_update"):
                control.continuous_update = False  # a drag would queue up dozens of redraws
            control.observe(lambda _: pad.refresh(), "value")
        super().__init__([widgets.Box(controls, layout={"flex_flow": "row wrap"}), pad])
        close_on_rerun(self)

    def __repr__(self) -> str:
        return f"{self.pad!r} with controls"

    def still(self) -> Image.Image:
        return self.pad.still()


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext course.live` makes every widget display as its still."""
    shell.display_formatter.mimebundle_formatter.for_type(widgets.Widget, _still_bundle)


def _still_bundle(widget: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    still = widget.still()
    if (error := getattr(getattr(widget, "pad", widget), "error", None)) is not None:
        raise error  # the widget would only show it, and the notebook would look healthy
    still.thumbnail((STILL_WIDTH, STILL_WIDTH))
    card = Image.new("RGB", (still.width, still.height + NOTICE_HEIGHT), "#e8eef4")
    card.paste(still, (0, NOTICE_HEIGHT))
    notice = "This is a still. Run the notebook to bring it to life."
    font = ImageFont.load_default(min(15, still.width / 25))
    ImageDraw.Draw(card).text((10, 6), notice, "#223344", font)
    kind, data = compact(card)
    alt = getattr(widget, "alt", "") or "A still of a picture to draw or click on, with its result."
    return {kind: data, "text/plain": repr(widget)}, {kind: {"alt": alt}}
