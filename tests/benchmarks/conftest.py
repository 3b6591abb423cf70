import pytest
from PIL import Image

from segcore import samples, save_labels


@pytest.fixture
def make_set(tmp_path):
    """Write a small set of generated scenes, and return the folder that holds it."""

    def make(name="grabcut50", kinds=("sparse", "lasso"), labels=2, cases=("a", "a-2", "b")):
        folder = tmp_path / "data" / name
        for part in ("images", "truth", *kinds):
            (folder / part).mkdir(parents=True)
        for index, case in enumerate(cases):
            scene = samples.shapes(60, 80 + index, labels=labels)
            Image.fromarray(scene.image).save(folder / "images" / f"{case}.png")
            save_labels(folder / "truth" / f"{case}.png", scene.truth)
            for kind in kinds:
                save_labels(folder / kind / f"{case}.png", scene.seeds)
        return folder.parent

    return make
