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

LEAK = 2.0  # holding other labels' seeds is this much worse than missing a label's own
PART = 0.25  # how much better than the whole object a part of it must fit, to be what was meant
TEMPERATURE = 0.1  # a mask that fits the strokes better by this much counts e times as much
SURE = 6.0  # log-odds; the network's are cut off here, so that a mask that fits badly stays quiet
# A label may be more than its masks show, so log-odds below 0 have only this weight:
AGAINST = {"background": 0.0, "object": 0.2, "one of many": 0.4}
TRUSTED = 0.7  # the expected IoU from which a mask may have pieces that hold no seed
GRID = 48  # cells a side, on which doubt spreads from a contradicted seed
NEARER = 0.8  # than any other seed, for no trust at all; so a stroke's stray tip does little
BAND = 4  # pixels; a mask's cells are two or three wide
CALIBRATION = Calibration(2.06, 0.82, -0.04)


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
    evidence: float = 0.25  # the log-odds that `combined` adds to the label of its choice
    smoothness: float = 1.0  # λ

    def __post_init__(self) -> None:
        check_parameters(self, positive=("side",))
        self.ask = learned.mask_decoder(self.picture, self.side)
        self.combined = Combined(self.features, self.own, **self.tuning)
        self.boundary = boundary_weights(self.features[..., : self.own])

    def __call__(self, seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        found = self.combined(seeds)[0]
        marks = [places(seeds == label + 1) for label in range(seeds.max())]
        strokes, ground = connected_pieces(seeds, diagonal=True), background(found)
        scores, trusted = np.empty((*seeds.shape, len(marks)), np.float32), []
        for label, inside in enumerate(marks, 1):
            outside = np.vstack(marks[: label - 1] + marks[label:])
            role = "background" if label == ground else "object" if ground else "one of many"
            if role == "background":  # seldom one thing, so not worth more prompts
                answers = [self.ask(prompt(inside, 3))]
            else:
                largest = places(strokes == np.bincount(strokes[seeds == label]).argmax())
                answers = self.answers(inside, largest, outside)
            mask, expected_iou = self.mean_mask(answers, inside, outside, role)
            term = resample(mask[..., None], seeds.shape)[..., 0]
            scores[..., label - 1] = term + self.evidence * (found == label)
            trusted.append(expected_iou > TRUSTED)

        rough = scores.argmax(axis=2) + 1
        labels = cut_band(
            lambda band: -scores[band], self.boundary, rough, seeds, BAND, self.smoothness
        )
        # A sure mask in pieces is a thing partly hidden; an unsure one has gathered look-alikes.
        labels = np.where(np.take(trusted, labels - 1), labels, attached(labels, seeds))
        return labels, confidence(labels, scores[::STRIDE, ::STRIDE], CALIBRATION)

    def answers(self, inside: np.ndarray, stroke: np.ndarray, outside: np.ndarray) -> list[Answer]:
        """To three points; to one on `stroke`; and to the best mask so far, with its mistakes."""
        three = prompt(inside, 3)
        answers = [self.ask(three), self.ask(prompt(stroke, 1))]
        best = max(np.vstack([a.masks for a in answers]), key=lambda m: fit(m, inside, outside))
        more = corrections(best, inside, outside)
        return [*answers, self.ask(three + more, best)] if more else answers

    def mean_mask(
        self, answers: list[Answer], inside: np.ndarray, outside: np.ndarray, role: str
    ) -> tuple[np.ndarray, float]:
        """The masks' log-odds, averaged by how well they fit; and the IoU that the best expects."""
        masks, expected_ious = map(np.concatenate, zip(*answers, strict=True))
        fits = np.array([fit(mask, inside, outside, LEAK) for mask in masks])
        if role != "one of many":  # those are often parts
            fits -= PART * (np.arange(len(masks)) % 4 != learned.WHOLE)
        # One more candidate says nothing at all, and wins if the others fit badly.
        weights = softmax(np.append(fits, self.least_fit) / TEMPERATURE)[:-1]
        masks = masks.clip(-SURE, SURE)
        mean = np.tensordot(np.float32(weights), np.maximum(masks, AGAINST[role] * masks), axes=1)
        trust = resample(local_trust(mean, inside, outside)[..., None], mean.shape)[..., 0]
        return trust * mean, expected_ious[fits.argmax()]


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
