"""The benchmark's figures, read from benchmarks/results.json and drawn for the lessons."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks import report, results

from .figures import COLORS, figure

_SCORED = ("peers", "baselines", "color", "texture", "learned", "sweeps")


def rows(*sections: str) -> dict[str, Any]:
    """The rows that these sections hold, by name. By default, every method and sweep."""
    found = results.load()
    run = [found[section]["rows"] for section in sections or _SCORED if section in found]
    return {name: row for section in run for name, row in section.items()}


def score(row: str | Mapping[str, Any], on: str, half: str = "all") -> float:
    """A row's mean on a set, in per cent: error on lasso and mosaics, otherwise IoU."""
    sets = (rows()[row] if isinstance(row, str) else row)["sets"]
    if on not in sets:
        return np.nan  # not run, and so not drawn
    return sets[on]["error" if on in report.SCORED_BY_ERROR else "iou"][half]


def best_peer(on: str) -> float:
    """The best score on a set among the methods of OpenCV and scikit-image."""
    scores = [score(row, on) for row in rows("peers").values()]
    return np.nanmin(scores) if on in report.SCORED_BY_ERROR else np.nanmax(scores)


def bars(names: Sequence[str], sets: Sequence[str], marked: Sequence[str]) -> Figure:
    """A panel for each set and a bar for each row, or for "best peer". `marked` bars stand out."""
    fig, axes = figure(len(sets), height=0.9 + 0.3 * len(names), sharey=True)
    for ax, on in zip(axes, sets, strict=True):
        values = [best_peer(on) if name == "best peer" else score(name, on) for name in names]
        colors = [COLORS[1] if name in marked else COLORS[0] for name in names]
        ax.bar_label(ax.barh(names, values, color=colors), fmt="%.1f", padding=2, size=9)
        _scored_axis(ax, on, np.nanmax(values))
    axes[0].invert_yaxis()
    return fig


def show_table(name: str) -> None:
    """Display one of the tables of docs/benchmarks.md."""
    table = (
        report.tables(results.load())[name] or f"Not measured: run `python -m benchmarks {name}`."
    )
    display({"text/markdown": table}, raw=True)


def _scored_axis(ax: Axes, on: str, largest: float) -> None:
    if on in report.SCORED_BY_ERROR:
        ax.set(title=on, xlabel="error (%)", xlim=(0, 1.3 * largest))
    else:
        ax.set(title=on, xlabel="IoU (%)", xlim=(0, 125), xticks=np.arange(0, 101, 50))
