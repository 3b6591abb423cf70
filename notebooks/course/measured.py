"""The benchmark's scores for each case, from the file that `python -m benchmarks.report` writes."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.figure import Figure

from segcore.baselines.intervals import Interval, paired_interval

from .figures import COLORS, figure

_STORED = json.loads(Path(__file__).with_suffix(".json").read_text("utf-8"))
ROWS = tuple(_STORED["scores"])
SCORED_BY_ERROR = _STORED["scored by error"]
#: Quoted: the errors in Yuan's table; the first release's IoU on pascal and on photos kept back.
YUAN_ERRORS, KEPT_BACK = _STORED["quoted"]["Yuan"], _STORED["quoted"]["kept back"]


def scores(row: str, on: str) -> np.ndarray:
    """Each case's error or IoU in per cent, in one order for all rows. Empty if it was not run."""
    row = best_peer(on) if row == "best peer" else row
    return np.array(_STORED["scores"].get(row, {}).get(on, []))


def score(row: str, on: str) -> float:
    """The mean of `scores`, or NaN."""
    found = scores(row, on)
    return float(found.mean()) if found.size else np.nan


def difference(row: str, other: str, on: str) -> Interval:
    """`row` less `other`, with its 95 % paired interval; NaN if either was not run."""
    first, second = scores(row, on), scores(other, on)
    return paired_interval(first, second) if first.size and second.size else Interval(*[np.nan] * 3)


def best_peer(on: str) -> str:
    """The best row on a set among OpenCV's, scikit-image's and scikit-learn's methods."""
    return _STORED["best peers"].get(on, "")


def calibration(row: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """In each tenth of confidence that has pixels: its mean, the share right, and the pixels."""
    tally = np.array(_STORED["calibration"][row])
    pixels, right, expected = tally[:, tally[0] > 0]
    return expected / pixels, right / pixels, pixels


def terms() -> dict[str, Any]:
    """`combined`'s fit with colour: "weights", and "without" as {part: [mean, low, high]}.

    Under "texture" and "learned" is the same for those features.
    """
    return _STORED["terms"]


def show_table(name: str) -> None:
    """Display one of the tables of docs/benchmarks.md, by the name in its marker."""
    display({"text/markdown": _STORED["tables"][name]}, raw=True)


def bars(names: Sequence[str], sets: Sequence[str], marked: Sequence[str]) -> Figure:
    """A panel for each set and a bar for each row, or for "best peer". `marked` bars stand out."""
    fig, axes = figure(len(sets), height=0.9 + 0.3 * len(names), sharey=True)
    colors = [COLORS[1] if name in marked else COLORS[0] for name in names]
    for ax, on in zip(np.ravel(axes), sets, strict=True):
        values = np.nan_to_num([score(name, on) for name in names])
        texts = [f"{value:.1f}" if value else "not run" for value in values]
        ax.bar_label(ax.barh(names, values, color=colors), texts, padding=2, size=9)
        if on in SCORED_BY_ERROR:
            ax.set(title=on, xlabel="error (%)", xlim=(0, 1.3 * values.max() or 1))
        else:
            ax.set(title=on, xlabel="IoU (%)", xlim=(0, 125), xticks=np.arange(0, 101, 50))
    fig.axes[0].invert_yaxis()
    return fig
