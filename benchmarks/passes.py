"""Each network's pass over an image, beside the same in transformers; and the memory it takes."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from unittest.mock import patch

from benchmarks.datasets import Case
from benchmarks.scale import SIZES, measure_apart
from benchmarks.speed import best_of_turns
from benchmarks.variant import Variant
from segcore import learned, samples


def passes(variants: Mapping[str, Variant], _: list[Case]) -> dict[str, Any]:
    """{row: {"ms": {implementation: time}, "peak_mb": a process's, for 12 megapixels}}."""
    rows = {}
    for name, variant in variants.items():
        model = learned.SAM if variant.method == "prompted" else learned.DINO
        ms = best_of_turns(_implementations(model))
        rows[name] = {"ms": ms, "peak_mb": measure_apart(variant, SIZES["12"])["peak_mb"]}
    return rows


def _implementations(model: learned.Model) -> dict[str, Callable[[], Any]]:
    weights = learned.load(model)  # first, because it explains a missing extra
    import torch
    import transformers

    from segcore.learned import layers, sam

    image, is_sam = samples.load("astronaut").image, model == learned.SAM
    kind = transformers.Sam2Model if is_sam else transformers.Dinov2Model
    stock = kind.from_pretrained(model.name, revision=model.revision)
    side = learned.SIDE if is_sam else 14 * learned.PATCHES
    look = stock.get_image_embeddings if is_sam else stock
    theirs = torch.inference_mode()(partial(look, torch.randn(1, 3, side, side)))
    encode = partial(sam.encode, layers.Layers(weights), image, side)
    ours = encode if is_sam else partial(learned.patch_features, image)
    return {
        "segcore": ours,
        "transformers": theirs,
        "segcore, 32 bits": patch.object(layers, "BFLOAT16", False)(lambda: ours()),
        "transformers, autocast": layers.quick_products()(theirs),
    }
