"""Turn the stored results into Markdown tables. A table whose rows were not run is empty."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from benchmarks import quoted
from benchmarks.clicks import MOST_CLICKS
from benchmarks.datasets import SHORT_NAMES
from benchmarks.scores import COMPARED, Scores, best_setting, heading, rows_of, tallies
from segcore.baselines.intervals import Interval, paired_interval

HEADLINE_ROWS = (
    *("combined", "fast_marching", "fast_marching, as published"),
    *("graph_cut", "graph_cut, as published", "combined, learned", "prompted", "SAM 2.1"),
    *("GrabCut", "watershed", "random walker", "random forest", "threshold"),
)
HEADLINE_SETS = ("sparse", "pascal", "graz2", "nuclei-dabbed", "nuclei-all", "vessels")
YUAN_ROWS = {
    "graph cut": "Boykov–Jolly",
    "random walker": "random walker",
    "NPHO (Kim, Lee and Lee)": "NPHO",
    "Yuan's method": "graph_cut, as published",
}
MOVED = 5  # points of IoU

Rows = dict[str, Any]


def tables(measured: dict[str, Any]) -> dict[str, str]:
    """Every table by its marker's name."""

    def rows(*sections: str) -> Rows:
        return rows_of(measured, *sections)

    scores, times = Scores(measured), rows("speed", "network-speed")
    return {
        "headline": headline(scores, times),
        "accuracy": by_set(scores, rows(*COMPARED), scores.mean),
        "leads": by_set(scores, rows(*COMPARED), lambda n, on: scores.gap("combined", n, on)),
        "settings": settings(rows("peers")),
        "papers": changes(scores, rows("papers")),
        "departures": changes(scores, rows("departures")),
        "sweeps": changes(scores, rows("sweeps")),
        "yuan": yuan(scores),
        "confidence": confidence(tallies(measured)),
        "stability": stability(rows("stability")),
        "clicks": clicks(rows("clicks", "network-clicks")),
        "speed": speed(times),
        "labels": labels(rows("labels")),
        "eikonal": eikonal(rows("eikonal")),
        "startup": startup(rows("startup")),
        "scale": scale(rows("scale")),
        "passes": passes(rows("network-passes")),
        "machines": machines(measured),
    }


