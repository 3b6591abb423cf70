"""Work a Scribbler or a Sketchpad as a user does.

Positions on a picture are (x, y) fractions of its width and height, so they hold at any size.
"""

import base64
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select

from tests.browser.lab import Notebook, until

Position = tuple[float, float]
chromium_only = pytest.mark.parametrize("driver", ["chromium"], indirect=True)


def output_of(notebook: Notebook, cell: int, selector: str, index: int = 0) -> WebElement:
    """An element of a cell's output, in view. Lab lays out only the cells that are."""
    find = """await panel.content.scrollToItem(args[0]);
        const found = panel.content.widgets[args[0]].node.querySelectorAll(args[1])[args[2]];
        found?.scrollIntoView({block: "center"});
        return found?.offsetHeight && found"""
    return until(lambda: notebook.script(find, cell, selector, index), selector)


class Board:
    """The board that a cell shows; by default, the first cell that makes a Scribbler."""

    def __init__(self, notebook: Notebook, cell: int | None = None, index: int = 0) -> None:
        self.notebook, self.driver = notebook, notebook.driver
        self.cell = notebook.cell_with("Scribbler(") if cell is None else cell
        self.root = output_of(notebook, self.cell, ".segcore", index)

    def find(self, selector: str, index: int = 0) -> WebElement:
        return self.root.find_elements("css selector", selector)[index]

    def script(self, body: str, *arguments: Any) -> Any:
        """Run JavaScript that has `root`, after the page has caught up with the last action."""
        prefix = "const root = [...args].at(-1); await new Promise(requestAnimationFrame);"
        return self.notebook.script(prefix + body, *arguments, self.root)

    def status(self) -> tuple[str, str]:
        """The status line's state and text."""
        read = """const line = root.querySelector(".segcore-status");
            return [line.dataset.state, line.textContent]"""
        return tuple(self.script(read))

    def note(self) -> str:
        """The text that floats over the picture."""
        return (
            self.script(
                "return root.querySelector('.segcore-note:not([hidden]) span')?.textContent"
            )
            or ""
        )

    def settle(self) -> str:
        """Wait until Python has answered everything, and return the status line's text."""
        return until(lambda: (now := self.status())[0] != "busy" and now, "an answer")[1]

    def says(self, text: str) -> None:
        until(lambda: text in self.status()[1] or text in self.note(), repr(text))

    def screen_points(self, positions: Sequence[Position], panel: int = 0) -> list[tuple[int, int]]:
        measure = """args[0].scrollIntoView({block: "nearest"});
            return args[0].getBoundingClientRect().toJSON()"""
        boxes = [None]

        def still() -> bool:
            boxes.append(self.script(measure, self.find("canvas", panel)))
            return boxes[-1] == boxes[-2]

        until(still, "the page to stop moving")
        x, y, width, height = (boxes[-1][name] for name in ("x", "y", "width", "height"))
        return [(round(x + u * width), round(y + v * height)) for u, v in positions]

    def drag(self, *positions: Position, panel: int = 0, button: int = 0) -> None:
        """Drag the mouse through the positions. One position is a click."""
        actions = self._pressed(positions, panel, button)
        actions.pointer_action.pointer_up(button)
        actions.perform()

    @contextmanager
    def dragging(self, *positions: Position) -> Iterator[None]:
        """Drag, and let go only after the block."""
        self._pressed(positions).perform()
        yield
        actions = ActionChains(self.driver, duration=0).w3c_actions
        actions.pointer_action.pointer_up()
        actions.perform()

    def _pressed(self, positions: Sequence[Position], panel: int = 0, button: int = 0) -> Any:
        first, *rest = self.screen_points(positions, panel)
        actions = ActionChains(self.driver, duration=0).w3c_actions
        actions.pointer_action.move_to_location(*first).pointer_down(button)
        for point in rest:
            actions.pointer_action.move_to_location(*point)
        return actions

    def keys(self, keys: str, holding: str = "") -> None:
        actions = ActionChains(self.driver)
        for modifier in holding:
            actions.key_down(modifier)
        actions.send_keys(keys)
        for modifier in holding:
            actions.key_up(modifier)
        actions.perform()

    def press(self, title: str) -> None:
        """Click the button or menu whose text or tooltip starts so: "Undo", "object", "Save"..."""
        find = """const found = [...root.querySelectorAll("button, summary")].find(button =>
            button.checkVisibility() &&
            [button.textContent, button.title].some(t => t.startsWith(args[0])));
            found?.scrollIntoView({block: "nearest"});
            return found"""
        until(lambda: self.script(find, title), title).click()

    def pens(self) -> list[str]:
        read = """const pens = root.querySelectorAll(".segcore-pen:not([hidden])");
            return [...pens].map(pen => pen.textContent)"""
        return self.script(read)

    def menu(self, name: str) -> Select:
        """The "method", "features", "view" or "kept" menu."""
        self.status()
        return Select(self.find(f".segcore-{name} select"))

    def upload(self, item: str, file: Path) -> None:
        self.script("root.querySelector('[type=file]').onclick = event => event.preventDefault()")
        self.press("Open")
        self.press(item)
        self.find("[type=file]").send_keys(str(file))

    def save(self, item: str) -> None:
        self.press("Save")
        self.press(item)

    def downloaded(self, name: str) -> io.BytesIO:
        """Wait for a download, and take it out of the folder."""
        path = self.driver.downloads / name
        until(lambda: path.exists() and path.read_bytes().endswith(b"IEND\xaeB`\x82"), name)
        data = path.read_bytes()
        path.unlink()
        return io.BytesIO(data)

    def pixels(self, panel: int = 0) -> np.ndarray:
        """The (h, w, 3) pixels of a canvas."""
        url = self.script("return args[0].toDataURL()", self.find("canvas", panel))
        return np.asarray(
            Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB")
        )

    def color_at(self, x: float, y: float, panel: int = 0) -> list[int]:
        pixels = self.pixels(panel)
        return pixels[int(y * pixels.shape[0]), int(x * pixels.shape[1])].tolist()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """After the block, wait for the canvas to differ from what it was before."""
        before = self.pixels()
        yield
        until(lambda: not np.array_equal(self.pixels(), before), "a new picture")
