"""Score and time segcore beside its peers, on one thread. docs/benchmarks.md gives the method."""

import argparse
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import pooch
from threadpoolctl import threadpool_limits

from benchmarks import report, results, sam, speed, variants
from benchmarks.accuracy import accuracy
from benchmarks.clicks import clicks
from benchmarks.datasets import find_cases, in_sets
from benchmarks.download import download_grabcut50
from benchmarks.passes import passes
from benchmarks.scale import scale
from benchmarks.stability import stability
from benchmarks.tables import tables
from benchmarks.variant import Variant

SECTIONS: dict[str, tuple[Callable[..., dict[str, Any]], Mapping[str, Variant]]] = {
    "color": (accuracy, variants.COLOR),
    "texture": (accuracy, variants.TEXTURE),
    "peers": (accuracy, variants.PEERS),
    "baselines": (accuracy, variants.BASELINES),
    "papers": (accuracy, variants.PAPERS),
    "departures": (accuracy, variants.DEPARTURES),
    "sweeps": (accuracy, variants.SWEEPS),
    "stability": (stability, variants.DEFAULT),
    "clicks": (clicks, variants.DEFAULT),
    "speed": (speed.speed, variants.TIMED),
    "labels": (speed.labels, variants.COLOR),
    "eikonal": (speed.eikonal, {}),
    "startup": (speed.startup, variants.COLOR),
    "scale": (scale, variants.SCALED),
    "networks": (accuracy, sam.ROWS),
    "network-clicks": (clicks, sam.CLICKED),
    "network-speed": (partial(speed.speed, every=10), variants.TIMED_NETWORKS),
    "network-passes": (passes, variants.TIMED_NETWORKS),
}
NEED_NO_DATA = {"labels", "eikonal", "startup", "scale", "network-passes"}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    options = parser.parse_args(arguments)

    def refuse_unknown(kind: str, given: Sequence[str] | None, known: Sequence[str]) -> None:
        if unknown := [name for name in given or () if name not in known]:
            parser.error(f"no {kind} {unknown[0]}; choose from {'; '.join(dict.fromkeys(known))}")

    sections = options.sections or list(SECTIONS)
    refuse_unknown("section", sections, list(SECTIONS))
    refuse_unknown("row", options.rows, [row for name in sections for row in SECTIONS[name][1]])
    if options.limit is not None and (options.limit < 1 or options.output == results.RESULTS):
        parser.error("--limit must be at least 1, and needs an --output for its partial figures")
    try:
        data = download_grabcut50(pooch.os_cache("segcore")) if options.download else options.data
        cases = find_cases(data, options.limit) if data else []
    except (ValueError, OSError) as error:
        parser.error(str(error))
    if not cases and not NEED_NO_DATA.issuperset(sections):
        parser.error("no cases found: use --download, or --data with a folder of sets")
    refuse_unknown("set", options.sets, [name for case in cases for name in case.seed_files])
    cases = in_sets(cases, options.sets) if options.sets else cases

    # The variables reach torch, which loads later, and the subprocesses.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        for section in sections:
            measure, table = SECTIONS[section]
            chosen = {name: row for name, row in table.items() if name in (options.rows or table)}
            if options.rows and not chosen:
                continue
            print(f"Measuring {section}", flush=True)
            try:
                results.merge(options.output, section, measure(chosen, cases))
            except ImportError as missing:
                print(f"Skipped {section}: {missing}")

    if options.output == results.RESULTS:
        report.write_page()
    else:
        made = tables(results.load(options.output))
        print(*(f"\n{name}\n\n{table}" for name, table in made.items() if table), sep="\n")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"default: all of {', '.join(SECTIONS)}")
    parser.add_argument("--rows", nargs="+", help="measure only these rows, and keep the others")
    parser.add_argument("--sets", nargs="+", help="use only these sets, and keep the others")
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
        help="a folder (default: benchmarks/results, and the published tables are rewritten)",
    )
    return parser


if __name__ == "__main__":
    main()
