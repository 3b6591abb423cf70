"""What only the lessons need. Importing this sets the course's figure style."""

from .exercises import Mistake, Wrong, exercise, expect, expect_close
from .figures import COLORS, figure, heatmap, overlay, panels, picture, show
from .live import Controls

__all__ = [
    "COLORS",
    "Controls",
    "Mistake",
    "Wrong",
    "exercise",
    "expect",
    "expect_close",
    "figure",
    "heatmap",
    "overlay",
    "panels",
    "picture",
    "show",
]
