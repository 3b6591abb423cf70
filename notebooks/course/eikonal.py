"""Figures and checks for lesson 01, the Eikonal equation."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from segcore.eikonal import upwind
from segcore.samples import draw_strokes

from .exercises import Mistake, exercise, expect, expect_close
from .figures import COLORS, figure, heatmap, overlay, picture

Pixel = tuple[int, int]

SHAPE = (120, 170)
GRASS = np.array([240, 238, 226], np.uint8)
PENS = ["water (slow)", "road (fast)", "hedge (wall)"]
HALO = [withStroke(linewidth=4, foreground="white")]


def landscape() -> np.ndarray:
    """A lake (1), a road (2) and a hedge (3) on grass (0)."""
    lake = draw_strokes(SHAPE, {1: [[(70, 48), (78, 62), (74, 74)]]}, radius=21, smooth=True)
    road = [(34, 100), (60, 108), (100, 107), (140, 99)]
    hedge = [(126, 22), (122, 50), (127, 76)]
    return lake + draw_strokes(SHAPE, {2: [road], 3: [hedge]}, radius=2, smooth=True)


def blank_map(start: Pixel, goal: Pixel) -> np.ndarray:
    """Grass to paint on, with both ends of the journey marked."""
    ends = draw_strokes(SHAPE, {1: [[start[::-1]], [goal[::-1]]]}, radius=2)
    return np.where(ends[..., None], np.uint8(0), GRASS)


def source_at(pixel: Pixel, shape: tuple[int, ...]) -> np.ndarray:
    """A mask that is True at one pixel."""
    mask = np.zeros(shape, bool)
    mask[pixel] = True
    return mask


def travel_time(path: np.ndarray, speed: np.ndarray) -> float:
    """The time to follow (row, column) points, each step at the speed where it ends."""
    rows, columns = np.rint(path[1:]).astype(int).T
    return float((np.linalg.norm(np.diff(path, axis=0), axis=1) / speed[rows, columns]).sum())


# Figures.


def draw_map(
    ax: Axes,
    ground: np.ndarray,
    time: np.ndarray | None = None,
    paths: Sequence[np.ndarray] = (),
    title: str = "",
) -> None:
    """The ground, with a front every 6 units of time. The first path is drawn bold."""
    grass = np.tile(GRASS, (*ground.shape, 1))
    picture(ax, overlay(grass, ground, opacity=0.55, outline=False), title)
    if time is not None and (latest := time[np.isfinite(time)].max()) > 6:
        ax.contour(time, np.arange(6, latest, 6), colors="0.35", linewidths=0.6)
    for path in paths[1:]:
        ax.plot(*path.T[::-1], color=COLORS[6], linewidth=1)
    for path in paths[:1]:
        ax.plot(*path.T[::-1], color=COLORS[6], linewidth=2.5, path_effects=HALO)


def mark(ax: Axes, start: Pixel, goal: Pixel) -> None:
    for pixel, marker, size in ((start, "o", 8), (goal, "*", 15)):
        ax.plot(*pixel[::-1], marker, color="black", markersize=size, markeredgecolor="white")


def puzzle(ground: np.ndarray, start: Pixel, goal: Pixel) -> Figure:
    fig, ax = figure(height=3.9)
    draw_map(ax, ground)
    mark(ax, start, goal)
    names = {"grass\nspeed 1": (30, 22), "water\nspeed 0.4": (75, 60), "road, speed 2": (86, 116)}
    for name, (x, y) in (names | {"hedge\nspeed 0": (143, 26)}).items():
        ax.text(x, y, name, ha="center", va="center")
    return fig


def fronts_and_times(ground: np.ndarray, time: np.ndarray, start: Pixel, goal: Pixel) -> Figure:
    fig, (left, right) = figure(2, height=3)
    draw_map(left, ground, time, title="the front, every 6 units of time")
    heatmap(right, time, "when it passed each pixel", "arrival time $U$")
    for ax in (left, right):
        mark(ax, start, goal)
    return fig


def routes(
    ground: np.ndarray, time: np.ndarray, paths: Sequence[np.ndarray], start: Pixel, goal: Pixel
) -> Figure:
    fig, ax = figure(height=4.2, width=5.8)
    draw_map(ax, ground, time, paths)
    mark(ax, start, goal)
    return fig


def front_shapes(times: Mapping[str, np.ndarray], distance: np.ndarray) -> Figure:
    """Each solver's fronts from the middle pixel, over the true circles."""
    fig, axes = figure(len(times), height=3.1, width=3 * len(times), sharey=True)
    radius = len(distance) // 2
    offsets, levels = np.arange(-radius, radius + 1), radius * np.array([0.3, 0.6, 0.9])
    for ax, color, (title, time) in zip(axes, COLORS, times.items(), strict=False):
        ax.contour(offsets, offsets, distance, levels, colors="0.4", linestyles=":", linewidths=1)
        ax.contour(offsets, offsets, time, levels, colors=color)
        ax.set(title=title, xlabel="$x$ (pixels)", aspect=1, ylim=(radius, -radius))
    axes[0].set_ylabel("$y$ (pixels)")
    return fig


