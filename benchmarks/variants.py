"""What is compared: name -> Variant(method, features, parameters, sets).

To add a row, add a line here and run its section again.
"""

from benchmarks import papers, peers
from benchmarks.variant import Variant
from segcore import METHODS, baselines

PHOTOS = ("sparse", "dense", "lasso", "pascal", "graz")
GRABCUT = "OpenCV GrabCut"  # every speed is a multiple of this row's

PEERS = {
    GRABCUT: Variant(peers.grabcut, two_labels_only=True),
    "OpenCV GrabCut, from the watershed": Variant(
        peers.grabcut, parameters={"from_watershed": True}, two_labels_only=True
    ),
    "scikit-image watershed": Variant(peers.watershed),
    "scikit-image random walker, β = 3000": Variant(peers.random_walker, parameters={"beta": 3000}),
    "scikit-image random walker, β = 130": Variant(
        peers.random_walker, parameters={"beta": 130}, sets=("lasso",)
    ),
}

BASELINES = {
    "gradient fast marching": Variant(baselines.gradient_marching),
    "ERGC": Variant(baselines.ergc),
    "Boykov–Jolly": Variant(baselines.boykov_jolly),
    "power watershed": Variant(baselines.power_watershed),
}

COLOR = {method: Variant(method) for method in METHODS}
TEXTURE = {f"{m}, texture": Variant(m, "texture", sets=("sparse", "mosaics")) for m in METHODS}
LEARNED = {f"{m}, learned": Variant(m, "learned") for m in METHODS}

# In the next two tables, a row with no parameters is the one that those below it are compared with.

# "combined" with one term taken out at a time.
TERMS = ("walk", "spread", "reach", "frame", "color", "island", "nearby", "pixel_color")
TEXTURED = ("graz", "mosaics")
ABLATION = {
    "combined": Variant("combined", sets=PHOTOS),
    **{f"without {term}": Variant("combined", "color", {term: 0}, PHOTOS) for term in TERMS},
    "without the second round": Variant("combined", "color", {"rounds": 1}, PHOTOS),
    "without the pixel cut": Variant("combined", "color", {"band": 0}, PHOTOS),
    "combined, texture": Variant("combined", "texture", sets=TEXTURED),
    "texture, without probe": Variant("combined", "texture", {"probe": 0}, TEXTURED),
    "texture, without the coarser tensor": Variant("combined", "texture", {"blur": 0}, TEXTURED),
}

# Each departure from the papers, undone.
GRABCUT50 = ("sparse", "lasso")
UNDONE: dict[str, dict[str, object]] = {
    "no look-alike edges": {"lookalikes": 0},
    "σ fixed at 2": {"sigma": 2.0},
    "full lightness": {"lightness": 1.0},
    "a node for every pixel": {"step": 1},
    "one cut on all pixels": {"band": None},
    "all five undone": {"lookalikes": 0, "sigma": 2.0, "lightness": 1.0, "step": 1, "band": None},
    "no superpixel layers": {"superpixels": ()},
}
DEPARTURES = {
    "fast_marching": Variant("fast_marching", sets=PHOTOS),
    "fast_marching, frozen mixtures": Variant("fast_marching", "color", {"online": False}, PHOTOS),
    "fast_marching, almost no floor": Variant("fast_marching", "color", {"floor": 0.01}, PHOTOS),
    "fast_marching, seeds count once": Variant(
        "fast_marching", "color", {"seed_weight": 1}, PHOTOS
    ),
    "fast_marching, RGB": Variant(papers.fast_marching, "color", {"rgb": True}, PHOTOS),
    "fast_marching, refactorised at every pixel": Variant(
        papers.fast_marching, "color", {"eager": True}, PHOTOS
    ),
    "fast_marching, texture": Variant("fast_marching", "texture", sets=("mosaics",)),
    "fast_marching, eigenvalue and eigenvector": Variant(
        papers.fast_marching, "color", {"eigenvector": True}, ("mosaics",)
    ),
    "graph_cut": Variant("graph_cut", sets=GRABCUT50),
    **{
        f"graph_cut, {name}": Variant("graph_cut", "color", parameters, GRABCUT50)
        for name, parameters in UNDONE.items()
    },
}

SWEEPS = {
    f"{name}={value}": Variant("graph_cut", "color", {name: value}, ("lasso",))
    for name, values in {
        "alpha": (0.01, 0.04, 0.12, 0.3, 0.6, 1.0),
        "beta": (0.1, 0.3, 0.5, 0.77, 0.9, 0.97),
    }.items()
    for value in values
}

# One learned row only: a second would find the image's features cached, and time nothing.
DEFAULT_LEARNED = {"combined, learned": LEARNED["combined, learned"]}
CLICKED = {"combined": COLOR["combined"], **DEFAULT_LEARNED}
TIMED = PEERS | BASELINES | COLOR | TEXTURE | DEFAULT_LEARNED
SCALED = COLOR | {"combined, texture": TEXTURE["combined, texture"]} | DEFAULT_LEARNED
