"""A report shows what was excluded by choice. The figures come from NumPy."""

import base64
import re

import numpy as np
import pytest

import lsrl

X, Y = [1, 2, 3, 4, 5, 6, 7, 20], [2.1, 3.9, 6.2, 8.0, 9.8, 12.1, 14.0, 5.0]
DATA = {"x": X, "y": Y, "z": [3, 1, 4, 1, 5, 9, 2, 6], "g": list("abababab")}


def first_plot(report):
    return base64.b64decode(re.search(r'base64,([^"]*)', report)[1]).decode()


def test_the_command_reports_the_point_the_other_line_and_the_comparison(cli, tmp_path):
    (data := tmp_path / "data.csv").write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y)))
    assert cli("fit", data, "--exclude", "9", "--report", tmp_path / "out.html").status == 0
    report = (tmp_path / "out.html").read_text()
    before, after = np.polyfit(X, Y, 1)[0], np.polyfit(X[:-1], Y[:-1], 1)[0]
    assert f"The slope changes from {before:.4g} for “all rows” to {after:.4g} for “without 1 row”" in report
    assert "Without row 9: no sign of outliers" in report
    assert "No sign of outliers" not in report
    assert all(words in first_plot(report) for words in ("row 9", "left out", "with no row left out"))


def test_a_calibration_report_shows_the_standard_that_was_excluded(cli, tmp_path):
    (data := tmp_path / "data.csv").write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y)))
    assert cli("calibrate", data, "--exclude", "9", "--report", tmp_path / "out.html").status == 0
    assert "row 9" in first_plot((tmp_path / "out.html").read_text())


def test_the_plot_reaches_the_excluded_point_and_draws_the_line_through_every_row():
    plot = lsrl.fit(x=X, y=Y, exclude=7).document().sections[0].items[0]
    *_, marks, line = plot.draw().axes[0].lines
    assert marks.get_xydata().tolist() == [[20, 5]]
    assert np.polyfit(*line.get_data(), 1) == pytest.approx(np.polyfit(X, Y, 1))


@pytest.mark.parametrize(
    "model", [{"x": "x", "log_y": True, "weights": "1/x"}, {"x": ["x", "z"]}, {"x": ["x", "g"]}, {"x": "g"}]
)
def test_every_kind_of_model_is_set_beside_its_fit_to_all_rows(model):
    fit = lsrl.fit(DATA, y="y", exclude=7, **model)
    report = fit.report()
    assert f"All rows: {lsrl.fit(DATA, y='y', **model).equation}" in report
    assert any("row 7" in base64.b64decode(each).decode() for each in re.findall(r'base64,([^"]*)', report))


def test_a_row_that_cannot_be_read_is_only_listed():
    text = str(lsrl.fit(x=[1, 2, 3, 0], y=[2, 4, 5, 9], log_x=True, exclude=3))
    assert "excluded as asked" in text
    assert "All rows" not in text


@pytest.mark.parametrize("fault", ["0", "x7", ""])
def test_a_row_that_cannot_be_fitted_does_not_hide_another(fault, tmp_path):
    (data := tmp_path / "data.csv").write_text(
        "x,y\n" + "".join(f"{x},{y}\n" for x, y in zip([fault, *X], [1, *Y]))
    )
    asked = lsrl.fit(data, x="x", y="y", log_x=True, exclude=[2, 10]).ask()
    assert asked.excluded.row_numbers.tolist() == [10]
    assert asked.excluded.whole.solution.slope == pytest.approx(np.polyfit(np.log(X), Y, 1)[0])
    assert "Neither fit has the other 1 row" in asked.report()


def test_an_ordinary_row_of_a_table_too_large_to_sample_whole_is_found():
    x = np.arange(50_000.0)
    excluded = lsrl.fit(x=x, y=x + x % 7, exclude=[123, 40_001]).ask().excluded
    assert excluded.x.tolist() == excluded.row_numbers.tolist() == [123, 40_001]


def test_a_report_of_groups_shows_what_was_excluded():
    data = {"x": [*X, *X], "y": [*Y, *Y], "g": ["a"] * len(X) + ["b"] * len(X)}
    assert "With and without" in lsrl.analyse_groups(data, x="x", y="y", by="g", exclude=[3]).report()
