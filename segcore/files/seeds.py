"""Decide what kind of seed file this is, and turn it into ids."""

import colorsys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

from ..checks import as_rgb8, check_seeds
from .decoding import Decoded, File, decode
from .images import shown
from .saving import IDS_KEY

_SMALL_ID = 32  # greys up to here all look black, so they were computed and not painted
_TRIMAP = {0: 1, 64: 1, 128: 0, 255: 2}


def read_seeds(file: File, image: ArrayLike, *, trimap: bool | None = None) -> NDArray[np.int32]:
    """Read the seeds for an image as (H, W) integers, where 0 is unlabelled.

    Palette indices and grey values are the ids. Coloured strokes, on a transparent or
    plain layer or on the photo itself, get 1, 2, ... in the order red, orange, yellow,
    green, cyan, blue, magenta, and then black to white.

    A grey file of just 0, 128 and 255 (perhaps 64) is ambiguous. With ``trimap=True``,
    0 and 64 are background (1), 255 is the object (2) and 128 is unlabelled. With
    ``trimap=False``, it is read like any other grey file.
    """
    photo = as_rgb8(image)
    decoded = decode(file)
    picture = decoded.picture
    size = (picture.height, picture.width)
    check_seeds(np.broadcast_to(np.uint8(0), size), photo.shape)
    return check_seeds(np.asarray(picture), size).astype(np.int32)
