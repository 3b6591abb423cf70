"""The least accuracy that the defaults must keep on the public sets."""

from statistics import fmean

import pytest

pytest.importorskip("tqdm", reason="needs the benchmarks extra")

from benchmarks.accuracy import accuracy
from benchmarks.clicks import clicked
from benchmarks.datasets import find_cases, in_sets
from benchmarks.variant import Variant
from segcore import Segmenter, iou

LEAST_IOU = {
    ("fast_marching", "color"): {"sparse": 78, "dense": 90, "graz": 84},
    ("graph_cut", "color"): {"sparse": 78},
    ("combined", "color"): {
        "sparse": 89,
        "dense": 95,
        "pascal": 75,
        "graz": 88.5,
        "graz2": 87.8,
        "nuclei-dabbed": 90,
        "nuclei-all": 90,
        "vessels": 55,
    },
}
MOST_ERROR = {
    ("fast_marching", "texture"): {"mosaics": 6},
    ("graph_cut", "color"): {"lasso": 5.3},
    ("combined", "color"): {"lasso": 3.83},
    ("combined", "texture"): {"mosaics": 4.3},
}


@pytest.mark.parametrize("setting", sorted(LEAST_IOU | MOST_ERROR), ids="-".join)
def test_the_defaults_keep_their_scores(setting, data_folder):
    least, most = LEAST_IOU.get(setting, {}), MOST_ERROR.get(setting, {})
    variant = Variant(*setting, sets=(*least, *most))
    sets = accuracy({"ours": variant}, find_cases(data_folder))["ours"]
    for name, floor in least.items():
        assert fmean(sets[name]["scores"][""]) >= floor, name
    for name, ceiling in most.items():
        assert fmean(sets[name]["scores"][""]) <= ceiling, name


@pytest.mark.parametrize(
    ("name", "stem", "place"),
    [("sparse", "21077", (219, 246)), ("pascal", "007_006364", (320, 273))],
)
def test_a_correct_click_costs_little(name, stem, place, data_folder):
    (case,) = (c for c in in_sets(find_cases(data_folder), [name]) if stem in c.image_file.stem)
    solve, seeds = Segmenter(case.image()), case.seeds(name)
    before, after = (iou(solve(s).labels, case.truth()) for s in (seeds, clicked(seeds, place, 2)))
    assert after > before - 0.05
