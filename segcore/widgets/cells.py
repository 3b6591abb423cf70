"""Widgets belong to the cell that made them, and are released when it runs again."""

import gc
import uuid
from importlib.resources import files
from typing import Any, NamedTuple

import anywidget
import ipywidgets as widgets
import traitlets
from IPython import get_ipython


class Run(NamedTuple):
    """One execution of a cell."""

    cell: str  # its id, which only a notebook in a browser sends
    code: str
    request: str

    def repeats(self, earlier: "Run") -> bool:
        same_cell = (self.cell or self.code) == (earlier.cell or earlier.code)
        return same_cell and self.request != earlier.request


_made: dict[widgets.Widget, Run] = {}


def current_run() -> Run:
    """The execution under way. Its fields are empty outside a kernel, and in a callback."""
    request: dict[str, Any] = getattr(get_ipython(), "get_parent", dict)() or {}
    return Run(
        request.get("metadata", {}).get("cellId", ""),
        request.get("content", {}).get("code", ""),
        request.get("header", {}).get("msg_id", ""),
    )


def close_on_rerun(widget: widgets.Widget) -> None:
    """Close a widget and its children when the present cell has run again."""
    if (run := current_run()).code:
        _made[widget] = run
        get_ipython().events.register("post_run_cell", _release)  # a repeat is ignored


def made_in(run: Run) -> list[widgets.Widget]:
    return [widget for widget, maker in _made.items() if maker == run]


def close_tree(widget: widgets.Widget) -> None:
    """ipywidgets keeps every widget, layout and style until it is closed."""
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in (*getattr(widget, "children", ()), *parts):
        # A board may be on show elsewhere: it goes with its own cell.
        if isinstance(part, widgets.Widget) and not isinstance(part, CellWidget):
            close_tree(part)
    widget.close()


def _release(_: Any) -> None:
    run = current_run()
    if stale := [widget for widget, maker in _made.items() if run.repeats(maker)]:
        while stale:
            _made.pop(stale[-1])
            if isinstance(stale[-1], CellWidget):
                stale[-1]._hand_over(made_in(run))
            close_tree(stale.pop())
        _forget_closed_outputs(get_ipython())
        gc.collect()  # widgets are full of cycles, and the collector does not weigh arrays


def _forget_closed_outputs(shell: Any) -> None:
    """IPython keeps each cell's value as Out[n], _n and _, and with a board its photo."""

    def closed(value: Any) -> bool:
        return isinstance(value, widgets.Widget) and value.comm is None

    outputs = shell.user_ns["Out"]
    for count in [count for count, value in outputs.items() if closed(value)]:
        del outputs[count]
        for names in shell.user_ns, shell.user_ns_hidden, vars(shell.displayhook):
            names.update({k: None for k in ("_", "__", "___", f"_{count}") if closed(names.get(k))})


def scripts(*names: str) -> str:
    """The browser's files as one text, since a widget is sent a single module."""
    folder = files("segcore.widgets") / "browser"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


class CellWidget(anywidget.AnyWidget):
    """What the three widgets share."""

    _id = traitlets.Unicode().tag(sync=True)  # by which inbox.js finds the model

    def __init__(self, **traits: Any) -> None:
        self._run = current_run()
        name = uuid.uuid4().hex
        super().__init__(model_id=name, _id=name, **traits)
        close_on_rerun(self)

    def __repr__(self) -> str:
        # Lab shows this text in place of a widget when it reloads a notebook that it distrusts.
        advice = ": run this cell again to bring it back as it was" if self._run.cell else ""
        return f"<{type(self).__name__}{advice}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if self in _made and current_run().repeats(_made[self]):
            close_on_rerun(self)  # the cell shows its old widget again, so that one stays
        return super()._repr_mimebundle_(**options)

    def _hand_over(self, successors: list[widgets.Widget]) -> None:
        """Pass on the user's work, before this widget is closed."""

    def close(self) -> None:
        """Release the widget. What Python can read from it stays."""
        _made.pop(self, None)
        if self.comm:
            self.layout.close()
        super().close()
