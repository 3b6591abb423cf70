"""Exercises that check themselves. A check reports, and never stops the notebook."""

import functools
import html
import inspect
import re
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from IPython.display import display
from numpy.typing import ArrayLike

from .figures import COLORS, figure, heatmap, show

CORRECT, WRONG, BLANK = "✓ Correct.", "✗ Not yet.", "○ Your turn."
_COLORS = {CORRECT: COLORS[2], WRONG: COLORS[6], BLANK: COLORS[5]}


class Wrong(Exception):
    """Raised by a check, with a message that tells the reader what to look at."""


class Mistake(NamedTuple):
    """A plausible wrong answer: the folded solution, with `right` replaced by `wrong`."""

    right: str
    wrong: str
    reply: str  # words that the check must then say


class Verdict(NamedTuple):
    """What a check tells the reader. `Backticks` in the message mark code."""

    heading: str
    message: str

    def show(self) -> None:
        body = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(self.message))
        color = _COLORS[self.heading]
        style = f"border-left: 4px solid {color}; background: {color}1a; padding: 0.5em 0.8em"
        box = f'<div style="{style}; white-space: pre-wrap"><b>{self.heading}</b> {body}</div>'
        display({"text/html": box, "text/plain": " ".join(self)}, raw=True)


class Check:
    """A check made by `exercise`. Call it with the reader's answers."""

    def __init__(self, examine: Callable[..., str], mistakes: tuple[Mistake, ...]) -> None:
        self.examine, self.mistakes = examine, mistakes
        self.__doc__ = examine.__doc__

    def __call__(self, *answers: Any) -> None:
        self.verdict(*answers).show()

    def verdict(self, *answers: Any) -> Verdict:
        try:
            return Verdict(CORRECT, self.examine(*map(_attempted, answers)))
        except NotImplementedError:
            return Verdict(BLANK, "Replace each `...` above, then run the cell again.")
        except Wrong as wrong:
            return Verdict(WRONG, str(wrong))
        except Exception as error:
            shown = f"`{type(error).__name__}: {error}`"
            return Verdict(
                WRONG, f"Your answer is not of the kind asked for. Using it gave {shown}"
            )


def exercise(*mistakes: Mistake) -> Callable[[Callable[..., str]], Check]:
    """Make a check from a function that raises `Wrong`, or else returns a line of insight."""
    return lambda examine: Check(examine, mistakes)


def expect(condition: Any, message: str) -> None:
    """Tell the reader `message` unless the condition holds."""
    if not condition:
        raise Wrong(message)


def expect_close(
    got: Any, want: ArrayLike, what: str, advice: str = "", *, tolerance: float = 1e-6
) -> None:
    """Compare numbers or arrays, and say where they differ. Images are drawn side by side.

    `what` names the value, as in "`upwind(0, 0, 2)`". The tolerance is absolute plus relative.
    """
    expect(got is not None, f"{what} is `None`. Is a `return` missing?")
    got, want = np.asarray(got, float), np.asarray(want, float)
    expect(got.shape == want.shape, f"{what} has shape {got.shape}, but should have {want.shape}.")
    differs = ~np.isclose(got, want, rtol=tolerance, atol=tolerance, equal_nan=True)
    if not differs.any():
        return
    if want.ndim == 2 and min(want.shape) >= 16:
        _show_difference(got, want, differs)
    first = tuple(np.argwhere(differs)[0].tolist())
    place = f" at index {list(first)}" if first else ""
    mine, target = _told_apart(got[first], want[first])
    raise Wrong(f"{what} is {mine}{place}, but should be {target}. {advice}".strip())


def _told_apart(first: float, second: float) -> tuple[str, str]:
    """Both numbers, to as few digits as still differ."""
    pairs = ((f"{first:.{digits}g}", f"{second:.{digits}g}") for digits in range(4, 18))
    return next(pair for pair in pairs if pair[0] != pair[1])


def _show_difference(got: np.ndarray, want: np.ndarray, differs: np.ndarray) -> None:
    finite = want[np.isfinite(want)]
    scale = {"vmin": finite.min(), "vmax": finite.max()} if finite.size else {}
    fig, axes = figure(3, height=2.6)
    heatmap(axes[0], got, "yours", **scale)
    heatmap(axes[1], want, "the target", "value", **scale)
    heatmap(axes[2], differs, "white where they differ", cmap="gray", vmin=0, vmax=1)
    show(fig, "Your answer beside the target, on one colour scale.")


def _attempted(answer: Any) -> Any:
    """The answer, unless it is blank. A function is judged each time that it is called."""
    if not inspect.isfunction(answer):
        return _filled_in(answer)

    @functools.wraps(answer)
    def watched(*arguments: Any, **options: Any) -> Any:
        try:
            return _filled_in(answer(*arguments, **options))
        except (NotImplementedError, Wrong):
            raise
        except Exception as error:
            if "ellipsis" in str(error).lower():
                raise NotImplementedError from error
            frames = traceback.extract_tb(error.__traceback__)
            lines = [
                frame.line for frame in frames if frame.filename == answer.__code__.co_filename
            ]
            place = f"\nin the line `{lines[-1]}`" if lines and lines[-1] else ""
            shown = f"`{type(error).__name__}: {error}`"
            raise Wrong(f"`{answer.__name__}` raised {shown}{place}") from error

    return watched


def _filled_in(value: Any) -> Any:
    parts = value.values() if isinstance(value, dict) else value
    if value is ... or (isinstance(value, tuple | list | dict) and any(p is ... for p in parts)):
        raise NotImplementedError
    return value
