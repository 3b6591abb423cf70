"""Build a reveal.js deck from each lesson into build/slides: `python run.py slides [numbers]`.

A deck takes the lesson's question, aims, definitions, formulas, short functions, figures, players,
predictions and recap. The prose around each goes into the speaker's notes.
"""

import argparse
import ast
import math
import re
import tempfile
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from publish.book import LINK, sphinx
from publish.executed import executed, picture
from publish.lessons import ROOT

OUT = ROOT / "build/slides"
LETTERS = 520  # of text on one slide
CODE_LINES = 18
TABLE_ROWS = 9
SENTENCE_END = re.compile(r"(?<=[a-z\d$)%*`”][.?!])(?<!e\.g\.)(?<!i\.e\.)\s+(?=[A-Z$*`])")
ITEM = re.compile(r"^(?:[-*]|\d+\.) ", re.MULTILINE)
TERM = re.compile(r"\*\*.+?\*\*")


class Slide(NamedTuple):
    body: str
    notes: str = ""


def blocks(markdown: str) -> list[str]:
    """Paragraphs, lists, tables, code and displayed formulas, with links as plain words."""
    markdown = LINK.sub(lambda link: link["text"] or link[0], markdown)
    parts = re.split(r"(```.*?```|\$\$.*?\$\$)|\n\s*\n", markdown, flags=re.DOTALL)
    return [part.strip() for part in parts if part and part.strip()]


def is_prose(block: str) -> bool:
    return not (block.startswith(("$$", "```", "|", "#", "<")) or ITEM.match(block))


def sentences(block: str) -> list[str]:
    return SENTENCE_END.split(" ".join(block.split())) if is_prose(block) else []


def in_pages(items: list[str]) -> Iterator[str]:
    """A list, spread evenly over as few slides as will hold it."""
    pages = math.ceil(sum(map(len, items)) / LETTERS)
    each = math.ceil(len(items) / pages)
    for first in range(0, len(items), each):
        yield "\n".join(items[first : first + each])


def table_pages(table: str) -> list[str]:
    """A long table in even parts, each under the same header."""
    header, rule, *rows = table.strip().splitlines()
    each = math.ceil(len(rows) / math.ceil(len(rows) / TABLE_ROWS))
    return ["\n".join([header, rule, *rows[top : top + each]]) for top in range(0, len(rows), each)]


def within(said: list[str], letters: int) -> list[str]:
    """The first sentence, and as many of the next as these letters allow."""
    totals = accumulate(map(len, said))
    return said[: max(1, sum(total <= letters for total in totals))]


