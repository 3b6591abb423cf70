"""What every sample holds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Sample(NamedTuple):
    """A picture with model-labelled starter strokes. Label 1 is the background, if any."""

    name: str
    image: NDArray[np.uint8]  # (H, W, 3)
    seeds: NDArray[np.integer]  # (H, W); 0 is unlabelled
    truth: NDArray[np.uint8] | None  # (H, W); exact for generated scenes, None for photos
    label_names: tuple[str, ...] = ()  # item i names label i + 1
    credit: str = ""
