import io
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from segcore.files import read_seeds, save_cutout, save_labels
from segcore.palette import PALETTE

LABELS = np.array([[0, 1, 2], [2, 2, 1]])
IMAGE = np.arange(1, 19, dtype=np.uint8).reshape(2, 3, 3)
id_sets = st.sampled_from([(0, 1, 2), (0, 128, 255), (255, 9), (0, 3, 700), (0, 32896, 65535)])


@given(id_sets.flatmap(lambda ids: arrays(int, (9, 7), elements=st.sampled_from(ids))))
def test_saved_seeds_reopen_identically(seeds):
    file = io.BytesIO()
    save_labels(file, seeds)
    np.testing.assert_array_equal(read_seeds(file, np.zeros((9, 7))), seeds)
    picture = Image.open(file)
    assert picture.mode == ("P" if seeds.max() <= 255 else "I;16")
    np.testing.assert_array_equal(picture, seeds)


def test_labels_are_shown_in_the_palette(tmp_path):
    save_labels(tmp_path / "labels.PNG", LABELS)
    with Image.open(tmp_path / "labels.PNG") as picture:
        rgba = np.asarray(picture.convert("RGBA"))
    assert rgba[0, :, 3].tolist() == [0, 255, 255]
    np.testing.assert_array_equal(rgba[0, 1:, :3], PALETTE[:2])


def test_a_cutout_keeps_its_label_and_nothing_else():
    file = io.BytesIO()
    save_cutout(file, IMAGE, LABELS, 2)
    rgba, kept = np.asarray(Image.open(file)), LABELS == 2
    np.testing.assert_array_equal(rgba[kept, :3], IMAGE[kept])
    assert (rgba[kept, 3] == 255).all() and not rgba[~kept].any()


@pytest.mark.parametrize(
    ("save", "cause"),
    [
        (lambda path: save_labels(path, LABELS * 40000), "65535"),
        (lambda path: save_labels(path, -LABELS), "negative"),
        (lambda path: save_labels(path, IMAGE), "shape"),
        (lambda path: save_labels(path.with_suffix(".jpg"), LABELS), r"\.png"),
        (lambda path: save_labels(path.parent / "no" / path.name, LABELS), "no folder"),
        (lambda path: save_cutout(path, IMAGE, LABELS, 5), "label 5"),
        (lambda path: save_cutout(path, IMAGE, LABELS.T, 1), r"\(3, 2\).*\(2, 3\)"),
        (lambda path: save_labels(path, LABELS), "No space"),
    ],
)
def test_a_failed_save_leaves_the_folder_as_it_was(tmp_path, monkeypatch, save, cause):
    def full_disk(descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    path = tmp_path / "work.png"
    path.write_bytes(b"earlier work")
    with pytest.raises((ValueError, OSError), match=cause):
        save(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"earlier work"


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and permissions")
def test_saving_again_keeps_links_and_permissions(tmp_path):
    target, link = tmp_path / "private.png", tmp_path / "link.png"
    target.touch(0o600)
    link.symlink_to(target)
    save_labels(link, LABELS)
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o600
    np.testing.assert_array_equal(read_seeds(target, IMAGE), LABELS)
