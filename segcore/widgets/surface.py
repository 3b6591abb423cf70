"""The panels that show pictures, and the one that is drawn on."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipycanvas
import ipywidgets as widgets
from PIL import Image

from segcore.widgets import pictures
from segcore.widgets.page import Text, group, set_visible
from segcore.widgets.viewport import Point

_INK_LOCK = threading.Lock()  # all canvases share one queue of commands


class Panel(widgets.VBox):
    """Pictures stacked in one place, above a caption.

    They are image widgets, not canvas drawings, so they survive a page reload. The layer
    called "photo" has the CSS class "segcore-photo", and so on.
    """

    SHRINKS_TO = 0.6  # of its width, before a row of panels wraps

    def __init__(self, *names: str) -> None:
        self._layers = {
            name: widgets.Image(
                format="jpeg" if name == "photo" else "png", _dom_classes=[f"segcore-{name}"]
            )
            for name in names
        }
        self._pictures: dict[str, Image.Image] = {}
        self._stack = group("stack", *self._layers.values())
        self.caption = Text(_dom_classes=["segcore-caption"])
        super().__init__([self._stack, self.caption], _dom_classes=["segcore-panel"])
        set_visible(self, False)

    @property
    def visible(self) -> bool:
        return self.layout.display is None

    def show(self, name: str, picture: Image.Image) -> None:
        """Put a picture in the layer called `name`."""
        self._pictures[name] = picture
        self._layers[name].value = pictures.encode(picture, self._layers[name].format)
        self.layout.max_width = f"{picture.width}px"
        self.layout.flex = f"{picture.width} 1 {picture.width * self.SHRINKS_TO:.0f}px"
        set_visible(self, True)

    def still(self) -> Image.Image:
        return pictures.flatten(*(self._pictures[name] for name in self._layers))


def still_of(*panels: Panel) -> Image.Image:
    """The visible panels as one picture."""
    shown = [panel for panel in panels if panel.visible]
    return pictures.side_by_side(
        [panel.still() for panel in shown], [panel.caption.text for panel in shown]
    )


class Surface(Panel):
    """A photo, an overlay and seeds, under a canvas that holds only the unfinished stroke.

    Mouse and touch both reach `on_contact(surface, points)`, with the screen points that are
    now pressed: one for a drag, two for a pinch, none on release.
    """

    SHRINKS_TO = 0.4  # it has no small print

    def __init__(self, on_contact: Callable[["Surface", list[Point]], Any]) -> None:
        super().__init__("photo", "overlay", "seeds")
        self.canvas = canvas = ipycanvas.Canvas(_dom_classes=["segcore-ink"])
        self._stack.children += (canvas,)
        self._stack.add_class("segcore-surface")
        self._pressed = False

        def mouse(pressed: bool, *points: Point) -> None:
            if self._pressed or pressed:
                on_contact(self, list(points))
            self._pressed = pressed

        def press(x: float, y: float) -> None:
            mouse(False)  # in case the last release was never reported
            mouse(True, (x, y))

        def release(x: float, y: float) -> None:
            mouse(self._pressed, (x, y))
            mouse(False)

        canvas.on_mouse_down(press)
        canvas.on_mouse_move(lambda x, y: mouse(self._pressed, (x, y)))
        canvas.on_mouse_up(release)
        canvas.on_mouse_out(release)
        for on_touch in (
            canvas.on_touch_start,
            canvas.on_touch_move,
            canvas.on_touch_end,
            canvas.on_touch_cancel,
        ):
            on_touch(lambda points: on_contact(self, points))

    def show(self, name: str, picture: Image.Image) -> None:
        super().show(name, picture)
        self.canvas.width, self.canvas.height = picture.size

    def ink(self, start: Point, end: Point, color: str, width: float) -> None:
        with self._drawing() as canvas:
            canvas.stroke_style = canvas.fill_style = color
            canvas.line_width = width
            canvas.line_cap = "round"
            canvas.stroke_line(*start, *end)
            canvas.fill_circle(*end, width / 2)

    def wipe(self) -> None:
        with self._drawing() as canvas:
            canvas.sleep(40)  # in the browser: the seeds layer takes over without a flicker
            canvas.clear()

    @contextmanager
    def _drawing(self) -> Iterator[ipycanvas.Canvas]:
        with _INK_LOCK, ipycanvas.hold_canvas():
            # ipycanvas names a canvas only when it differs from the last one, which a
            # reloaded page never heard of. Forgetting it makes every batch name its canvas.
            self.canvas._canvas_manager._current_canvas = None
            yield self.canvas
