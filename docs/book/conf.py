"""The web book, which `python run.py book` builds with Sphinx from the repository's own pages.

Nothing is run or fetched: the notebooks' stored outputs hold their figures and stills.
"""

import shutil
from pathlib import Path

from sphinx.application import Sphinx

project = html_title = "segcore"
author = "the segcore authors"
copyright = f"{author}, under the MIT licence"
language = "en_GB"

extensions = ["myst_nb", "sphinx_copybutton", "sphinx-mathjax-offline"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "notebooks/*.ipynb"]

nb_execution_mode = "off"
nb_render_markdown_format = "myst"
myst_enable_extensions = ["amsmath", "dollarmath", "html_image"]
myst_dmath_double_inline = True  # as Jupyter reads $$...$$ within a paragraph
myst_heading_anchors = 4  # so that links to page.md#heading work, and are checked

html_theme = "sphinx_book_theme"
html_theme_options = {"navbar_persistent": [], "use_fullscreen_button": False}
html_static_path = ["static"]
html_css_files = ["book.css"]
html_sourcelink_suffix = ""

CONTENTS = Path(__file__).with_name("contents.md")


def add_contents(app: Sphinx, name: str, source: list[str]) -> None:
    """The sidebar's directives are kept out of the README, where GitHub would show them."""
    if name == root_doc:
        source[0] += "\n" + CONTENTS.read_text("utf-8")


def add_front_page(app: Sphinx, failure: Exception | None) -> None:
    if failure is None:
        shutil.copy(app.outdir / f"{root_doc}.html", app.outdir / "index.html")


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_contents)
    app.connect("build-finished", add_front_page)
