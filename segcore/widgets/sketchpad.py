"""A small drawing widget for lessons: paint or click, and see what a function makes of it."""

from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from segcore.checks import as_rgb8
from segcore.widgets import layers
from segcore.widgets.easel import Easel
from segcore.widgets.page import group, set_visible
from segcore.widgets.pens import Names, Pens
from segcore.widgets.pictures import as_picture
from segcore.widgets.strokes import labels_in, seeds_for


class Sketchpad(Easel):
    """Show a picture to paint or click on, and the picture that `respond` returns.

    Parameters
    ----------
    image
        The image array to draw on. A small one is enlarged, with square pixels.
    respond
        Called at once, then after each stroke or click. With `pens` it receives the painted
        (H, W) label array, 0 where unpainted; without, the clicked (row, column) as one tuple.
        It returns a matplotlib figure, an image array or a PIL image; or a pair of such a
        picture and a line of text; or None to keep the last picture. An exception shows in
        the widget and is kept in `error`.
    pens
        Names of the pens, which paint labels 1, 2, ...; or a mapping from label to name.
        Leave it out to click points instead.
    seeds
        The labels painted at the start.
    point
        The (row, column) chosen at the start; by default the middle.
    brush
        The brush's diameter in screen pixels.
    beside
        True shows the returned picture beside the image. False shows it in the image's
        place, under the strokes, so it should cover the same area (at any resolution).
    hint
        What the status line says when `respond` gives no text.

    Examples
    --------
    ``Sketchpad(ground, show_arrival_times, pens=["wall", "mud"])``

    ``Sketchpad(photo, show_neighbours, point=(40, 60), beside=False)``
    """

    def __init__(
        self,
        image: ArrayLike,
        respond: Callable[[Any], Any],
        *,
        pens: Names = (),
        seeds: ArrayLike | None = None,
        point: tuple[int, int] | None = None,
        brush: int = 12,
        beside: bool = True,
        hint: str = "",
    ) -> None:
        super().__init__("segcore-sketchpad", brush)
        self._respond, self._beside = respond, beside
        self._hint = hint or ("Draw on the picture." if pens else "Click on the picture.")
        self._clicking = not pens
        self._penbar.editable = False
        image = as_rgb8(image)
        seeds = seeds_for(image, seeds)
        self._load(image, seeds, Pens(labels_in(seeds), pens))
        self.point = point or (self._photo.height // 2, self._photo.width // 2)
        self.error: Exception | None = None
        toolbar = group("toolbar", group("row", self._penbar, self._tools))
        set_visible(toolbar, not self._clicking)
        self.children = [self._page, toolbar, self._panels, self.status]
        if self._clicking:
            self._use("point")
            self._page.shortcuts = [
                "+",
                "=",
                "-",
                "0",
                *(k for k in self._shortcuts if "arrow" in k),
            ]
        self._draw_all()
        self.refresh()

    def click(self, row: int, column: int) -> None:
        """Choose a point from Python. A point outside the image is ignored."""
        if 0 <= row < self._viewport.shape[0] and 0 <= column < self._viewport.shape[1]:
            self.point = row, column
            self._draw_overlay()
            self.refresh()

    def refresh(self) -> None:
        """Call `respond` again, for instance when a slider that it reads has moved."""
        # Not in a thread: lesson code draws with matplotlib, which is not thread-safe.
        self.status.say("Working…", "busy")
        self.error = None
        with self._errors_shown():
            answer = self._respond(self.point if self._clicking else self.seeds)
            drawing, text = answer if isinstance(answer, tuple) else (answer, self._hint)
            if drawing is not None and self._beside:
                self._show_beside(drawing)
            elif drawing is not None:
                self._photo = as_picture(drawing)
                self._draw_all()
            self.status.say(text)

    def show_error(self, error: Exception) -> None:
        self.error = error
        super().show_error(error)

    def _strokes_changed(self) -> None:
        self.refresh()

    def _finish(self, path: list[tuple[int, int]]) -> None:
        if self._clicking:
            self.click(*path[-1])
        else:
            super()._finish(path)

    def _draw_overlay(self) -> None:
        with self._drawing:
            layer = layers.empty(self._viewport.size)
            if self._clicking:
                layer = layers.ringed(layer, self._viewport.point(self.point), 7)
            self._surfaces[0].show("overlay", layer)
