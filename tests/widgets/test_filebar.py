import io

import numpy as np
import pytest
from PIL import Image

from segcore import samples
from segcore.widgets import Scribbler
from tests.widgets.scenes import IMAGE, SEEDS


def png(array):
    Image.fromarray(array.astype(np.uint8)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def upload(board, kind, data, offsets=None, **header):
    board.wait()
    for offset in offsets or range(0, len(data) or 1, 50):
        message = {"upload": kind, "name": "x.png", "size": len(data), "offset": offset} | header
        board._files.menus._handle_custom_msg(message, [memoryview(data[offset : offset + 50])])


def answer(board, description):
    question = board._files.question
    assert question.layout.display is None
    next(part for part in question.children if part.description == description).click()
    assert question.layout.display == "none"


def test_a_photo_replaces_strokes_only_on_a_yes():
    board = Scribbler(IMAGE, SEEDS)
    upload(board, "photo", png(IMAGE[:9]))
    answer(board, "Keep my strokes")
    np.testing.assert_array_equal(board.seeds, SEEDS)
    upload(board, "photo", png(IMAGE[:9]))
    answer(board, "Replace")
    np.testing.assert_array_equal(board.image, IMAGE[:9])


def test_a_samples_untouched_strokes_are_replaced_at_once():
    board = Scribbler(samples.load("rocket"))
    board._files.menus._handle_custom_msg({"sample": "cat"}, [])
    assert board.document.name == "cat"
    board.draw([(5, 5), (90, 90)], 1)
    board._files.menus._handle_custom_msg({"sample": "rocket"}, [])
    assert board.document.name == "cat"
    board.wait()


def test_seeds_keep_the_pens_names():
    board = Scribbler(IMAGE, names=["sea", "sand"])
    upload(board, "seeds", png(SEEDS))
    np.testing.assert_array_equal(board.seeds, SEEDS)
    assert [pen.name for pen in board.pens.values()] == ["sea", "sand"]


def test_a_trimap_is_read_only_when_asked_for():
    board, trimap = Scribbler(IMAGE), png(np.array([128, 0, 255])[SEEDS])
    upload(board, "seeds", trimap)
    assert "Open ▸ Seeds, as a trimap" in board.status.text
    upload(board, "trimap", trimap)
    np.testing.assert_array_equal(board.seeds, SEEDS)


@pytest.mark.parametrize(
    ("kind", "data", "options", "cause"),
    [
        ("photo", b"", {}, "x.png was not opened"),
        ("photo", b"no image", {}, "x.png was not opened"),
        ("photo", png(IMAGE)[:90], {}, "x.png was not opened"),
        ("photo", b"", {"size": 10**9}, "1000 MB, and the limit is 200 MB"),
        ("photo", png(IMAGE), {"offsets": [0, 100]}, "lost on the way"),
        ("seeds", png(SEEDS[:30]), {}, "30"),
        ("seeds", png(np.arange(4800).reshape(60, 80) // 480), {}, "up to 8 labels"),
    ],
    ids=["empty", "text", "truncated", "huge", "gap", "wrong size", "nine labels"],
)
def test_a_bad_file_gets_a_message_and_changes_nothing(kind, data, options, cause):
    board = Scribbler(IMAGE, SEEDS)
    upload(board, kind, data, **options)
    assert board.status.state == "error"
    assert cause in board.status.text
    np.testing.assert_array_equal(board.image, IMAGE)
    np.testing.assert_array_equal(board.seeds, SEEDS)
