import csv
import hashlib
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import numpy as np
import pytest
from PIL import Image

pytest.importorskip("pooch")
pytest.importorskip("tqdm")

from benchmarks.datasets import find_cases
from benchmarks.download import UPSTREAM, download_grabcut50, recode

ORIGINALS = {
    "images": ("bmp", "RGB", [9, 8, 7, 6]),
    "truth": ("bmp", "RGB", [0, 128, 255, 0]),
    "lasso": ("bmp", "L", [0, 64, 128, 255]),
    "sparse": ("png", "P", [0, 1, 2, 0]),
}


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    """One case in the original codings, on a loopback server: (its folder, the download)."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    folder, listing = tmp_path / "site/owner/repo/abc", tmp_path / "list.csv"
    folder.mkdir(parents=True)
    lines = ["case,part,repository,commit,path,sha256"]
    for part, (suffix, mode, values) in ORIGINALS.items():
        file = folder / f"the {part}.{suffix}"
        picture = Image.fromarray(np.array([values], np.uint8)).convert(mode)
        if mode == "P":
            picture.putpalette([0, 0, 0, 255, 255, 207, 219, 0, 0])
        picture.save(file)
        digest = hashlib.sha256(file.read_bytes()).hexdigest()
        lines.append(f"cat,{part},owner/repo,abc,{file.name},{digest}")
    listing.write_text("\n".join(lines))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        host = f"http://127.0.0.1:{server.server_port}"
        yield folder, partial(download_grabcut50, tmp_path / "cache", listing, host)
        server.shutdown()


def test_originals_are_recoded_and_fetched_once(upstream, capsys):
    folder, download = upstream
    download()
    for file in folder.iterdir():
        file.unlink()
    (case,) = find_cases(download())
    assert case.image()[..., 0].tolist() == [[9, 8, 7, 6]]
    assert case.truth().tolist() == [[1, 0, 2, 1]]
    assert case.seeds("lasso").tolist() == [[1, 1, 0, 2]]
    assert case.seeds("sparse").tolist() == [[0, 2, 1, 0]]
    assert "research use only" in capsys.readouterr().out


def test_a_changed_file_is_refused_and_leaves_no_set(upstream, tmp_path):
    folder, download = upstream
    (folder / "the sparse.png").write_bytes(b"something else")
    with pytest.raises(ValueError, match="SHA256"):
        download()
    assert not (tmp_path / "cache/grabcut50").exists()


def test_an_unknown_value_is_not_guessed_at(tmp_path):
    Image.new("L", (2, 2), 77).save(tmp_path / "odd.bmp")
    with pytest.raises(ValueError, match="77"):
        recode(tmp_path / "odd.bmp", "truth")


def test_the_list_names_the_images_that_were_scored(data_folder):
    with UPSTREAM.open(newline="") as lines:
        listed = {r["case"]: r["sha256"] for r in csv.DictReader(lines) if r["part"] == "images"}
    files = (data_folder / "grabcut50/images").iterdir()
    assert listed == {file.stem: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
