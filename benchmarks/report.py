"""Rewrite the tables in docs/benchmarks.md and the README: `python -m benchmarks.report`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from benchmarks import quoted, results
from benchmarks.datasets import SHORT_NAMES

PAGE = Path(__file__).parents[1] / "docs" / "benchmarks.md"
README = PAGE.parents[1] / "README.md"
CANVAS = results.RESULTS.with_name("canvas.json")
SCORED_BY_ERROR = ("lasso", "mosaics")
HALVES = ("all", "tuning", "held_out")
HEADLINE_ROWS = (
    *("combined", "combined, learned", "fast_marching", "graph_cut"),
    *("OpenCV GrabCut", "OpenCV GrabCut, from the watershed", "scikit-image watershed"),
    "scikit-image random walker, β = 3000",
)
HEADLINE_SETS = {
    "sparse": "grabcut50, IoU",
    "pascal": "PASCAL, IoU",
    "graz": "Graz, IoU",
    "lasso": "lasso, error",
}
_MARKED = re.compile(r"<!-- table: (\w+) -->.*?<!-- end -->", re.DOTALL)

Rows = dict[str, Any]


def write_page() -> None:
    for page in (PAGE, README):
        page.write_text(current_page(page), "utf-8")


def current_page(page: Path) -> str:
    """The page, with what lies between each pair of markers made afresh."""
    made = tables(results.load()) | {"canvas": canvas(results.load(CANVAS))}

    def filled(marked: re.Match) -> str:
        return f"<!-- table: {marked[1]} -->\n{made[marked[1]] or 'Not measured.'}\n<!-- end -->"

    return _MARKED.sub(filled, page.read_text("utf-8"))


def tables(measured: dict[str, Any]) -> dict[str, str]:
    """Every table by its marker's name; empty if its sections were not run."""

    def rows(*sections: str) -> Rows:
        return {n: row for s in sections if s in measured for n, row in measured[s]["rows"].items()}

    ours = rows("color", "texture", "learned")
    everyone = ours | rows("peers", "baselines")
    return {
        "headline": headline(everyone, rows("speed")),
        "accuracy": accuracy(everyone, ["all"]),
        "halves": accuracy(everyone, ["tuning", "held_out"]),
        "yuan": yuan(everyone),
        "ablation": changes(rows("ablation")),
        "departures": changes(rows("departures")),
        "sweeps": accuracy(rows("sweeps"), HALVES),
        "confidence": confidence(ours),
        "clicks": clicks(rows("clicks")),
        "speed": speed(rows("speed")),
        "labels": labels(rows("labels")),
        "eikonal": eikonal(rows("eikonal")),
        "startup": startup(rows("startup")),
        "scale": scale(rows("scale")),
        "machines": machines(measured),
    }


