"""A small scene whose segmentation is obvious, and ways to work a widget without a browser."""

import numpy as np

TRUTH = np.repeat([[1] * 40 + [2] * 40], 60, axis=0)  # shown 8 times as large: 640 x 480
IMAGE = np.array([(0, 0, 0), (20, 60, 200), (230, 200, 30)], np.uint8)[TRUTH]
SEEDS = np.zeros_like(TRUTH)
SEEDS[20:40, 10], SEEDS[20:40, 70] = 1, 2


def send(widget, event, **content):
    """Deliver one of ipycanvas's messages."""
    widget._surfaces[0].canvas._handle_custom_msg({"event": event, **content}, [])


def drag(widget, *points, end="mouse_up"):
    events = ["mouse_down", *["mouse_move"] * (len(points) - 1), end]
    for event, (x, y) in zip(events, [*points, points[-1]], strict=True):
        send(widget, event, x=x, y=y)


def touch(widget, event, *points):
    send(widget, f"touch_{event}", touches=[{"x": x, "y": y} for x, y in points])


def press(widget, *keys):
    for key in keys:
        widget._page._handle_custom_msg({"key": key}, [])


def shown(widget):
    return np.asarray(widget.still()).astype(int)