def from_prose(parts: list[str]) -> Iterator[Slide]:
    """Formulas and lists with their lead-ins, tables, and paragraphs that set a term in bold."""
    notes = "\n\n".join(filter(is_prose, parts))
    unused = [sentences(block) for block in parts] + [[]]  # the spare also serves as [-1]
    bodies: list[list[str]] = [[] for _ in parts]
    for index, block in enumerate(parts):
        before, after = unused[index - 1], unused[index + 1]
        if block.startswith("$$"):
            # A paragraph that loses its start is hard to follow: keep it whole, or show the rest.
            short = sum(map(len, before)) <= 0.7 * LETTERS
            lead = before[:] if short else within(before[::-1], LETTERS // 2)[::-1]
            # What follows explains it, unless that is the start of the next formula's sentence.
            gloss = within(after if after and after[-1].endswith(".") else after[:-1], LETTERS // 2)
            del before[len(before) - len(lead) :], after[: len(gloss)]
            formula = f"$$\n{block[2:-2].strip()}\n$$"
            bodies[index] = ["\n\n".join([" ".join(lead), formula, " ".join(gloss)])]
        elif ITEM.match(block):
            opening = before.pop() if before and not before[-1].endswith(".") else ""
            items = re.split(f"\n(?={ITEM.pattern})", block, flags=re.MULTILINE)
            bodies[index] = [f"{opening}\n\n{page}" for page in in_pages(items)]
        elif block.startswith("|"):
            bodies[index] = table_pages(block)
        elif block.startswith("```") and block.count("\n") <= CODE_LINES:
            bodies[index] = [block]
    for said, pages, following in zip(unused, bodies, [*parts[1:], ""], strict=False):
        if any(map(TERM.search, said)) or (said and following.startswith("$$")):
            pages = list(in_pages([f"- {sentence}" for sentence in said]))
        yield from (Slide(page, notes) for page in pages)


def from_code(cell: NotebookNode, notes: str) -> Iterator[Slide]:
    """The cell's short functions, unless they draw."""
    for node in ast.parse(re.sub(r"(?m)^[%!]", "#", cell.source)).body:
        if isinstance(node, ast.FunctionDef):
            lines = cell.source.splitlines()[node.lineno - 1 : node.end_lineno]
            code = "\n".join(lines)
            draws = re.search(r"\b(overlay|panels|figure|lesson|fig|ax)\b|\.value\b", code)
            if 2 < len(lines) <= CODE_LINES and not draws:
                yield Slide(f"```python\n{code}\n```", notes)


def from_outputs(cell: NotebookNode, folder: Path, notes: str) -> Iterator[Slide]:
    """The cell's figures with their captions, its players and its tables."""
    for output, following in pairwise([*cell.outputs, NotebookNode()]):
        data = output.get("data", {})
        caption = following.get("data", {}).get("text/markdown", "")
        caption = " ".join(re.findall(r"\*\*Figure\.\*\* (.*?)\s*</div>", caption, re.DOTALL))
        if "segcore-player" in data.get("text/html", ""):
            yield Slide(f"````{{raw}} html\n{data['text/html']}\n````", notes)
        elif tag := picture(output, folder):
            yield Slide(f"{tag}\n\n{' '.join(blocks(caption))}", notes)
        elif data.get("text/markdown", "").lstrip().startswith("|"):
            table = blocks(data["text/markdown"])[0]
            yield from (Slide(page, notes) for page in table_pages(table))


def outline(notebook: NotebookNode, folder: Path) -> Iterator[tuple[str, Slide]]:
    """Every slide after the first, each with its heading."""
    title, _, *rest = blocks(notebook.cells[0].source)
    section = heading = title.lstrip("# ")
    notes = ""
    for cell in [NotebookNode(cell_type="markdown", source="\n\n".join(rest)), *notebook.cells[1:]]:
        if cell.cell_type == "code":
            exercise = heading.startswith("Exercise")
            if not exercise and heading not in title:  # the opening's code only sets up
                yield from ((heading, slide) for slide in from_code(cell, notes))
            if not exercise or "predict" in heading:
                yield from ((heading, slide) for slide in from_outputs(cell, folder, notes))
            continue
        answer = re.search(r"Solution</summary>(.*?)</details>", cell.source, re.DOTALL)
        if answer and "predict" in heading:
            yield f"{heading.split(' (')[0]}: the answer", Slide(answer[1].strip())
        if answer:
            heading = section
        text = re.sub(r"<details>.*?</details>", "", cell.source, flags=re.DOTALL)
        for piece in re.split(r"(?m)^(?=#{2,3} )", text):
            parts = blocks(piece)
            if parts and parts[0].startswith("##"):
                heading = parts.pop(0).lstrip("# ")
                section = section if heading.startswith("Exercise") else heading
            notes = "\n\n".join(filter(is_prose, parts)) or notes
            if heading.startswith("Exercise"):
                if "predict" in heading and parts:
                    yield heading, Slide("\n\n".join(parts))
            elif heading != "Sources":
                yield from ((heading, slide) for slide in from_prose(parts))


def deck(notebook: NotebookNode, folder: Path) -> str:
    """A lesson's deck in MyST Markdown. Its pictures are saved under `folder`."""
    pages = blocks(notebook.cells[0].source)[:2]  # the title and the question
    for heading, (body, notes) in outline(notebook, folder):
        pages += [f"## {heading}", body]
        if notes:
            pages.append("````{revealjs-notes}\n" + " ".join(notes.split()) + "\n````")
    return "\n\n".join(pages) + "\n"


def build(lessons: dict[str, NotebookNode], out: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        source = Path(temporary)
        index = ["# segcore\n"]
        for name, notebook in lessons.items():
            text = deck(notebook, source)
            (source / f"{name}.md").write_text(f"---\norphan: true\n---\n{text}", "utf-8")
            index.append(f"- [{text.splitlines()[0].lstrip('# ')}]({name}.md)")
        (source / "index.md").write_text("\n".join(index), "utf-8")
        sphinx(source, out, "docs/slides", "--builder=revealjs", "--quiet")
    print(f"Open {out / 'index.html'}. Space goes on, and S shows the speaker's notes.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("run.py slides", description="Build a deck for each lesson.")
    parser.add_argument("numbers", nargs="*", type=int, help="the lessons; by default all")
    build(executed(parser.parse_args().numbers), OUT)
