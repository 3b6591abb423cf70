"""Scenes, figures and checks for lesson 04, mixtures that steer fronts."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from scipy import ndimage, spatial
from skimage.color import lab2rgb

from segcore import samples
from segcore.color import to_lab
from segcore.marching import march
from segcore.mixtures import Mixtures, covariances
from segcore.potentials import mixture_potential
from segcore.samples import Sample, draw_strokes
from segcore.samples.patterns import mix, noise, to_image

from .exercises import Mistake, exercise, expect, expect_close
from .figures import COLORS, figure, heatmap, overlay, panels, picture
from .gaussians import AXIS_NAMES, cloud, ellipse
from .marching import scored, thinned

# Scenes.


def patchwork() -> Sample:
    """A horse in three hues on a quilt of the three between: the same mean and covariance."""
    horse = thinned("zebra", 2)
    assert horse.truth is not None
    rng, shape = np.random.default_rng(0), horse.truth.shape
    sites = rng.uniform(0, shape, (1500, 2))
    patch = spatial.KDTree(sites).query(np.moveaxis(np.indices(shape), 0, -1))[1]
    hue = np.radians(120 * (patch % 3) + 60 * horse.truth - 90)
    lightness = rng.normal(68, 4, len(sites))[patch]
    lab = np.dstack([lightness, 32 * np.cos(hue), 32 * np.sin(hue)])
    image = to_image(255 * lab2rgb(lab) + rng.normal(0, 4, lab.shape))
    return Sample("patchwork", image, horse.seeds, horse.truth, ("quilt", "horse"))


def ribbon(*, drift: bool = False, blur: float = 0, seed: int = 0) -> Sample:
    """A yellow ribbon with a stroke at one end. It may shade into red, or be out of focus."""
    shape = (140, 240)
    y, x = np.indices(shape)
    inside = (abs(y - 70 - 22 * np.sin(x / 30)) < 17) & (x > 20) & (x < 220)
    ground = mix((70, 110, 150), (130, 160, 170), 0.5 + 0.25 * noise(shape, 5, seed))
    cloth = mix((240, 200, 70), (150, 50, 50), drift * (x - 20) / 200)
    tones = mix(ground, cloth, ndimage.gaussian_filter(inside.astype(float), blur))
    image = to_image(tones + np.random.default_rng(seed).normal(0, 3, tones.shape))
    strokes = {1: [[(15, 15), (225, 15)], [(15, 128), (225, 128)]], 2: [[(28, 86), (45, 92)]]}
    truth = inside.astype(np.uint8) + 1
    return Sample("ribbon", image, draw_strokes(shape, strokes), truth, ("ground", "ribbon"))


def astronaut() -> Sample:
    """The astronaut, with strokes that only touch her collar."""
    sample = samples.load("astronaut")
    head = [(185, 55), (235, 35), (265, 75), (225, 125), (215, 215)]
    arm = [(120, 280), (65, 390), (150, 460)]
    chest = [(290, 240), (320, 300), (270, 370), (235, 460)]
    seeds = draw_strokes(sample.seeds.shape, {2: [head + arm, chest]}, smooth=True)
    return sample._replace(seeds=np.where(sample.seeds == 1, 1, seeds))


# Figures.


def draw_mixtures(ax: Axes, mixtures: Mixtures, channels: Sequence[int]) -> None:
    """Every Gaussian in its label's colour, and bolder the greater its weight."""
    spreads = covariances(mixtures)[..., channels, :][..., channels]
    for label, k in np.argwhere(mixtures.count > 0):
        weight = mixtures.count[label, k] / mixtures.count[label].sum()
        mean, width = mixtures.mean[label, k, channels], 0.5 + 2 * weight**0.5
        ellipse(ax, mean, spreads[label, k], color=COLORS[label], linewidth=width)


def color_spaces(
    colors: np.ndarray, models: Mapping[str, Mixtures], channels: Sequence[int], height: float = 3
) -> Figure:
    """Some pairs of mixtures, each over the same cloud of colours."""
    fig, axes = figure(len(models), height=height, sharex=True, sharey=True)
    for ax, (title, mixtures) in zip(axes, models.items(), strict=True):
        cloud(ax, colors.reshape(-1, 3), channels)
        draw_mixtures(ax, mixtures, channels)
        ax.set_title(title)
    return fig


