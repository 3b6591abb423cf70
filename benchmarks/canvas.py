"""Time the canvas in Chromium: `python -m benchmarks.canvas` writes canvas.json and its tables.

Times are taken in the page, from an input event to the animation frame that paints its effect.
"""

import json
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from PIL import Image
from selenium.webdriver import ActionChains

from benchmarks import report
from benchmarks.peers import GrabCut
from benchmarks.results import machine
from segcore import METHODS, samples, save_labels
from segcore.warm import warm_up
from tests.browser.board import Board, Position
from tests.browser.lab import Notebook, browser, running_lab, until
from tests.browser.proxy import Proxy

RESULTS = Path(__file__).with_name("canvas.json")
ROUND_TRIP = 0.2
RERUNS = 30
# Each crosses the coffee's background stroke on the right. Seeds always keep their label, so with
# the object's pen the overlay has to change, whatever the method.
STROKES = [((0.88, 0.35 + 0.04 * n), (0.93, 0.35 + 0.04 * n)) for n in range(7)]
IMPORTS = """
from segcore import read_image, read_seeds
from segcore.widgets import Scribbler
"""
BOARD = """
image = read_image("{0}.jpg")
board = Scribbler(image, read_seeds("{0}-seeds.png", image))
board
"""
# An overlay is the only new bitmap that a stroke has drawn straight on the canvas.
TIME_OVERLAY = """
const canvas = root.querySelector("canvas"), context = canvas.getContext("2d");
const seen = new WeakSet();
let released;
let painted;
window.overlayTime = new Promise(resolve => painted = resolve);
canvas.addEventListener("pointerup", event => released = event.timeStamp, {once: true});
context.drawImage = (image, ...box) => {
    CanvasRenderingContext2D.prototype.drawImage.call(context, image, ...box);
    if (released && image instanceof ImageBitmap && !seen.has(image))
        painted(performance.now() - released);
    seen.add(image);
};"""
# Counts the frames until the pixels under the pointer, or for a key in the corner, have changed.
TIME_INPUT = """
const canvas = root.querySelector("canvas"), lags = window.lags = [];
const read = (x, y) => `${canvas.getContext("2d").getImageData(x, y, 1, 2).data}`;
const time = ({type, timeStamp, offsetX = 30, offsetY = 400}) => {
    const before = read(offsetX, offsetY);
    const look = frames => requestAnimationFrame(() => read(offsetX, offsetY) === before
        ? look(frames + 1) : lags.push([frames, performance.now() - timeStamp]));
    // The board asks for its frame in this same event, and must get in first.
    if (type === "keydown") setTimeout(look, 0, 1); else look(1);
};
window.stopTiming?.abort();
const {signal} = window.stopTiming = new AbortController();
const options = {capture: args[0] === "keydown", signal};
window.addEventListener(args[0], event => event.buttons === 0 || time(event), options);
"""


def write_scenes(folder: Path) -> None:
    """Save the coffee sample at 640 x 480 and as a 12-megapixel phone photo."""
    coffee = samples.load("coffee")
    photo, seeds = Image.fromarray(coffee.image), Image.fromarray(coffee.seeds.astype(np.uint8))
    for name, size, grain in ("small", (640, 480), 0), ("phone", (4000, 3000), 6):
        pixels = np.asarray(photo.resize(size))
        pixels = pixels + np.random.default_rng(0).integers(
            -grain, grain + 1, pixels.shape, np.int16
        )
        picture = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
        picture.save(folder / f"{name}.jpg", quality=98, subsampling=0)
        strokes = seeds.resize(size, Image.Resampling.NEAREST)
        save_labels(folder / f"{name}-seeds.png", np.asarray(strokes))


def overlay_ms(
    board: Board, stroke: tuple[Position, ...], wait: Callable[[], object] = lambda: None
) -> float:
    """From the end of a stroke until its overlay is painted. The stroke must change the result.

    The pen stays down until `wait` returns.
    """
    board.script(TIME_OVERLAY)
    with board.dragging(*stroke):
        board.script("")  # a frame of ink, in which the old overlay is seen
        wait()
    # Waiting in the page costs nothing, where polling would compete with what is timed.
    soon = "return Promise.race([window.overlayTime, new Promise(done => setTimeout(done, 5000))])"
    return until(lambda: board.notebook.script(soon), "an overlay")


def stroke_times(board: Board, count: int) -> dict[str, float]:
    board.press("object")
    overlay, segmenting = [], []
    for stroke in STROKES[:count]:
        board.settle()
        overlay.append(overlay_ms(board, stroke))
        segmenting.append(int(re.findall(r"(\d+) ms", board.settle())[0]))
        board.press("Undo")
    board.settle()
    return {
        "stroke to overlay, median (ms)": round(np.median(overlay)),
        "of which segmenting (ms)": round(np.median(segmenting)),
        "stroke to overlay, slowest (ms)": round(max(overlay)),
    }


