"""Lesson 10: the figures, the game's scoreboard, and the exercises' checks."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import ndimage
from scipy.special import softmax

from segcore import Result, iou
from segcore.baselines.intervals import Interval
from segcore.samples import Sample, draw_strokes

from . import measured
from .exercises import AlsoRight, Mistake, exercise, expect, expect_cases, expect_number
from .figures import COLORS, PAGE_WIDTH, figure, heatmap, overlay, picture

GOAL = 0.9
YUANS_ERROR = measured.YUAN_ERRORS["Yuan's method"]
#: The benchmark's row for each row of Yuan's table.
REDONE = {
    "graph cut": "Boykov–Jolly",
    "random walker": "random walker",
    "NPHO (Kim, Lee and Lee)": "NPHO",
    "Yuan's method": "graph_cut, as published",
}
#: The ablation's parts that are not terms, in the lesson's words.
PARTS = {
    "frame": "the trapdoors on the frame",
    "refit": "step 1: the refit",
    "band": "step 2: the cut on pixels",
    "nearby": "its nearby superpixels",
    "pixel_color": "its pixel's own colour",
    "smoothness": "its boundary term",
}


def astronaut_strokes() -> np.ndarray:
    background = [
        [(40, 60), (110, 40), (130, 120)],
        [(330, 60), (420, 130), (480, 260), (440, 420)],
    ]
    return draw_strokes((512, 512), {1: background, 2: [[(225, 60), (220, 200), (170, 380)]]}, 4)


def dab(place: tuple[int, int]) -> np.ndarray:
    """Seeds for the astronaut's photo: one dab of the object, at (x, y)."""
    return draw_strokes((512, 512), {2: [[place]]}, 4)


def two_dabs(moth: Sample) -> np.ndarray:
    return draw_strokes(moth.image.shape, {1: [[(60, 60)]], 2: [[(280, 200)]]}, radius=5)


def print_scores(rows: Sequence[str], sets: Sequence[str]) -> None:
    titles = (f"{on} {'error' if on in measured.SCORED_BY_ERROR else 'IoU'}" for on in sets)
    print(" " * 28 + "".join(f"{title:>14}" for title in titles))
    for row in rows:
        print(f"{row:28}" + "".join(f"{measured.score(row, on):13.1f}%" for on in sets))


# Figures.


