"""What the Scribbler and the Sketchpad share: strokes, and the browser that draws them.

The browser sends numbered actions, such as a finished stroke. Each goes to the `_on_...` method of
its name, which changes the models; `_update` then sends what has changed, with the number.
"""

import hashlib
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import ipycanvas
import numpy as np
import traitlets
from numpy.typing import ArrayLike
from PIL import Image

from segcore.palette import PALETTE
from segcore.widgets.browser.sheets import TRAITS, Sheets
from segcore.widgets.cells import CellWidget, close_tree, current_run, made_in, scripts
from segcore.widgets.models.document import Document
from segcore.widgets.models.memento import Memento, merged_choices, merged_strokes
from segcore.widgets.models.pens import Pens
from segcore.widgets.models.status import Status, explained
from segcore.widgets.models.strokes import Strokes, packed
from segcore.widgets.models.viewport import Viewport
from segcore.widgets.pictures import images, layers

TOO_SMALL_TO_READ = 200
SCRIPTS = [
    "inbox",
    "player",
    "dom",
    "viewport",
    "store",
    "link",
    "painter",
    "hand",
    "menus",
    "tools",
    "easel",
]


class Easel(CellWidget):
    """A subclass provides `_choices`, `_on_choose` and `_respond`, and shows the overlay."""

    _esm = scripts(*(f"{name}.js" for name in SCRIPTS))
    _css = scripts("style.css")
    _fixed = traitlets.Dict().tag(sync=True)
    _state = traitlets.Dict().tag(sync=True)
    _status = traitlets.Dict().tag(sync=True)
    _side = traitlets.Dict().tag(sync=True)
    _captions = traitlets.List(traitlets.Unicode()).tag(sync=True)
    _film = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(self, kind: str, opened: Document, panels: int = 1, **fixed: Any) -> None:
        self.document = opened
        self._lock = threading.RLock()  # results arrive from other threads
        self._canvases = [ipycanvas.Canvas(width=1, height=1) for _ in range(panels)]
        self._done: dict[str, int] = {}  # the last action's number, for each page that has sent any
        self._key = ""
        self._side_picture: Image.Image | None = None
        twins = sum(
            isinstance(other, Easel) and np.array_equal(other.document.image, opened.image)
            for other in made_in(current_run())
        )
        self._place = {"cell": current_run().cell, "twin": twins}
        if not self._place["cell"]:
            self._place["twin"] = f"{twins} {_digest(current_run().code.encode())}"
        fixed |= {
            "kind": kind,
            "canvases": [canvas.model_id for canvas in self._canvases],
            "palette": [f"#{bytes(color).hex()}" for color in PALETTE],
        }
        super().__init__(_fixed=fixed | {"place": self._place})
        self.add_traits(**{name: traitlets.Dict().tag(sync=True) for name in TRAITS})
        self.status = Status(lambda text, state: setattr(self, "_status", {state: text}))
        self.on_msg(self._receive)

    @property
    def seeds(self) -> np.ndarray:
        """A copy of the strokes: (H, W) label ids, 0 where nothing is drawn."""
        return self._strokes.seeds.copy()

    @property
    def pens(self) -> Pens:
        return self._strokes.pens

    def draw(self, points: ArrayLike, label: int, radius: float = 3) -> None:
        """Draw a stroke from Python, through (row, column) `points`. Label 0 erases."""
        with self._changing():
            self._strokes.paint(points, label, radius)

    def undo(self) -> None:
        with self._changing():
            self._strokes.undo()

    def redo(self) -> None:
        with self._changing():
            self._strokes.redo()

    def clear(self) -> None:
        """Remove every stroke. This can be undone."""
        with self._changing():
            self._strokes.clear()

    def wait(self) -> None:
        """Return once the widget shows the newest strokes and settings."""

    def still(self) -> Image.Image:
        """A picture of what the widget now shows, without its controls."""
        self.wait()
        with self._lock:
            panels = [*self._sheets.stills(), *filter(None, [self._side_picture])]
            return images.side_by_side(panels, [*self._captions, "", "", ""][: len(panels)])

    def show_error(self, error: Exception) -> None:
        """Jupyter hides exceptions in callbacks and threads, so the widget shows them."""
        self.status.say(explained(error), "error")
        self._notify(self.status.text, "error")

    def close(self) -> None:
        if self.comm:
            for canvas in self._canvases:
                close_tree(canvas)
        super().close()

    # What a subclass provides.

    def _choices(self) -> dict[str, Any]:
        """The settings that the browser may change and keeps, as JSON."""
        raise NotImplementedError

    def _on_choose(self, name: str, value: Any) -> None:
        raise NotImplementedError

    def _respond(self) -> None:
        """React, if the strokes or the choices have changed."""
        raise NotImplementedError

    def _extra_state(self) -> dict[str, Any]:
        return {}

    # From the models to the browser.

    def _open(self, opened: Document) -> None:
        self.document, self._opening = opened, uuid.uuid4().hex
        self._picture_digest = _digest(repr(opened.image.shape).encode(), opened.image.data)
        self._strokes = Strokes(opened.seeds, opened.pens)
        self._sheets = Sheets(opened.image.shape, partial(setattr, self))
        self._show_photo(Image.fromarray(opened.image))
        self._sheets.show("overlay", lambda viewport: [layers.empty(viewport.size)])
        self._show_seeds()
        key = self._key
        self._mark_start()
        self._used = key == self._key  # opening the same again means starting afresh
        self._inherited = False

    def _mark_start(self) -> None:
        """The browser keeps a drawing under the picture and the seeds that it began from."""
        self._start = self._memento()
        self._key = _digest(f"{self._picture_digest} {self._start['seeds']}".encode())

    def _memento(self) -> Memento:
        pens = [list(pen) for pen in self.pens.values()]
        return {"seeds": self._packed, "pens": pens, "choices": self._choices()}

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Around a change made from Python. The board's own cell is still setting the start."""
        with self._lock:
            yield
            self._update(starting=current_run() == self._run and not self._used)

    def _update(self, starting: bool = False) -> None:
        if self._strokes.seeds is not self._seeds_shown:
            self._show_seeds()
        self._respond()
        if starting:
            self._mark_start()
        kept = {"now": self._memento(), "start": self._start | {"seeds": ""}}
        self._state = self._extra_state() | {
            "done": dict(self._done),
            "key": self._key,
            "kept": kept | {"opening": self._opening},
            "title": self.document.name,
            "shape": self._strokes.seeds.shape,
            "size": self._sheets.whole.size,
            "undo": self._strokes.can_undo,
            "redo": self._strokes.can_redo,
        }

    def _show_photo(self, photo: Image.Image) -> None:
        self._sheets.show("photo", lambda viewport: [viewport.crop(photo, density=2)])

    def _show_seeds(self) -> None:
        seeds, pens = self._strokes.seeds, self.pens
        self._seeds_shown, self._packed = seeds, packed(seeds)
        self._sheets.show("seeds", lambda v: [layers.seeds(pens.slots(v.sample_strokes(seeds)))])

    def _show_beside(self, drawing: Any) -> None:
        if drawing is None:
            self._side_picture, self._side = None, {}
            return
        picture = images.as_picture(drawing)
        if max(picture.size) < TOO_SMALL_TO_READ:
            picture = Viewport(picture.size[::-1]).crop(picture)
        self._side_picture = picture
        self._side = {"file": images.encode(picture, "png"), "width": picture.width}

    def _notify(self, text: str, state: str = "hint") -> None:
        """Say something over the picture, where it stays until the user's next action."""
        self.send({"notice": {state: text}})

    # From the browser to the models.

    def _receive(self, _: Any, action: dict[str, Any], buffers: list[memoryview]) -> None:
        with self._lock:
            # After a dropped connection, the browser repeats all that has had no answer.
            if action.get("n") != self._done.get(action.get("by", ""), 0) + 1:
                return
            self._done[action["by"]] = action["n"]
            try:
                if action["opening"] == self._opening:
                    self._apply(action, *buffers)
                elif action["do"] == "save":
                    raise ValueError("The picture was replaced first, so nothing was saved.")
            except Exception as error:
                self.show_error(error)
            self._update()

    def _apply(self, action: dict[str, Any], *buffers: memoryview) -> None:
        self._used |= action["do"] not in ("look", "restore")
        getattr(self, f"_on_{action['do']}")(*buffers, **action["with"])

    def _on_stroke(self, points: list[list[int]], label: int, radius: float) -> None:
        self._strokes.paint(points, label, radius)

    def _on_box(self, points: list[list[int]], label: int) -> None:
        self._strokes.surround(points, label)

    def _on_history(self, step: str) -> None:
        {"undo": Strokes.undo, "redo": Strokes.redo, "clear": Strokes.clear}[step](self._strokes)

    def _on_name(self, label: int, name: str) -> None:
        self._strokes.pens = self.pens.named(label, name)

    def _on_remove(self, label: int) -> None:
        if len(self.pens) > 1:
            self._strokes.remove(label)

    def _on_look(self, zoom: float, left: float, top: float) -> None:
        self._sheets.look(zoom, left, top)

    def _on_restore(self, kept: dict[str, Any], actions: list[dict[str, Any]]) -> None:
        """Take back what the browser kept: a board's last state, and what it never answered."""
        if kept["opening"] == self._opening:  # only the page is new
            for action in actions:
                if action["n"] > self._done.get(action["by"], 0):
                    self._done[action["by"]] = action["n"]
                    self._apply(action)
        elif not self._used:
            before = self._start if self._inherited else self._memento()
            self._take_back(kept, actions)
            self._used = True
            if packed(self._strokes.seeds) != before["seeds"]:
                self._notify("Your earlier drawing is back. Undo gives the starting strokes.")
            elif self._memento() != before:
                self._notify("Your earlier choices are back.")

    def _hand_over(self, successors: list[Any]) -> None:
        """Cells that are queued behind a rerun need the drawing before the browser can send it."""
        for heir in self._heirs(successors, self._key):
            if (self._used or self._inherited) and not heir._used:
                with heir._lock:
                    heir._take_back(self._state["kept"], [])
                    heir._inherited = True
                    heir._update()

    def _heirs(self, successors: list[Any], key: str) -> list[Any]:
        easels = [each for each in successors if isinstance(each, Easel)]
        return [each for each in easels if (each._key, each._place) == (key, self._place)]

    def _take_back(self, kept: dict[str, Any], actions: list[dict[str, Any]]) -> None:
        strokes = self._strokes
        self._strokes = merged_strokes(kept["now"], kept["start"], self._start, strokes)
        try:
            for name, value in merged_choices(kept["now"], kept["start"], self._start).items():
                with suppress(ValueError):  # the cell may no longer offer that choice
                    self._on_choose(name, value)
            for action in actions:
                with suppress(ValueError):
                    self._apply(action)
            strokes.replace(self._strokes.seeds, self.pens)
        finally:
            self._strokes = strokes


def _digest(*parts: bytes | memoryview) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:24]
