"""Values and small tables, as people type them."""

import json
from pathlib import Path

import pytest
from pytest import approx

import lsrl

EQUATION = ("from-equation", "--slope", 2, "--intercept", 1, "--json")


def asked(ran):
    return json.loads(ran.out)["predictions"][0]["x"]


@pytest.mark.parametrize(("text", "value"), [("100,000", 100_000), ("1,200.5", 1200.5), ("−2", -2)])
def test_a_value_is_read_as_a_textbook_prints_it(cli, text, value):
    assert asked(cli(*EQUATION, "--predict", text)) == value


@pytest.mark.parametrize("text", ["2,3", "3400,3460", "2,3,4", "nine"])
def test_a_list_is_not_taken_for_one_number(cli, text):
    ran = cli(*EQUATION, "--predict", text)
    assert (ran.status, f"Cannot read '{text}'" in ran.err, "row" in ran.err) == (1, True, False)


def test_a_value_may_be_written_as_the_data_was(cli):
    Path("eu.csv").write_text("x;y\n1,5;2\n2,5;4\n3,5;5\n")
    assert asked(cli("fit", "eu.csv", "--predict", "2,3", "--json")) == 2.3
    lsrl.fit("eu.csv").save("eu.json")
    assert asked(cli("predict", "eu.json", "2,3", "--json")) == 2.3
    Path("us.csv").write_text("day,y\n01/13/2024,2\n02/14/2024,4\n03/15/2024,5\n")
    assert asked(cli("fit", "us.csv", "--predict", "02/03/2024", "--json")) == "2024-02-03"


def test_figures_may_have_a_true_minus_a_comma_or_a_percent_sign(cli):
    ran = cli("from-equation", "--slope", "−2", "--intercept", "38,257", "--r-squared", "64%", "--json")
    assert [json.loads(ran.out)[key] for key in ("slope", "intercept", "r")] == [-2, 38_257, -0.8]


@pytest.mark.parametrize(
    "text",
    [
        "(1,2)\n(2,4)\n(3,5)\n(4,4)\n(5,5)",
        "hours, score\n(1, 2), (2, 4), (3, 5), (4, 4) and (5, 5).",
        "(1.0, 2), (2, 4)\n(3, 5), (4, 4) , (5 , 5)",
        "L1 = {1,2,3,4,5}\nL2 = {2,4,5,4,5}",
        "x <- c(1, 2, 3, 4, 5)\ny <- c(2, 4, 5, 4, 5)",
        "x = [1 2 3 4 5];\ny = [2 4 5 4 5];",
    ],
)
def test_points_and_lists_in_brackets(text):
    Path("typed.txt").write_text(text)
    assert lsrl.fit("typed.txt").slope == approx(0.6)


@pytest.mark.parametrize(
    "text",
    [
        "(1,200)\t(2,400)\n(2,200)\t(4,400)\n(3,200)\t(6,400)\n(950)\t(1,900)\n(400)\t(800)",
        "a b\n(1,200.50) (2,401.00)\n(2,200.00) (4,400.00)\n(3,000.00) (6,000.00)",
        "a;b\n(1,5);(3,0)\n(2,5);(5,0)\n(3,5);(7,0)",
        "(1, 2,000.5), (2, 2,002.5), (3, 2,004.5)",
        "(100) (200)\n(200) (400)\n(300) (600)",
        "x = [1,000.5, 2,000, 3,000]\ny = [2,001.0, 4,000, 6,000]",
    ],
)
def test_debts_in_brackets_are_not_points_nor_are_thousands_two_values(text):
    Path("debts.txt").write_text(text)
    assert lsrl.fit("debts.txt").slope == approx(2)


def test_points_that_may_mark_thousands_are_asked_about():
    Path("area.tsv").write_text("area\trent\n1.200\t9\n950\t7\n1.500\t11\n")
    with pytest.raises(lsrl.DataError, match="decimal="):
        lsrl.fit("area.tsv")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("-y", "height", "-y", "shoe size"), "takes one column"),
        (("--plot-kind", "residuals"), "goes with --plot"),
        (("--predict", 7, 9), "Repeat it for more: --predict 9"),
        (("--save", "-"), "needs a file's name"),
    ],
)
def test_nothing_that_is_typed_is_ignored(cli, students, arguments, cause):
    ran = cli("fit", students, *arguments)
    assert (ran.status, cause in ran.err) == (2, True)


@pytest.mark.parametrize(
    "command", [("calibrate",), ("compare", "m.json"), ("review", "--text", "r is 0.95")]
)
@pytest.mark.parametrize("option", [("--degree", 2), ("--y-unit", "cm"), ("--sheet", "a")])
def test_a_saved_model_cannot_be_changed(cli, students, command, option):
    lsrl.fit(students).save("m.json")
    ran = cli(command[0], "m.json", *command[1:], *option)
    assert (ran.status, f"{option[0]} does not go with a saved model" in ran.err) == (2, True)


def test_a_scored_european_file_has_one_decimal_mark_in_the_models_columns(cli):
    lsrl.fit({"ad spend": [1000, 2000], "y": [1, 3]}).save("m.json")
    Path("eu.csv").write_text("ad spend;share\n1.500;0,5\n1.250,5;0,25\n")
    assert [line[:8] for line in cli("predict", "m.json", "eu.csv", "-o", "-").out.splitlines()[1:]] == [
        '1500.0,"',
        '1250.5,"',
    ]


def test_a_saved_model_reads_values_as_its_fit_did(cli):
    Path("de.csv").write_text("x;y\n0,5;1\n900;2\n2.000;3\n")
    lsrl.fit("de.csv").save("de.json")
    assert [asked(cli("predict", "de.json", x, "--json")) for x in ("1,500", "1.500", "0.750")] == [
        1.5,
        1500,
        0.75,
    ]
    Path("new.csv").write_text("x\n1.500\n")
    assert "--decimal" in cli("predict", "de.json", "new.csv").err
    lsrl.fit({"day": ["13/01/2024", "14/06/2024"], "y": [1, 2]}).save("days.json")
    assert asked(cli("predict", "days.json", "03/04/2024", "--json")) == "2024-04-03"


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["Jan 10", "Jan 11", "Jan 12", "Jan 13"], "a month and a day"),
        (["22:00:00", "23:00:00", "00:00:00", "01:00:00"], "pass midnight at '00:00:00'"),
    ],
)
def test_times_that_would_be_misread_are_refused(cells, cause):
    with pytest.raises(lsrl.DataError, match=cause):
        lsrl.fit({"when": cells, "y": [4, 3, 2, 1]})


def test_brackets_in_a_header_may_hold_a_role_or_a_condition_and_not_a_unit():
    fit = lsrl.fit({"Absorbance (595 nm) (y)": [2, 4, 5], "Dose (x)": [1, 2, 3]})
    assert fit.slope == 1.5
    assert lsrl.fit({"x": [1, 2, 3], "A (595 nm)": [2, 4, 5]}).to_dict()["units"] == {}
