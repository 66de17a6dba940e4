"""The page's views, through its forms. Figures for the running example were worked as fractions."""

import gzip
import io
import re

import numpy as np
import openpyxl
import pytest
from forms import CLIENT, HEIGHTS, SIZES, STUDENTS, SUMMARY, Answer, upload

from lsrl.teach.practice import make_worksheet


def test_a_pasted_table_gets_the_checklist_and_shows_how_it_was_read():
    page = Answer(text=STUDENTS)
    assert page.slope == pytest.approx(1480 / 903, abs=0.001)
    assert "2 columns, split at tabs" in page.text
    assert all(step in page.text for step in ("1. Plot", "4. Meaning", "7. Range", "Residuals and checks"))
    assert "std error" not in page.text
    assert "std error" in Answer(text=STUDENTS, inference="on").text
    assert "The working" in Answer(text=STUDENTS, steps="on").text


@pytest.mark.parametrize("gap", [",", ", ", " ", "\n", "\t", "; "])
def test_lists_may_be_separated_in_any_usual_way(gap):
    page = Answer(source="lists", list_x=gap.join(map(str, SIZES)), list_y=gap.join(map(str, HEIGHTS)))
    assert page.slope == pytest.approx(1480 / 903, abs=0.001)
    assert "Row 1: x = 6, y = 64" in page.html


def test_summary_numbers_give_the_line_and_a_residual():
    page = Answer(**SUMMARY, predict="10", observed="80")
    assert "predicted y = 62.5 + 1.25 × x" in page.text
    assert "the residual is +5" in page.text


def test_a_compressed_file_in_another_encoding_is_read():
    page = upload(gzip.compress("Größe;Preis\n1,5;3\n2,5;5\n3,5;7\n".encode("utf-16")), "data.csv.gz")
    assert page.slope == 2
    assert "Größe" in page.text


def test_a_workbook_with_two_tables_asks_for_the_sheet():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for title, slope in (("spring", 2), ("autumn", 3)):
        sheet = book.create_sheet(title)
        for row in [("a", "b"), *((x, slope * x) for x in range(5))]:
            sheet.append(row)
    book.save(stream)
    assert "Choose one with “Sheet”" in upload(stream.getvalue()).errors["sheet"]
    assert upload(stream.getvalue(), sheet="autumn").slope == 3


def test_a_filtered_workbook_asks_about_its_hidden_rows():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in [("a", "b"), (1, 2), (2, 4), (3, 6), (4, 0)]:
        book.active.append(row)
    book.active.auto_filter.ref, book.active.row_dimensions[5].hidden = "A1:B5", True
    book.active.auto_filter.add_filter_column(0, ["1", "2", "3"])
    book.save(stream)
    assert "“Hidden rows”" in upload(stream.getvalue()).errors["hidden"]
    assert upload(stream.getvalue(), hidden="skip").slope == 2


def test_insisting_holds_for_one_value_only():
    assert "Refused at 20" in Answer(text=STUDENTS, predict="20").text
    insisted = Answer(text=STUDENTS, predict="20", do="insist")
    assert "86.63 inches, extrapolated" in insisted.text
    assert "Refused at 30" in Answer(text=STUDENTS, predict="30", insisted=insisted.values["insisted"]).text


def test_a_prediction_may_have_a_thousands_separator():
    assert "is 2,400" in Answer(text="a,b\n1000,2000\n2000,4000\n3000,6000", predict="1,200").text


def test_a_row_left_out_stays_on_the_plot_with_both_lines():
    page = Answer(text=STUDENTS, do="toggle 9")
    assert page.slope == pytest.approx(np.polyfit(SIZES[:-1], HEIGHTS[:-1], 1)[0], abs=0.001)
    assert "all rows: predicted height = 53.85 + 1.639 × shoe size" in page.text
    assert "Row 9: shoe size = 12, height = 74 inches, left out" in page.html
    assert Answer(text=STUDENTS, exclude="9", do="toggle 9").values["exclude"] == ""


