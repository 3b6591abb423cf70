"""The first paper's mixtures and the second's graph and cut, in one conditional random field.

On superpixels, a label's logit is a weighted sum of the terms in `evidence`. A graph cut redraws
the boundary on pixels, and an object keeps only what its strokes are on.
`python -m benchmarks.fit` gives the weights.
"""

import math
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.special import softmax

from segcore.checks import check_parameters
from segcore.confidence import STRIDE, Calibration, confidence
from segcore.kmeans import stratified, thinned
from segcore.methods.combined import evidence
from segcore.methods.combined.evidence import bounded_log, posterior
from segcore.methods.combined.pixels import vote
from segcore.methods.combined.regions import propagation_system, region_graph
from segcore.methods.combined.strokes import medial_axes, separate_strokes
from segcore.mixtures import Mixtures, fit_mixtures
from segcore.pieces import attached
from segcore.pixel_cut import boundary_weights, cut_band
from segcore.region_cut import region_borders, seed_counts
from segcore.superpixels import local_kmeans, region_means
from segcore.texture import roughness, texture_features

LIGHTNESS = 0.45  # its scale in a descriptor: shading changes lightness far more than hue
HINT = 0.1  # that of any further channels: they are blurred, and only colour knows the edges
DENOISE = 0.7  # σ in pixels: or faint noise or blur would change the superpixels and roughness
COMPACTNESS, STEPS = 6.0, 3  # SLIC's; less compact than usual, to follow thin parts
SMALLEST = 36  # pixels a superpixel, or the roughness round an edge would be a region of its own
VARIANCE_FLOOR = 1.0  # in Lab: what rounding to 8 bits and JPEG leave in a flat colour
SEEDS = 800  # pixels enough for a label's mixture
EDGE_COST = 0.07  # of a boundary along the strongest edge, so that it stays short
SETTLED = 0.4  # times λ: a pixel whose label leads by more is seldom moved, so the cut skips it
CALIBRATION = Calibration(0.6, 0.27, 0.2)

Answer = tuple[np.ndarray, np.ndarray, Mixtures]


class Round(NamedTuple):
    """The terms, and what they were made from."""

    terms: dict[str, np.ndarray]
    mixtures: Mixtures
    sources: np.ndarray  # (superpixels, L): how each one's seeds divide among the labels
    samples: list[np.ndarray]  # the features under each label's strokes