def table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    body = list(lines)
    rule = ["---"] + ["---:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, rule, *body]) if body else ""


def headline(rows: Rows, times: Rows) -> str:
    """The README's table: the main rows' scores, with the held-out half's, and their times."""

    def score(title: str, name: str) -> str:
        means, digits = _means(rows[title], name), _digits(name)
        held_out = f" ({means['held_out']:.{digits}f})" if "held_out" in means else ""
        return f"{means['all']:.{digits}f}{held_out}" if means else ""

    def time(title: str) -> str:
        return " / ".join(f"{ms:.0f}" for ms in times.get(title, {}).values() if ms)

    lines = (
        [title, *(score(title, name) for name in HEADLINE_SETS), time(title)]
        for title in HEADLINE_ROWS
        if title in rows
    )
    made = table(["", *HEADLINE_SETS.values(), "ms: call / further stroke"], lines)
    return f"{made}\n\n{_verdict(rows)}".strip()


def accuracy(rows: Rows, halves: Sequence[str]) -> str:
    def cell(row: Rows, name: str) -> str:
        means = _means(row, name)
        return " / ".join(f"{means[half]:.{_digits(name)}f}" for half in halves if half in means)

    sets = _sets(rows)
    lines = ([title, *(cell(row, name) for name in sets)] for title, row in rows.items())
    return table(["", *map(_heading, sets)], lines)


def changes(rows: Rows) -> str:
    """Each row's score, and how far it is from the last row above it that sets no parameters."""
    sets, lines, default = _sets(rows), [], dict[str, Any](sets={})
    for title, row in rows.items():
        default = default if row["parameters"] else row
        cells = []
        for name in sets:
            own, base, digits = _means(row, name), _means(default, name), _digits(name)
            cells.append(f"{own['all']:.{digits}f}" if own else "")
            if own and base and row is not default:
                gaps = (f"{own[h] - base[h]:+.{digits}f}" for h in ("all", "held_out") if h in own)
                cells[-1] += f" ({' / '.join(gaps)})"
        lines.append([f"**{title}**" if row is default else title, *cells])
    return table(["", *map(_heading, sets)], lines)


def yuan(rows: Rows) -> str:
    lasso = _means(rows["graph_cut"], "lasso") if "graph_cut" in rows else {}
    if not lasso:
        return ""
    lines = [[name, f"{error:.2f}", "quoted"] for name, error in quoted.YUAN_ERRORS.items()]
    ours = ["our `graph_cut`, on lasso", f"{lasso['all']:.2f}", "measured"]
    return table(["", "error %", ""], [*lines, ours]) + f"\n\n{_verdict(rows)}"


def confidence(rows: Rows) -> str:
    header, lines = [""], []
    for title, row in rows.items():
        edges, pixels, wrong = (row["confidence"][key] for key in ("edges", "pixels", "wrong"))
        header = ["", *(f"{low:g}–{high:g}" for low, high in pairwise(edges))]
        bins = zip(wrong, pixels, strict=True)
        cells = [f"{100 * w / n:.1f} ({100 * n / sum(pixels):.0f})" if n else "" for w, n in bins]
        lines.append([title, *cells])
    return table(header, lines)


def clicks(rows: Rows) -> str:
    lines = []
    for title, starts in rows.items():
        for start, goals in starts.items():
            means = [" / ".join(f"{n:.2f}" for n in g["clicks"].values()) for g in goals.values()]
            lines.append([title, start, *means, str(goals["90"]["failures"])])
    for title, counts in quoted.NETWORK_CLICKS.items() if rows else ():
        lines.append([f"{title} (quoted)", "nothing", *(f"{n:.2f}" for n in counts), ""])
    return table(["", "start", "clicks to IoU 85", "clicks to IoU 90", "never reach 90"], lines)


def speed(rows: Rows) -> str:
    def cells(ms: float | None) -> list[str]:
        return [f"{ms:.0f}", f"{rows['OpenCV GrabCut']['whole_ms'] / ms:.1f}×"] if ms else ["", ""]

    header = ["", "whole call, ms", "against GrabCut", "further stroke, ms", "against GrabCut"]
    lines = ([n, *cells(row["whole_ms"]), *cells(row["stroke_ms"])] for n, row in rows.items())
    return table(header, lines)


def labels(rows: Rows) -> str:
    lines = (
        [name, f"{ms['2']:.0f}", f"{ms['8']:.0f}", f"{ms['8'] / ms['2']:.1f}"]
        for name, ms in rows.items()
    )
    return table(["", "2 labels, ms", "8 labels, ms", "ratio"], lines)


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


def canvas(figures: dict[str, Any]) -> str:
    if not figures:
        return ""
    runs = {f"640 × 480, {method}": run for method, run in figures["640x480"].items()}
    runs["4000 × 3000"] = figures["4000x3000"]
    lines = (
        [key.replace("_", " "), *(str(run.get(key, "")) for run in runs.values())]
        for key in dict.fromkeys(key for run in runs.values() for key in run)
    )
    machine = "; ".join(f"{key.replace('_', ' ')}: {v}" for key, v in figures["machine"].items())
    grabcut = f"GrabCut took {figures['grabcut_ms']} ms in the same run"
    return f"{table(['', *runs], lines)}\n\n{grabcut} ({machine})."


def machines(measured: dict[str, Any]) -> str:
    runs = defaultdict(list)
    for name, section in measured.items():
        runs["; ".join(section["machine"].values())].append(f"`{name}` ({section['seconds']} s)")
    lines = [f"- {', '.join(sections)}: {machine}." for machine, sections in runs.items()]
    for name, section in measured.items():
        lines += [f"- `{name}` skipped {row}: {why}" for row, why in section["skipped"].items()]
    return "\n".join(lines)


def _verdict(rows: Rows) -> str:
    lasso = _means(rows["graph_cut"], "lasso") if "graph_cut" in rows else {}
    if not lasso:
        return ""
    paper = quoted.YUAN_ERRORS["Yuan's method"]
    verdict = "reproduces" if lasso["all"] <= paper else "does not reproduce"
    return f"**Yuan's reported error of {paper} % {verdict}** with `graph_cut`."


def _sets(rows: Rows) -> list[str]:
    found = {name for row in rows.values() for name in row["sets"]}
    usual = [name for name in SHORT_NAMES.values() if name in found]
    return usual + sorted(found.difference(usual))


def _means(row: Rows, name: str) -> dict[str, float]:
    return row["sets"].get(name, {}).get("error" if name in SCORED_BY_ERROR else "iou", {})


def _heading(name: str) -> str:
    return f"{name} error %" if name in SCORED_BY_ERROR else f"{name} IoU"


def _digits(name: str) -> int:
    return 2 if name in SCORED_BY_ERROR else 1


if __name__ == "__main__":
    write_page()
