"""Cells, codes, sheets and options that were once misread or needlessly refused."""

import json
from pathlib import Path

import openpyxl
import pytest
from pytest import approx

import lsrl
from lsrl.data.sources import text_stream

SKIP = lsrl.ReadOptions(skip_bad_cells=True)
READING_CASES = {
    "repeated_code.csv": ("--missing", "-200"),
    "na_made_a_level.csv": (),
    "na_is_a_level.csv": ("--keep-markers",),
    "digit_labels.csv": (),
    "many_bad_cells.csv": ("--skip-bad-cells",),
    "workings_below.xlsx": ("--exclude", "25-28"),
    "unnamed_format.dta": (),
    "two_clusters.csv": (),
    "second_sheet.xlsx": (),
}


def fit(text, **options):
    Path("t.csv").write_text(text, encoding="utf-8")
    return lsrl.fit("t.csv", **options)


def table(xs, ys):
    return "x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(xs, ys))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


@pytest.fixture(params=["one block", "many blocks"])
def _in_blocks(request, monkeypatch):
    if request.param == "many blocks":
        monkeypatch.setattr(text_stream, "CHUNK_BYTES", 100)
        monkeypatch.setattr(text_stream, "_PREFIX_BYTES", 100)


@pytest.mark.parametrize("name", READING_CASES)
def test_each_reported_file_gives_r_s_figures_with_the_option_that_it_names(name, reference, cli):
    cases = json.loads((reference / "reported" / "cases.json").read_text())["cases"]
    (case,) = [each for each in cases if each["file"] == name]
    command, advice = ("fit", reference / "reported" / name, *case["args"]), READING_CASES[name]
    unadvised = cli(*command)
    assert " ".join(advice) in unadvised.text + unadvised.err
    record = json.loads(cli(*command, *advice, "--json").out)
    right = list(case["coefficients"].values()) if "coefficients" in case else [case["slope"]]
    assert record["n"] == case["n"]
    assert [each["estimate"] for each in record["coefficients"]][-len(right) :] == approx(right, rel=1e-9)


@pytest.mark.usefixtures("_in_blocks")
@pytest.mark.parametrize(
    ("ys", "code"),
    [
        ([2, 1400, -200, 35, -200, 610], -200),
        ([-1.9, 12.5, -200, 30, -200, 7], -200),
        ([18, -888, 40, -777, 65, -888], -888),
        ([1, 5, -9, 3, -9, -8], -9),
    ],
)
def test_a_value_that_repeats_far_below_the_rest_is_asked_about(ys, code):
    for values in (ys + ys[:2] * 20, sorted(ys + ys[:2] * 20)):
        text = table(range(99), values)
        with pytest.raises(lsrl.DataError, match=f"missing='{code}'.*keep_codes"):
            fit(text)
        assert fit(text, read=lsrl.ReadOptions(keep_codes=True)).n == len(values)


@pytest.mark.usefixtures("_in_blocks")
@pytest.mark.parametrize(
    "ys",
    [
        [-1, 1] * 20,
        [-1, 0, 1] * 20,
        [-100, 0, 100, 200] * 10,
        [-20, 4, 25, 37] * 10,
        [-300, -300, -120, -45, 80, 410] * 5,
        [-200, *range(30, 70)],
        [*range(-150, -110), -150],
    ],
)
def test_ordinary_negative_values_are_fitted_unasked(ys):
    assert fit(table(range(99), ys)).n == len(ys)


@pytest.mark.usefixtures("_in_blocks")
def test_bad_cells_are_counted_and_one_option_leaves_them_all_out():
    bad = {9: "10 - 14", 20: "4Perch", 31: "1..5", 42: "about", 43: "30 acres", 55: "7 - 9"}
    text = table([bad.get(at, at) for at in range(60)], range(0, 120, 2))
    with pytest.raises(lsrl.DataError, match=r"'10 - 14' \(row 11.* 6 rows.*'4Perch'.*skip_bad_cells"):
        fit(text)
    fitted = fit(text, read=SKIP)
    (lost,) = fitted.left_out
    assert (fitted.slope, lost["reason"], lost["rows"]) == (2, "unreadable", [at + 2 for at in bad])


def test_skipping_bad_cells_does_not_choose_between_two_units():
    with pytest.raises(lsrl.DataError, match="same unit"):
        fit(table(["1 kg", "2 kg", "3 lb", "4 kg"], range(4)), read=SKIP)


def test_workings_below_a_table_are_named_as_a_block(cli):
    text = table(range(6), range(0, 12, 2)) + "\n\nslope,2\n0.5,0.7\nscatter,0\n"
    for options in ({}, {"read": SKIP}):
        with pytest.raises(lsrl.DataError, match=r"Rows 10-12 .*exclude=range\(10, 13\)"):
            fit(text, **options)
    assert "--exclude 10-12" in cli("fit", "t.csv").err
    assert fit(text, exclude=range(10, 13)).slope == 2


def test_a_slip_in_the_last_group_of_rows_is_no_block_of_workings():
    with pytest.raises(lsrl.DataError, match="Correct it"):
        fit("x,y\n1,2\n2,4\n\n3,6\n4,8..1\n5,10\n")


