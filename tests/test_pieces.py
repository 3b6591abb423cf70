import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from skimage.measure import label

from segcore.pieces import attached, connected_pieces


@given(
    arrays(np.int32, array_shapes(min_dims=2, max_dims=2, max_side=12), elements=st.integers(0, 2)),
    st.booleans(),
)
def test_pieces_are_scikit_images(labels, diagonal):
    expected = label(labels, background=-1, connectivity=1 + diagonal) - 1
    assert np.array_equal(connected_pieces(labels, diagonal), expected)


def test_a_stray_piece_goes_to_the_label_round_it_but_a_hole_stays():
    labels = np.ones((20, 30), np.int32)
    labels[2:18, 2:14], labels[2:6, 20:24] = 2, 3
    labels[4:6, 4:6] = 1  # a hole
    expected, seeds = labels.copy(), np.zeros(labels.shape, np.uint8)
    labels[10:14, 6:10], labels[10:17, 18:27], labels[12:14, 20:22], labels[0, 27:] = 3, 2, 3, 2
    seeds[19, 0], seeds[2, 2], seeds[2, 20] = 1, 2, 3
    assert np.array_equal(attached(labels, seeds), expected)