def slope_is_potential(speed: np.ndarray, time: np.ndarray) -> Figure:
    """One row of pixels: its potential above its arrival times."""
    fig, (top, bottom) = figure(1, 2, height=1.8, width=6.5, sharex=True)
    x = np.arange(len(speed))
    top.step(x, 1 / speed, where="pre", color=COLORS[1])
    top.set(ylabel="potential $P$", ylim=(0, 3.2))
    bottom.plot(x, time)
    bottom.set(xlabel="$x$ (pixels)", ylabel="arrival time $U$")
    for name, value in {"grass": 1, "water": 0.4, "road": 2}.items():
        middle = int(x[speed == value].mean())
        top.text(middle, 1 / value + 0.2, f"{name}: {1 / value:g}", ha="center")
        bottom.text(middle, time[middle] + 7, f"slope {1 / value:g}", ha="right")
    bottom.margins(y=0.2)
    return fig


def stencil() -> Figure:
    """A straight front crossing a pixel and its two earlier neighbours."""
    fig, axes = figure(2, height=3.2, width=7.5)
    titles = {35: "arriving between the two neighbours", 0: "arriving along the row"}
    x, y = np.meshgrid(*[np.linspace(-1.5, 0.8, 2)] * 2)
    for ax, (degrees, title) in zip(axes, titles.items(), strict=True):
        dx, dy = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        levels = np.unique([-dx, -dy, 0])
        ax.contour(x, y, dx * x + dy * y, levels, colors=COLORS[0], linestyles="-", linewidths=1.5)
        ax.plot([-1, 0, 0], [0, 0, -1], color="0.7", linewidth=1)
        ax.arrow(0, 0, 0.6 * dx, 0.6 * dy, width=0.025, color=COLORS[6], zorder=3)
        for name, place in {"$a$": (-1, 0), "$b$": (0, -1), "$U$": (0, 0)}.items():
            disc = {"boxstyle": "circle", "facecolor": "white", "edgecolor": "0.2"}
            ax.text(*place, name, ha="center", va="center", size=14, bbox=disc, zorder=4)
        ax.text(-0.5, 0.16, "1 pixel", ha="center", color="0.4", size=9)
        ax.set(title=title, aspect=1, xlim=(-1.5, 0.8), ylim=(0.7, -1.4))
        ax.set_axis_off()
    return fig


def errors_by_direction(times: Mapping[str, np.ndarray], distance: np.ndarray) -> Figure:
    """Each solver's relative error round a quarter of the largest circle."""
    fig, ax = figure(width=6.5)
    radius, degrees = len(distance) // 2, np.arange(0, 91, 1.5)
    turns = np.radians(degrees)
    ring = tuple(radius + np.rint(radius * np.array([np.sin(turns), np.cos(turns)])).astype(int))
    directions = np.degrees(np.arctan2(ring[0] - radius, ring[1] - radius))
    for name, time in times.items():
        ax.plot(directions, 100 * (time[ring] / distance[ring] - 1), label=name)
    ax.set(xlabel="direction from the source (degrees)", ylabel="too late by (%)")
    ax.set_xticks(range(0, 91, 15))
    fig.legend(loc="outside right center")
    return fig


# Exercises.


