"""Both networks as we wrote them out, against the implementations in transformers."""

import numpy as np
import pytest
from PIL import Image

from segcore import learned, samples
from segcore.learned import DINO, SAM
from segcore.learned.prompts import BOTTOM_RIGHT, INSIDE, OUTSIDE, TOP_LEFT

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")


@pytest.fixture(autouse=True)
def layers(monkeypatch):
    """In 32 bits, like transformers, and with no pass kept from another test."""
    from segcore.learned import layers

    monkeypatch.setattr(layers, "BFLOAT16", False)
    monkeypatch.setattr(learned, "once", lambda network, *given: network(*given))
    return layers


def photo(height, width):
    """An image that needs no resizing, and the same as the networks take it."""
    image = np.array(Image.fromarray(samples.load("coffee").image).resize((width, height)))
    pixels = (image / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    return image, torch.tensor(pixels).float().permute(2, 0, 1)[None]


@torch.inference_mode()
def test_dino_gives_the_same_patches():
    image, pixels = photo(7 * 14, 11 * 14)
    stock = transformers.Dinov2Model.from_pretrained(DINO.name, revision=DINO.revision)
    want = torch.nn.functional.normalize(stock(pixels).last_hidden_state[0, 1:])
    np.testing.assert_allclose(learned.patch_features(image, 11), want.view(7, 11, -1), atol=1e-4)


@torch.inference_mode()
def test_sam_gives_the_same_masks():
    side = 256  # small, and like 1024 it does not divide into whole windows
    image, pixels = photo(side, side)
    config = transformers.Sam2Config.from_pretrained(SAM.name, revision=SAM.revision)
    config.prompt_encoder_config.image_size = side
    config.vision_config.backbone_feature_sizes = [[side // step] * 2 for step in (4, 8, 16)]
    config.mask_decoder_config.dynamic_multimask_via_stability = False
    stock = transformers.Sam2Model.from_pretrained(SAM.name, revision=SAM.revision, config=config)
    ask, embedding = learned.mask_decoder(image, side), stock.get_image_embeddings(pixels)
    last = ()  # the second prompt comes with a mask from the first
    for points in [
        ((0.3, 0.5, INSIDE),),
        ((0.1, 0.2, TOP_LEFT), (0.7, 0.8, BOTTOM_RIGHT), (0.3, 0.5, INSIDE), (0.9, 0.1, OUTSIDE)),
    ]:
        given = torch.tensor(points)[None, None]
        prompt = {
            "input_points": side * given[..., [1, 0]] - 0.5,
            "input_labels": given[..., 2].long(),
            "input_masks": torch.tensor(last)[None, None] if len(last) else None,
        }
        one, three = (
            stock(image_embeddings=embedding, multimask_output=many, **prompt)
            for many in (False, True)
        )
        masks, expected = ask(points, last)
        last = masks[1]
        want = torch.cat([one.pred_masks, three.pred_masks], dim=2)[0, 0]
        np.testing.assert_allclose(masks, want, atol=1e-3)
        want = torch.cat([one.iou_scores, three.iou_scores], dim=2)[0, 0]
        np.testing.assert_allclose(expected, want, atol=1e-4)


def test_16_bits_give_nearly_the_same_patches_and_masks(layers):
    image, patches, masks = photo(128, 128)[0], [], []
    for layers.BFLOAT16 in False, True:
        patches.append(learned.patch_features(image, 18))  # more queries than are taken at once
        masks.append(learned.mask_decoder(image, 320)(((0.3, 0.5, INSIDE),)).masks > 0)
    assert not np.array_equal(*patches) and np.sum(np.multiply(*patches), axis=2).mean() > 0.999
    assert np.mean(np.equal(*masks)) > 0.995
