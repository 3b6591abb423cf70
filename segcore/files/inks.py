"""The model of paint: a pixel is (1 − amount) × ground + amount × ink, in premultiplied RGBA.

A feathered edge, a translucent brush and an airbrush change only the amount.
"""

import numpy as np

from .pixels import at, gap, grown, total

_GAMMAS = (1, 2.4)  # editors mix paint in the stored levels or, as GIMP does, in linear light
_TOE = np.float32(14)  # sRGB's curve is close to (level + 14) ** 2.4
_SAME_INK = 24  # levels; JPEG dulls an ink more in one place than in another
_SPECK = 4  # cells; anything smaller may be noise
_GREYS = np.array([(level, level, level, 255) for level in (0, 64, 128, 192, 255)])
_SUM = np.ones(4, np.float32)


def separate(file: np.ndarray, ground: np.ndarray, changed: np.ndarray, left: np.ndarray) -> tuple:
    """A greedy cover of `left` by few inks, and maps of each cell's ink, amount and fit."""
    inks, (which, amount) = np.empty((0, 4)), np.zeros((2, *left.shape), np.uint8)
    pixels, bare, least = at(file, changed), at(ground, changed), np.full(left.shape, np.inf, "f")
    while len(inks) < 32 and (left := total(left, left) >= _SPECK).any():
        few = np.random.default_rng(0).choice(np.flatnonzero(left[changed]), 96)
        _, gamma, ink = max(_best_ink(pixels[few], bare[few], gamma) for gamma in _GAMMAS)
        amounts, errors = _unmix(pixels, bare, ink, gamma)
        inks, better = np.vstack([inks, ink]), changed.copy()
        better[changed] = errors < least[changed]
        which[better] = 1 + np.argmax(gap(inks, ink) < _SAME_INK)
        amount[better], least[better] = 255 * amounts[better[changed]], errors[better[changed]]
        left &= ~grown(left & (least < 1), 1)
    return inks, which, amount, least < 1


def has_second_coat(colors: np.ndarray, paper: np.ndarray, error: float) -> bool:
    """Whether some colour is just what one of them would give, as a tint, over another."""
    bare, lit = (np.array([_light(a.reshape(-1, 4), g) for g in _GAMMAS]) for a in (paper, colors))
    lit, through = lit - bare, np.linspace(0.2, 0.9, 141)[:, None, None, None]
    is_tint = gap(bare + lit / (1 - through), np.array(0.5)) < 0.55  # its ink is a real colour
    coats = (lit[:, :, None] + through[..., None] * lit[:, None])[is_tint]
    return bool((gap(coats[..., None, :], lit[is_tint.nonzero()[1], None]) < error).any())


def _light(levels: np.ndarray, gamma: float) -> np.ndarray:
    return ((levels + _TOE) / (255 + _TOE)) ** gamma


def _unmix(pixels: np.ndarray, ground: np.ndarray, ink: np.ndarray, gamma: float) -> tuple:
    """Each pixel's amount of this ink, by least squares, and its error, of which 1 is tolerable."""
    mixed, bare = _light(pixels, gamma), _light(ground, gamma)
    slope = (pixels + _TOE) / (gamma * mixed)  # turns an error in light into levels
    seen, full = (mixed - bare) * slope, (_light(ink, gamma) - bare) * slope
    amount = ((seen * full) @ _SUM / (full**2 @ _SUM + 1e-3)).clip(0, 1)
    error, change = seen - amount[..., None] * full, pixels - ground.astype(np.float32)
    return amount, error**2 @ _SUM / (12 + change**2 @ _SUM / 90)


def _best_ink(pixels: np.ndarray, ground: np.ndarray, gamma: float) -> tuple:
    """The ink that explains most pixels, sought on the rays from the ground through some."""
    along = np.linspace(-0.4, 1.2, 64).clip(0, 1)
    bare = _light(ground[: len(along)], gamma)
    step = _light(pixels[: len(along)], gamma) - bare
    room = np.where(step > 0, 1.01 - bare, bare + 0.01 - _light(np.zeros(1), gamma))
    reach = (room / (np.abs(step) + 1e-6)).min(axis=1)  # to the last colour that there is
    tried = (bare + (reach**along)[:, None] * step).clip(0) ** (1 / gamma)
    inks = np.vstack([(tried * (255 + _TOE) - _TOE).clip(0, 255), _GREYS], dtype=np.float32)
    support = np.exp(-(_unmix(pixels, ground, inks[:, None], gamma)[1] ** 0.7)).sum(axis=1)
    # Over a plain patch many inks fit alike, and people paint with strong, pure ones, or greys.
    purity = 0.02 * along + 0.025 * np.abs(tried * 2 - 1).mean(axis=1)
    scores = support * (1 + np.append(purity, [0.045] * len(_GREYS)))
    return scores.max(), gamma, inks[scores.argmax()]
