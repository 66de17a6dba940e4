"""A row is left out only on the evidence of the fitted columns. Each guess is tried from both sides."""

from pathlib import Path

import dask.dataframe as dd
import numpy as np
import openpyxl
import pytest
from exact import exact_fit
from pytest import approx
from tables import FEET, SUMMARIES, long_table, sweep

import lsrl
from lsrl.data.sources import lazy, text_stream

ROWS = "name,x,y\nA,10,41\nB,12,44\nC,15,52\nD,18,55\nE,22,66\nF,25,70\n"


def fit(text, **arguments):
    Path("t.csv").write_text(text)
    return lsrl.fit("t.csv", **({"x": "x", "y": "y"} | arguments))


def left_out(fitted):
    return {each["reason"]: each["rows"] for each in fitted.left_out}


def test_ordinary_tables_lose_no_row_and_are_seldom_asked_about():
    found = sweep(300, 0, "t.csv")
    assert set(found) <= {"right", "asked"} and found["asked"] < 3


@pytest.mark.parametrize("form", SUMMARIES)
def test_no_real_summary_is_fitted(form):
    found = sweep(20, 1, "t.csv", form)
    assert set(found) <= {"right", "asked"} and found["right"] >= 18


@pytest.mark.parametrize(
    "text",
    [
        "name,staff,x,y\nA,5,1.5,21\nB,7,2.5,39\nC,9,3.5,64\nTotal,21,2.69,45.4\n",
        "name,x,y\na,2,5\nb,2,5\nc,3,7\nd,3,7\ne,9,9\nTotal,9.5,16.5\n",
        ROWS + "Total of all sites,900,2000\n",
        "name,x,y\nA,2010,5\nB,2011,7\nC,2012,6\nD,2013,9\nE,2014,8\nF,2015,4\nG,2016,7\nH,2017,9\nI,2018,55\n",
    ],
    ids=["rates", "half the sum", "of more than is listed", "no label and one column"],
)
def test_a_row_that_the_figures_do_not_settle_is_named_with_both_ways_out(text):
    last = text.count("\n")
    with pytest.raises(lsrl.DataError, match=rf"Row {last} of t.csv.*exclude=.*keep_totals"):
        fit(text)
    assert fit(text, exclude=[last]).n == last - 2
    assert fit(text, read=lsrl.ReadOptions(keep_totals=True)).n == last - 1


def test_a_design_that_adds_up_by_its_nature_is_kept():
    for xs in ([1, 2, 3, 4, 10], [5, 10, 15, 30, 60], [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024]):
        assert fit("x,y\n" + "".join(f"{x},{2 * x}\n" for x in xs)).n == len(xs)


def test_a_whole_country_above_its_parts_needs_no_label():
    assert left_out(fit(ROWS.replace("A,", "Ruritania,102,328\nA,"))) == {"total": [2]}


def test_totals_of_totals_and_statistics_of_each_group():
    text = (
        "name,x,y\na,11,52\nb,23,31\nab total,34,83\nc,47,18\nd,35,66\ncd total,82,84\nWest total,116,167\n"
        "e,19,74\nf,61,27\nef total,80,101\ng,29,43\nh,58,15\ngh total,87,58\nEast total,167,159\n"
    )
    assert left_out(fit(text)) == {"total": [4, 7, 8, 11, 14, 15]}
    groups = [np.array([[1, 4.1], [2, 5.3], [4, 9.2]]) * scale for scale in (1, 3, 7)]
    rows = [
        f"{name},{x:.2f},{y:.2f}\n"
        for group in groups
        for name, (x, y) in zip(["a", "b", "c", "Mean", "SD"], [*group, group.mean(0), group.std(0, ddof=1)])
    ]
    assert fit("name,x,y\n" + "".join(rows)).n == 9


def test_a_category_as_x_has_no_level_for_a_total_or_a_note():
    text = (
        "x,y\nNorth,41\nNorth,44\nSouth,52\nSouth,55\nAverage,66\nAverage,70\nTotal,328\n\nSource: a survey\n"
    )
    fitted = fit(text)
    assert left_out(fitted) == {"total": [8], "note": [10]}
    assert fitted.predict(["Average", "North", "South"]) == approx([68, 42.5, 53.5])


@pytest.mark.parametrize("word", ["All of them", "all", "Average", "Max", "total loss"])
@pytest.mark.parametrize("place", ["C,15,", "F,25,"])
def test_a_word_in_a_fitted_column_is_an_error_unless_the_figures_make_it_a_total(word, place):
    with pytest.raises(lsrl.DataError, match=f"'{word}'.*not a number"):
        fit(ROWS.replace(place, f"{place[:2]}{word},"))


def test_a_hash_marks_a_comment_only_where_labels_have_none():
    assert left_out(fit(ROWS.replace("C,", "# C,"))) == {"note": [4]}
    assert fit("name,x,y\n" + "".join(f"# {at},{at},{at * at}\n" for at in range(1, 6))).n == 5


