from hypothesis import given
from hypothesis import strategies as st

from segcore.buckets import NOWHERE, empty_buckets, pop, push


@given(st.lists(st.tuples(st.integers(0, 9), st.floats(1e-3, 1e9)), max_size=30))
def test_each_pixel_leaves_once_in_the_order_of_its_latest_time(pushes):
    queue = empty_buckets(10, 1e-3, 1e9, per_doubling=256)
    head = queue.first_head
    for pixel, time in pushes:
        push(queue, head, pixel, time)
    times, latest = dict(pushes), 0.0
    while times:
        head, pixel = pop(queue, head)
        assert times[pixel] >= latest * (1 - 1 / 256)
        latest = max(latest, times.pop(pixel))
    assert pop(queue, head)[1] == NOWHERE
