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
        "L1 = {1,2,3,4,5}\nL2 = {2,4,5,4,5}",
        "x <- c(1, 2, 3, 4, 5)\ny <- c(2, 4, 5, 4, 5)",
        "x = [1 2 3 4 5];\ny = [2 4 5 4 5];",
    ],
)
def test_points_and_lists_in_brackets(text):
    Path("typed.txt").write_text(text)
    assert lsrl.fit("typed.txt").slope == approx(0.6)


def test_debts_in_brackets_are_not_points():
    Path("debts.txt").write_text("(1,200)\t(2,400)\n(2,200)\t(4,400)\n(3,200)\t(6,400)\n")
    assert lsrl.fit("debts.txt", read=lsrl.ReadOptions(decimal="point")).slope == approx(2)


def test_points_that_may_mark_thousands_are_asked_about():
    Path("area.tsv").write_text("area\trent\n1.200\t9\n950\t7\n1.500\t11\n")
    with pytest.raises(lsrl.DataError, match="--decimal"):
        lsrl.fit("area.tsv")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("-y", "height", "-y", "shoe size"), "each take one column"),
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