def mixtures_before_and_after(sample: Sample, channels: Sequence[int]) -> Figure:
    """The mixtures as the strokes make them, and as an online march leaves them."""
    lab = to_lab(sample.image)
    frozen, learner = (mixture_potential(lab, sample.seeds) for _ in range(2))
    march(learner, sample.seeds)
    models = {"from the strokes": frozen.mixtures, "after the march": learner.mixtures}
    return color_spaces(lab, models, channels)


def tinted(sample: Sample, results: Mapping[str, np.ndarray]) -> Figure:
    """Results without outlines, which would hide small islands."""
    tint = partial(overlay, sample.image, opacity=0.7, outline=False)
    return panels({name: tint(labels) for name, labels in results.items()})


def lloyd(points: np.ndarray, stages: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> Figure:
    """The clusters and their centres at some stages of k-means."""
    fig, axes = figure(len(stages), height=2.7, sharex=True, sharey=True)
    for ax, (title, (clusters, centres)) in zip(axes, stages.items(), strict=True):
        ax.scatter(points[:, 0], points[:, 1], 5, np.take(COLORS[2:], clusters), linewidths=0)
        ax.plot(centres[:, 0], centres[:, 1], "X", color="black", markersize=10, mec="white")
        ax.set(title=title, xlabel=AXIS_NAMES[0], aspect=1)
    axes[0].set_ylabel(AXIS_NAMES[1])
    return fig


def speed_curve(values: np.ndarray, grid: np.ndarray, terms: np.ndarray, one: np.ndarray) -> Figure:
    """A histogram under a mixture's weighted Gaussians, their maximum and a single Gaussian."""
    fig, ax = figure(width=7)
    ax.hist(values, 50, (0, 100), density=True, color="0.85", label="the stroke's pixels")
    ax.plot(grid, terms.max(axis=1), color=COLORS[1], linewidth=4, label="speed: their maximum")
    ax.plot(grid, terms, color="0.2", linewidth=0.8)
    ax.plot([], color="0.2", linewidth=0.8, label=r"each $\pi_k G_k$")
    ax.plot(grid, one, "--", color=COLORS[0], label="one Gaussian")
    ax.set(xlabel=AXIS_NAMES[0], ylabel="density")
    ax.legend()
    return fig


def speed_maps(log_speeds: np.ndarray, names: Sequence[str]) -> Figure:
    fig, axes = figure(2, height=2.9)
    for index, (ax, name) in enumerate(zip(axes, names, strict=True)):
        label = r"log speed, $\log v$" if index else ""
        heatmap(ax, log_speeds[..., index], f"the {name}'s speed", label, vmin=-30, vmax=-5)
    return fig


def frozen_and_online(sample: Sample, frozen: np.ndarray, online: np.ndarray) -> Figure:
    return panels(
        {"the scene": sample.image} | scored(sample, {"frozen": frozen, "online": online})
    )


def close_up(sample: Sample, results: Mapping[str, np.ndarray], box: tuple[slice, slice]) -> Figure:
    """The photo with a box on it, and the results inside that box."""
    pictures = {"strokes": overlay(sample.image, seeds=sample.seeds)}
    for name, labels in results.items():
        pictures[name] = overlay(sample.image[box], labels[box], sample.seeds[box], opacity=0.5)
    fig = panels(pictures)
    height, width = sample.seeds[box].shape
    corner = box[1].start, box[0].start
    fig.axes[0].add_patch(Rectangle(corner, width, height, fill=False, color="white", linewidth=2))
    return fig


def dashboard(sample: Sample, lab: np.ndarray, labels: np.ndarray, mixtures: Mixtures) -> Figure:
    """A result above its mixtures."""
    fig, (top, bottom) = figure(1, 2, height=2.3, width=3.5)
    picture(top, overlay(sample.image, labels, opacity=0.55))
    cloud(bottom, lab.reshape(-1, 3), [0, 1], size=2)
    draw_mixtures(bottom, mixtures, [0, 1])
    bottom.set(xlim=(-10, 110), ylim=(-10, 65))
    return fig


# Exercises.


@exercise(
    Mistake("[0, 1, 15.5]", "[0.5, 10.5, 20.5]", "only ever moves"),
    Mistake("[0, 1, 15.5]", "[0, 1, 10]", "mean of its points"),
)
def check_stuck(centres: Sequence[float]) -> str:
    expect(np.shape(centres) == (3,), "Give a list of three numbers.")
    advice = "That would be the best answer. But a centre only ever moves to its own points."
    expect(not np.allclose(sorted(centres), [0.5, 10.5, 20.5]), advice)
    advice = "Give each point to its nearest centre, then move each to the mean of its points."
    expect(np.allclose(sorted(centres), [0, 1, 15.5]), advice)
    return "Two centres share one clump, and the third sits in a gap. Spare centres are insurance."


@exercise(
    Mistake("terms.max(axis=1)", "terms.argmax(axis=1)", "index"),
    Mistake("np.log(counts / counts.sum())", "np.log(counts)", "add up to 1"),
    Mistake("np.log(counts / counts.sum()) +", "counts / counts.sum() *", "sum of logarithms"),
)
def check_log_speed(answer: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> str:
    log_densities = np.array([[-3.0, -2.5], [-9, -4], [-2000, -3000]])
    counts = np.array([90.0, 10])
    with np.errstate(divide="ignore"):
        got = np.asarray(answer(log_densities.copy(), counts.copy()))
    want = (np.log([0.9, 0.1]) + log_densities).max(axis=1)
    expect(got.shape == (3,), "Return one number for each pixel: the maximum is over axis 1.")
    expect(not np.array_equal(got, [0, 1, 0]), "That is the winner's index. We want its value.")
    expect(np.isfinite(got).all(), "`np.exp(-2000)` rounds to 0. Stay in logarithms throughout.")
    expect(not np.allclose(got, want + np.log(100)), "The weights must add up to 1.")
    expect_close(got, want, "log v", "The logarithm of a product is a sum of logarithms.")
    return "The first pixel fits the small Gaussian better, and the large one still wins it."


@exercise(
    Mistake("np.exp(18)", "np.exp(36)", "halved"),
    Mistake("np.exp(18)", "18", "exponential"),
    Mistake("(5 + 18) / 5", "18", "ordinary pixel"),
)
def check_wall(by_inverse: float, by_logarithm: float) -> str:
    expect(abs(by_inverse / np.exp(36) - 1) > 0.05, "In the exponent, m² is halved.")
    expect(abs(by_inverse / np.exp(18) - 1) < 0.05, "G falls by the exponential of m²/2.")
    expect(abs(by_logarithm - 4.6) < 0.05, "An ordinary pixel costs 5, and this one m²/2 more.")
    return "To 1/v it is a wall, worth any detour. To −log v it is a bump in the road."


@exercise(
    Mistake(
        "    k = terms.argmax()\n", "    k = np.linalg.norm(x - mean, axis=1).argmin()\n", "set"
    ),
    Mistake("terms.argmax()", "terms.argmin()", "set the speed"),
)
def check_learn(answer: Callable[..., object]) -> str:
    count, mean = np.array([101.0, 101]), np.array([[20.0, 0], [70, 0]])
    scatter = 100 * np.array([np.eye(2), 400 * np.eye(2)])
    answer((count, mean, scatter), np.array([35.0, 0]))
    scene = "One Gaussian has L* = 20 ± 1.4, the other 70 ± 20, and the pixel has L* = 35."
    advice = "The Gaussian that set the speed should absorb it."
    expect(count[0] == 101, f"{scene} You gave it to the first, over ten deviations away. {advice}")
    expect_close(count, [101, 102], "The counts", advice)
    expect_close(mean[1], [70 - 35 / 102, 0], "The second mean", "Welford's lines were right.")
    return "k-means, with its plain distances, is only the start. From then on, shapes count."
