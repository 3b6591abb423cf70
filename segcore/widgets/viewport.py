"""Which part of an image is on screen: zoom, pan, and screen to image coordinates."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

Point = tuple[float, float]

LARGEST_SIZE = (640, 512)
SMALLEST_SIDE = 32  # a 1 x N image is stretched, so that it can be drawn on
FEWEST_PIXELS_ACROSS = 16


@dataclass(frozen=True)
class Viewport:
    """A window on an image of `shape`. `left` and `top` are fractions of the image."""

    shape: tuple[int, ...]
    zoom: float = 1.0
    left: float = 0.0
    top: float = 0.0

    @property
    def size(self) -> tuple[int, int]:
        """Width and height on screen."""
        height, width = self.shape[:2]
        fit = min(LARGEST_SIZE[0] / width, LARGEST_SIZE[1] / height)
        return max(round(width * fit), SMALLEST_SIDE), max(round(height * fit), SMALLEST_SIDE)

    @property
    def scale(self) -> float:
        """Screen pixels to one image pixel."""
        return self.zoom * min(self.size[0] / self.shape[1], self.size[1] / self.shape[0])

    def pixel(self, point: Point) -> tuple[int, int]:
        """The (row, column) under the screen point (x, y)."""
        rows, columns = self._indices(np.array(point[0]), np.array(point[1]), self.shape)
        return int(rows), int(columns)

    def point(self, pixel: tuple[float, float]) -> Point:
        """The screen point (x, y) at the centre of the pixel (row, column)."""
        x = ((pixel[1] + 0.5) / self.shape[1] - self.left) * self.zoom
        y = ((pixel[0] + 0.5) / self.shape[0] - self.top) * self.zoom
        return x * self.size[0], y * self.size[1]

    def zoomed(self, factor: float, about: Point | None = None) -> "Viewport":
        """Zoom by `factor`, keeping the screen point `about` (or the middle) in place."""
        x, y = about or (self.size[0] / 2, self.size[1] / 2)
        closest = max(max(self.shape[:2]) / FEWEST_PIXELS_ACROSS, 1)
        zoom = min(max(self.zoom * factor, 1), closest)
        growth = zoom / self.zoom - 1
        return replace(self, zoom=zoom).panned(-x * growth, -y * growth)

    def panned(self, dx: float, dy: float) -> "Viewport":
        """Drag the image by screen pixels, no further than its edges."""
        limit = 1 - 1 / self.zoom
        left = self.left - dx / (self.size[0] * self.zoom)
        top = self.top - dy / (self.size[1] * self.zoom)
        return replace(self, left=min(max(left, 0), limit), top=min(max(top, 0), limit))

    def sample(self, array: np.ndarray) -> np.ndarray:
        """The on-screen part of an array that covers the image, at whatever resolution."""
        x, y = (np.arange(side) + 0.5 for side in self.size)
        rows, columns = self._indices(x, y, array.shape)
        return array.take(rows, axis=0, mode="clip").take(columns, axis=1, mode="clip")

    def crop(self, picture: Image.Image) -> Image.Image:
        """The on-screen part of a picture: smooth, until its pixels are large enough to see."""
        right, bottom = (min(edge + 1 / self.zoom, 1) for edge in (self.left, self.top))
        width, height = picture.size
        box = self.left * width, self.top * height, right * width, bottom * height
        blocky = self.size[0] * self.zoom >= 3 * width
        resample = Image.Resampling.NEAREST if blocky else Image.Resampling.BICUBIC
        return picture.resize(self.size, resample, box, reducing_gap=1.5)

    def _indices(
        self, x: np.ndarray, y: np.ndarray, shape: tuple[int, ...]
    ) -> tuple[np.ndarray, np.ndarray]:
        rows = self.top * shape[0] + y * shape[0] / (self.size[1] * self.zoom)
        columns = self.left * shape[1] + x * shape[1] / (self.size[0] * self.zoom)
        return np.floor(rows).astype(int), np.floor(columns).astype(int)
