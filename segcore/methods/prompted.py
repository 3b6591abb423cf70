"""Segment Anything's masks as one more region term, trusted as far as they fit the strokes."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np
from scipy.spatial import KDTree
from scipy.special import softmax

from segcore import learned
from segcore.checks import check_parameters
from segcore.confidence import STRIDE, Calibration, confidence
from segcore.learned.prompts import Answer, corrections, covers, fit, places, prompt
from segcore.methods.combined import Combined
from segcore.pieces import attached, connected_pieces
from segcore.pixel_cut import boundary_weights, cut_band
from segcore.scale import resample

LEAK = 2.0  # holding another label's seeds is this much worse than missing a label's own
PART = 0.25  # how much better than the whole object a part of it must fit, to be what was meant
TEMPERATURE = 0.1  # a mask that fits the strokes better by this much counts e times as much
SURE = 6.0  # log-odds; the network's are cut off here
AGAINST = 0.4  # the weight of log-odds below 0: a label may be more than its masks show
GROUND = 0.4  # that of the background's masks, since it is seldom one thing
TRUSTED = 0.7  # the expected IoU from which a mask may have pieces that hold no seed
GRID = 48  # cells a side, on which doubt spreads from a contradicted seed
NEARER = 0.8  # than any other seed, for no trust at all; so a stroke's stray tip does little
BAND = 4  # pixels; a mask's cells are two or three wide
CALIBRATION = Calibration(1.46, 1.1, -0.55)


@dataclass
class Prompted:
    """Add each label's mask to what `combined` finds, and cut along the image's edges."""

    needs_extra = True

    features: np.ndarray
    picture: np.ndarray  # what the network sees: 8-bit RGB
    own: int = 3  # how many of the channels are the pixel's own
    tuning: dict[str, Any] = field(default_factory=dict)  # `combined`'s, for these features
    _: KW_ONLY
    side: int = learned.SIDE  # the network's input; less is quicker and coarser
    least_fit: float = 0.6  # a mask that fits no better gets half its say
    evidence: float = 0.25  # the weight of `combined`, beside the masks' log-odds
    smoothness: float = 1.0  # λ

    def __post_init__(self) -> None:
        check_parameters(self, positive=("side",))
        self.ask = learned.mask_decoder(self.picture, self.side)
        self.combined = Combined(self.features, self.own, **self.tuning)
        self.boundary = boundary_weights(self.features[..., : self.own])

    def __call__(self, seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        found, sure = self.combined(seeds)
        marks = [places(seeds == label + 1) for label in range(seeds.max())]
        strokes, ground = connected_pieces(seeds, diagonal=True), background(found)
        scores, trusted = np.empty((*seeds.shape, len(marks)), np.float32), []
        for label, inside in enumerate(marks, 1):
            others = marks[: label - 1] + marks[label:]
            if label == ground:
                answers, say = [self.ask(prompt(inside, 3))], GROUND
            else:
                largest = places(strokes == np.bincount(strokes[seeds == label]).argmax())
                answers, say = self.answers(inside, largest, np.vstack(others)), 1.0
            mask, expected_iou = self.mean_mask(answers, inside, others)
            term = resample(say * mask[..., None], seeds.shape)[..., 0]
            scores[..., label - 1] = term + self.evidence * sure * (found == label)
            trusted.append(expected_iou > TRUSTED)

        rough = scores.argmax(axis=2) + 1
        labels = cut_band(
            lambda band: -scores[band], self.boundary, rough, seeds, BAND, self.smoothness
        )
        # A sure mask in pieces is a thing partly hidden; an unsure one has gathered look-alikes.
        labels = np.where(np.take(trusted, labels - 1), labels, attached(labels, seeds))
        # The weights have left the scores at about half the scale of log-odds.
        return labels, confidence(labels, 2 * scores[::STRIDE, ::STRIDE], CALIBRATION)

    def answers(self, inside: np.ndarray, stroke: np.ndarray, outside: np.ndarray) -> list[Answer]:
        """To three points; to one on `stroke`; and to the best mask so far, with its mistakes."""
        three = prompt(inside, 3)
        answers = [self.ask(three), self.ask(prompt(stroke, 1))]
        best = max(np.vstack([a.masks for a in answers]), key=lambda m: fit(m, inside, outside))
        more = corrections(best, inside, outside)
        return [*answers, self.ask(three + more, best)] if more else answers

    def mean_mask(
        self, answers: list[Answer], inside: np.ndarray, others: list[np.ndarray]
    ) -> tuple[np.ndarray, float]:
        """The masks' log-odds, averaged by how well they fit; and the IoU that the best expects."""
        masks, expected_ious = map(np.concatenate, zip(*answers, strict=True))
        leaks = np.max([covers(masks, seeds).mean(axis=1) for seeds in others], axis=0)
        fits = covers(masks, inside).mean(axis=1) - LEAK * leaks
        if len(others) == 1:  # with more labels, parts are often meant
            fits -= PART * (np.arange(len(masks)) % 4 != learned.WHOLE)
        # One more candidate says nothing at all, and wins if the others fit badly.
        weights = softmax(np.append(fits, self.least_fit) / TEMPERATURE)[:-1] * expected_ious
        masks = np.maximum(masks, AGAINST * masks).clip(-AGAINST * SURE, SURE)
        mask = np.tensordot(np.float32(weights), masks, axes=1)
        trust = resample(local_trust(mask, inside, np.vstack(others))[..., None], mask.shape)
        return trust[..., 0] * mask, expected_ious[fits.argmax()]


def background(labels: np.ndarray) -> int:
    """Of two labels, the first, unless the second holds nearly all the frame. Of more, none."""
    frame = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    return 0 if labels.max() > 2 else 2 if np.mean(frame == 2) > 0.9 else 1


def local_trust(mask: np.ndarray, inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """(GRID, GRID): 1, but less where the nearest seed is one that the mask contradicts."""
    seeds = np.vstack([inside, outside])
    right = covers(mask, seeds) == (np.arange(len(seeds)) < len(inside))
    if right.all() or not right.any():
        return np.full((GRID, GRID), float(right.all()))
    cells = (np.indices((GRID, GRID)).transpose(1, 2, 0) + 0.5) / GRID
    to_wrong, to_right = (KDTree(seeds[which]).query(cells)[0] for which in (~right, right))
    return np.interp(to_wrong / (to_right + 1e-9), [NEARER, 1], [0, 1])