def table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    body = list(lines)
    rule = ["---"] + ["---:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, rule, *body]) if body else ""


def by_set(scores: Scores, names: Iterable[str], cell: Callable[[str, str], str]) -> str:
    """A line for each row and a column for each set, but for those that would be empty."""
    in_order = dict.fromkeys([*SHORT_NAMES.values(), *scores.sets])
    cells = {n: {on: cell(n, on) for on in in_order} for n in names}
    sets = [on for on in in_order if any(c[on] for c in cells.values())]
    lines = ([n, *(row[on] for on in sets)] for n, row in cells.items() if any(row.values()))
    return table(["", *map(heading, sets)], lines)


def headline(scores: Scores, times: Rows) -> str:
    def time(name: str) -> str:
        own = times[name]["own"] if name in times else {}
        return " / ".join(f"{fmean(ms):.0f}" for ms in own.values())

    lines = [
        [name, *(scores.mean(name, on) for on in HEADLINE_SETS), time(name)]
        for name in HEADLINE_ROWS
        if name in scores.rows
    ]
    leads = [scores.gap("combined", scores.best_peer(on), on) for on in HEADLINE_SETS]
    if any(leads):
        lines.append(["combined − best classical peer", *leads, ""])
    made = table(["IoU, %", *HEADLINE_SETS, "ms: call / stroke"], lines)
    return f"{made}\n\n{verdict(scores)}".strip()


def verdict(scores: Scores) -> str:
    quote = quoted.YUAN_ERRORS["Yuan's method"]
    published, ours = (
        scores.mean(row, "lasso") for row in (YUAN_ROWS["Yuan's method"], "graph_cut")
    )
    if not (published and ours):
        return ""
    outcome = "reproduces" if float(published) <= quote else "does not reproduce"
    return (
        f"**Yuan's reported error of {quote} % {outcome}**: on the lasso seeds, the method as "
        f"published has {published} %, and `graph_cut` {ours} %."
    )


def settings(rows: Rows) -> str:
    chosen = {name: {on: best_setting(row, on) for on in row} for name, row in rows.items()}
    return "\n".join(
        f"- {name}: {', '.join(f'{setting} on {on}' for on, setting in best.items())}."
        for name, best in chosen.items()
        if any(best.values())
    )


def changes(scores: Scores, names: Iterable[str]) -> str:
    """Each row "METHOD, CHANGE" under METHOD's own, and how far it is from it."""
    bases = {name: name.rsplit(", ", 1)[0] for name in names}
    run_on = {on for name in bases for on in scores.rows[name]}

    def cell(name: str, on: str) -> str:
        gap = scores.gap(name, bases.get(name, name), on)
        return scores.mean(name, on) + (f" ({gap})" if gap else "") if on in run_on else ""

    return by_set(scores, dict.fromkeys(n for name in bases for n in (bases[name], name)), cell)


def yuan(scores: Scores) -> str:
    published = YUAN_ROWS["Yuan's method"]
    printed = {name: f"{error:.2f}" for name, error in quoted.YUAN_ERRORS.items()}
    lines = (
        [
            name,
            printed.get(name, ""),
            scores.mean(row, "lasso"),
            scores.gap(row, published, "lasso"),
        ]
        for name, row in (YUAN_ROWS | {"graph_cut": "graph_cut", "combined": "combined"}).items()
        if scores.mean(row, "lasso")
    )
    return table(["error, %", "quoted", "measured on lasso", "less Yuan's method, measured"], lines)


def terms(fit: dict[str, Any]) -> str:
    if not fit:
        return ""
    fits = {"color": fit} | {kind: fit[kind] for kind in ("texture", "learned") if kind in fit}

    def by_features(part: str, corner: str, cell: Callable[[Any], str]) -> str:
        columns = [each[part] for each in fits.values()]
        names = dict.fromkeys(name for column in columns for name in column)
        lines = ([name, *(cell(c[name]) if name in c else "" for c in columns)] for name in names)
        return table([corner, *fits], lines)

    validated = by_features("cross_validated", "cross-validated", "{:.2f}".format)
    without = by_features("without", "without", lambda gap: f"{Interval(*gap):+.2f}")
    return f"{validated}\n\n{without}"


def confidence(pooled: dict[str, np.ndarray]) -> str:
    lines = []
    for name, (pixels, right, expected) in pooled.items():
        wrong = pixels - right
        shares = (
            wrong.sum() / pixels.sum(),
            np.abs(right - expected).sum() / pixels.sum(),
            pixels[-1] / pixels.sum(),
            wrong[-1] / max(pixels[-1], 1),
            wrong[-1] / max(wrong.sum(), 1),
        )
        lines.append([name, *(f"{100 * share:.1f}" for share in shares)])
    header = ["%", "wrong", "expected calibration error", "pixels over 0.9", "wrong among those"]
    return table([*header, "wrong pixels that are over 0.9"], lines)


def stability(rows: Rows) -> str:
    lines = []
    for name, row in rows.items():
        for change in ("mirrored", "enlarged", "noise", "click"):
            gains = np.concatenate([found.get(change, []) for found in row.values()])
            moved = (-gains if change == "click" else np.abs(gains)) > MOVED
            share = paired_interval(100 * moved, 0 * moved)
            lines.append([name, change, f"{moved.sum()} of {len(moved)}", f"{share:.1f}"])
    return table(["", "change", f"over {MOVED} points", "%"], lines)


def clicks(rows: Rows) -> str:
    def needed(name: str, start: str, goal: str) -> list[int]:
        return [count or MOST_CLICKS for count in rows[name][start][goal]]

    lines = []
    for name, starts in rows.items():
        for start, goals in starts.items():
            gap = ""
            if name != "combined" and "combined" in rows:
                pair = (needed(row, start, "90") for row in (name, "combined"))
                gap = f"{paired_interval(*pair):+.2f}"
            means = (f"{fmean(needed(name, start, goal)):.2f}" for goal in goals)
            lines.append([name, start, *means, gap, str(goals["90"].count(None))])
    for name, counts in quoted.NETWORK_CLICKS.items() if rows else ():
        lines.append([f"{name} (quoted)", "nothing", *(f"{n:.2f}" for n in counts), "", ""])
    header = ["", "start", "clicks to IoU 85", "to IoU 90", "to 90, less combined's"]
    return table([*header, "never reach 90"], lines)


def speed(rows: Rows) -> str:
    def cells(row: Rows, call: str) -> list[str]:
        if call not in row["own"]:
            return ["", ""]
        own, peer = row["own"][call], row["GrabCut"][call]
        ratio = Interval(*np.exp(paired_interval(np.log(peer), np.log(own))))
        return [f"{fmean(own):.0f}", f"{ratio:.1f}" if own != peer else ""]

    header = ["", "whole call, ms", "× GrabCut's speed", "further stroke, ms", "× GrabCut's speed"]
    lines = ([name, *cells(row, "whole"), *cells(row, "stroke")] for name, row in rows.items())
    return table(header, lines)


def labels(rows: Rows) -> str:
    lines = (
        [name, f"{ms['2']:.0f}", f"{ms['24']:.0f}", f"{ms['24'] / ms['2']:.1f}"]
        for name, ms in rows.items()
    )
    return table(["", "2 labels, ms", "24 labels, ms", "ratio"], lines)


def eikonal(rows: Rows) -> str:
    peers, lines = ("eikonalfm", "scikit-fmm"), []
    for name, row in rows.items():
        ours = row["ms"]["segcore"]
        ratios = (f"{row['ms'][peer] / ours:.1f}×" for peer in peers)
        lines.append([name, f"{ours:.0f}", *ratios, f"{row['error']:.0e}"])
    return table(["speed map", "ms", *(f"against {peer}" for peer in peers), "error"], lines)


def startup(rows: Rows) -> str:
    lines = (
        [name, *(f"{row[key]:.2f}" if key in row else "" for key in ("cold_s", "warm_s"))]
        for name, row in rows.items()
    )
    return table(["", "cold, s", "warm, s"], lines)


def scale(rows: Rows) -> str:
    formats = {"seconds": ".2f", "peak_mb": "d", "boundary": ".1f", "thin_stroke_iou": ".1f"}
    lines = (
        [name, size, *(format(row[key], spec) for key, spec in formats.items())]
        for name, sizes in rows.items()
        for size, row in sizes.items()
    )
    header = ["", "megapixels", "seconds", "peak MB", "boundary %", "thin stroke IoU"]
    return table(header, lines)


def passes(rows: Rows) -> str:
    lines = []
    for name, row in rows.items():
        for code, ms in row["ms"].items():
            peak = str(row["peak_mb"]) if code == "segcore" else ""
            lines.append([name, code, f"{ms:.0f}", f"{row['ms']['transformers'] / ms:.1f}", peak])
    return table(["", "its network in", "ms", "× transformers' speed", "peak MB"], lines)


def canvas(figures: dict[str, Any]) -> str:
    if not figures:
        return ""

    def side_by_side(runs: dict[str, dict[str, float]]) -> str:
        keys = dict.fromkeys(key for run in runs.values() for key in run)
        lines = ([key, *(str(run.get(key, "")) for run in runs.values())] for key in keys)
        return table(["", *runs], lines)

    machine = "; ".join(f"{key}: {value}" for key, value in figures["machine"].items())
    grabcut = f"A further GrabCut iteration took {figures['grabcut_ms']} ms ({machine})."
    return "\n\n".join([side_by_side(figures["times"]), side_by_side(figures["memory"]), grabcut])


def machines(measured: dict[str, Any]) -> str:
    runs = defaultdict(list)
    for name, section in measured.items():
        runs["; ".join(section["machine"].values())].append(f"`{name}`")
    return "\n".join(f"- {', '.join(names)}: {machine}." for machine, names in runs.items())