def scored(results: Mapping[str, tuple[Sample, np.ndarray]]) -> Figure:
    """Labels in three columns, each for one sample, under titles that end with their IoU."""
    shapes = [sample.image.shape for sample, _ in results.values()][:3]
    widths = [width / height for height, width, _ in shapes]
    lines = max(title.count("\n") + 1 for title in results)
    height = PAGE_WIDTH / sum(widths) + 0.2 * lines
    fig, axes = figure(3, len(results) // 3, height=height, width_ratios=widths)
    for ax, (title, (sample, labels)) in zip(axes.flat, results.items(), strict=True):
        assert sample.truth is not None
        shown = overlay(sample.image, labels, sample.seeds)
        picture(ax, shown, f"{title}: IoU {iou(labels, sample.truth):.0%}")
    return fig


def resampled(
    cuts: np.ndarray, others: np.ndarray, rival: str, means: np.ndarray, ends: tuple[float, float]
) -> Figure:
    fig, (left, right) = figure(2, height=3.1, width_ratios=[2, 3])
    left.plot([0, 100], [0, 100], color="0.7", linewidth=1)
    left.plot(others, cuts, "o", markersize=4)
    left.set(xlabel=f"IoU of {rival} (%)", ylabel="IoU of graph_cut (%)", aspect=1)
    right.hist(means, 60)
    right.axvspan(
        *ends,
        color=COLORS[1],
        alpha=0.25,
        zorder=0,
    )
    right.axvline(0, color="0.2", linewidth=1)
    right.set(xlabel="mean lead of graph_cut (points)", ylabel="imitation benchmarks")
    right.set_title("the middle 95% is shaded")
    return fig


def _forest(
    ax: Axes, gaps: Mapping[str, Interval], sign: int = 1, missing: str = "not run"
) -> None:
    """A dot and a line for each interval, times `sign`. One that holds zero is grey."""
    ax.axvline(0, color="0.2", linewidth=1)
    for place, gap in enumerate(gaps.values()):
        if np.isnan(gap.mean):
            ax.text(0.6, place, missing, transform=ax.get_yaxis_transform(), va="center", size=9)
            continue
        color = "0.55" if gap.low <= 0 <= gap.high else COLORS[1]
        ax.plot([sign * gap.low, sign * gap.high], [place, place], color=color)
        ax.plot(sign * gap.mean, place, "o", color=color)
    ax.set_yticks(range(len(gaps)), list(gaps))
    ax.set_ylim(max(len(gaps), 1) - 0.5, -0.5)
    ax.margins(x=0.1)
    if all(np.isnan(gap.mean) for gap in gaps.values()):
        ax.set_xticks([0])


def leads(pairs: Mapping[str, tuple[str, str]], sets: Sequence[str]) -> Figure:
    """How far the first row of each pair is ahead of the second, whichever way a set is scored."""
    fig, axes = figure(len(sets), height=1.1 + 0.35 * len(pairs), sharey=True)
    for ax, on in zip(axes, sets, strict=True):
        sign, unit = (-1, "error saved") if on in measured.SCORED_BY_ERROR else (1, "IoU gained")
        _forest(ax, {name: measured.difference(*pair, on) for name, pair in pairs.items()}, sign)
        ax.set(title=on, xlabel=f"{unit} (points)")
    return fig


def beside_the_paper() -> Figure:
    """Yuan's table as quoted, and as measured here on the lasso seeds."""
    fig, ax = figure(width=7.5, height=2.8)
    places = np.arange(len(REDONE))
    for shift, color, label, errors in (
        (-0.2, "0.7", "quoted from the paper", [measured.YUAN_ERRORS[name] for name in REDONE]),
        (
            0.2,
            COLORS[1],
            "measured here",
            [measured.score(row, "lasso") for row in REDONE.values()],
        ),
    ):
        ax.bar_label(ax.bar(places + shift, errors, 0.38, color=color, label=label), fmt="%.2f")
    ax.set_xticks(places, [name.partition(" (")[0] for name in REDONE])
    ax.set_ylabel("error (%), less is better")
    ax.margins(y=0.12)
    ax.legend(loc="upper right")
    return fig


def votes(terms: Mapping[str, np.ndarray], index: np.ndarray) -> Figure:
    """The lead for the object of three (superpixels, 2) terms and their sum, on one scale."""
    terms = {**terms, "their sum": np.sum(list(terms.values()), axis=0)}
    fig, axes = figure(4, height=2.4)
    for ax, (name, term) in zip(axes.flat, terms.items(), strict=True):
        lead = (term[:, 1] - term[:, 0]).astype(np.float32)[index]
        drawn = heatmap(ax, lead, name, cmap="RdBu_r", vmin=-8, vmax=8)
    fig.colorbar(drawn, ax=axes, shrink=0.8, extend="both", label="object minus background")
    return fig


def verdict(photo: np.ndarray, seeds: np.ndarray, logits: np.ndarray, index: np.ndarray) -> Figure:
    fig, (left, right) = figure(2, height=3.4, width=7.6)
    chance = softmax(logits, axis=1)[:, 1].astype(np.float32)[index]
    picture(left, overlay(photo, 1 + (chance > 0.5), seeds), "the likelier label")
    heatmap(
        right, chance, "the softmax", "probability of the object", cmap="RdBu_r", vmin=0, vmax=1
    )
    return fig


def changes(
    photo: np.ndarray,
    before: np.ndarray,
    dabs: Mapping[str, np.ndarray],
    outcomes: Mapping[str, Sequence[np.ndarray]],
) -> Figure:
    """For each dab, the pixels whose label changes: if it is always learnt, and by Hart's rule."""
    fig, axes = figure(2 * len(dabs), height=2.9)
    dimmed = np.dstack([photo.mean(axis=2) / 2] * 3).astype(np.uint8)
    for pair, (name, marked) in zip(axes.reshape(-1, 2), dabs.items(), strict=True):
        row, column = np.argwhere(marked).mean(axis=0)
        rules = ("always learnt", "Hart's rule")
        for ax, rule, after in zip(pair, rules, outcomes[name][1:], strict=True):
            moved = after != before
            # Thickened, or a sliver along an outline would vanish at this size.
            shown = np.where(ndimage.binary_dilation(moved)[..., None], (255, 230, 0), dimmed)
            picture(ax, shown.astype(np.uint8), f"a dab {name}\n{rule}: {moved.sum():,} pixels")
            ax.plot(column, row, "o", color="white", markersize=16, fillstyle="none")
    return fig


def kept_back(scores: Mapping[str, Mapping[str, float]]) -> Figure:
    fig, ax = figure(width=6.5, height=3)
    for name, pair in scores.items():
        ax.plot(["pascal, used in tuning", "kept back"], list(pair.values()), "o-", label=name)
    ax.set(ylabel="IoU (%)", xlim=(-0.3, 1.3))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), reverse=True)
    return fig


