"""The row of pens: choose, add and rename labels."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from segcore.widgets.page import icon_button, set_class, set_visible
from segcore.widgets.pens import MAX_PENS, Pen, Pens


class PenBar(widgets.Box):
    """One button for each pen. `pen` is the chosen one."""

    pen: Pen

    def __init__(self, on_choose: Callable[[], Any], on_edit: Callable[[], Any]) -> None:
        self._on_choose, self._on_edit = on_choose, on_edit
        self._chips = [widgets.Button() for _ in range(MAX_PENS)]
        self._add = icon_button("plus", "Add a label")
        self._name = widgets.Text(
            placeholder="rename…", tooltip="Rename the chosen label", continuous_update=False
        )
        for chip in self._chips:
            chip.on_click(lambda chip: self.choose(self._chips.index(chip)))
        self._add.on_click(self._add_pen)
        self._name.observe(self._rename, "value")
        super().__init__([*self._chips, self._add, self._name], _dom_classes=["segcore-pens"])
        self.editable = True

    def show(self, pens: Pens) -> None:
        self._pens = pens
        self.choose(0)

    def choose(self, position: int) -> None:
        """Take up the pen at `position` in the row, if there is one."""
        if position < len(self._pens):
            self.pen = list(self._pens.values())[position]
            self._refresh()
            self._on_choose()

    def _add_pen(self, _: Any) -> None:
        if len(self._pens) < MAX_PENS:
            self._pens.add()
            self.choose(len(self._pens) - 1)
            self._on_edit()

    def _rename(self, _: Any) -> None:
        if name := self._name.value.strip():
            self.pen.name = name
            self._name.value = ""
            self._refresh()
            self._on_edit()

    def _refresh(self) -> None:
        for position, chip in enumerate(self._chips):
            set_visible(chip, position < len(self._pens))
        for key, (chip, pen) in enumerate(zip(self._chips, self._pens.values(), strict=False), 1):
            with chip.hold_sync():
                chip.description = pen.name
                chip.tooltip = f"Draw {pen.name} ({key})"
                chip._dom_classes = ("segcore-pen", f"segcore-slot-{pen.slot}")
                set_class(chip, "mod-active", pen is self.pen)
        set_visible(self._add, self.editable and len(self._pens) < MAX_PENS)
        set_visible(self._name, self.editable)
