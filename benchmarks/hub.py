"""A class on the shipped JupyterHub: `python -m benchmarks.hub` rewrites docs/hub.md's figures.

Each learner has a browser of their own, logs in, runs lesson 00 as far as the canvas, and draws.
"""

import argparse
import json
import math
import re
import shutil
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
from selenium.common import WebDriverException

from benchmarks.canvas import STROKES, overlay_ms
from benchmarks.results import machine
from tests.browser.board import Board
from tests.browser.lab import browser
from tests.hub.classroom import Hub, first_board, kernels, running_hub

PAGE = Path(__file__).parents[1] / "docs/hub.md"
FAILURE = Path(__file__).parents[1] / "build/hub-failure"
AT_THE_DOOR = 2  # learners who log in at a time, since their browsers start on the hub's cores
ROUNDS = 3
CLASS = 60
SECONDS_A_STROKE = 3  # for everyone, all the time: a busy class
SPARE = 2  # the factor allowed on memory and on cores


class Learner(NamedTuple):
    together: list[float]  # milliseconds from each stroke to its overlay
    alone: list[float]
    compiled: int
    server: float  # megabytes
    kernel: float
    arriving: float  # seconds of CPU
    stroke: float


def megabytes(*processes: psutil.Process) -> float:
    """Proportional set size: a page that several processes share is divided among them."""
    return sum(process.memory_full_info().pss for process in processes) / 1e6


def seconds(*processes: psutil.Process) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


@contextmanager
def evidence(driver: Any, name: str, everyone: threading.Barrier) -> Iterator[None]:
    """If this learner is the one who fails, keep their screen and their browser's console."""
    try:
        yield
    except threading.BrokenBarrierError:
        raise
    except Exception as error:
        everyone.abort()
        error.add_note(f"This was {name}. See {FAILURE}.")
        with suppress(WebDriverException):  # the browser itself may be what failed
            console = json.dumps(driver.get_log("browser"), indent=1)
            (FAILURE / f"{name}.json").write_text(console, "utf-8")
            driver.save_screenshot(FAILURE / f"{name}.png")
        raise


def attend(hub: Hub, name: str, door: threading.Semaphore, everyone: threading.Barrier) -> Learner:
    try:
        with ExitStack() as stack:
            with door:
                if everyone.broken:
                    raise threading.BrokenBarrierError
                driver = stack.enter_context(browser(size=(1280, 900)))
                stack.enter_context(evidence(driver, name, everyone))
                board = first_board(hub.open_lesson(driver, name))
                board.press("cup")
                kernel = psutil.Process(board.notebook.evaluate("__import__('os').getpid()"))
                print(f"{time.strftime('%X')} {name} is at the canvas", flush=True)
            return draw(board, kernel, everyone)
    except BaseException:
        everyone.abort()  # or the others would wait for ever
        raise


def draw(board: Board, kernel: psutil.Process, everyone: threading.Barrier) -> Learner:
    server = kernel.parent()
    arriving = seconds(server, kernel)
    everyone.wait()
    together, costs = [], []
    for stroke in STROKES[:ROUNDS]:
        before = seconds(server, kernel)
        together.append(overlay_ms(board, stroke, everyone.wait))
        everyone.wait()  # nothing else is done while anyone's stroke is timed
        costs.append(seconds(server, kernel) - before)
    memory = megabytes(server), megabytes(kernel)
    chosen = everyone.wait() == 0
    alone = [overlay_ms(board, stroke) for stroke in STROKES[ROUNDS:] if chosen]
    everyone.wait()
    compiled = len(kernels(board.notebook, "misses"))
    return Learner(together, alone, compiled, *memory, arriving, sum(costs) / ROUNDS)


def report(learners: list[Learner], hub: float) -> str:
    count = len(learners)
    times = np.array([learner.together for learner in learners])
    alone = [taken for learner in learners for taken in learner.alone]
    memory = [learner.server + learner.kernel for learner in learners]
    server, kernel, arriving, stroke = np.mean([learner[3:] for learner in learners], axis=0)
    cores = math.ceil(SPARE * CLASS * stroke / SECONDS_A_STROKE)
    gigabytes = math.ceil((hub + CLASS * (server + SPARE * kernel)) / 1000)
    compiled = sum(learner.compiled for learner in learners)
    rows = {
        "Memory for each learner": f"{np.mean(memory):.0f} MB, at most {max(memory):.0f}",
        "of which the server, and the lesson's kernel": f"{server:.0f} and {kernel:.0f} MB",
        "Memory for the hub and its proxy": f"{hub:.0f} MB",
        "Stroke to overlay, one learner drawing": f"{np.median(alone):.0f} ms",
        f"Stroke to overlay, all {count} at once": (
            f"{np.median(times):.0f} ms, at worst {times.max():.0f}"
        ),
        "of which everyone's first stroke": f"{np.median(times[:, 0]):.0f} ms",
        "Functions that a learner had to compile": f"{compiled}",
        "CPU for a stroke": f"{1000 * stroke:.0f} ms",
        "CPU from logging in to the canvas": f"{arriving:.1f} s",
    }
    return "\n".join(
        [
            f"| {count} learners, on {machine()['hardware']} | |\n| --- | ---: |",
            *(f"| {name} | {value} |" for name, value in rows.items()),
            f"\n**A class of {CLASS} needs about {gigabytes} GB and {cores} cores.** The memory "
            f"allows each learner a server and {SPARE} such kernels. The cores are at most "
            f"1/{SPARE} busy when everyone draws a stroke every {SECONDS_A_STROKE} seconds. If all "
            f"log in together, those cores need {CLASS * arriving / cores:.0f} s to seat them.",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure a class on JupyterHub.")
    parser.add_argument("--learners", type=int, default=12)
    count = parser.parse_args().learners
    door, everyone = threading.Semaphore(AT_THE_DOOR), threading.Barrier(count)
    shutil.rmtree(FAILURE, ignore_errors=True)
    FAILURE.mkdir(parents=True)
    with running_hub() as hub, ThreadPoolExecutor(count) as pool:
        own = [hub.process, *hub.process.children(recursive=True)]
        runs = [pool.submit(attend, hub, f"learner{n}", door, everyone) for n in range(count)]
        # The first real failure is raised ahead of those that it caused.
        runs.sort(key=lambda run: isinstance(run.exception(), threading.BrokenBarrierError))
        shutil.copy(hub.folder / "hub.log", FAILURE)
        figures = report([run.result() for run in runs], megabytes(*own))
    shutil.rmtree(FAILURE)
    marked = r"(?s)(?<=<!-- measured -->\n).*(?=\n<!-- end -->)"
    PAGE.write_text(re.sub(marked, lambda _: figures, PAGE.read_text("utf-8")), "utf-8")
    print(figures)


if __name__ == "__main__":
    main()
