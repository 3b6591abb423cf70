"""The switches for a method and its features."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from segcore.features import FEATURES
from segcore.segmenter import METHODS, parameter_names
from segcore.widgets.live import Setup

FEATURE_TITLES = {"color": "colour", "learned": "learned (downloads 88 MB)"}


class Picker(widgets.Box):
    """Two menus. Each method remembers the parameters that it was given."""

    def __init__(self, title: str, css_class: str, on_change: Callable[[], Any]) -> None:
        self._method = widgets.Dropdown(
            options=[(method.replace("_", " "), method) for method in METHODS],
            description=title,
            tooltip="The segmentation method",
            _dom_classes=["segcore-method"],
        )
        self._features = widgets.Dropdown(
            options=[(FEATURE_TITLES.get(name, name), name) for name in FEATURES],
            description="on",
            tooltip="What the method sees. Learned features download about 88 MB, once.",
            _dom_classes=["segcore-features"],
        )
        super().__init__([self._method, self._features], _dom_classes=["segcore-group", css_class])
        self._parameters: dict[str, dict[str, Any]] = {method: {} for method in METHODS}
        self._configuring = False
        for menu in self.children:
            menu.observe(lambda _: self._configuring or on_change(), "value")

    @property
    def setup(self) -> Setup:
        method = self._method.value
        return Setup(method, self._features.value, self._parameters[method])

    def configure(
        self, method: str | None = None, features: str | None = None, **parameters: Any
    ) -> None:
        """Change what is given and keep the rest, without calling `on_change`."""
        method, features = method or self._method.value, features or self._features.value
        check_choice("method", method, METHODS)
        check_choice("features", features, FEATURES)
        for name in parameters:  # a mistyped name, once kept, could never be taken back
            if name not in parameter_names(method):
                raise TypeError(f"{method} has no parameter {name!r}: {parameter_names(method)}")
        self._parameters[method] = self._parameters[method] | parameters
        self._configuring = True
        self._method.value, self._features.value = method, features
        self._configuring = False


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {choices}, not {value!r}")
