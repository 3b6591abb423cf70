"""Paint and save strokes the ways that paint programs do."""

import io

import numpy as np
from PIL import Image
from scipy import ndimage

from segcore.samples import draw_strokes

SHAPE = (300, 451)  # the cat's
LINES = [
    [(20, 30), (150, 50), (300, 25), (420, 60)],
    [(40, 270), (120, 150), (230, 200), (400, 130)],
    [(330, 280), (300, 190), (200, 100)],  # crosses the second
]
RED, ORANGE, YELLOW, GREEN = (255, 0, 0), (255, 140, 0), (255, 255, 0), (0, 200, 0)
BLUE, BLACK, WHITE = (0, 0, 255), (0, 0, 0), (255, 255, 255)

#: How a camera stores an upright picture, for each EXIF orientation.
TURNED = {
    2: np.fliplr,
    3: lambda upright: np.rot90(upright, 2),
    4: np.flipud,
    5: lambda upright: upright.swapaxes(0, 1),
    6: np.rot90,
    7: lambda upright: np.rot90(upright, 2).swapaxes(0, 1),
    8: lambda upright: np.rot90(upright, -1),
}


def exif(orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    return tags


def saved(picture, format="PNG", **options):
    file = io.BytesIO()
    if isinstance(picture, np.ndarray):
        picture = Image.fromarray(picture)
    picture.save(file, format, **options)
    file.seek(0)
    return file


def coverage(line, width, soft):
    """How much of each pixel a stroke covers. A soft one is drawn five times too large."""
    scale = 5 if soft else 1
    points = [(scale * x + scale // 2, scale * y + scale // 2) for x, y in line]
    shape = (scale * SHAPE[0], scale * SHAPE[1])
    large = draw_strokes(shape, {255: [points]}, (scale * width - 1) // 2, smooth=True)
    return np.asarray(Image.fromarray(large).reduce(scale))


def paint(paper, colors, width=7, soft=False, opacity=1.0):
    """Paint on a colour, a photo or None (transparent). Returns the picture and the ids meant."""
    layer, meant = Image.new("RGBA", SHAPE[::-1]), np.zeros(SHAPE, int)
    for label, (line, color) in enumerate(zip(LINES, colors, strict=False), 1):
        covered = coverage(line, width, soft)
        stroke = np.dstack([np.broadcast_to(color, (*SHAPE, 3)), covered]).astype(np.uint8)
        layer.alpha_composite(Image.fromarray(stroke))
        meant[covered > 127] = label
    layer.putalpha(layer.getchannel("A").point(lambda alpha: round(alpha * opacity)))
    if paper is None:
        return layer, meant
    under = Image.fromarray(np.broadcast_to(paper, (*SHAPE, 3)).astype(np.uint8))
    return Image.alpha_composite(under.convert("RGBA"), layer).convert("RGB"), meant


def assert_strokes(seeds, meant, found=0.8):
    """The labels are the ones meant, most of each is found, and none strays from its stroke."""
    assert np.unique(seeds).tolist() == np.unique(meant).tolist(), "labels"
    for label in np.unique(meant[meant > 0]):
        assert (seeds[meant == label] == label).mean() >= found, "found"
        nearby = ndimage.binary_dilation(meant == label, np.ones((7, 7)))
        assert ((seeds == label) & ~nearby).sum() <= 0.01 * (meant == label).sum(), "strays"
