"""The frame that every widget sits in: its style sheet, status line and manners on the page."""

import html
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from segcore.palette import PALETTE


def asset(name: str) -> str:
    return files("segcore.widgets").joinpath(name).read_text(encoding="utf-8")


class Page(anywidget.AnyWidget):
    """An invisible widget that loads the style sheet, and reports shortcuts and zooming."""

    _esm = asset("page.js")
    _css = asset("style.css") + "".join(
        f".segcore-slot-{slot} {{ --pen: #{bytes(color).hex()}; }}\n"
        for slot, color in enumerate(PALETTE, 1)
    )
    brush = traitlets.Int(0).tag(sync=True)  # the cursor's diameter; 0 leaves it to the CSS
    shortcuts = traitlets.List(traitlets.Unicode()).tag(sync=True)  # the keys to report


class Text(widgets.HTML):
    """A line of text that is never read as HTML or mathematics."""

    text = ""
    state = ""

    def say(self, text: str, state: str = "ready") -> None:
        """Show `text`. The state is "ready", "busy", "hint" or "error"."""
        self.text, self.state = text, state
        self.value = text and f'<span role="status" data-state="{state}">{html.escape(text)}</span>'


class Frame(widgets.VBox):
    """A top-level widget. Jupyter hides exceptions in callbacks, so this one shows them."""

    def __init__(self, css_class: str) -> None:
        super().__init__(_dom_classes=["segcore", css_class])
        self.status = Text(_dom_classes=["segcore-status"])
        self._page = Page(_dom_classes=["segcore-page"])

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def close(self) -> None:
        """Release this widget and all its parts."""
        for child in self.children:
            close_tree(child)
        self.layout.close()
        super().close()

    def show_error(self, error: Exception) -> None:
        explained = isinstance(error, ValueError | OSError | ImportError)
        self.status.say(str(error) if explained else f"{type(error).__name__}: {error}", "error")

    @contextmanager
    def _errors_shown(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.show_error(error)

    def guarded(self, handler: Callable[..., Any]) -> Callable[..., Any]:
        return self._errors_shown()(handler)

    def watch(self, control: widgets.Widget, handler: Callable[[], Any]) -> None:
        """Call `handler` when a button is clicked, or another control's value changes."""
        callback = self.guarded(lambda _: handler())
        if isinstance(control, widgets.Button):
            control.on_click(callback)
        else:
            control.observe(callback, "value")


def close_tree(widget: widgets.Widget) -> None:
    for part in (*getattr(widget, "children", ()), widget.layout, getattr(widget, "style", None)):
        if isinstance(part, widgets.DOMWidget):
            close_tree(part)
        elif part is not None:
            part.close()
    widget.close()


def group(css_class: str, *children: widgets.Widget) -> widgets.Box:
    return widgets.Box(children, _dom_classes=[f"segcore-{css_class}"])


def icon_button(icon: str, tooltip: str) -> widgets.Button:
    return widgets.Button(icon=icon, tooltip=tooltip, _dom_classes=["segcore-icon"])


def set_visible(widget: widgets.DOMWidget, visible: bool) -> None:
    widget.layout.display = None if visible else "none"


def set_class(widget: widgets.DOMWidget, css_class: str, present: bool) -> None:
    (widget.add_class if present else widget.remove_class)(css_class)
