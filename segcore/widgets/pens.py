"""Pens: the name and the colour that each label id is drawn with."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from segcore.palette import PALETTE

MAX_PENS = len(PALETTE)
Names = Sequence[str] | Mapping[int, str]


@dataclass
class Pen:
    label: int
    name: str
    slot: int  # 1 to 8: the colour is PALETTE[slot - 1]

    @property
    def color(self) -> str:
        return "#" + bytes(PALETTE[self.slot - 1]).hex()


class Pens(dict[int, Pen]):
    """Pens by label id. Ids 1 to 8 have their own colour; larger ids take a free one."""

    def __init__(self, labels: Iterable[int] = (), names: Names = ()) -> None:
        named = dict(names) if isinstance(names, Mapping) else dict(enumerate(names, 1))
        if isinstance(names, str) or min(named, default=1) < 1:
            raise ValueError("Give the names as a list, or as a mapping from ids of 1 or more.")
        ids = {*labels, *named}
        while not named and len(ids) < 2:
            ids.add(min({1, 2} - ids))
        if len(ids) > MAX_PENS:
            raise ValueError(f"The canvas holds up to {MAX_PENS} labels, not {len(ids)}.")
        for label in sorted(ids):
            self.add(label)
        if set(self) == {1, 2}:
            named = {1: "background", 2: "object"} | named
        for label, name in named.items():
            self[label].name = name

    def add(self, label: int | None = None) -> Pen:
        """Add a pen for `label`, or for the smallest id whose colour is free."""
        free = sorted(set(range(1, MAX_PENS + 1)) - {pen.slot for pen in self.values()})
        label = free[0] if label is None else label
        self[label] = Pen(label, f"label {label}", label if label in free else free[0])
        return self[label]

    def slots(self, labels: np.ndarray) -> np.ndarray:
        """Replace each id by its pen's colour slot, and anything else by 0."""
        slots = np.zeros(labels.shape, np.uint8)
        for pen in list(self.values()):
            slots += (labels == pen.label) * np.uint8(pen.slot)
        return slots
