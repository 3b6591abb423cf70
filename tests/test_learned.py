"""Learned features. The tests that take `network` use the real model, and need the extra."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from segcore import METHODS, Segmenter, iou, learned, samples, segment
from segcore.color import to_lab
from segcore.features import pixel_features

HAS_EXTRA = bool(find_spec("torch") and find_spec("transformers"))
FILES = ("config.json", "model.safetensors")
USE_IT = """
import numpy, segcore
image = numpy.zeros((2, 64, 3), numpy.uint8)
try:
    segcore.Segmenter(image, features="learned")
except (ImportError, OSError) as error:
    print(f"{type(error).__name__}: {error}")
else:
    print("It works.")
"""


@pytest.fixture
def network(monkeypatch):
    if not HAS_EXTRA:
        pytest.skip("needs the extra segcore[learned]")
    monkeypatch.delenv("SEGCORE_MODEL", raising=False)
    return learned._network(learned.MODEL)


@pytest.fixture
def model_folder(network, tmp_path):
    from huggingface_hub import hf_hub_download

    folder = tmp_path / "my model"
    folder.mkdir()
    for name in FILES:
        shutil.copy(hf_hub_download(learned.MODEL, name, local_files_only=True), folder)
    return folder


def noise(shape, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (*shape, 3), np.uint8)


def run_offline(code, home, **variables):
    """What a fresh Python prints, with an empty cache and no use of the hub."""
    ours = ("HF_", "HUGGINGFACE_", "TRANSFORMERS_", "SEGCORE_MODEL")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    environment |= {"HF_HUB_OFFLINE": "1", "HF_HOME": str(home), **variables}
    root = Path(__file__).parents[1]
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, cwd=root, env=environment, text=True)


@given(st.integers(0, 1000), st.integers(1, 4))
def test_principal_components_match_the_singular_value_decomposition(seed, count):
    patches = np.random.default_rng(seed).normal(5, [1, 9, 3, 27, 0.3], (6, 7, 5))
    points = patches.reshape(-1, 5)
    left, sizes, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    found = learned.principal_components(patches, count).reshape(-1, count)
    want = (left * sizes)[:, :count]
    np.testing.assert_allclose(found, want * np.sign((found * want).sum(axis=0)), atol=1e-4)


def test_colour_features_never_import_torch(tmp_path):
    code = "import sys, segcore.learned; segcore.segment([[0.0, 1.0]], [[1, 2]]); "
    assert run_offline(code + "print('torch' in sys.modules)", tmp_path).strip() == "False"


@pytest.mark.parametrize("missing", ["torch", "transformers"])
def test_without_the_extra_the_message_says_how_to_get_it(missing, monkeypatch):
    monkeypatch.delenv("SEGCORE_MODEL", raising=False)
    monkeypatch.setitem(sys.modules, missing, None)
    monkeypatch.setattr(learned, "_network", learned._network.__wrapped__)  # not yet loaded
    with pytest.raises(ImportError, match=r"segcore\[learned\].*pip install.*88 MB"):
        Segmenter(noise((20, 20), seed=1), features="learned")


def test_offline_with_nothing_cached_the_message_says_what_to_do(tmp_path):
    said = run_offline(USE_IT, tmp_path)
    if HAS_EXTRA:
        assert said.startswith("OSError") and "Go online" in said and "SEGCORE_MODEL" in said
    else:
        assert said.startswith("ImportError") and "segcore[learned]" in said
    assert "88 MB" in said


def test_a_mistyped_folder_is_not_taken_for_a_models_name(monkeypatch, tmp_path):
    monkeypatch.setenv("SEGCORE_MODEL", str(tmp_path / "nowhere"))
    with pytest.raises(OSError, match=r"SEGCORE_MODEL must name a folder.*nowhere"):
        Segmenter(noise((20, 20)), features="learned")


def test_a_folder_serves_offline_with_nothing_cached(model_folder, tmp_path):
    said = run_offline(USE_IT, tmp_path / "cache", SEGCORE_MODEL=str(model_folder))
    assert said.strip() == "It works."


def test_a_folder_gives_the_same_features_as_the_name(model_folder, monkeypatch):
    image = noise((10, 90))
    by_name = learned.patch_features(image)
    monkeypatch.setenv("SEGCORE_MODEL", str(model_folder))
    np.testing.assert_allclose(learned.patch_features(image), by_name, atol=1e-6)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("damage", ["missing", "cut short"])
def test_a_damaged_folder_says_what_it_should_hold(model_folder, monkeypatch, name, damage):
    if damage == "missing":
        (model_folder / name).unlink()
    else:
        os.truncate(model_folder / name, 100)
    monkeypatch.setenv("SEGCORE_MODEL", str(model_folder))
    with pytest.raises(OSError, match=r"my model.*config\.json and model\.safetensors"):
        Segmenter(noise((10, 90)), features="learned")


def test_patches_are_unit_vectors_in_the_images_own_layout(network):
    image = np.full((100, 300, 3), 128, np.uint8)
    image[:, 200:] = noise((100, 100))
    patches = learned.patch_features(image)
    assert patches.shape == (round(learned.PATCHES / 3), learned.PATCHES, 384)
    np.testing.assert_allclose(np.linalg.norm(patches, axis=2), 1, atol=1e-5)
    first = learned.principal_components(patches, 1)[..., 0]
    noisy = np.arange(learned.PATCHES) + 0.5 > 2 / 3 * learned.PATCHES
    assert np.mean((first * first[:, -3].mean() > 0) == noisy) > 0.9


@pytest.mark.parametrize("method", METHODS)
def test_every_method_parts_five_textures_better_than_by_colour(network, method):
    mosaic = samples.load("mosaic")
    ids = np.array([0, 3, 7, 20, 21, 300])
    seeds, truth = ids[mosaic.seeds], ids[mosaic.truth]
    labels, confidence = segment(mosaic.image, seeds, method, "learned")
    assert set(np.unique(labels)) == set(ids[1:])
    assert np.array_equal(labels[seeds > 0], seeds[seeds > 0])
    assert 0 <= confidence.min() <= confidence.max() <= 1
    assert iou(labels, truth) > iou(segment(mosaic.image, seeds, method).labels, truth) + 0.03


def test_the_network_runs_once_for_each_image(network):
    scene, runs = samples.shapes(40, 160, labels=3), []
    learned._components.cache_clear()
    with network.register_forward_hook(lambda *_: runs.append(1)):
        for method in METHODS:
            segmenter = Segmenter(scene.image.copy(), method, "learned")
            segmenter(scene.seeds)
            segmenter(scene.seeds.clip(0, 2))
        assert len(runs) == 1
        Segmenter(scene.image[::-1], features="learned")
        assert len(runs) == 2


@pytest.mark.parametrize("shape", [(1, 2), (1, 500), (500, 1), (13, 15), (37, 301), (300, 2000)])
def test_any_shape_is_segmented(network, shape):
    image, seeds = noise(shape), np.zeros(shape, int)
    seeds[0, 0], seeds[-1, -1] = 1, 2
    for method in METHODS:
        labels, confidence = segment(image, seeds, method, "learned")
        assert labels.shape == shape and set(np.unique(labels)) == {1, 2}
        assert (labels[0, 0], labels[-1, -1]) == (1, 2) and np.isfinite(confidence).all()


def test_a_flat_image_has_finite_features_that_begin_with_lab(network):
    image = np.full((20, 100, 3), 90, np.uint8)
    features = pixel_features(image, "learned")
    assert features.shape == (20, 100, 3 + learned.COMPONENTS) and np.isfinite(features).all()
    assert np.array_equal(features[..., :3], to_lab(image))


@pytest.mark.skipif(not os.environ.get("CI"), reason="downloads 88 MB, so only in CI")
def test_the_canvas_shows_the_progress_of_a_first_download(network, tmp_path):
    code = """
from segcore import samples
from segcore.widgets import Scribbler
board = Scribbler(samples.shapes(32, 320).image)
board.status.say = lambda text, *_: print(ascii(text))
board.configure(features="learned")
board.wait()
"""
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path)}
    said = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert "88 MB: 0%" in said
    assert "88 MB: 100%" in said
    assert "Choose a label" in said