def input_times(board: Board) -> dict[str, float]:
    """Ink and zoom, while a cell runs."""

    def lags(count: int) -> np.ndarray:
        until(lambda: board.notebook.script("return lags.length") >= count, "the page")
        return np.array(board.notebook.script("return lags"))

    with board.notebook.busy():
        first, *rest = board.screen_points([(x, 0.01) for x in np.linspace(0.02, 0.98, 41)])
        board.script(TIME_INPUT, "pointermove")
        actions = ActionChains(board.driver, duration=0).w3c_actions
        actions.pointer_action.move_to_location(*first).pointer_down()
        for point in rest:
            actions.pointer_action.move_to_location(*point).pause(0.03)
        actions.pointer_action.pointer_up()
        actions.perform()
        ink = lags(len(rest) // 2)
        board.script(TIME_INPUT, "keydown")
        for done, key in enumerate("++++----", 1):
            board.keys(key)
            zoom = lags(done)
    board.press("Undo")
    board.settle()
    return {
        "ink, most frames": int(ink[:, 0].max()),
        "ink, median (ms)": round(np.median(ink[:, 1])),
        "zoom, slowest (ms)": round(zoom[:, 1].max()),
    }


def grabcut_ms(folder: Path) -> int:
    """One further iteration of GrabCut on the same strokes, with no browser to pay for."""
    image, seeds = (
        np.asarray(Image.open(folder / f"small{end}")) for end in (".jpg", "-seeds.png")
    )
    (grabcut := GrabCut(image))(seeds)
    seconds = []
    for stroke in STROKES[::3]:
        added = samples.draw_strokes(seeds.shape, {2: [[(x * 640, y * 480) for x, y in stroke]]})
        start = time.perf_counter()
        grabcut(np.where(added > 0, added, seeds))
        seconds.append(time.perf_counter() - start)
    return round(1000 * np.median(seconds))


def transfer_times(board: Board, folder: Path) -> dict[str, float]:
    start = time.perf_counter()
    board.save("Cut-out: object")
    assert Image.open(board.downloaded("image-cutout-2.png")).size == (4000, 3000)
    saved = time.perf_counter()
    board.upload("Your photo…", folder / "phone.jpg")
    board.press("Replace")
    board.says("phone.jpg · Choose a label")
    return {
        "cut-out download (s)": round(saved - start, 1),
        "upload until ready (s)": round(time.perf_counter() - saved, 1),
    }


def memory_over_reruns(notebook: Notebook, cell: int) -> dict[str, dict[str, int]]:
    kernel = psutil.Process(notebook.evaluate("__import__('os').getpid()"))
    rows = {}
    for rerun in range(1, RERUNS + 1):
        notebook.run(cell)
        Board(notebook, cell).settle()
        if rerun in (1, 5, 10, 20, RERUNS):
            count = "len(__import__('ipywidgets').widgets.widget._instances)"
            rows[f"rerun {rerun}"] = {
                "kernel's memory (MB)": round(kernel.memory_info().rss / 1e6),
                "widgets": notebook.evaluate(count, after="board.wait()"),
            }
    return rows


def measure() -> dict[str, Any]:
    cells = IMPORTS, BOARD.format("small"), BOARD.format("phone")
    with running_lab() as lab, Proxy(lab.port) as proxy, browser() as driver:
        write_scenes(lab.folder)
        with lab._replace(port=proxy.port).open(driver, "benchmark.ipynb", *cells) as notebook:
            notebook.run(1, above=True)
            board, runs = Board(notebook, 1), {}
            for method in METHODS[::-1]:
                board.menu("method").select_by_value(method)
                runs[method.replace("_", " ")] = stroke_times(board, len(STROKES))
            proxy.round_trip = ROUND_TRIP
            far = stroke_times(board, len(STROKES)) | input_times(board)
            runs[f"combined, {ROUND_TRIP * 1000:.0f} ms away"] = far
            proxy.round_trip = 0
            notebook.run(2)
            board = Board(notebook, 2)
            large = stroke_times(board, 3) | input_times(board) | transfer_times(board, lab.folder)
            runs["combined, 12 megapixels"] = large
            memory = memory_over_reruns(notebook, 2)
        return {"times": runs, "memory": memory, "grabcut_ms": grabcut_ms(lab.folder)}


def main() -> None:
    warm_up()
    results = measure() | {
        "machine": machine() | {"load average": round(psutil.getloadavg()[0], 1)}
    }
    RESULTS.write_text(json.dumps(results, indent=2, ensure_ascii=False) + "\n", "utf-8")
    report.write_page()
    print(RESULTS.read_text("utf-8"))


if __name__ == "__main__":
    main()