@exercise(
    Mistake("lengths / speed[rows, columns]", "lengths * speed[rows, columns]", "less time"),
    Mistake("np.linalg.norm(steps, axis=1)", "np.abs(steps).sum(axis=1)", "Pythagoras"),
    Mistake("speed[rows, columns]", "speed[columns, rows]", "where it ends"),
)
def check_travel_time(answer: Callable[[np.ndarray, np.ndarray], float]) -> str:
    straight, slanted = np.array([[0, 0], [0, 2], [0, 6]]), np.array([[0, 0], [3, 4]])
    even = np.ones((8, 8))
    expect_close(answer(straight, even), 6, "The time for 6 pixels at speed 1")
    advice = "A faster walker takes less time."
    expect_close(answer(straight, 2 * even), 3, "The time for 6 pixels at speed 2", advice)
    advice = "A step's length comes from Pythagoras."
    expect_close(answer(slanted, even), 5, "The time for 3 down and 4 across at speed 1", advice)
    uneven = np.random.default_rng(0).uniform(0.5, 2, even.shape)
    advice = "Each step goes at the speed where it ends, `speed[row, column]`."
    want = travel_time(straight, uneven)
    expect_close(answer(straight, uneven), want, "The time on uneven ground", advice)
    return "That prices one path. The rest of the lesson finds the best of all without trying any."


@exercise(
    Mistake("on_the_grid = 35", "on_the_grid = 25", "cannot cut the corner"),
    Mistake("on_the_grid = 35", "on_the_grid = 70", "speed is 2"),
    Mistake("on_a_finer_grid = 35", "on_a_finer_grid = 25", "add up"),
)
def check_staircase(as_the_crow_flies: float, on_the_grid: float, on_a_finer_grid: float) -> str:
    expect(as_the_crow_flies != 50 and on_the_grid != 70, "That is a length. The speed is 2.")
    expect(as_the_crow_flies == 25, "The straight line is the long side of a right triangle.")
    expect(on_the_grid == 35, "With four neighbours you cannot cut the corner. Count the steps.")
    expect(on_a_finer_grid == 35, "The steps shrink, but what do those along the row add up to?")
    return "A staircase looks ever more like the diagonal, and never gets any shorter."


@exercise(
    Mistake("2 * potential**2", "2 * potential", "in step with the potential"),
    Mistake("2 * potential**2", "(2 * potential) ** 2", "diagonal front"),
    Mistake("abs(a - b) >= potential", "False", "only the earlier"),
)
def check_update(answer: Callable[[float, float, float], float]) -> str:
    cases = {
        (0.0, 0.0, 1.0): "This is a diagonal front: put a = b into the equation.",
        (0.0, 0.0, 4.0): "With a = b = 0, the time must grow in step with the potential.",
        (3.0, 3.2, 0.5): "Put your U back into (U − a)² + (U − b)² = P².",
        (6.0, 2.0, 3.0): "When |a − b| ≥ P, only the earlier neighbour counts.",
    }
    for case, advice in cases.items():
        what = "The time for a = {:g}, b = {:g}, P = {:g}".format(*case)
        expect_close(answer(*case), upwind(*case), what, advice)
    return "At speed 1, P and P² are the same number. Always test at another speed too."


@exercise(
    Mistake("np.arcsin(0.4 *", "np.arctan(0.4 *", "sines"),
    Mistake("np.degrees(np.arcsin(0.4 * np.sin(np.radians(60))))", "60 * 0.4", "sines"),
    Mistake("widest_angle = np.degrees(np.arcsin(0.4))", "widest_angle = 90", "cannot exceed 1"),
)
def check_refraction(angle_in_water: float, widest_angle: float) -> str:
    want, widest = np.degrees(np.arcsin([0.4 * np.sin(np.pi / 3), 0.4]))
    expect(abs(angle_in_water - np.radians(want)) > 0.02, "That is in radians. Give degrees.")
    expect(angle_in_water < 60, "In slow water the path turns towards the perpendicular.")
    expect(abs(angle_in_water - want) < 0.5, "It is the sines that are in the ratio of the speeds.")
    expect(
        abs(widest_angle - widest) < 0.5, "For the widest angle: sin θ on grass cannot exceed 1."
    )
    return "However you reach the shore, you swim within 24° of straight out."
