"""Find what the strokes were painted on: the photo, or a plain colour."""

import io

import numpy as np
from imagecodecs import cms_profile
from PIL import Image
from PIL.Image import Dither

from ..checks import as_rgb8, as_rgba8
from .images import in_srgb
from .pixels import BLACK, CLEAR, OWN, WHITE, codes, gap, grown

_SAME = 16  # levels; how far saving as JPEG moves most of a photo's pixels
_CURVE = np.linspace(0.055 / 1.055, 1, 256, dtype="f") ** 2.4  # sRGB's, but for its darkest levels
_CURVE[:11] = np.arange(11) / 255 / 12.92
_P3: dict = {"whitepoint": [0.3127, 0.329, 1], "primaries": [0.68, 0.32, 0.265, 0.69, 0.15, 0.06]}
_CAMERAS = [cms_profile("rgb", transferfunction=_CURVE, **_P3), cms_profile("adobergb")]


def on_photo(pixels: np.ndarray, info: dict, image: np.ndarray) -> list[np.ndarray]:
    """The file, the photo, and the photo saved as the file was. Or [], if a layer is nearer."""
    few = _thinned(pixels)
    photo = as_rgba8(as_rgb8(image) if few[..., 3].min() == 255 else image)
    wanted = _thinned(photo) * (_thinned(photo)[..., 3:] > 0)
    # An editor may drop the photo's profile, so take the one under which the file fits best.
    errors = {p: gap(_shown(few, p), wanted) for p in [None, info.get("icc_profile"), *_CAMERAS]}
    profile = min(errors, key=lambda each: errors[each].clip(0, _SAME).sum())
    telling = (plain_error := gap(wanted, _commonest(pixels))) > _SAME // 2
    matching = errors[profile] <= np.minimum(_SAME, plain_error // 2)
    if telling.mean() < 0.002 or matching[telling].mean() < 0.25:
        return []
    if "palette" in info and not profile:  # which has spoilt the photo too, as in a GIF
        file, full = (Image.fromarray(each[..., :3]) for each in (pixels, photo))
        photo = np.array(full.quantize(palette=file.quantize(), dither=Dither.NONE).convert("RGBA"))
    if (jpeg := {k: info[k] for k in info.keys() & {"qtables", "subsampling"}}) and not profile:
        Image.fromarray(photo).convert("RGB").save(stream := io.BytesIO(), "JPEG", **jpeg)
        return [pixels, photo, np.asarray(Image.open(stream).convert("RGBA"))]
    return [_shown(pixels, profile), photo, photo]


def plain_ground(pixels: np.ndarray, is_grey: bool, is_mask: bool) -> np.ndarray:
    """The colour that means unlabelled. Regions that fill the picture lie on a clear layer."""
    if not codes(pixels).all():
        return CLEAR
    if (color := _commonest(pixels))[3] == 255 and is_grey:
        return color if color[0] >= 240 and are_strokes(pixels, color, not is_mask) else BLACK
    is_ours = gap(color, OWN[:8]).min() <= 12  # and so a label
    if color[:3].max() <= 2 or (not is_ours and are_strokes(pixels, color, color.min() >= 160)):
        return color
    shares = [(gap(_thinned(pixels), blank) <= 4).mean() for blank in (BLACK, WHITE)]
    return (BLACK, WHITE)[np.argmax(shares)] if max(shares) > 0.005 else CLEAR


def are_strokes(pixels: np.ndarray, ground: np.ndarray, wide: bool = False) -> bool:
    """Whether the marks on this ground are few and narrow, unlike the regions of a label map."""
    bare = gap(_thinned(pixels), ground) <= 24
    radius, share = (min(bare.shape) // 3, 0.3) if wide else (min(bare.shape) // 14, 0.6)
    return bool(bare.mean() > share and grown(bare, radius + 2).all())


def _commonest(pixels: np.ndarray) -> np.ndarray:
    colors, counts = np.unique(codes(_thinned(pixels)), return_counts=True)
    return colors[[counts.argmax()]].view(np.uint8)


def _shown(pixels: np.ndarray, profile: bytes | None) -> np.ndarray:
    return np.dstack([in_srgb(pixels[..., :3], profile), pixels[..., 3]]) if profile else pixels


def _thinned(pixels: np.ndarray) -> np.ndarray:
    return pixels[:: (step := max(1, min(pixels.shape[:2]) // 100)), ::step]
