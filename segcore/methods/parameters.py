"""The registry: each method's class, and the defaults that depend on the features."""

from typing import Any

from segcore.methods.combined import Combined
from segcore.methods.fast_marching import FastMarching
from segcore.methods.graph_cut import GraphCut
from segcore.methods.prompted import Prompted

_METHODS: dict[str, Any] = {
    "combined": Combined,
    "fast_marching": FastMarching,
    "graph_cut": GraphCut,
    "prompted": Prompted,
}

# Texture is blurred and learned features are coarse but sure, so each shifts the best weights.
DEFAULTS: dict[tuple[str, str], dict[str, Any]] = {
    ("combined", "texture"): {
        "walk": 1.92,
        "color": 0.74,
        "extent": 0.87,
        "rounds": 3,
        "band": 14,
        "nearby": 0.0,
        "pixel_color": 0.12,
        "smoothness": 8.0,
        "blur": 2.0,
        "modelled": 6,
    },
    ("combined", "learned"): {
        "walk": 1.78,
        "color": 0.53,
        "extent": 0.34,
        "spread": 0.71,
        "probe": 2.41,
        "band": 14,
        "nearby": 0.3,
        "extra": 3.0,
    },
    ("fast_marching", "texture"): {"seed_weight": 1.0},
    # Learned features change so smoothly that a front that learns would walk up any slope.
    ("fast_marching", "learned"): {"extra": 0.2, "online": False},
    ("graph_cut", "texture"): {"extra": 1.2, "modelled": 3, "smoothness": 1.0},
    ("graph_cut", "learned"): {"lightness": 0.2, "sigma": 2.0},
}
DEFAULTS |= {
    ("prompted", features): {"tuning": DEFAULTS["combined", features]}
    for features in ("texture", "learned")
}
