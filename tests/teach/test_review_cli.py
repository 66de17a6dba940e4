"""lsrl review"""

import csv
import json
from pathlib import Path

import pytest

CLAIM = "90% of the points lie on the line."
ROWS = [
    ["name", "answer"],
    ["A", CLAIM],
    ["B", "r is 0.95; strong, positive, and linear.\nIt doesn't show cause."],
    ["=1+1", "=HYPERLINK(1)"],
    ["D", ""],
    ["E", "long " * 2000],
]
STATUSES = ["mistakes", "none_found", "not_understood", "blank", "too_long"]


def write(rows, separator=","):
    with Path("answers.csv").open("w", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows(rows)
    return "answers.csv"


def test_the_fit_may_be_a_file_a_saved_model_a_summary_or_an_equation(cli, students):
    cli("fit", students, "--save", "model.json")
    for source in (
        [students, "-x", "shoe size", "-y", "height"],
        ["model.json"],
        ["--r", 0.95, "--mean-x", 9, "--sd-x", 2, "--mean-y", 68, "--sd-y", 3],
        ["--slope", 1.64, "--intercept", 53.85, "--r-squared", 0.9],
    ):
        ran = cli("review", *source, CLAIM, "--json")
        assert (ran.status, [each["kind"] for each in json.loads(ran.out)["mistakes"]]) == (
            0,
            ["points_on_line"],
        )
    assert "90.2% of the variation in height" in cli("review", students, CLAIM).text


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_column_of_answers_is_reviewed_row_by_row(cli, students, separator):
    ran = cli("review", students, "--answers", write(ROWS, separator), "--column", "Answer", "--json")
    answers = json.loads(ran.out)["answers"]
    assert [(each["row"], each["status"]) for each in answers] == list(zip(range(2, 7), STATUSES))


def test_a_workbook_and_a_lone_column_are_read(cli, students):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in ROWS[:3]:
        book.active.append(row)
    book.save("answers.xlsx")
    assert (
        "1 partial, 1 wrong"
        in cli("review", students, "--answers", "answers.xlsx", "--column", "answer").text
    )
    Path("lone.txt").write_text(f"answer\nWell, {CLAIM}\nr is 0.95, so it is strong.\n")
    assert "1 partial, 1 wrong" in cli("review", students, "--answers", "lone.txt").text


def test_each_of_several_columns_is_marked_against_its_own_question(cli, students):
    write([["name", "a", "b"], ["A", "size and height: strong, positive, linear", "Yes, r proves it."]])
    both = ["--answers", "answers.csv", "--column", "a", "--column", "b"]
    ran = cli(
        "review", students, *both, "--about", "association", "--about", "cause", "--json", "-o", "out.csv"
    )
    answers = json.loads(ran.out)["answers"]
    assert [(each["column"], each["grade"]) for each in answers] == [("a", "complete"), ("b", "wrong")]
    (row,) = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert (row["a grade"], row["b grade"]) == ("complete", "wrong")
    assert "once for each --column" in cli("review", students, *both, *["--about", "slope"] * 3).err


def test_the_written_table_keeps_every_row_and_runs_no_formula(cli, students):
    assert (
        cli("review", students, "--answers", write(ROWS), "--column", "answer", "-o", "out.csv").status == 0
    )
    with Path("out.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["status"] for row in rows] == STATUSES
    assert (rows[0]["mistakes"], rows[2]["name"], rows[2]["answer"]) == (
        "points_on_line",
        "'=1+1",
        "'=HYPERLINK(1)",
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give the fit and then the answer"),
        (["the", "slope", "is", "2"], "quotation marks"),
        ([CLAIM, "--slope", 2], "in one way"),
        ([CLAIM, "-o", "out.csv"], "goes with --answers"),
        (["--answers", "answers.csv"], "--column"),
        (["--answers", "answers.csv", "--column", "anser"], "Did you mean 'answer'"),
        (["--answers", "absent.csv"], "Cannot read"),
        (["--answers", "answers.csv", "--column", "answer", "-o", "answers.csv"], "answers.csv"),
    ],
)
def test_bad_usage_names_its_cause(cli, students, arguments, cause):
    write(ROWS)
    ran = cli("review", students, *arguments)
    assert ran.status in (1, 2) and cause in ran.err and not ran.out


@pytest.mark.parametrize("rows", ["1,Big feet, tall people.\n2,a, b\n", "A,r is 1\nB,r is 2\nC,Well, no\n"])
def test_an_unquoted_comma_is_refused_rather_than_cutting_an_answer_short(cli, students, rows):
    Path("answers.csv").write_text("student,answer\n" + rows)
    ran = cli("review", students, "--answers", "answers.csv", "--column", "answer")
    assert ran.status == 1 and "quotation marks" in ran.err
