"""Time the canvas in a real browser: `python -m benchmarks.canvas` writes canvas.json.

It also refreshes the tables in docs/benchmarks.md.
Times are taken in the page, from the mouse event to the animation frame that paints its effect.
"""

import json
import time
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from PIL import Image

from benchmarks import report
from benchmarks.peers import grabcut
from benchmarks.results import machine
from segcore import METHODS, samples, save_labels
from segcore.warm import warm_up
from tests.browser.lab import Lab, Notebook, Widget, running_lab

RESULTS = Path(__file__).with_name("canvas.json")
STROKE = "stroke to overlay, median (ms)"
# Each adds a little of the object to the table, so the overlay has to change.
STROKES = [((0.2 + 0.08 * n, 0.95), (0.24 + 0.08 * n, 0.97)) for n in range(7)]
BOARD = """
from threading import Event, Thread
from segcore import read_image, read_seeds
from segcore.widgets import Scribbler

def keep_segmenting(stop):
    def loop():
        while not stop.is_set():
            board.configure()
            board.wait()
    thread = Thread(target=loop)
    thread.start()
    return thread

image = read_image("photo.png")
board = Scribbler(image, read_seeds("seeds.png", image))
board
"""
STOPWATCH = """root => {
    const canvas = root.querySelector("canvas"), overlay = root.querySelector(".segcore-overlay");
    const times = window.times = {overlay: [], ink: [], waiting: []};
    let released;
    canvas.addEventListener("mouseup", event => released = event.timeStamp);
    overlay.addEventListener("load", async () => {
        const start = released;
        released = undefined;
        await overlay.decode();
        if (start) requestAnimationFrame(() => times.overlay.push(performance.now() - start));
    });
    const look = () => {
        times.waiting = times.waiting.filter(({offsetX, offsetY, timeStamp}) => {
            const painted = canvas.getContext("2d").getImageData(offsetX, offsetY, 1, 1).data[3];
            if (painted) times.ink.push(performance.now() - timeStamp);
            return !painted;
        });
        if (times.waiting.length) requestAnimationFrame(look);
    };
    canvas.addEventListener("mousemove", ({offsetX, offsetY, timeStamp}) => {
        if (!times.watchInk) return;
        if (times.waiting.push({offsetX, offsetY, timeStamp}) === 1) requestAnimationFrame(look);
    });
}"""


def write_scene(folder: Path) -> np.ndarray:
    """Save the coffee sample at 640 x 480 and as a 12-megapixel phone photo."""
    coffee = samples.load("coffee")
    photo, seeds = Image.fromarray(coffee.image), Image.fromarray(coffee.seeds.astype(np.uint8))
    photo.resize((640, 480)).save(folder / "photo.png")
    grain = np.random.default_rng(0).integers(-6, 7, (3000, 4000, 3), np.int16)
    phone = (np.asarray(photo.resize((4000, 3000))) + grain).clip(0, 255).astype(np.uint8)
    Image.fromarray(phone).save(folder / "phone.jpg", quality=98, subsampling=0)
    for name, size in ("seeds.png", (640, 480)), ("phone-seeds.png", (4000, 3000)):
        save_labels(folder / name, np.asarray(seeds.resize(size, Image.Resampling.NEAREST)))
    return np.asarray(Image.open(folder / "photo.png"))


def finish(notebook: Notebook, board: Widget) -> None:
    notebook.evaluate("board.wait()")
    board.says("Segmented in")
    board.page.wait_for_timeout(100)


