"""The prompted method: with made-up masks, which need no extra, and then with the network."""

import json
import pickle
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.fit import FILE
from segcore import Segmenter, iou, learned, samples, segment
from segcore.learned.prompts import INSIDE, OUTSIDE, Answer, corrections, fit, places, prompt
from segcore.methods.prompted import CALIBRATION
from segcore.scale import resample

LEFT, RIGHT = np.s_[30:90, 20:60], np.s_[30:90, 60:100]
SMALL = {"method": "prompted", "side": 256}  # a sixteenth of the work


@pytest.fixture
def scene():
    """A square, of which the right half has nearly the ground's colour. Only the left is marked."""
    image = np.random.default_rng(0).normal(100, 2, (120, 160, 3))
    truth, seeds = np.ones((120, 160), int), np.zeros((120, 160), int)
    image[LEFT] += (100, 0, 0)
    image[RIGHT] += 6
    truth[LEFT] = truth[RIGHT] = 2
    seeds[40:80, 38:42], seeds[8:11, 10:150], seeds[108:111, 10:150] = 2, 1, 1
    return image.astype(np.uint8), seeds, truth


def answer(mask, expected_iou=1.0):
    masks = np.stack(4 * [resample(np.where(mask, 8.0, -8.0)[..., None], (256, 256))[..., 0]])
    return Answer(masks, np.full(4, expected_iou))


def answer_with(monkeypatch, mask, expected_iou=1.0):
    monkeypatch.setattr(learned, "mask_decoder", lambda *_: lambda *_: answer(mask, expected_iou))


@pytest.mark.parametrize("ids", [(0, 1, 2), (0, 2, 1), (0, 900, 7)])
def test_a_mask_that_fits_adds_what_colour_cannot_know(scene, monkeypatch, ids):
    image, seeds, truth = scene
    answer_with(monkeypatch, truth == 2)
    assert iou(segment(image, seeds).labels, truth) < 0.8
    labels = segment(image, np.take(ids, seeds), "prompted").labels
    assert np.mean(labels == np.take(ids, truth)) > 0.995


@pytest.mark.parametrize("everything", [False, True])
def test_where_no_mask_fits_the_answer_is_combineds(scene, monkeypatch, everything):
    image, seeds, _ = scene
    answer_with(monkeypatch, np.full(seeds.shape, everything))
    ours, plain = segment(image, seeds, "prompted"), segment(image, seeds)
    assert np.mean(ours.labels == plain.labels) > 0.999


def test_a_dab_that_contradicts_the_mask_takes_the_part_round_it(scene, monkeypatch):
    image, seeds, truth = scene
    answer_with(monkeypatch, truth == 2)
    seeds[58:63, 80:85] = 1
    labels = segment(image, seeds, "prompted").labels
    assert np.mean(labels[45:75, 68:100] == 1) > 0.95 and np.mean(labels[LEFT] == 2) > 0.99


def test_a_mask_that_misses_a_stroke_is_shown_to_the_network_again(scene, monkeypatch):
    image, seeds, truth = scene
    seeds[58:63, 64:69] = 2
    left = (truth == 2) & (np.arange(160) < 60)

    def ask(points, last=None):
        told = last is not None and any(x > 60 / 160 and kind == INSIDE for _, x, kind in points)
        return answer(truth == 2 if told else left)

    monkeypatch.setattr(learned, "mask_decoder", lambda *_: ask)
    assert iou(segment(image, seeds, "prompted", evidence=0).labels, truth) > 0.97


@pytest.mark.parametrize(("expected_iou", "label"), [(0.9, 2), (0.4, 1)])
def test_only_a_sure_mask_keeps_a_piece_with_no_seed(scene, monkeypatch, expected_iou, label):
    image, seeds, truth = scene
    image[50:70, 120:140], truth[50:70, 120:140] = image[60, 40], 2
    answer_with(monkeypatch, truth == 2, expected_iou)
    assert np.all(segment(image, seeds, "prompted").labels[52:68, 122:138] == label)


def test_corrections_are_the_seeds_that_a_mask_gets_wrong():
    inside, outside = np.array([[0.1, 0.1], [0.2, 0.9]]), np.array([[0.1, 0.2], [0.9, 0.1]])
    mask = np.array([[1, -1], [-1, -1]])
    assert corrections(mask, inside, outside) == ((0.2, 0.9, INSIDE), (0.1, 0.2, OUTSIDE))
    assert corrections(mask, inside[:1], outside[1:]) == ()


