"""Every notebook runs in JupyterLab, and each of its widgets answers the mouse."""

import numpy as np

from tests.browser.lab import Widget, until
from tests.course.lessons import every_notebook, read, stills

# Across the middle, and ending away from it: a widget that takes clicks starts there.
ZIGZAG = (0.12, 0.2), (0.85, 0.35), (0.15, 0.6), (0.7, 0.78)


def widget_in_cell(page, index):
    """Lab lays out only the cells in view, so go there first."""
    page.evaluate("index => jupyterapp.shell.currentWidget.content.scrollToItem(index)", index)
    root = page.locator(f'.jp-Cell[data-windowed-list-index="{index}"] .segcore')
    root.locator(".segcore-photo").first.scroll_into_view_if_needed()
    return Widget(root)


def pictures(widget):
    """The pixels of every layer but the strokes, which would change even if nothing answered."""
    layers = [name for name in ("photo", "overlay", "picture") if shown(widget, name).count()]
    if widget.root.evaluate("root => root.classList.contains('segcore-sketchpad')"):
        layers.remove("overlay")  # it holds only the ring round a click
    return [widget.pixels(name) for name in layers]


def shown(widget, layer):
    return widget.root.locator(f".segcore-{layer}:visible")


def work(widget):
    before = pictures(widget)
    if shown(widget, "ink").count():
        widget.drag(*ZIGZAG)
    else:
        widget.root.locator(".noUi-target").click(position={"x": 2, "y": 2})

    def failed():
        return widget.root.locator('[data-state="error"]').all_inner_texts()

    until(lambda: failed() or not all(map(np.array_equal, before, pictures(widget))), "a change")
    assert not failed()


@every_notebook
def test_runs_and_its_widgets_answer(lab, path):
    with lab.open(path.name) as notebook:
        notebook.run_all()
        page, stored = notebook.page, read(path)
        cells = [index for index, cell in enumerate(stored.cells) if stills([cell])]
        assert cells
        for index in cells:
            widget = widget_in_cell(page, index)
            if widget.status.count():
                widget.settle()
            work(widget)
        assert page.locator(".jp-RenderedText[data-mime-type$=stderr], mjx-merror").count() == 0