def stroke_times(notebook: Notebook, board: Widget, count: int) -> dict[str, Any]:
    """Milliseconds from a stroke's end to its overlay, and of ink lag under constant segmenting."""
    page = board.page
    board.pen("object")
    finish(notebook, board)
    page.evaluate("times.overlay = []; times.ink = []")
    for done, stroke in enumerate(STROKES[:count]):
        board.drag(*stroke)
        page.wait_for_function(f"times.overlay.length > {done}", polling=100)
        board.press("Undo")
        finish(notebook, board)
    overlay = page.evaluate("times.overlay")

    notebook.evaluate("None", after="thread = keep_segmenting(stop := Event())")
    start, end = board.screen_points([(0.05, 0.5), (0.95, 0.5)])
    page.mouse.move(*start)
    page.mouse.down()
    page.evaluate("times.watchInk = true")
    page.mouse.move(*end, steps=80)  # a move to each frame, always past the brush's edge
    page.wait_for_function("times.waiting.length === 0")
    page.evaluate("times.watchInk = false")
    notebook.evaluate("None", after="stop.set(); thread.join()")
    page.mouse.up()
    board.press("Undo")
    finish(notebook, board)
    ink = page.evaluate("times.ink")
    return {
        STROKE: round(np.median(overlay)),
        "stroke to overlay, slowest (ms)": round(max(overlay)),
        "ink lag, median (ms)": round(np.median(ink)),
        "ink lag, worst (ms)": round(max(ink)),
    }


def grabcut_ms(image: np.ndarray, seeds: np.ndarray) -> int:
    """GrabCut alone, with no browser or drawing to pay for, on the same strokes."""
    seconds = []
    for stroke in STROKES[::3]:
        added = samples.draw_strokes(seeds.shape, {2: [[(x * 640, y * 480) for x, y in stroke]]})
        start = time.perf_counter()
        grabcut(image, np.where(added > 0, added, seeds))
        seconds.append(time.perf_counter() - start)
    return round(1000 * np.median(seconds))


def phone_photo(lab: Lab, notebook: Notebook, board: Widget) -> dict[str, Any]:
    board.choose("method", "combined")
    board.press("Clear")
    board.says("Choose a label")
    start = time.perf_counter()
    board.upload("Your photo…", lab.folder / "phone.jpg")
    board.says("phone.jpg · Choose a label")
    upload = time.perf_counter() - start
    board.upload("Seeds…", lab.folder / "phone-seeds.png")
    board.says("Segmented in")
    row = stroke_times(notebook, board, 3)
    start = time.perf_counter()
    cutout = board.download("Cut-out: object")
    export = time.perf_counter() - start
    assert Image.open(cutout).size == (4000, 3000)
    kernel = psutil.Process(notebook.evaluate("__import__('os').getpid()"))
    return row | {
        "file (MB)": round((lab.folder / "phone.jpg").stat().st_size / 1e6, 1),
        "upload until ready (s)": round(upload, 1),
        "cut-out download (s)": round(export, 1),
        "kernel's peak memory (MB)": peak_megabytes(kernel),
        "server's peak memory (MB)": peak_megabytes(kernel.parent()),
    }


def peak_megabytes(process: Any) -> int:
    """Linux keeps each process's highest resident size, in units of 1,024 bytes."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return round(int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6)


def main() -> None:
    warm_up()
    with running_lab() as lab:
        image = write_scene(lab.folder)
        peer = grabcut_ms(image, np.asarray(Image.open(lab.folder / "seeds.png")))
        with lab.open("benchmark.ipynb", BOARD) as notebook:
            notebook.run_all()
            board = notebook.widget()
            board.root.evaluate(STOPWATCH)
            rows = {}
            for method in METHODS:
                board.choose("method", method.replace("_", " "))
                row = stroke_times(notebook, board, len(STROKES))
                rows[method] = row | {"share of GrabCut's time": round(row[STROKE] / peer, 2)}
            results = {
                "machine": machine() | {"load average": round(psutil.getloadavg()[0], 1)},
                "grabcut_ms": peer,
                "640x480": rows,
                "4000x3000": phone_photo(lab, notebook, board),
            }
    RESULTS.write_text(json.dumps(results, indent=2, ensure_ascii=False) + "\n", "utf-8")
    report.write_page()
    print(RESULTS.read_text("utf-8"))


if __name__ == "__main__":
    main()
