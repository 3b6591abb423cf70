"""One row of a table: a method with its settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np

from segcore import Segmenter


@dataclass(frozen=True)
class Variant:
    method: str | Callable[..., np.ndarray]  # one of ours, or any f(image, seeds) -> labels
    features: str = "color"
    parameters: Mapping[str, Any] = field(default_factory=dict)
    sets: tuple[str, ...] | None = None  # None is every set found
    two_labels_only: bool = False

    def prepare(self, image: np.ndarray) -> Callable[[np.ndarray], Any]:
        """Do the work for the image. What is returned turns seeds into labels or a `Result`."""
        if isinstance(self.method, str):
            return Segmenter(image, self.method, self.features, **self.parameters)
        return partial(self.method, image, **self.parameters)


def runnable(variants: Mapping[str, Variant]) -> tuple[dict[str, Variant], dict[str, str]]:
    """The variants that can run here, and the reason why each of the others cannot."""
    reasons = {name: _obstacle(variant.features) for name, variant in variants.items()}
    skipped = {name: reason for name, reason in reasons.items() if reason}
    return {name: variants[name] for name in variants if name not in skipped}, skipped


@cache
def _obstacle(features: str) -> str | None:
    try:
        Segmenter(np.zeros((32, 32, 3), np.uint8), features=features)
    except (ImportError, OSError) as error:
        return " ".join(str(error).split())
    return None
