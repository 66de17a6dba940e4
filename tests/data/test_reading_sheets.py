"""A sheet is read as its reader sees it, and what sums up its rows is not one of them."""

from pathlib import Path

import openpyxl
import pytest
from exact import exact_fit
from pytest import approx

import lsrl

XS, YS = [1, 2, 3, 4, 5, 6], [2, 4, 5, 4, 5, 10]
SLOPE = exact_fit([XS], YS)[0][1]
ROWS = [[f"shop {x}", x, y] for x, y in zip(XS, YS)]


def saved(rows, formats=(), merged=(), name="book.xlsx"):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells, code in dict(formats).items():
        for row in book.active[cells]:
            for cell in row:
                cell.number_format = code
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(name)
    return name


@pytest.mark.parametrize(
    ("code", "unit", "scale"),
    [
        ("0%", "%", 100),
        ("0.0%", "%", 100),
        ('0.0"%"', "%", 1),
        (r"0\%", "%", 1),
        ('"$"#,##0.00', "$", 1),
        ("#,##0 [$€-407]", "€", 1),
        ("[$-409]0.00", None, 1),
        ("0.00_$", None, 1),
        ("0.0_)_%", None, 1),
    ],
)
def test_a_format_gives_the_unit_and_a_percentage_is_read_as_shown(code, unit, scale):
    rows = [["x", "y"], *([x / 100, y] for x, y in zip(XS, YS))]
    fit = lsrl.fit(saved(rows, {"A2:A7": code}))
    assert fit.observations()["x"].to_list() == [x if scale == 100 else x / 100 for x in XS]
    assert fit.to_dict()["units"].get("x") == unit


def test_a_model_of_percentages_scores_a_sheet_of_them():
    fit = lsrl.fit({"discount": [f"{x}%" for x in XS], "y": YS})
    plan = saved([["discount"], [0.02], [0.05]], {"A2:A3": "0%"})
    assert fit.predictions(plan)["predicted"].to_list() == approx(fit.predict([2, 5]))
    with pytest.raises(lsrl.DataError, match="has percentages"):
        lsrl.fit({"discount": [x / 100 for x in XS], "y": YS}).predictions(plan)


def test_a_financial_table_runs_across_the_sheet():
    rows = [["$000", *range(2019, 2025)], ["Margin", *(x / 100 for x in XS)], ["Revenue", *YS]]
    assert lsrl.fit(saved(rows, {"B2:G2": "0%"}), x="margin", y="revenue").slope == approx(SLOPE)


def test_a_cell_merged_down_stands_for_each_of_its_rows():
    rows = [["region", "x", "y"], *([{1: "North", 4: "South"}.get(x), x, y] for x, y in zip(XS, YS))]
    table = lsrl.fit_groups(saved(rows, merged=["A2:A4", "A5:A7"]), x="x", y="y", by="region")
    assert table.select("region", "n", "slope").rows() == [("North", 3, 1.5), ("South", 3, 3)]


def test_names_that_repeat_take_the_heading_above_them():
    rows = [["Shop", 2023, None, 2024, None], [None, "Spend", "Sales", "Spend", "Sales"]]
    rows += [[name, y, x, x, y] for name, x, y in ROWS]
    assert lsrl.fit(saved(rows), x="2024 spend", y="2024 sales").slope == approx(SLOPE)


FEET = {
    "median": [["Median", 3.5, 4.5]],
    "extremes": [[], ["Min", 1, 2], ["Max:", 6, 10]],
    "mean and sd": [["Average", 3.5, 5], ["Std. Dev.", 1.87, 2.68]],
    "count": [["n", 6, 6]],
}


@pytest.mark.parametrize("foot", FEET)
def test_statistics_under_a_table_are_left_out(foot):
    book = saved([["shop", "x", "y"], *ROWS, *FEET[foot]])
    fit = lsrl.fit(book)
    assert (fit.n, fit.slope, fit.left_out[-1]["reason"]) == (6, approx(SLOPE), "total")
    assert lsrl.fit(book, read=lsrl.ReadOptions(keep_totals=True)).n > 6


def test_max_may_be_a_person():
    assert lsrl.fit(saved([["name", "x", "y"], *ROWS, ["Max", 7, 9]])).n == 7


def test_a_pivot_tables_subtotals_are_left_out():
    rows = [["Row Labels", "x", "y"], ["North", 6, 11], *ROWS[:3], ["South", 15, 19], *ROWS[3:]]
    fit = lsrl.fit(saved([*rows, ["Grand Total", 21, 30]]))
    assert (fit.slope, fit.left_out[0]["rows"]) == (approx(SLOPE), [2, 6, 10])


def test_a_stray_cell_is_refused_before_the_sheet_is_loaded_but_a_stray_format_is_not(monkeypatch):
    book = openpyxl.load_workbook(saved([["shop", "x", "y"], *ROWS]))
    book.active["CA1000000"].number_format = "0.0"
    book.save("formatted.xlsx")
    assert lsrl.fit("formatted.xlsx").n == 6
    book.active["CA1000000"] = "note"
    book.save("stray.xlsx")
    monkeypatch.setattr("lsrl.data.sources.sheet.check_span", lambda *_: pytest.fail("the sheet was loaded"))
    with pytest.raises(lsrl.DataError, match="1,000,000 rows and 79 columns"):
        lsrl.fit("stray.xlsx")


def test_formulas_that_were_never_worked_out_are_named():
    with pytest.raises(lsrl.DataError, match=r"'y' has no values.*open the workbook"):
        lsrl.fit(saved([["x", "y"], *([x, f"={x}*2"] for x in XS)]), x="x", y="y")


def test_a_filter_is_named_and_a_slip_in_it_is_caught(cli):
    Path("t.csv").write_text("region,v,x,y\nNorth,1.1,1,2\nNorth,1.1,2,4\nSouth,1.10,1,3\nSouth,1.10,2,4\n")
    fit = ("fit", "t.csv", "-x", "x", "-y", "y", "--where")
    assert "2 rows of t.csv, where region = North." in cli(*fit, "region=North").text
    assert "has region = Soutj" in cli(*fit, "region=North", "--where", "region=Soutj").err
    assert cli(*fit, "region=North", "--where", "region=East").status == 0


@pytest.mark.parametrize(
    "rows",
    [
        [[f"Std{x}", x, y] for x, y in zip(XS, YS)],
        [*(["Y", x, y] for x, y in zip(XS[:4], YS)), ["N", 4, 4], ["N", 6, 8]],
        [*ROWS[:3], ["N", 5, 5], ["SE", 6, 8], ["Max", 7, 9]],
        [*([name, 2000 + x, 1010 + y] for name, x, y in ROWS[:5]), ["Max", 2007, 1016]],
    ],
    ids=["standards", "yes and no", "compass", "near the largest"],
)
def test_rows_that_only_look_like_summaries_are_kept(rows):
    assert lsrl.fit(saved([["label", "x", "y"], *rows])).n == 6


def test_a_percent_column_keeps_its_codes_its_text_and_a_unit_of_its_own():
    rows = [["x", "y"], [0.01, 2], ["0.02", 4], [0.03, 5], [-999, 1]]
    assert lsrl.fit(saved(rows, {"A2:A5": "0%"})).observations()["x"].to_list() == [1, 2, 3]
    assert lsrl.fit(saved([["x (kg/kg)", "y"], *rows[1:]], {"A2:A5": "0%"})).slope == approx(150)
