"""What the Scribbler and the Sketchpad share: a picture to paint on, and the tools to do it."""

import math
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from segcore.widgets import layers
from segcore.widgets.page import Frame, group, icon_button, set_class, set_visible
from segcore.widgets.penbar import PenBar
from segcore.widgets.pens import MAX_PENS, Pens
from segcore.widgets.pictures import as_picture
from segcore.widgets.strokes import ERASER, Strokes
from segcore.widgets.surface import Panel, Surface, still_of
from segcore.widgets.viewport import Point, Viewport
from segcore.widgets.worker import Worker

ZOOM_STEP = 1.5
PAN_STEP = 60
TOO_SMALL_TO_READ = 200


class Easel(Frame):
    """Turns gestures and keys into strokes, zoom and pan.

    A subclass lays out the controls, reacts in `_strokes_changed`, and draws `_draw_overlay`.
    """

    def __init__(self, css_class: str, brush: int, surfaces: int = 1) -> None:
        super().__init__(css_class)
        self._surfaces = [Surface(self.guarded(self._contact)) for _ in range(surfaces)]
        self._side = Panel("picture")
        self._panels = group("panels", *self._surfaces, self._side)
        self._drawing = threading.RLock()  # layers are drawn from several threads
        self._painter = Worker(self.show_error)
        self._path: list[tuple[int, int]] | None = []  # None once a second finger cancels it
        self._fingers: list[Point] = []
        self._tool = "brush"
        self._build_controls(brush)

    @property
    def seeds(self) -> np.ndarray:
        """A copy of the strokes: (H, W) label ids, 0 where nothing is drawn."""
        return self._strokes.seeds.copy()

    def draw(self, points: ArrayLike, label: int, radius: float = 3) -> None:
        """Draw a stroke from Python, through (row, column) `points`. Label 0 erases."""
        if label != ERASER and label not in self.pens:
            raise ValueError(f"There is no pen for label {label}, only {list(self.pens)}.")
        self._edit(lambda strokes: strokes.paint(points, label, radius))

    def undo(self) -> None:
        self._edit(Strokes.undo)

    def redo(self) -> None:
        self._edit(Strokes.redo)

    def clear(self) -> None:
        """Remove every stroke. This can be undone."""
        self._edit(Strokes.clear)

    def wait(self) -> None:
        """Return once the widget shows the newest strokes and settings."""
        self._painter.wait()

    def still(self) -> Image.Image:
        """A picture of what the widget now shows, without its controls."""
        self.wait()
        with self._drawing:
            return still_of(*self._surfaces, self._side)

    # What a subclass provides.

    def _strokes_changed(self) -> None:
        raise NotImplementedError

    def _draw_overlay(self) -> None:
        raise NotImplementedError

    def _pens_changed(self) -> None:
        """A pen has been added or renamed."""

    # Controls.

    def _build_controls(self, brush: int) -> None:
        self._penbar = PenBar(partial(self._use, "brush"), self.guarded(self._pens_changed))
        self._brush = widgets.IntSlider(
            brush, min=1, max=60, readout=False, description="size", tooltip="Brush size ([ and ])"
        )
        self.watch(self._brush, lambda: self._use(self._tool))
        actions: dict[str, tuple[str, str, Callable[[], Any], list[str]]] = {
            "brush": ("paint-brush", "Brush (B)", partial(self._use, "brush"), ["b"]),
            "eraser": ("eraser", "Eraser (E)", partial(self._use, "eraser"), ["e"]),
            "pan": ("hand-paper", "Pan (H, or the arrow keys)", partial(self._use, "pan"), ["h"]),
            "undo": ("undo", "Undo (Ctrl+Z)", self.undo, ["ctrl+z"]),
            "redo": ("redo", "Redo (Ctrl+Shift+Z)", self.redo, ["ctrl+shift+z", "ctrl+y"]),
            "clear": ("trash", "Clear all strokes (can be undone)", self.clear, []),
            "out": ("search-minus", "Zoom out (-)", partial(self._zoom, 1 / ZOOM_STEP), ["-"]),
            "in": ("search-plus", "Zoom in (+)", partial(self._zoom, ZOOM_STEP), ["+", "="]),
            "fit": ("expand", "Fit the whole picture (0)", partial(self._zoom, 0), ["0"]),
        }
        self._buttons: dict[str, widgets.Button] = {}
        self._shortcuts: dict[str, Callable[[], Any]] = {
            "[": partial(self._resize_brush, -2),
            "]": partial(self._resize_brush, 2),
            "arrowleft": partial(self._pan, PAN_STEP, 0),
            "arrowright": partial(self._pan, -PAN_STEP, 0),
            "arrowup": partial(self._pan, 0, PAN_STEP),
            "arrowdown": partial(self._pan, 0, -PAN_STEP),
            **{str(n + 1): partial(self._penbar.choose, n) for n in range(MAX_PENS)},
        }
        for name, (icon, tooltip, action, keys) in actions.items():
            self._buttons[name] = icon_button(icon, tooltip)
            self.watch(self._buttons[name], action)
            self._shortcuts |= dict.fromkeys(keys, action)
        buttons = list(self._buttons.values())
        self._tools = group(
            "groups",
            group("group", *buttons[:3], self._brush),
            group("group", *buttons[3:6]),
            group("group", *buttons[6:]),
        )
        self._tools.add_class("segcore-tools")
        self._page.shortcuts = list(self._shortcuts)
        self._page.on_msg(self.guarded(self._page_message))

    def _page_message(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        if "key" in message:
            self._shortcuts[message["key"]]()
        else:
            self._zoom(message["zoom"], tuple(message["about"]))

    def _use(self, tool: str) -> None:
        self._tool = tool
        for name, button in self._buttons.items():
            set_class(button, "mod-active", name == tool)
        set_class(self, "segcore-panning", tool == "pan")
        self._page.brush = self._brush.value if tool in ("brush", "eraser") else 0

    def _resize_brush(self, change: int) -> None:
        self._brush.value += change

    # The picture and its strokes.

    def _load(self, image: np.ndarray, seeds: np.ndarray, pens: Pens) -> None:
        with self._drawing:
            self._strokes, self.pens = Strokes(seeds, max(pens, default=0)), pens
            self._photo = Image.fromarray(image)
            self._viewport = Viewport(image.shape[:2])
        self._penbar.show(pens)

    def _edit(self, change: Callable[[Strokes], None]) -> None:
        before = self._strokes.seeds
        change(self._strokes)
        if self._strokes.seeds is not before:
            self._draw_seeds()
            self._strokes_changed()

    def _active_surfaces(self) -> list[Surface]:
        return self._surfaces

    def _draw_seeds(self) -> None:
        with self._drawing:
            layer = layers.seeds(self.pens.slots(self._viewport.sample(self._strokes.seeds)))
            for surface in self._active_surfaces():
                surface.show("seeds", layer)
            self._buttons["undo"].disabled = not self._strokes.can_undo
            self._buttons["redo"].disabled = not self._strokes.can_redo

    def _draw_all(self) -> None:
        with self._drawing:
            photo = self._viewport.crop(self._photo)
            for surface in self._surfaces:
                if surface in self._active_surfaces():
                    surface.show("photo", photo)
                else:
                    set_visible(surface, False)
            self._draw_seeds()
            self._draw_overlay()

    def _show_beside(self, drawing: Any) -> None:
        picture = as_picture(drawing)
        if max(picture.size) < TOO_SMALL_TO_READ:
            picture = Viewport(picture.size[::-1]).crop(picture)
        self._side.show("picture", picture)

    # Gestures.

    def _contact(self, surface: Surface, points: list[Point]) -> None:
        before, self._fingers = self._fingers, points
        if not points:
            path, self._path = self._path, []
            if path:
                self._finish(path)
            surface.wipe()
        elif len(points) > 1:
            self._path = None
            if len(before) == len(points):
                self._pinch(before[:2], points[:2])
        elif self._tool == "pan" or self._path is None:
            if len(before) == 1:
                self._pan(points[0][0] - before[0][0], points[0][1] - before[0][1])
        else:
            self._path.append(self._viewport.pixel(points[0]))
            if self._tool != "point":
                color = "white" if self._tool == "eraser" else self._penbar.pen.color
                surface.ink((before or points)[0], points[0], color, self._brush.value)

    def _finish(self, path: list[tuple[int, int]]) -> None:
        label = ERASER if self._tool == "eraser" else self._penbar.pen.label
        radius = self._brush.value / 2 / self._viewport.scale
        self.draw(path, label, radius)

    def _pinch(self, before: list[Point], after: list[Point]) -> None:
        old, new = np.mean(before, axis=0), np.mean(after, axis=0)
        factor = math.dist(*after) / max(math.dist(*before), 1)
        self._look(self._viewport.zoomed(factor, tuple(old)).panned(*(new - old)))

    def _zoom(self, factor: float, about: Point | None = None) -> None:
        self._look(self._viewport.zoomed(factor, about))

    def _pan(self, dx: float, dy: float) -> None:
        self._look(self._viewport.panned(dx, dy))

    def _look(self, viewport: Viewport) -> None:
        if viewport != self._viewport:
            self._viewport = viewport
            self._painter.submit(self._draw_all)  # a fast drag skips frames instead of queueing
