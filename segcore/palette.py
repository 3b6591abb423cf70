"""The colours of the labels, shared by saved files, the canvas and the lessons."""

import numpy as np

#: Row ``i`` is the colour of label ``i + 1``. The first seven are Okabe and Ito's
#: colour-blind-safe set; the indigo that stands in for their black is Paul Tol's.
PALETTE = np.array(
    [
        (0, 114, 178),  # blue
        (230, 159, 0),  # orange
        (0, 158, 115),  # bluish green
        (204, 121, 167),  # reddish purple
        (240, 228, 66),  # yellow
        (86, 180, 233),  # sky blue
        (213, 94, 0),  # vermilion
        (51, 34, 136),  # indigo
    ],
    dtype=np.uint8,
)
PALETTE.flags.writeable = False