def optimism(tried: Sequence[int], curves: Mapping[str, Sequence[float]]) -> Figure:
    fig, ax = figure(width=6.5, height=2.8)
    ax.axhline(0, color="0.2", linewidth=1)
    for name, gains in curves.items():
        ax.semilogx(tried, gains, "o-", label=name)
    ax.set_xticks(tried, map(str, tried))
    ax.set(xlabel="settings tried", ylabel="the best one's gain (points)")
    ax.legend()
    return fig


def ablation() -> Figure:
    """The parts that `combined` has with colour features, and their worth with texture too."""
    fits = {"colour": measured.terms(), "texture": measured.terms()["texture"]}
    names = [*fits["colour"]["weights"], *(n for n in PARTS if n in fits["colour"]["without"])]
    fig, axes = figure(2, height=1 + 0.27 * len(names), sharey=True)
    for ax, (features, fit) in zip(axes, fits.items(), strict=True):
        gaps = {PARTS.get(n, n): Interval(*fit["without"].get(n, [np.nan] * 3)) for n in names}
        _forest(ax, gaps, sign=-1, missing="not used")
        ax.set(title=f"with {features}", xlabel="score lost without it (points)")
    return fig


def doubt_and_errors(sample: Sample, result: Result) -> Figure:
    fig, axes = figure(3, height=2.9)
    picture(axes[0], overlay(sample.image, result.labels, sample.seeds), "the result")
    picture(axes[1], result.labels != sample.truth, "white where it is wrong")
    heatmap(axes[2], result.confidence, "its confidence", "confidence", vmin=0, vmax=1)
    return fig


def reliability(names: Sequence[str]) -> Figure:
    fig, (left, right) = figure(2, height=3.1)
    left.plot([0, 1], [0, 100], color="0.7", linewidth=1)
    for name in names:
        confidence, accuracy, pixels = measured.calibration(name)
        enough = pixels >= 1000  # a handful of pixels, all in one photo, say nothing
        left.plot(confidence[enough], 100 * accuracy[enough], "o-", label=name)
        right.plot(confidence, 100 * pixels / pixels.sum(), "o-", label=name)
    left.set(xlabel="confidence", ylabel="pixels that are right (%)")
    right.set(xlabel="confidence", ylabel="share of all pixels (%)", xlim=left.get_xlim())
    right.legend()
    return fig


def count_strokes(seeds: np.ndarray) -> int:
    """Strokes of one label that touch count as one."""
    labels = np.unique(seeds[seeds > 0])
    return sum(ndimage.label(seeds == label, np.ones((3, 3)))[1] for label in labels)


def scoreboard(seeds: np.ndarray, score: float) -> Figure:
    fig, ax = figure(width=4, height=2.4)
    won = score >= GOAL
    ax.barh(0, score, color=COLORS[2 if won else 1])
    ax.axvline(GOAL, color="0.2", linestyle=":")
    ax.set(xlim=(0, 1), ylim=(-0.7, 0.7), yticks=[], xlabel="IoU", xticks=[0, 0.25, 0.5, GOAL])
    effort = f"{count_strokes(seeds)} strokes, {np.count_nonzero(seeds):,} pixels of ink"
    ax.set_title(f"{'You made it' if won else 'Not there yet'}\n{effort}", size=13)
    return fig


