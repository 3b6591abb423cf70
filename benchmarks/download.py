"""Fetch grabcut50 from the public copies in upstream.csv, and recode its masks."""

import csv
import shutil
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pooch
from PIL import Image
from tqdm import tqdm

from segcore import save_labels

UPSTREAM = Path(__file__).with_name("upstream.csv")
HOST = "https://raw.githubusercontent.com"
TERMS = """\
grabcut50 (37 MB) is for research use only. It is not under segcore's licence: do not pass it on
or use it commercially. Credit Rother, Kolmogorov and Blake (2004), Blake et al. (2004) and Martin
et al. (2001), and for the strokes Gulshan et al. (2010) and Andrade and Carrera (2015)."""

# The original value, and ours: 0 is unlabelled or not scored, 1 background and 2 the object.
GREY_CODES = {"truth": {0: 1, 128: 0, 255: 2}, "lasso": {0: 1, 64: 1, 128: 0, 255: 2}}
STROKE_CODES = {0: 0, 1: 2, 2: 1}


def download_grabcut50(cache: Path, listing: Path = UPSTREAM, host: str = HOST) -> Path:
    """Build the set in `cache`, and return its folder. Files that are there are not refetched."""
    print(TERMS)
    pooch.get_logger().setLevel("WARNING")  # the progress bar stands for a line a file
    with listing.open(newline="") as lines:
        rows = list(csv.DictReader(lines))
    # Every hash is checked before the set appears, so a broken download leaves no partial set.
    originals = [
        pooch.retrieve(
            f"{host}/{row['repository']}/{row['commit']}/{quote(row['path'])}",
            f"sha256:{row['sha256']}",
            path=cache / "originals",
        )
        for row in tqdm(rows, "download", unit="file")
    ]
    folder = cache / "grabcut50"
    for row, original in zip(rows, originals, strict=True):
        part = folder / row["part"]
        part.mkdir(parents=True, exist_ok=True)
        if row["part"] == "images":
            shutil.copyfile(original, part / (row["case"] + Path(row["path"]).suffix))
        else:
            save_labels(part / f"{row['case']}.png", recode(Path(original), row["part"]))
    return folder


def recode(file: Path, part: str) -> np.ndarray:
    with Image.open(file) as picture:
        values = np.array(picture.convert("L") if part in GREY_CODES else picture)
    codes = GREY_CODES.get(part, STROKE_CODES)
    if unknown := set(np.unique(values).tolist()) - set(codes):
        raise ValueError(f"{file} holds values that mean nothing in {part}: {sorted(unknown)}")
    return np.select([values == value for value in codes], list(codes.values())).astype(np.uint8)
