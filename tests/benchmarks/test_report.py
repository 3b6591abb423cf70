import re

import numpy as np
import pytest

pytest.importorskip("tqdm")

from benchmarks import report, results, tables
from benchmarks.scores import Scores


def measured(**sections):
    def row(sets):
        return {on: {"scores": s if isinstance(s, dict) else {"": s}} for on, s in sets.items()}

    return {s: {"rows": {n: row(r) for n, r in rows.items()}} for s, rows in sections.items()}


@pytest.mark.parametrize("page", [report.PAGE, report.README], ids=lambda page: page.name)
def test_the_page_is_up_to_date(page):
    assert page.read_text("utf-8") == report.current_page(page), "run `python -m benchmarks.report`"


def test_the_lessons_file_is_up_to_date():
    assert results.read(report.LESSONS) == report.for_lessons(), "run `python -m benchmarks.report`"


def test_the_pages_have_a_place_for_every_table():
    text = report.PAGE.read_text("utf-8") + report.README.read_text("utf-8")
    assert set(re.findall(r"<!-- table: (\w+) -->", text)) == set(report.all_tables())


def test_the_lessons_read_what_the_manual_prints():
    from course import measured as lessons

    scores = Scores(results.load())
    for on in ("sparse", "lasso"):
        peer = scores.best_peer(on)
        assert lessons.score("best peer", on) == pytest.approx(
            float(scores.mean(peer, on)), abs=0.05
        )
    gap = lessons.difference("GrabCut", "watershed", "sparse")
    assert f"{gap}" == scores.gap("GrabCut", "watershed", "sparse")
    assert np.isnan(lessons.score("GrabCut", "graz"))


@pytest.mark.parametrize(("error", "outcome"), [(3.8, "% reproduces"), (5, "does not reproduce")])
def test_the_paper_is_judged_by_its_method_as_published(error, outcome):
    found = measured(
        color={"graph_cut": {"lasso": [3]}}, papers={"graph_cut, as published": {"lasso": [error]}}
    )
    assert outcome in tables.verdict(Scores(found))


def test_a_peer_gets_its_best_setting_but_graz2_chooses_nothing():
    rising, falling = {"1": [10], "2": [20]}, {"1": [90], "2": [30]}
    scores = Scores(measured(peers={"p": {"graz": rising, "graz2": falling, "lasso": rising}}))
    assert scores.rows["p"] == {"graz": [20], "graz2": [30], "lasso": [10]}


def test_the_headline_compares_with_the_best_peer_of_each_set():
    peers = {
        "GrabCut": {"sparse": [70, 80], "pascal": [10, 10]},
        "watershed": {"sparse": [0, 99], "pascal": [60, 60]},
    }
    color = {"combined": {"sparse": [72, 84], "pascal": [50, 50]}}
    last = tables.headline(Scores(measured(peers=peers, color=color)), {}).splitlines()[-1]
    assert "| +3.0 [+2.0, +4.0] | -10.0 [-10.0, -10.0] |" in last


def test_a_change_is_compared_with_its_own_method():
    found = measured(
        color={"a": {"lasso": [9]}, "b": {"lasso": [4]}}, sweeps={"b, k": {"lasso": [5]}}
    )
    lines = tables.changes(Scores(found), ["b, k"]).splitlines()
    assert lines[2:] == ["| b | 4.00 |", "| b, k | 5.00 (+1.00 [+1.00, +1.00]) |"]


def test_calibration_errors_of_opposite_signs_do_not_cancel():
    pixels, right, expected = [100, 100], [70, 90], [60, 100]
    line = tables.confidence({"m": np.array([pixels, right, expected])}).splitlines()[-1]
    assert line == "| m | 20.0 | 10.0 | 50.0 | 10.0 | 25.0 |"


def test_a_click_counts_only_if_it_costs_but_mirroring_either_way():
    row = {"sparse": dict.fromkeys(("mirrored", "enlarged", "noise", "click"), (6, -6, 5))}
    assert re.findall(r"(\d) of 3", tables.stability({"m": row})) == ["2", "2", "2", "1"]


def test_a_further_stroke_is_compared_with_grabcuts_further_stroke():
    row = {"own": {"whole": [50], "stroke": [10]}, "GrabCut": {"whole": [200], "stroke": [60]}}
    assert "| 50 | 4.0 [4.0, 4.0] | 10 | 6.0 [6.0, 6.0] |" in tables.speed({"m": row})


def test_a_case_that_never_gets_there_counts_as_twenty_clicks():
    line = tables.clicks({"combined": {"frame": {"85": [2, 4], "90": [4, None]}}}).splitlines()[2]
    assert line == "| combined | frame | 3.00 | 12.00 |  | 1 |"


def test_the_terms_come_with_their_intervals():
    made = tables.terms({"cross_validated": {"sparse": 90}, "without": {"color": [-2, -3, -1]}})
    assert "| sparse | 90.00 |" in made and "| color | -2.00 [-3.00, -1.00] |" in made


def test_merging_replaces_only_what_was_measured(tmp_path):
    results.merge(tmp_path, "s", {"a": {"x": [1], "y": [2]}, '"β"': {"x": {"z": [None]}}})
    results.merge(tmp_path, "s", {"a": {"y": [3]}})
    rows = results.load(tmp_path)["s"]["rows"]
    assert rows == {"a": {"x": [1], "y": [3]}, '"β"': {"x": {"z": [None]}}}