@dataclass
class Combined:
    """The default method. Setting a term's weight to 0 takes it out."""

    features: np.ndarray
    own: int = 3  # how many of the channels are the pixel's own
    _: KW_ONLY
    superpixels: int = 1600
    components: int = 4  # K
    rounds: int = 2  # after each but the last, the mixtures are refitted to its result

    # The weights of the terms on superpixels
    walk: float = 3.14
    color: float = 0.7
    extent: float = 0.99
    spread: float = 0.0  # these two pay only with learned features
    probe: float = 0.0
    frame: float = 0.055  # the weight, in `walk`, of an edge out through the image's frame

    # ... and of those on the pixels within `band` of the boundary
    band: int = 8
    nearby: float = 0.6
    pixel_color: float = 0.25
    smoothness: float = 6.0  # λ

    # How the channels after the pixel's own are used
    blur: float = 0.0  # if above 0, add the texture that is left after a blur of this σ
    modelled: int = 0  # how many of them the mixtures and the cut see
    extra: float = 0.1  # their scale in `spread` and `probe`

    def __post_init__(self) -> None:
        check_parameters(self, positive=("superpixels", "components", "rounds"))
        features, own = self.features, np.ascontiguousarray(self.features[..., : self.own])
        if self.blur:  # tells coarse grain from fine
            blurred = ndimage.gaussian_filter(own, self.blur, axes=(0, 1))
            features = np.dstack([features, texture_features(blurred)])
        self.sharp = np.ascontiguousarray(features[..., : self.own + self.modelled])
        denoised = ndimage.gaussian_filter(own, DENOISE, axes=(0, 1))
        self.points = np.dstack([self.sharp, roughness(denoised)])  # what the mixtures model
        self.boundary = boundary_weights(self.sharp) + np.float32(EDGE_COST)

        count = min(self.superpixels, math.ceil(own[..., 0].size / SMALLEST))
        # Left unconnected: which crumb joins which neighbour is a matter of chance.
        self.index = local_kmeans(denoised, count, COMPACTNESS, STEPS)
        borders = region_borders(self.sharp, self.index)
        self.means = region_means(self.points, self.index)
        colors = np.hstack([self.means[:, : self.own], self.means[:, -1:]]).astype(float)
        colors[:, 0] *= LIGHTNESS
        others = region_means(features[..., self.own :], self.index)
        self.regions = region_graph(self.index, borders, np.hstack([colors, HINT * others]))
        self.descriptors = np.hstack([colors, self.extra * others])
        if self.spread:
            self.system = propagation_system(self.descriptors, self.regions.centres, borders)
        self.remembered: tuple[np.ndarray, Answer] | None = None

    def __call__(self, seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Learn from the long strokes, and from a dab only once the result misses it altogether.

        This is Hart's condensing rule: a dab that agrees is no news, so it changes nothing. One
        across a boundary only moves that boundary.
        """
        strokes, waiting = separate_strokes(seeds)
        long = np.where(waiting.take(strokes), 0, seeds)
        known = self.remembered
        if not (known and np.array_equal(known[0], long)):  # a further dab leaves them as they are
            known = self.remembered = long, self.answer(long)
        labels, logits, mixtures = known[1]
        while len(missed := np.setdiff1d(np.flatnonzero(waiting), strokes[labels == seeds])):
            waiting[missed] = False
            labels, logits, mixtures = self.answer(np.where(waiting.take(strokes), 0, seeds))
        if ((labels != seeds) & (seeds > 0)).any():
            labels = self.cut(logits, mixtures, seeds)
        coarse = logits.take(self.index[::STRIDE, ::STRIDE], axis=0)
        return labels.copy(), confidence(labels, coarse, CALIBRATION)

    def answer(self, seeds: np.ndarray) -> Answer:
        """The labels that come of learning from all these seeds, with their logits and mixtures."""
        terms, mixtures = self.terms(seeds)
        logits = self.weighted(terms)
        return self.cut(logits, mixtures, seeds), logits, mixtures

    def weighted(self, terms: dict[str, np.ndarray]) -> np.ndarray:
        """The sum of the terms, each times the parameter of its name."""
        return np.sum([getattr(self, name) * term for name, term in terms.items()], axis=0)

    def terms(self, seeds: np.ndarray) -> tuple[dict[str, np.ndarray], Mixtures]:
        """Each term as (superpixels, L), higher where a label is likelier; and the mixtures."""
        return self.refitted(self.first_round(seeds))

    def first_round(self, seeds: np.ndarray) -> Round:
        """What the strokes alone say."""
        regions, sources = self.regions, seed_counts(self.index, medial_axes(seeds))
        sources = sources / np.maximum(sources.sum(axis=1, keepdims=True), 1)
        seeded = np.flatnonzero(seeds > 0)
        points, owners = self.points.reshape(seeds.size, -1), seeds.take(seeded) - 1
        on_path = sources[self.index.take(seeded), owners] > 0
        pixels = (seeded[on_path & (owners == k)] for k in range(sources.shape[1]))
        samples = [stratified(points[thinned(own, 10 * SEEDS)], SEEDS) for own in pixels]
        mixtures, colors = self.color_model(samples)

        # Both priors tell a figure from its ground, which means less with each further label.
        figures = max(sources.shape[1] - 1, 1)
        extent = evidence.extent(regions, sources) / figures
        exits = self.frame / figures * evidence.backdrop(regions, sources, extent)
        terms = {
            "walk": bounded_log(evidence.random_walk(regions, sources, colors, exits)),
            "color": bounded_log(colors),
            "extent": extent,
        }
        if self.spread:
            terms["spread"] = evidence.spread(self.system, sources)
        if self.probe:
            terms["probe"] = evidence.linear_probe(self.descriptors, sources)
        return Round(terms, mixtures, sources, samples)

    def refitted(self, first: Round) -> tuple[dict[str, np.ndarray], Mixtures]:
        """As in GrabCut, each label's mixture learns from the superpixels that it has won."""
        terms, mixtures, sources, samples = first
        for _ in range(self.rounds - 1):
            won = likeliest(self.weighted(terms), sources)
            both = (np.vstack([x[::4], self.means[won == k]]) for k, x in enumerate(samples))
            mixtures, colors = self.color_model([stratified(x, 2 * SEEDS) for x in both])
            terms = terms | {"color": bounded_log(colors)}
        return terms, mixtures

    def color_model(self, samples: list[np.ndarray]) -> tuple[Mixtures, np.ndarray]:
        """A mixture for each label's samples, and their posterior at each superpixel."""
        mixtures = fit_mixtures(samples, self.components, VARIANCE_FLOOR)
        return mixtures, posterior(mixtures, self.means)

    def cut(self, logits: np.ndarray, mixtures: Mixtures, seeds: np.ndarray) -> np.ndarray:
        """(H, W) labels: each superpixel's likeliest, then a cut on the pixels near a boundary."""
        rough = (likeliest(logits, seed_counts(self.index, seeds)) + 1).take(self.index)
        probabilities = softmax(logits, axis=1)

        def costs(band: np.ndarray) -> np.ndarray:
            pixels = np.flatnonzero(band)
            points = self.points.reshape(band.size, -1).take(pixels, axis=0)
            around = self.regions.around[self.index.take(pixels)]
            votes = vote(probabilities, self.means, points, around)
            colors = posterior(mixtures, points)
            return -self.nearby * bounded_log(votes) - self.pixel_color * bounded_log(colors)

        lead = SETTLED * self.smoothness
        labels = cut_band(costs, self.boundary, rough, seeds, self.band, self.smoothness, lead)
        return attached(labels, seeds)


def likeliest(logits: np.ndarray, seeded: np.ndarray) -> np.ndarray:
    """Each superpixel's best column of `logits`, among the labels that have most seeds in it."""
    commonest = seeded == seeded.max(axis=1, keepdims=True)
    return np.where(commonest, logits, -np.inf).argmax(axis=1).astype(np.int32)