def no_score() -> Figure:
    fig, ax = figure(width=4, height=2.4)
    ax.text(0.5, 0.5, "This game is played on the moth.\nOpen “camouflage” again.", ha="center")
    ax.set_axis_off()
    return fig


# Exercises.


@exercise(
    Mistake("lazy_error = 4", "lazy_error = 100", "whole image"),
    Mistake("shifted_iou = 60", "shifted_iou = 75", "union"),
    Mistake("shifted_error = 2", "shifted_error = 1", "two strips"),
    Mistake("lazy_error = 4", "lazy_error = 0.04", "per cent"),
    AlsoRight("lazy_error = 4", "lazy_error = 100 * (1 - 9600 / 10000)"),
)
def check_scores(
    lazy_error: float, lazy_iou: float, shifted_error: float, shifted_iou: float
) -> str:
    expect(not 0 < lazy_error < 0.1, "Answer in per cent: 50 for a half.")
    for got, want, advice in (
        (lazy_error, 4, "The lazy method's wrong pixels are what share of the whole image?"),
        (lazy_iou, 0, "How many object pixels do the lazy answer and the truth share?"),
        (shifted_error, 2, "The shift spoils two strips: one is missed, and one is added."),
        (shifted_iou, 60, "Divide the overlap by the union, which is larger than the square."),
    ):
        expect_number(got, want, advice, within=0.1)
    return "An error of 4% can mean that nothing was found. Always ask what doing nothing scores."


@exercise(
    Mistake("chances[~truth].sum()", "chances.sum()", "twice"),
    Mistake("chances[truth].sum()", "(chances[truth] > 0.5).sum()", "round"),
    Mistake("chances[~truth].sum()", "(chances[~truth] > 0).sum()", "background pixel"),
    Mistake("truth.sum() + chances[~truth].sum()", "chances.sum()", "in full"),
    AlsoRight("truth.sum() + chances[~truth].sum()", "np.maximum(chances, truth).sum()"),
)
def check_soft_iou(soft_iou: Callable[[np.ndarray, np.ndarray], float]) -> str:
    truth = np.array([True, True, False, False])
    advice = {
        (1, 1, 1, 0): "This is an ordinary IoU. Do not count the overlap twice in the union.",
        (0.7, 0.4, 0, 0): "Do not round the probabilities. The union holds the object in full.",
        (0.9, 0.6, 0.3, 0.1): "A background pixel adds its probability to the union.",
    }
    cases = [((np.array(row, float), truth), text) for row, text in advice.items()]
    expect_cases(soft_iou, lambda p, t: (p * t).sum() / (p + t - p * t).sum(), cases)
    return "A smooth stand-in for a score is called a surrogate. Networks are trained on them too."


@exercise(
    Mistake("wrong[inside].mean()", "(wrong & inside).mean()", "every pixel in"),
    Mistake("wrong[inside].mean()", "inside[wrong].mean()", "every pixel in"),
    Mistake("wrong[inside].mean()", "wrong[inside].sum()", "a share"),
    AlsoRight("wrong[inside].mean()", "(wrong & inside).sum() / inside.sum()"),
)
def check_error_rate(answer: Callable[[np.ndarray, np.ndarray, float, float], float]) -> str:
    def reference(wrong: np.ndarray, confidence: np.ndarray, low: float, high: float) -> float:
        return wrong[(low < confidence) & (confidence <= high)].mean()

    confidence = np.array([0.1, 0.2, 0.6, 0.7, 0.8, 0.8, 0.9, 0.9, 0.9, 0.9])
    wrong = np.isin(np.arange(10), [0, 1, 2, 6])
    advice = {
        (0, 0.5): "Here every pixel in the range is wrong. Return a share of those pixels.",
        (0.5, 1): "Two of these eight pixels are wrong.",
        (0.2, 0.8): "The range leaves out `low`, and takes in `high`.",
    }
    cases = [((wrong, confidence, *ends), text) for ends, text in advice.items()]
    expect_cases(answer, reference, cases)
    return "Few pixels are doubtful, so dividing by all of them would make doubt look harmless."