def test_named_columns_are_found_on_any_sheet_that_can_be_seen():
    crops = [["plot", "crop"], ["sun", 5], ["shade", 1], ["sun", 7], ["shade", 3]]
    book = workbook(first=[["a", "b"], [1, 2], [2, 5]], second=crops, cache=crops)
    book["cache"].sheet_state = "veryHidden"
    book.save("t.xlsx")
    assert lsrl.fit("t.xlsx", x="plot", y="crop").predict(["shade", "sun"]) == approx([2, 6])
    book["cache"].sheet_state = "visible"
    book.save("t.xlsx")
    with pytest.raises(lsrl.DataError, match="Several sheets"):
        lsrl.fit("t.xlsx", x="plot", y="crop")


@pytest.mark.parametrize("code", ["h:mm", "hh:mm:ss", "[h]:mm"])
@pytest.mark.parametrize("hours", [(6, 18, 24, 30, 60, 1700), (25, 30, 48)])
def test_hours_run_past_a_day(code, hours):
    book = workbook(only=[["x", "y"], *([each / 24, each] for each in hours)])
    for cell in book.active["A"][1:]:
        cell.number_format = code
    book.save("t.xlsx")
    fitted = lsrl.fit("t.xlsx")
    assert (fitted.slope, fitted.intercept) == approx((1 / 3600, 0), abs=1e-9)


def test_reais_have_decimal_commas():
    assert fit('x,y\n1,"R$ 1.200,50"\n2,"R$ 2.400,50"\n').slope == 1200
    for separator in ";,\t":
        text = "x,y\n1,R$ 1.200\n2,R$ 2.400\n".replace(",", separator)
        with pytest.raises(lsrl.DataError, match="decimal"):
            fit(text)
        assert fit(text, read=lsrl.ReadOptions(decimal="comma")).slope == 1200


@pytest.mark.parametrize("code", ['"R$" #,##0.00', "[$R$-416] #,##0.00", r"\R\$ 0"])
def test_a_workbooks_reais_are_not_dollars(code):
    book = workbook(only=[["x", "y"], [1, 5], [2, 7]])
    for cell in book.active["B"][1:]:
        cell.number_format = code
    book.save("t.xlsx")
    assert lsrl.fit("t.xlsx").to_dict()["units"]["y"] == "R$"


@pytest.mark.parametrize("names", [{}, {"x": "Exam 1", "y": "Exam 2"}])
def test_a_number_that_tells_two_labels_apart_is_no_value(names):
    fitted = fit("Exam 1 62 70 75\nExam 2 68 71 79\n", **names)
    assert (fitted.n, fitted.slope) == (3, approx(69 / 86))


def test_a_number_that_may_end_a_label_is_asked_about():
    with pytest.raises(lsrl.DataError, match="part of its name"):
        fit("Quiz 1 62 70 75\nExam 2 68 71 79\n")
    assert fit("Quiz 1 62 70 75\nExam 2 68 71 79\n", read=lsrl.ReadOptions(separator="spaces")).n == 4
    assert fit("Day 1 30 60\nHeight 2 60 120\n").n == fit("Quiz 3 5 7\nExam 4 6 8\n").n == 3


@pytest.mark.parametrize("separator", [" ", ",", "\t"])
@pytest.mark.parametrize("names", [{}, {"x": "x", "y": "y"}])
@pytest.mark.parametrize(
    "text",
    [
        "x 1 2 3 4\ny 2 4 5 4\n\nx 5\ny 5\n",
        "x 1 2 3 4\ny 2 4 5 4\n5\n5\n",
        "x 1 2 3 4\ny 2 4 5 4\nx (cont.) 5\ny (cont.) 5\n",
        "x 1 2 3 4\ny 2 4 5 4\nx 5 1 2 3\ny 5 2 4 5\nx 4 5\ny 4 5\n",
        "x 1 2 3 4 5\ny 2 4 5 4 5\n\n1 2 3 4 5\n2 4 5 4 5\n",
        "x 1 2 3 4 5\ny 2 4 5 4 5\n 1 2 3 4 5\n 2 4 5 4 5\n",
        "x 1 2 3 4 5 1\n2 3 4 5\ny 2 4 5 4 5 2\n4 5 4 5\n",
        "x 1 2 3 4 5\ny 2 4 5 4 5\n" * 8,
    ],
)
def test_a_table_across_the_page_may_go_on_below(text, names, separator):
    fitted = fit(text.replace(" ", separator), **names)
    assert (fitted.slope, 2 * fitted.n) == (0.6, sum(map(str.isdigit, text)))


def test_blocks_of_unequal_rows_are_refused_and_groups_are_no_blocks():
    with pytest.raises(lsrl.DataError, match="lengths differ"):
        fit("x 1 2 3 4 5\ny 2 4 5 4\nx 6 7\ny 5 6 7\n")
    assert fit("a,1,2\nb,2,4\na,3,5\nb,4,4\na,5,5\n").slope == 0.6
    assert fit("g,p,q,r,s\na,1,2,0,0\nb,2,4,0,0\na,3,6,0,0\nb,4,8,0,0\n", x="@2", y="@3").slope == 2


@pytest.mark.parametrize(
    "twice",
    [
        ("--degree", 1, "--degree", 2),
        ("--weights", "x", "--weights", "y"),
        ("--decimal", "point", "--decimal", "comma"),
        ("--baseline", "g=a", "--baseline", "G=b"),
    ],
)
def test_an_option_given_twice_is_refused(twice, cli, students):
    ran = cli("fit", students, *twice)
    assert ran.status == 2 and f"{twice[0]} is given twice" in ran.err


def test_an_option_may_repeat_its_value(cli, students):
    assert cli("fit", students, "--degree", 1, "--degree", 1).status == 0