def test_the_cut_moves_a_coarse_border_onto_the_edge(scene, monkeypatch):
    image, seeds, _ = scene
    part = np.zeros(seeds.shape, bool)
    part[LEFT] = True
    rows, columns = np.indices((256, 256)) + 0.5
    depth = 30 - abs(rows * 120 / 256 - 60), 20 - abs(columns * 160 / 256 - 40)
    masks = np.stack(4 * [np.minimum(*depth) + 2])  # two pixels too wide all round
    monkeypatch.setattr(learned, "mask_decoder", lambda *_: lambda *_: Answer(masks, np.ones(4)))
    cut, uncut = (
        np.sum((segment(image, seeds, "prompted", **options).labels == 2) != part)
        for options in ({}, {"smoothness": 0})
    )
    assert cut < 0.01 * uncut


@given(st.integers(0, 1000), st.integers(1, 6))
def test_a_prompt_is_a_few_of_the_seeds(seed, count):
    marked = np.random.default_rng(seed).random((30, 50)) < 0.02
    found = prompt(places(marked), count)
    assert 1 <= len(found) <= count
    assert all(marked[int(y * 30), int(x * 50)] and kind == INSIDE for y, x, kind in found)


def test_a_click_is_one_point_even_beside_a_long_stroke():
    marked = np.zeros((400, 400), bool)
    marked[300:309, 300:309] = True
    assert len(prompt(places(marked), 3)) == 1
    marked[20:30, 20:250] = True
    assert sum(row > 0.5 for row, _, _ in prompt(places(marked), 3)) == 1


def test_fit_is_the_share_held_less_the_share_leaked():
    inside, outside = np.array([[0.1, 0.1], [0.2, 0.9]]), np.array([[0.1, 0.2], *3 * [[0.9, 0.1]]])
    assert fit(np.array([[1, -1], [-1, -1]]), inside, outside) == 1 / 2 - 1 / 4


@pytest.mark.parametrize("side", [100, 2048])
def test_a_side_that_the_network_cannot_take_is_refused(scene, side):
    with pytest.raises(ValueError, match="multiple of 32"):
        Segmenter(scene[0], "prompted", side=side)


def test_the_network_runs_once_for_a_large_image_with_many_labels():
    sam = pytest.importorskip("torch") and pytest.importorskip("segcore.learned.sam")
    scene = samples.shapes(900, 1200, labels=3)
    corner = np.zeros_like(scene.seeds)
    corner[10:14, 10:60], corner[100:104, 10:60] = 1, 2
    with mock.patch.object(sam, "encode", wraps=sam.encode) as runs:
        segmenter = Segmenter(scene.image, **SMALL)
        labels, confidence = segmenter(scene.seeds)
        segmenter(corner)
        again = pickle.loads(pickle.dumps(segmenter))(scene.seeds)
    assert runs.call_count == 1
    assert np.array_equal(labels[scene.seeds > 0], scene.seeds[scene.seeds > 0])
    assert iou(labels, scene.truth) > 0.97 and np.array_equal(again.labels, labels)
    assert 0 <= confidence.min() <= confidence.max() <= 1


@pytest.mark.parametrize("shape", [(1, 2), (500, 1), (13, 15, 5), (37, 301, 3)])
def test_any_shape_and_depth_is_segmented(shape):
    pytest.importorskip("torch")
    image, seeds = np.random.default_rng(0).normal(0, 900, shape), np.zeros(shape[:2], int)
    seeds[0, 0], seeds[-1, -1] = 1, 2
    labels, confidence = segment(image, seeds, "prompted", side=64)
    assert (labels[0, 0], labels[-1, -1]) == (1, 2) and np.isfinite(confidence).all()


@pytest.mark.parametrize(("thing", "ground"), [(2, 1), (1, 2)])
def test_what_neither_mask_holds_goes_to_the_background(scene, monkeypatch, thing, ground):
    image, _, _ = scene
    if ground == 1:  # by colour, the object would own most of the frame
        image[:, :110] = image[60, 40]
    seeds, things = np.zeros((120, 160), int), np.zeros((120, 160), int)
    seeds[50:70, 38:42], seeds[10:40, 148:152] = thing, ground
    things[LEFT], things[:60, 138:] = thing, ground

    def ask(points, last=None):
        return answer(things == things[int(120 * points[0][0]), int(160 * points[0][1])])

    monkeypatch.setattr(learned, "mask_decoder", lambda *_: ask)
    labels = segment(image, seeds, "prompted").labels
    assert np.mean(labels == np.where(things == thing, thing, ground)) > 0.99


def test_the_calibration_is_the_fitted_one():
    assert list(CALIBRATION) == json.loads(FILE.read_text("utf-8"))["prompted"]
