"""Extra controls for a lesson's widget, and the stills that stand in for widgets when stored."""

from typing import Any

import ipywidgets as widgets
from PIL import Image, ImageDraw, ImageFont

from .figures import compact

STILL_WIDTH = 990
NOTICE_HEIGHT = 30


class Controls(widgets.VBox):
    """Sliders, menus or tick boxes above a Sketchpad, which responds again when one changes."""

    def __init__(self, pad: Any, *controls: widgets.ValueWidget) -> None:
        self.pad = pad
        for control in controls:
            control.style.description_width = "initial"
            if control.has_trait("continuous_update"):
                control.continuous_update = False  # a drag would queue up dozens of redraws
            control.observe(lambda _: pad.refresh(), "value")
        super().__init__([widgets.Box(controls, layout={"flex_flow": "row wrap"}), pad])

    def __repr__(self) -> str:
        return f"{self.pad!r} with controls"

    def still(self) -> Image.Image:
        return self.pad.still()


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext course.live` makes every widget display as its still."""
    shell.display_formatter.mimebundle_formatter.for_type(widgets.Widget, _still_bundle)


def _still_bundle(widget: Any) -> dict[str, Any]:
    still = widget.still()
    if (error := getattr(getattr(widget, "pad", widget), "error", None)) is not None:
        raise error  # the widget would only show it, and the notebook would look healthy
    still.thumbnail((STILL_WIDTH, STILL_WIDTH))
    card = Image.new("RGB", (still.width, still.height + NOTICE_HEIGHT), "#e8eef4")
    card.paste(still, (0, NOTICE_HEIGHT))
    notice = "This is a still. Run the notebook to bring it to life."
    ImageDraw.Draw(card).text((10, 6), notice, "#223344", ImageFont.load_default(15))
    kind, data = compact(card)
    return {kind: data, "text/plain": widget._repr_mimebundle_()["text/plain"]}
