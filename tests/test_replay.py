import numpy as np
import pytest

from segcore import iou, samples, segment
from segcore.replay import growing_fronts, spreading_labels


@pytest.mark.parametrize("film", [growing_fronts, spreading_labels])
def test_a_film_grows_from_the_seeds_to_the_whole_image(film):
    scene = samples.shapes(90, 120)
    seeds = 350 * scene.seeds.astype(int)
    frames = film(scene.image, seeds, frames=6)
    np.testing.assert_array_equal(frames[0], seeds)
    assert (np.diff(np.count_nonzero(frames, axis=(1, 2))) > 0).all()
    assert ((frames == 0) | (frames == frames[-1])).all()
    assert frames[-1].all()
    assert iou(frames[-1] // 350, scene.truth) > 0.85


def test_the_fronts_end_as_fast_marching_does():
    cat = samples.load("cat")
    expected = segment(cat.image, cat.seeds, "fast_marching").labels
    np.testing.assert_array_equal(growing_fronts(cat.image, cat.seeds, frames=2)[-1], expected)
