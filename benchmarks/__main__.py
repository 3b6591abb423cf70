"""Score and time segcore beside its peers, on one thread. docs/benchmarks.md gives the method."""

import argparse
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

import cv2
import pooch
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from benchmarks import report, results, speed, variants
from benchmarks.accuracy import accuracy
from benchmarks.clicks import clicks
from benchmarks.datasets import Case, find_cases
from benchmarks.download import download_grabcut50
from benchmarks.scale import scale
from benchmarks.variant import Variant, runnable

SECTIONS: dict[str, tuple[Callable[..., dict[str, Any]], Mapping[str, Variant]]] = {
    "peers": (accuracy, variants.PEERS),
    "baselines": (accuracy, variants.BASELINES),
    "color": (accuracy, variants.COLOR),
    "texture": (accuracy, variants.TEXTURE),
    "learned": (accuracy, variants.LEARNED),
    "ablation": (accuracy, variants.ABLATION),
    "departures": (accuracy, variants.DEPARTURES),
    "sweeps": (accuracy, variants.SWEEPS),
    "clicks": (clicks, variants.CLICKED),
    "speed": (speed.speed, variants.TIMED),
    "labels": (speed.labels, variants.COLOR),
    "eikonal": (speed.eikonal, {}),
    "startup": (speed.startup, variants.COLOR),
    "scale": (scale, variants.SCALED),
}
NEED_NO_DATA = {"labels", "eikonal", "startup", "scale"}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    options = parser.parse_args(arguments)
    sections = options.sections or list(SECTIONS)
    if unknown := set(sections) - set(SECTIONS):
        parser.error(f"no section {', '.join(sorted(unknown))}; choose from {', '.join(SECTIONS)}")
    if options.limit is not None and (options.limit < 1 or options.output == results.RESULTS):
        parser.error("--limit must be at least 1, and needs an --output for its partial figures")
    try:
        data = download_grabcut50(pooch.os_cache("segcore")) if options.download else options.data
        cases = find_cases(data, options.limit) if data else []
    except (ValueError, OSError) as error:
        parser.error(str(error))
    if not cases and not NEED_NO_DATA.issuperset(sections):
        parser.error("no cases found: use --download, or --data with a folder of sets")

    # The variables reach torch, which loads later, and the subprocesses.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        for section in (bar := tqdm(sections, unit="section")):
            bar.set_description(section)
            run_section(section, cases, options.output)

    measured = {name: s for name, s in results.load(options.output).items() if name in sections}
    for title, table in report.tables(measured).items():
        if table:
            print(f"\n{title}\n\n{table}")
    if options.output == results.RESULTS:
        report.write_page()


def run_section(section: str, cases: list[Case], output: Path) -> None:
    """Measure a section and save it at once. If nothing can run, its old figures stay."""
    measure, table = SECTIONS[section]
    start = perf_counter()
    chosen, skipped = runnable(table)
    for name, reason in skipped.items():
        tqdm.write(f"Skipped {name}: {reason}")
    if rows := measure(chosen, cases):
        run = {"machine": results.machine(), "seconds": round(perf_counter() - start)}
        results.merge(output, section, run | {"skipped": skipped, "rows": rows})
    else:
        tqdm.write(f"Skipped {section}: none of its rows can run on this data and installation.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"default: all of {', '.join(SECTIONS)}")
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("SEGCORE_DATA") or None,
        help="a set, or a folder of sets (default: $SEGCORE_DATA)",
    )
    source.add_argument(
        "--download", action="store_true", help="fetch grabcut50: 37 MB, for research use only"
    )
    parser.add_argument("--limit", type=int, help="use only this many cases of each set")
    parser.add_argument(
        "--output",
        type=Path,
        default=results.RESULTS,
        help="default: benchmarks/results.json, in which case docs/benchmarks.md is updated too",
    )
    return parser


if __name__ == "__main__":
    main()
