from tests.browser.lab import until

CELLS = """
import numpy as np
from segcore.widgets import Replay, Sketchpad
grey = np.full((6, 8), 128, np.uint8)
Sketchpad(grey, lambda labels: labels == 2, pens=["wall", "mud"])
---
Sketchpad(grey, lambda point: (None, f"{point} gives {6 // point[0]}"))
---
Replay(grey, [np.arange(48).reshape(6, 8) // (48 - step) for step in (0, 24, 24, 24)], frame=0)
"""


def test_painting_clicking_and_playing(lab):
    with lab.open("lesson.ipynb", *CELLS.split("---")) as notebook:
        notebook.run_all()
        pad = notebook.widget(0)
        pad.pen("mud")
        with pad.changing("picture"):
            pad.drag((0.05, 0.25), (0.95, 0.25))
        assert pad.pixels("picture")[40::80, 300, 0].tolist() == [0, 255, 0, 0, 0, 0]

        probe = notebook.widget(1)
        probe.drag((0.7, 0.4))
        probe.says("(2, 5) gives 3")
        probe.drag((0.7, 0.05))
        probe.says("ZeroDivisionError")

        replay = notebook.widget(kind="replay")
        assert not replay.pixels().any()
        replay.root.locator(".widget-play button").first.click()
        until(lambda: replay.pixels()[240:, :, 3].all(), "a later frame")
