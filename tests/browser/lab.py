"""Drive segcore's widgets in a real JupyterLab, for tests, the benchmark and the recording.

Positions on a picture are (x, y) fractions of its width and height, so they hold at any size.
"""

import base64
import io
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

ROOT = Path(__file__).parents[2]
PATIENCE = 180  # seconds: a first run compiles, perhaps on a busy machine
CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
# So that Lab calls nothing outside.
OFFLINE = ["@jupyterlab/apputils-extension:announcements", "@jupyterlab/extensionmanager-extension"]

Position = tuple[float, float]
expect.set_options(timeout=PATIENCE * 1000)


def until(condition: Callable[[], Any], what: str = "the condition") -> Any:
    """Poll until `condition()` is true, and return it."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}")
        time.sleep(0.1)
    return value


class Widget:
    """A Scribbler, Sketchpad or Replay in the page."""

    def __init__(self, root: Locator) -> None:
        self.root, self.page = root, root.page
        self.status = root.locator(".segcore-status span")

    def settle(self) -> str:
        """Wait until the status line is not busy, and return its text."""
        expect(self.status).not_to_have_attribute("data-state", "busy")
        return self.status.inner_text()

    def says(self, text: str) -> None:
        """Wait for the status line to hold this text."""
        expect(self.status).to_contain_text(text)

    def screen_points(self, positions: Sequence[Position], panel: int = 0) -> list[Position]:
        canvas = self.root.locator(".segcore-ink").nth(panel)
        canvas.evaluate("canvas => canvas.scrollIntoView({block: 'nearest'})")
        canvas.scroll_into_view_if_needed()  # waits until it has stopped moving
        box = canvas.bounding_box()
        assert box
        return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in positions]

    def drag(self, *positions: Position, steps: int = 4, panel: int = 0) -> None:
        """Drag the mouse through the positions. One position is a click."""
        first, *rest = self.screen_points(positions, panel)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in rest:
            self.page.mouse.move(*point, steps=steps)
        self.page.mouse.up()

    def pen(self, which: int | str) -> None:
        """Choose a pen by its name, or by its place in the row, from 0."""
        pens = self.root.locator(".segcore-pen")
        (pens.nth(which) if isinstance(which, int) else pens.filter(has_text=which)).click()

    def press(self, tooltip: str) -> None:
        """Click the button whose tooltip starts so: "Undo", "Eraser", "Zoom in"..."""
        self.root.locator(f'button[title^="{tooltip}"]').click()

    def choose(self, menu: str, title: str) -> None:
        """Choose in the "method", "features", "view" or "kept" menu."""
        self.root.locator(f".segcore-{menu} select").first.select_option(title)

    def file_menu(self, menu: str, item: str) -> None:
        self.root.locator("summary", has_text=menu).click()
        self.root.locator("details[open]").get_by_role("button", name=item, exact=True).click()

    def upload(self, item: str, file: Any) -> None:
        with self.page.expect_file_chooser() as chooser:
            self.file_menu("Open", item)
        chooser.value.set_files(file)

    def download(self, item: str) -> Path:
        with self.page.expect_download() as download:
            self.file_menu("Save", item)
        return download.value.path()

    def pixels(self, layer: str = "overlay", panel: int = 0) -> np.ndarray:
        """The (h, w, 4) pixels that the page holds for a layer.

        The layers are "photo", "overlay", "seeds", "ink", and "picture" for the one beside.
        """
        url = self.root.locator(f".segcore-{layer}").nth(panel).evaluate(_READ_PIXELS)
        return _decoded(base64.b64decode(url.partition(",")[2]))

    def screenshot(self) -> np.ndarray:
        """The (h, w, 4) pixels on screen, of all the pictures together."""
        return _decoded(self.root.locator(".segcore-panels").screenshot())

    @contextmanager
    def changing(self, layer: str = "overlay", panel: int = 0) -> Iterator[None]:
        """After the block, wait for this layer to differ from what it was before."""
        before = self.pixels(layer, panel)
        yield
        until(lambda: not np.array_equal(self.pixels(layer, panel), before), f"a new {layer}")


class Notebook:
    """A notebook open in a page."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._connect()

    def command(self, name: str, **arguments: Any) -> None:
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
            [name, arguments],
        )

    def run_all(self) -> None:
        """Run every cell, and fail if one raises."""
        self.command("notebook:run-all-cells")
        self.evaluate("None")
        errors = self.page.evaluate(
            f"""{_PANEL}.model.toJSON().cells.flatMap(cell => cell.outputs ?? [])
            .filter(output => output.output_type === "error").map(e => e.ename + ": " + e.evalue)"""
        )
        assert not errors, errors

    def evaluate(self, expression: str, after: str = "") -> Any:
        """The value of a Python expression in the kernel, through JSON, after some statements."""
        reply = self.page.evaluate(
            f"""async ([code, value]) => (await {_PANEL}.sessionContext.session.kernel
            .requestExecute({{code, silent: true, user_expressions: {{value}}}}).done).content""",
            [after, f"__import__('json').dumps({expression}).encode().hex()"],
        )
        value = reply.get("user_expressions", {}).get("value", reply)
        assert value["status"] == "ok", value
        return json.loads(bytes.fromhex(value["data"]["text/plain"].strip("'")))

    def widget(self, index: int = 0, kind: str = "") -> Widget:
        """The nth widget in the page, or of one kind: "scribbler", "sketchpad" or "replay"."""
        root = self.page.locator(f".segcore-{kind}" if kind else ".segcore").nth(index)
        root.scroll_into_view_if_needed()
        expect(root.locator(".segcore-stack").first).to_have_css("display", "grid")
        return Widget(root)

    def reload(self) -> None:
        self.command("docmanager:save")
        self.page.reload()
        self._connect()

    def _connect(self) -> None:
        self.page.wait_for_function(
            f"window.jupyterapp && {_PANEL}?.sessionContext?.session?.kernel?.status === 'idle'"
        )