def test_a_ditto_mark_repeats_the_cell_above_and_a_quoted_break_does_not():
    text = 'site,x,y\nA,1,2\n",2,4\n",3,5\nB,1,3\n",2,9\n",4,9\n'
    assert fit(text, where={"site": "A"}).slope == 1.5
    assert fit('site,x,y\n"A\n",1,2\n"B\n",2,4\nC,3,5\n').n == 3


@pytest.mark.parametrize(("title", "is_new"), [("Whole years", True), ("Page 2", False), ("Our fund", False)])
def test_the_header_again_starts_another_table_only_under_a_new_title(title, is_new):
    text = f"Our fund\n\n{ROWS}\n{title}\n{ROWS}"
    if is_new:
        with pytest.raises(lsrl.DataError, match=r"row 12.*another table"):
            fit(text)
        assert fit(text, exclude=range(10, 19)).n == 6
    else:
        assert fit(text).n == 12


@pytest.mark.parametrize(
    ("row", "n"),
    [("(1),(2),(3)", 6), ("1,2,3", 6), (",(1),(2)", 6), (",£000,'000", 6), ("Z,1,2", 7), ("Z,(1),(3)", 7)],
)
def test_a_row_that_numbers_the_columns_or_gives_thousands_is_no_data(row, n):
    assert fit(ROWS.replace("A,", f"{row}\nA,")).n == n


def test_two_years_on_top_are_asked_about_unless_the_data_is_like_them():
    with pytest.raises(lsrl.DataError, match="header_row=1"):
        fit("2022,2023\n10,41\n12,44\n15,52\n", x=None, y=None)
    assert fit("2000,1950\n2001,2300\n2002,2650\n", x=None, y=None).slope == 350


def test_a_title_after_a_gap_starts_another_table_unless_each_part_has_one():
    with pytest.raises(lsrl.DataError, match="another table"):
        fit("x,y\n1,2\n2,4\n\nWhole years\n10,3\n20,1\n")
    assert fit("x,y\nNorth\n1,2\n2,4\n\nSouth\n10,3\n20,1\n").n == 4


def test_unused_rows_do_not_decide_a_columns_type():
    text = "item,x,y\n" + "colour,red,blue\n" * 5 + "size,1,2\nsize,2,5\n"
    assert fit(text, where={"item": "size"}).slope == fit(text, exclude=range(2, 7)).slope == 3


def test_a_short_header_lends_no_names():
    assert fit("x,y\n7,1,200\n8,2,400\n9,3,900\n", x="@2", y="@3").to_dict()["x"] == ["column 2"]


def test_a_code_is_judged_alike_by_groups_and_by_a_filter():
    text = "g,x,y\na,1,12\na,2,14\na,3,-99\na,4,18\na,5,20\nb,1,100\nb,2,500\nb,3,900\n"
    assert (
        fit(text, where={"g": "a"}).slope == lsrl.fit_groups("t.csv", x="x", y="y", by="g")["slope"][0] == 2
    )
    assert fit(text + "b,4,-150\n", where={"g": "a"}).slope == 2
    with pytest.raises(lsrl.DataError, match=r"-99 \(row 4.*missing='-99'.*keep_codes"):
        lsrl.fit_groups("t.csv", x="x", y="y", by="g")


def test_a_refund_of_a_common_price_is_asked_about():
    with pytest.raises(lsrl.DataError, match="keep_codes"):
        fit("x,y\n1,99\n2,198\n-1,-99\n3,297\n1,99\n")
    with pytest.raises(lsrl.DataError, match="keep_codes"):
        fit("x,y\n1,49.99\n2,99.98\n-1,-99.99\n3,149.97\n")


@pytest.mark.parametrize("foot", FEET)
@pytest.mark.parametrize("n", [10, 1000, 30_000])
def test_one_table_gives_one_result_at_any_size_and_from_any_file(n, foot, monkeypatch):
    monkeypatch.setattr(text_stream, "CHUNK_BYTES", 200_000)
    monkeypatch.setattr(text_stream, "_PREFIX_BYTES", 100_000)
    monkeypatch.setattr(lazy, "_MOST_ROWS_AT_ONCE", 10_000)
    monkeypatch.setattr(lazy, "_BLOCK_ROWS", 10_000)
    clean, table = long_table(n, foot)
    table.write_csv("t.csv")
    table.write_parquet("t.parquet")
    sources = ["t.csv", "t.parquet"]
    if n <= 1000:
        book = openpyxl.Workbook()
        for row in [table.columns, *table.rows()]:
            book.active.append(row)
        book.save("t.xlsx")
        sources += ["t.xlsx", dd.from_pandas(clean.to_pandas(), npartitions=2)]
    slope = exact_fit([clean["x"].to_list()], clean["y"].to_list())[0][1]
    for source in sources:
        fitted = lsrl.fit(source, x="x", y="y")
        assert (fitted.n, fitted.slope) == (n, approx(slope, rel=1e-9)), source
