import re

from benchmarks import report, results


def test_the_page_is_up_to_date():
    stored = report.PAGE.read_text("utf-8")
    assert stored == report.current_page(), "run `python -m benchmarks.report`"


def test_the_page_has_a_place_for_every_table():
    places = re.findall(r"<!-- table: (\w+) -->", report.PAGE.read_text("utf-8"))
    assert sorted(places) == sorted([*report.tables({}), "canvas"])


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