class Lab:
    """A JupyterLab on the loopback address that serves `folder`, and a browser."""

    def __init__(self, folder: Path, url: str, token: str, browser: Browser) -> None:
        self.folder, self._url, self._token, self._browser = folder, url, token, browser

    @contextmanager
    def open(self, name: str, *cells: str, **options: Any) -> Iterator[Notebook]:
        """Open a notebook, written first if `cells` are given, and shut its kernel down after.

        The options go to Playwright's `new_context`.
        """
        if cells:
            kernel = {"name": "python3", "display_name": "Python 3"}
            notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
            notebook.cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
            nbformat.write(notebook, self.folder / name)
        options = {"viewport": {"width": 1400, "height": 1100}} | options
        with self._browser.new_context(**options) as context:
            context.set_default_timeout(PATIENCE * 1000)
            page = context.new_page()
            workspace = secrets.token_hex(4)
            page.goto(f"{self._url}lab/workspaces/{workspace}/tree/{name}?token={self._token}")
            try:
                yield Notebook(page)
            finally:
                page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


@contextmanager
def running_lab() -> Iterator[Lab]:
    """Start Lab, with default settings, on a temporary copy of the notebooks."""
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        home = Path(temporary)
        folder = shutil.copytree(ROOT / "notebooks", home / "notebooks")
        (home / "config/labconfig").mkdir(parents=True)
        page_config = {"disabledExtensions": dict.fromkeys(OFFLINE, True), "buildCheck": False}
        (home / "config/labconfig/page_config.json").write_text(json.dumps(page_config))
        environment = os.environ | {
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
            "JUPYTER_DATA_DIR": str(home / "data"),
            "IPYTHONDIR": str(home / "ipython"),
        }
        command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
        command += ["--ip=127.0.0.1", "--port=0", "--LabApp.expose_app_in_browser=True"]
        with (
            (home / "lab.log").open("w") as log,
            subprocess.Popen(command, cwd=folder, env=environment, stderr=log) as server,
        ):
            try:
                info = until(lambda: _server_info(home, server), "JupyterLab")
                with playwright.chromium.launch(executable_path=CHROMIUM) as browser:
                    yield Lab(folder, info["url"], info["token"], browser)
            finally:
                server.terminate()


def _server_info(home: Path, server: subprocess.Popen[bytes]) -> dict[str, Any] | None:
    assert server.poll() is None, (home / "lab.log").read_text()
    texts = [path.read_text() for path in home.glob("runtime/jpserver-*.json")]
    return json.loads(texts[0]) if texts and texts[0].endswith("}") else None


def _decoded(png: bytes) -> np.ndarray:
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))


_PANEL = "[...jupyterapp.shell.widgets('main')].find(widget => widget.sessionContext)"
_READ_PIXELS = """async (layer) => {
    while (layer.decode && !(await layer.decode().then(() => true, () => false)))
        await new Promise(requestAnimationFrame);
    const width = layer.naturalWidth ?? layer.width, height = layer.naturalHeight ?? layer.height;
    const copy = Object.assign(document.createElement("canvas"), {width, height});
    copy.getContext("2d").drawImage(layer, 0, 0);
    return copy.toDataURL();
}"""