def test_swapping_gives_the_other_regression_and_a_unit_follows_its_column():
    unit = next(name for name in Answer(text=STUDENTS).values if name.startswith("unit_"))
    page = Answer(text=STUDENTS, do="swap", **{unit: "US"})
    assert page.slope == pytest.approx(185 / 336, abs=0.001)
    assert "shoe size (US) against height (inches)" in page.text


def test_choices_made_for_one_table_are_not_applied_to_another():
    kept = Answer(text=STUDENTS, x="@2", y="@1", exclude="9")
    assert kept.then(text="a,b\n1,2\n2,4\n3,6").slope == 2


@pytest.mark.parametrize(
    ("example", "button", "outcome"),
    [
        ("bacteria", "Fit the log of colony count", "predicted ln(colony count) ="),
        ("tutoring", "Split by course", "A line for each course"),
        ("cars", "Compare without row 18", "without 1 row: predicted price"),
    ],
)
def test_advice_comes_as_a_button_and_not_as_an_option_to_type(example, button, outcome):
    page = Answer(example=example)
    assert "invented" in page.text
    assert "--" not in page.text
    assert outcome in Answer(example=example, do=page.action(button)).text


def test_the_report_is_a_download_that_stands_alone():
    response = CLIENT.post("/", data={"text": STUDENTS, "predict": "9", "do": "download report"})
    assert response.headers["Content-Disposition"].startswith("attachment")
    assert "68.60 inches" in response.text
    assert not re.search(r'(src|href)="(?!data:)', response.text)


@pytest.mark.parametrize(
    ("fields", "name", "words"),
    [
        ({"do": "analyse"}, "text", "nothing here"),
        ({"text": "just some words"}, "text", "your table"),
        ({"text": "a,b\n1,2\n2,x7\n3,4\n4,5\n5,7"}, "text", "“Rows to leave out”"),
        ({"text": "a,b\n1,2\n1,3\n1,4"}, "x", "does not vary"),
        ({"text": "a,b\n0,2\n1,3\n2,5", "log_x": "on"}, "log_x", "log"),
        ({"text": "day,b\n01/02/2024,2\n02/03/2024,3\n03/04/2024,5"}, "date_order", "“Date order”"),
        ({"text": "a;b\n1;1,200\n2;2,300\n3;3,400"}, "decimal", "“Decimal mark”"),
        ({"text": STUDENTS, "x": "@1", "y": "@1"}, "y", "is x already"),
        ({"text": STUDENTS, "predict": "nine"}, "predict", "'nine'"),
        ({"text": STUDENTS, "predict": "1e308"}, "predict", "numbers below"),
        ({"text": "a,b\n1,1e200\n2,-1e200\n3,1e200"}, "y", "numbers below"),
        ({"text": STUDENTS, "degree": "2", "steps": "on"}, "steps", "working"),
        ({"text": STUDENTS, "observed": "70", "do": "predict"}, "predict", "residual"),
        ({"text": STUDENTS, "exclude": "40"}, "exclude", "not there"),
        ({"text": STUDENTS, "exclude": "four"}, "exclude", "row numbers"),
        ({"text": STUDENTS, "header_row": "-1"}, "header_row", "whole number"),
        ({"text": STUDENTS, "header_row": "99"}, "header_row", "row 99"),
        ({"text": STUDENTS, "do": "review sentence"}, "sentence", "empty"),
        ({"source": "lists", "list_x": "1 2 3", "list_y": "4 5"}, "list_y", "x has 3 values and y has 2"),
        ({"source": "lists", "list_x": "1 two 3", "list_y": "4 5 6"}, "list_x", "Value 2, 'two'"),
        (SUMMARY | {"r": "2"}, "r", "between -1 and 1"),
        (SUMMARY | {"sd_y": "-1"}, "sd_y", "above zero"),
        (SUMMARY | {"mean_y": "", "do": "analyse"}, "mean_y", "needs this"),
        (SUMMARY | {"n": "1"}, "n", "at least 2"),
        (SUMMARY | {"low": "7", "high": "9"}, "low", "inside its range"),
    ],
)
def test_an_error_appears_beside_its_field_and_what_was_typed_is_kept(fields, name, words):
    page = Answer(**fields)
    assert list(page.errors) == [name]
    assert words in page.errors[name]
    assert "--" not in page.errors[name]
    assert all(text in page.html for field, text in fields.items() if field != "do")


