"""What goes into the book and the slides, on miniature lessons."""

import base64
import subprocess

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from publish import book, executed, lessons, slides

PLAYER = """
import numpy as np, os
from course import flipbook
print(os.listdir())
flipbook(lambda n: (np.full((8, 8, 3), n, np.uint8), f"grey {n}"), [0, 99], "Two greys")
"""


def text_of(*sources, **metadata):
    cells = [new_code_cell(source) for source in sources]
    return nbformat.writes(new_notebook(cells=cells, metadata=metadata))


def git(folder, *arguments):
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


@pytest.mark.parametrize("cloned", [True, False])
def test_saved_work_and_stray_notebooks_are_not_published(tmp_path, cloned):
    folder = tmp_path / "notebooks"
    folder.mkdir()
    original = text_of("answer = ...  # λ")
    (folder / "01_one.ipynb").write_text(original, "utf-8")
    if cloned:
        git(tmp_path, "init")
        git(tmp_path, "add", ".")
    else:
        lessons.published(tmp_path)  # as set-up does
    for name in ("01_one", "01_one-Copy1", "Untitled"):
        (folder / f"{name}.ipynb").write_text(text_of("answer = 42"))
    assert lessons.published(tmp_path) == {"01_one.ipynb": original}


def test_signed_lessons_are_trusted_and_no_others(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    ours, other = text_of("1"), text_of("2")
    lessons.sign([ours])
    with NotebookNotary() as notary:
        trusted = [notary.check_signature(nbformat.reads(text, 4)) for text in (ours, other)]
    assert trusted == [True, False]


def test_lesson_runs_once_in_an_empty_folder_and_its_slider_becomes_a_player(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(executed, "CACHE", tmp_path)
    result = executed.cached("01_one.ipynb", text_of(PLAYER), "state")
    listing, player = nbformat.reads(result, 4).cells[0].outputs
    assert listing.text == "[]\n"
    assert "<segcore-player" in player.data["text/html"]
    assert "grey 99" in player.data["text/html"]
    assert executed.cached("01_one.ipynb", text_of(PLAYER), "state") == result
    assert capsys.readouterr().out.count("running") == 1
    with pytest.raises(SystemExit, match=r"(?s)01_one.ipynb failed.*ZeroDivisionError"):
        executed.cached("01_one.ipynb", text_of("1 / 0"), "state")


def test_work_that_was_committed_is_refused():
    saved = text_of("answer = 42", language_info={"name": "python", "version": "3.13.1"})
    with pytest.raises(SystemExit, match="someone's work"):
        executed.cached("01_one.ipynb", saved, "state")


@pytest.mark.parametrize(
    ("remote", "home"),
    [
        ("git@github.com:owner/seg.core.git\n", "owner/seg.core"),
        ("https://user:password@github.com/owner/name/\n", "owner/name"),
        ("https://notgithub.com/owner/name\n", ""),
        ("", ""),
    ],
)
def test_repository_comes_from_the_workflow_or_git(monkeypatch, remote, home):
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)
    monkeypatch.setattr(book, "git", lambda *_: remote)
    assert book.repository() == home
    monkeypatch.setenv("GITHUB_REPOSITORY", "a/fork")
    assert book.repository() == "a/fork"


@pytest.mark.parametrize(
    ("link", "wanted"),
    [
        ("[a](../docs/api.md#The-door,-again)", "[a](../docs/api.md#the-door-again)"),
        ("[`run.py`](../run.py)", "[`run.py`](https://github.com/o/n/blob/HEAD/run.py)"),
        ("[solutions](assignments)", "solutions"),
        ("[broken](gone.md)", "[broken](gone.md)"),
        (
            "`f[0](course)` [a](https://example.org/#A)",
            "`f[0](course)` [a](https://example.org/#A)",
        ),
    ],
)
def test_links_reach_the_book_or_the_repository_but_never_the_solutions(link, wanted):
    assert book.relinked(link, "notebooks/01_one.ipynb", {"docs/api.md"}, "o/n") == wanted


@pytest.fixture
def lesson():
    picture = {"image/png": base64.b64encode(b"x" * 1000).decode()}
    alt = {"image/png": {"alt": 'A "front"'}}
    caption = {"text/markdown": "<div>\n\n**Figure.** It spreads.\n\n</div>"}
    outputs = [new_output("display_data", picture, metadata=alt)]
    outputs.append(new_output("display_data", caption))
    cells = [
        new_markdown_cell("# 01 · One\n\n**Why?**"),
        new_markdown_cell("## Idea\n\nAn aside.\n\nThe time is\n\n$$U = Pd,$$\n\nas [said](a.md)."),
        new_code_cell("def time(P, d):\n    U = P * d\n    return U\n\ndraw()", outputs=outputs),
        new_markdown_cell("### Exercise 1 (implement): it\n\nWrite it."),
        new_code_cell("def stub():\n    x = ...\n    return x"),
        new_markdown_cell("<details><summary>Solution</summary>\n\nSecret.\n\n</details>"),
        new_markdown_cell("## Recap\n\n- It is short.\n\n## Sources\n\n- A paper."),
    ]
    return new_notebook(cells=cells)


def test_book_stages_lessons_with_buttons_and_alt_text_and_nothing_else(lesson, tmp_path):
    book.stage(tmp_path, {"01_one": lesson}, "o/n")
    assert [path.name for path in tmp_path.rglob("*.ipynb")] == ["01_one.ipynb"]
    cells = nbformat.read(tmp_path / "notebooks/01_one.ipynb", 4).cells
    assert "/v2/gh/o/n/HEAD?urlpath=lab/tree/notebooks/01_one.ipynb" in cells[0].source
    tag = cells[2].outputs[0].data["text/markdown"]
    assert 'alt="A &quot;front&quot;"' in tag
    page = tmp_path / "notebooks/page.html"
    page.write_text(tag)
    assert book.weight(page) == len(tag) + 1000
    sidebar = (tmp_path / "README.md").read_text("utf-8").partition("{toctree}")[2].split()
    assert {f"docs/{path.name}" for path in lessons.ROOT.glob("docs/*.md")} < set(sidebar)


@pytest.mark.parametrize(("count", "pages"), [(7, 1), (12, 2)])
def test_formula_keeps_all_of_its_lead_in(count, pages):
    said = [f"This is sentence {n}, which is about fifty letters." for n in range(count)]
    bodies = [slide.body for slide in slides.from_prose([" ".join(said), "$$U = Pd$$"])]
    assert len(bodies) == pages
    assert all("".join(bodies).count(sentence) == 1 for sentence in said)


def test_deck_takes_the_formula_function_figure_and_recap(lesson, tmp_path):
    found = [(heading, slide.body) for heading, slide in slides.outline(lesson, tmp_path)]
    assert [heading for heading, _ in found] == ["Idea", "Idea", "Idea", "Recap"]
    formula, code, figure, recap = (" ".join(body.split()) for _, body in found)
    assert formula == "The time is $$ U = Pd, $$ as said."
    assert code == "```python def time(P, d): U = P * d return U ```"
    assert figure.startswith("<img") and figure.endswith("> It spreads.")
    assert recap == "- It is short."
