import re

import pytest

from benchmarks import report, results


@pytest.mark.parametrize("page", [report.PAGE, report.README], ids=lambda page: page.name)
def test_the_page_is_up_to_date(page):
    stored = page.read_text("utf-8")
    assert stored == report.current_page(page), "run `python -m benchmarks.report`"


def test_the_pages_have_a_place_for_every_table():
    text = report.PAGE.read_text("utf-8") + report.README.read_text("utf-8")
    places = re.findall(r"<!-- table: (\w+) -->", text)
    assert sorted(places) == sorted([*report.tables({}), "canvas"])


def test_the_headline_gives_scores_times_and_the_verdict():
    sets = {
        "sparse": {"iou": {"all": 80.04, "tuning": 0, "held_out": 70}},
        "lasso": {"error": {"all": 5, "tuning": 0, "held_out": 6}},
    }
    times = {"graph_cut": {"whole_ms": 90.2, "stroke_ms": 30}}
    lines = report.headline({"graph_cut": {"sets": sets}, "other": {}}, times).splitlines()
    assert lines[2:4] == ["| graph_cut | 80.0 (70.0) |  |  | 5.00 (6.00) | 90 / 30 |", ""]
    assert "does not reproduce" in lines[4]


def test_a_variant_is_compared_with_the_default_above_it():
    def row(error, **parameters):
        means = {"all": error, "tuning": 0, "held_out": 2 * error}
        return {"parameters": parameters, "sets": {"lasso": {"error": means}}}

    lines = report.changes({"a": row(9), "b": row(4), "b, k": row(5, k=1), "b, j": row(3, j=1)})
    assert lines.splitlines()[3:] == [
        "| **b** | 4.00 |",
        "| b, k | 5.00 (+1.00 / +2.00) |",
        "| b, j | 3.00 (-1.00 / -2.00) |",
    ]


def test_merging_replaces_one_section_and_keeps_the_rest(tmp_path):
    file, kept = tmp_path / "results.json", {"rows": {'"β"': {"a": {"b": [1, None]}}}, "none": {}}
    for section, contents in [("first", {"old": 1}), ("second", kept), ("first", {"new": 2})]:
        results.merge(file, section, contents)
    assert results.load(file) == {"first": {"new": 2}, "second": kept}