def test_a_reading_option_settles_what_the_reader_asked():
    assert Answer(text="a;b\n1;1,200\n2;2,300\n3;3,400", decimal="point").slope == 1100


def test_text_is_kept_while_its_field_is_out_of_sight():
    assert Answer("/practise", text=STUDENTS, predict="9").values["predict"] == "9"


def test_a_large_table_is_fitted_whole_and_plotted_in_part():
    page = Answer(text="a,b\n" + "".join(f"{x},{3 * x + x % 7}\n" for x in range(3000)))
    assert "3,000 rows of your table" in page.text
    assert "The plot shows 1,000 of the 3,000 rows" in page.text


def test_the_board_gets_its_least_squares_line_from_the_server():
    state = {"x": SIZES, "y": HEIGHTS, "x_ends": [0, 10], "heights": [50, 70]}
    reply = CLIENT.post("/fit/line", json=state).json
    assert reply["yours"] == "predicted y = 50 + 2 × x"
    assert reply["heights"] == pytest.approx([48628 / 903, 63428 / 903])
    assert reply["least"] == pytest.approx(84 * (1 - 34225 / 37926))


@pytest.mark.parametrize("change", [{"x": [1] * 8}, {"x": "data.csv"}, {"y": [None] * 8}, {"x_ends": [1, 1]}])
def test_the_board_explains_points_that_have_no_line(change):
    state = {"x": SIZES, "y": HEIGHTS, "x_ends": [0, 10], "heights": [50, 70]}
    assert list(CLIENT.post("/fit/line", json=state | change).json) == ["error"]


def test_practice_marks_an_answer_against_the_table_that_it_shows():
    sheet = {"seed": "7", "topic": "correlation"}
    r = np.corrcoef(np.array(make_worksheet(7).table.rows, float).T)[0, 1]
    field = next(name for name in Answer("/practise", **sheet).values if name.startswith("answer_"))
    sheet["do"] = f"check {field}"
    assert "1 of 1 numeric answers right" in Answer("/practise", **sheet, **{field: f"{r:.3f}"}).text
    wrong = Answer("/practise", **sheet, **{field: f"{-r:.3f}"})
    assert "Not yet. The size is right, but the sign is not." in wrong.text
    assert f"{r:.3f}" in wrong.then(do=f"key {field}").text
    assert "whole number" in Answer("/practise", seed="seven").errors["seed"]


@pytest.mark.parametrize(
    "text",
    [
        "y = 53.85 + 1.64x",
        "LinReg\ny=ax+b\na=1.64\nb=53.85",
        "Predictor Coef SE Coef T P\nConstant 53.85 2.009 26.80 0.000\nSize 1.64 0.22 7.45 0.000",
    ],
)
def test_pasted_output_is_read_as_a_line(text):
    page = Answer(text=text, predict="10")
    assert (page.slope, page.errors) == (1.64, {})
    assert "is 70.25" in page.text


def test_an_equation_above_a_table_is_only_its_title_and_unclear_output_says_why():
    assert Answer(text="y = 1 + 2x\n" + STUDENTS).slope == pytest.approx(1480 / 903, abs=0.001)
    assert "whether a or b" in Answer(text="LinReg\na=2\nb=3").errors["text"]


def test_an_answer_to_another_question_is_not_passed():
    sheet = {"seed": "41", "topic": "meaning"}
    field = re.search(r'name="(answer_\w+)"', Answer("/practise", **sheet).html)[1]
    other = make_worksheet(41, topics=["meaning"]).questions[1].answer
    page = Answer("/practise", **sheet, **{field: other}, do=f"check {field}")
    assert "The question is about the slope" in page.text
    assert "Missing: the direction" in page.text
