"""The parts of docs/writing-lessons.md that a machine can check, on the stored notebooks."""

import re

from course.exercises import CORRECT
from course.refresh import METADATA, NOTEBOOKS, PATHS
from tests.course.lessons import (
    every_lesson,
    every_notebook,
    exercises,
    outputs,
    prose,
    read,
    stills,
)

LONGEST_CELL = 32  # lines


def shown(notebook, kind):
    return [
        output.data[kind] for output in outputs(notebook.cells) if kind in output.get("data", {})
    ]


@every_notebook
def test_is_stored_as_refresh_leaves_it(path):
    notebook = read(path)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert notebook.metadata == METADATA
    assert "vnd.jupyter.widget" not in path.read_text(encoding="utf-8")
    assert path.stat().st_size < 1_000_000


@every_notebook
def test_has_a_widget_to_draw_or_click_on(path):
    assert any(not still["text/plain"].startswith("<Replay") for still in stills(read(path).cells))


@every_notebook
def test_ends_with_links_to_its_neighbours(path):
    place = PATHS.index(path)
    linked = re.findall(r"\]\((\d\d)_\w+\.ipynb\)", read(path).cells[-1].source)
    for step in (-1, 1):
        if 0 <= place + step < len(PATHS):
            assert f"{int(path.name[:2]) + step:02}" in linked


@every_notebook
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)(?:#[^)]*)?\)", prose(read(path)))
    assert [target for target in targets if not (NOTEBOOKS / target).exists()] == []


@every_notebook
def test_cells_are_short(path):
    code = [cell.source.splitlines() for cell in read(path).cells if cell.cell_type == "code"]
    assert [lines[0] for lines in code if len(lines) > LONGEST_CELL] == []


@every_notebook
def test_every_picture_is_a_still_or_has_a_caption(path):
    notebook = read(path)
    pictures = len(shown(notebook, "image/png") + shown(notebook, "image/jpeg"))
    assert pictures == len(stills(notebook.cells)) + shown(notebook, "text/plain").count("<Figure>")


@every_lesson
def test_opens_with_a_question_and_ends_with_a_recap_and_sources(path):
    notebook = read(path)
    assert notebook.cells[0].source.startswith(f"# {path.name[:2]} · ")
    assert "?" in notebook.cells[0].source
    assert re.findall(r"^## (.*)", prose(notebook), re.MULTILINE)[-2:] == ["Recap", "Sources"]


@every_lesson
def test_takes_one_sitting(path):
    unfolded = re.sub(r"<details>.*?</details>|\$\$.*?\$\$", "", prose(read(path)), flags=re.DOTALL)
    words = [word for word in unfolded.split() if re.search(r"\w", word)]
    assert 1200 <= len(words) <= 2500


@every_lesson
def test_has_six_figures(path):
    assert shown(read(path), "text/plain").count("<Figure>") >= 6


@every_lesson
def test_has_three_unsolved_exercises_with_hints(path):
    notebook = read(path)
    found = exercises(notebook)
    assert len(found) >= 3
    assert all("<summary>Hint</summary>" in exercise.folded for exercise in found)
    assert not any(text.startswith(CORRECT) for text in shown(notebook, "text/plain"))


@every_lesson
def test_asserts_its_claims(path):
    code = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "code")
    assert len(re.findall(r"^\s*(assert |np\.testing\.assert)", code, re.MULTILINE)) >= 3
