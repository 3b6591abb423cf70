"""The methods' parameters: how they are checked, and how their defaults depend on the features."""

import math
from dataclasses import fields
from numbers import Integral, Real
from typing import Any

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
    """Check each parameter against its annotation; those named `positive` must be above 0."""
    for field in fields(method)[1:]:
        name, given = field.name, getattr(method, field.name)
        if field.type is bool:
            if given not in (True, False):
                raise TypeError(f"{name} must be True or False, not {given!r}")
        elif field.type == tuple[int, ...]:
            if not isinstance(given, tuple | list):
                raise TypeError(f"{name} must be a tuple of whole numbers, not {given!r}")
            for value in given:
                _check_number(name, value, whole=True, positive=name in positive)
        elif given is not None or field.type in (int, float):
            _check_number(name, given, field.type in (int, int | None), name in positive)


def _check_number(name: str, value: Any, whole: bool, positive: bool) -> None:
    if not isinstance(value, Integral if whole else Real):
        raise TypeError(
            f"{name} must be {'a whole number' if whole else 'a number'}, not {value!r}"
        )
    if not 0 <= float(value) < math.inf or (positive and value == 0):
        bound = "above" if positive else "at least"
        raise ValueError(f"{name} must be finite and {bound} 0, not {value}")
    if name == "beta" and float(value) >= 1:
        raise ValueError(f"beta must be below 1, not {value}")
