"""Jupyter widgets: the full canvas, a small sketchpad for lessons, and a replay."""

from segcore.widgets.replay import Replay
from segcore.widgets.scribbler import Scribbler
from segcore.widgets.sketchpad import Sketchpad
from segcore.widgets.views import VIEWS

__all__ = ["VIEWS", "Replay", "Scribbler", "Sketchpad"]
