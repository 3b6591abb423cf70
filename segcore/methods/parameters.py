"""The methods' parameters: how they are checked, and how their defaults depend on the features."""

import math
from dataclasses import fields
from numbers import Integral, Real
from typing import Any

import numpy as np

# Texture is blurred and learned features are coarse but sure, so each shifts the best weights.
DEFAULTS: dict[tuple[str, str], dict[str, Any]] = {
    ("combined", "texture"): {
        "blur": 2.0,
        "modelled": 6,
        "components": 4,
        "walk": 0.4,
        "frame": 0.1,
        "probe": 3.0,
        "color": 1.5,
        "rounds": 3,
        "band": 14,
        "nearby": 0.0,
        "pixel_color": 0.12,
        "pixel_smoothness": 8.0,
    },
    ("combined", "learned"): {
        "extra": 3.0,
        "touch": 0.02,
        "doubt": 0.14,
        "beta": 0.99,
        "walk": 0.4,
        "frame": 0.5,
        "probe": 3.5,
        "color": 0.8,
        "island": 6.0,
        "smoothness": 11.0,
        "band": 14,
        "nearby": 0.3,
    },
    ("fast_marching", "texture"): {"seed_weight": 1.0},
    # Learned features change so smoothly that a front that learns would walk up any slope.
    ("fast_marching", "learned"): {"extra": 0.2, "online": False},
    ("graph_cut", "texture"): {"extra": 1.2, "modelled": 3, "smoothness": 1.0},
    ("graph_cut", "learned"): {"lightness": 0.2, "sigma": 2.0},
}


def check_parameters(method: Any, positive: tuple[str, ...]) -> None:
    """Every number must be finite and at least 0, those named above 0, and β below 1."""
    for field in fields(method)[1:]:
        name, given = field.name, getattr(method, field.name)
        if given is None and field.type in (int | None, float | None):
            continue
        kind = Real if field.type in (float, float | None) else Integral
        several = field.type == tuple[int, ...]
        if several and not isinstance(given, tuple | list):
            raise TypeError(f"{name} must be a tuple of whole numbers, not {given!r}")
        for value in given if several else [given]:
            if not isinstance(value, kind | np.bool_):
                noun = "a number" if kind is Real else "a whole number"
                noun = "True or False" if field.type is bool else noun
                raise TypeError(f"{name} must be {noun}, not {value!r}")
            if not 0 <= value < math.inf or (value == 0 and name in positive):
                bound = "above" if name in positive else "at least"
                raise ValueError(f"{name} must be finite and {bound} 0, not {value}")
            if name == "beta" and value >= 1:
                raise ValueError(f"beta must be below 1, not {value}")
