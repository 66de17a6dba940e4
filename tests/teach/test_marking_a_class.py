"""lsrl mark. The students' numbers are worked from their printed tables by the standard library."""

import csv
import json
from pathlib import Path
from statistics import linear_regression

import pytest

import lsrl

LINE = ("--topics", "line")


def write(rows, name="form.csv"):
    with Path(name).open("w", newline="") as stream:
        csv.writer(stream).writerows(rows)
    return name


def read(path):
    with Path(path).open(newline="", encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))


def line_of(seed):
    rows = lsrl.practice(seed=seed, topics="line").worksheets[0].table.rows
    return [f"{each:.5g}" for each in linear_regression(*([float(c) for c in col] for col in zip(*rows)))]


def test_a_class_of_30_with_different_sheets_is_marked_by_one_command(cli):
    sheets = lsrl.practice(seed=100, count=30).worksheets
    headers = [f"{number}. Your answer" for number in range(1, len(sheets[0].questions) + 1)]
    rows = [
        [f"Student {at}", sheet.seed, *(q.answer for q in sheet.questions)] for at, sheet in enumerate(sheets)
    ]
    for row in rows[:4]:
        row[4] = str(-float(line_of(row[1])[0]))
    rows[4][2], rows[5][2] = "", "see my sketch"
    form = write([["Timestamp", "Name", "Worksheet number", *headers], *(["9:15", *row] for row in rows)])
    ran = cli("mark", form, "--output", "marked", "--json")
    answers = [each for student in json.loads(ran.out)["students"] for each in student["answers"]]
    assert len(answers) == 30 * len(headers)
    assert {each["grade"] for each in answers} == {"complete", "wrong", "blank", "unsure"}
    lost = [int(row["out_of"]) - float(row["points"]) for row in read("marked/gradebook.csv")]
    assert lost == [1] * 4 + [2] * 2 + [0] * 24
    description, _, slope, *_ = read("marked/questions.csv")
    assert (description["complete"], description["blank"], description["unsure"]) == ("28", "1", "1")
    assert (slope["wrong"], slope["commonest_slips"]) == ("4", "Wrong sign (4)")
    assert [(row["student"], row["answer"]) for row in read("marked/unsure.csv")] == [
        ("Student 5", "see my sketch")
    ]
    slips = Path("marked/slips.html").read_text()
    assert (slips.count("<article"), slips.count("but the sign is not")) == (30, 4)


def test_a_workbook_with_one_seed_for_all_and_numbers_in_its_cells(cli):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in (["ID", "First name", "Last name", "Q1", "Q2"], [1, "Student", "1", *map(float, line_of(7))]):
        book.active.append(row)
    book.save("form.xlsx")
    assert "Student 1 7 2 0" in cli("mark", "form.xlsx", "--seed", 7, *LINE).text


def test_worksheets_on_the_teachers_own_table(cli, students):
    form = write([["student", "slope", "intercept"], ["S1", "1.64", "83.15"]])
    ran = cli("mark", form, students, "--seed", 1, *LINE, "--json")
    assert [each["slip"] for each in json.loads(ran.out)["students"][0]["answers"]] == [
        None,
        "added_for_intercept",
    ]


def test_the_teacher_settles_the_unsure_answers_and_that_work_is_never_lost(cli):
    form = write([["name", "Q1"], ["=S1", "see my sketch"], ["S2", "as in class"]])
    command = ("mark", form, "--seed", 1, "--topics", "plot", "-o", "marked")
    cli(*command)
    assert [(row["Q1"], row["unsure"]) for row in read("marked/gradebook.csv")] == [("", "1")] * 2
    first, second = read("marked/unsure.csv")
    write([first.keys(), (first | {"grade": "Partial"}).values(), second.values()], "marked/unsure.csv")
    assert "--settled" in cli(*command).err
    for _ in range(2):
        assert cli(*command, "--settled", "marked/unsure.csv").status == 0
        assert [row["Q1"] for row in read("marked/gradebook.csv")] == ["1.0", ""]
    write([["name", "Q1"], ["S2", "as in class"], ["=S1", "see my sketch"]])
    assert "Keep the answers in the order" in cli(*command, "--settled", "marked/unsure.csv").err


def test_what_students_type_stays_text(cli):
    form = write([["name", "Q1", "Q2"], ["=1+1\x1b[31m<b>", "@SUM(A1)<script>", "<script>7"]])
    for _ in range(2):
        ran = cli("mark", form, "--seed", 1, "--topics", "plot,correlation", "-o", "marked")
    assert ran.status == 0 and "\x1b" not in ran.out
    assert read("marked/gradebook.csv")[0]["student"].startswith("'=1+1")
    assert read("marked/unsure.csv")[0]["answer"].startswith("'@SUM")
    slips = Path("marked/slips.html").read_text()
    assert "&lt;script&gt;7" in slips and "<script>" not in slips and "<b>" not in slips


def test_a_mistyped_seed_a_repeated_student_and_forgotten_topics_are_pointed_out(cli):
    row = ["S1", 8, "0.123", *line_of(7)]
    text = cli("mark", write([["name", "seed", "Q2", "Q3", "Q4"], row, row])).text
    assert "Hardly any number agrees with the key for S1" in text
    assert "more than one row for S1" in text and "give the --topics" in text


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["name", "Q1"], ["S1", "2"]], "--seed"),
        (
            [["seed", "Q1"], ["seven", "2"]],
            "Row 2 of form.csv was not marked. Its worksheet is given as 'seven'",
        ),
        ([["seed", "sheet", "Q1"], [1, 1, "2"]], "--seed-column"),
        ([["seed", "Q3"], [1, "2"]], "the worksheet has 2"),
        ([["seed", "Q1", "Question 1"], [1, "2", "2"]], "Two columns"),
        ([["seed", "reply"], [1, "2"]], "such as Q1"),
        ([["seed", "Q1"]], "form.csv"),
    ],
)
def test_a_form_that_cannot_be_marked_says_why(cli, rows, cause):
    ran = cli("mark", write(rows), *LINE)
    assert ran.status in (1, 2) and cause in ran.err and not ran.out


def test_the_form_is_never_overwritten(cli):
    form = write([["seed", "Q1"], [1, "2"]], "gradebook.csv")
    assert "would be overwritten" in cli("mark", form, *LINE, "-o", ".").err
    assert read(form) == [{"seed": "1", "Q1": "2"}]


def test_each_row_of_a_hand_in_file_gives_its_own_setting_and_topic(cli):
    table = lsrl.practice(seed=7, context="dogs", topics="line").worksheets[0].table
    slope = linear_regression(*([float(cell) for cell in column] for column in zip(*table.rows))).slope
    header = ["Name", "Worksheet", "Setting", "Topic", "Q1"]
    rows = [["A", 7, "dogs", "line", slope], ["B", 7, "", "line", line_of(7)[0]], ["C", 7, "", "plot", ""]]
    cli("mark", write([header, *rows]), "--output", "marked")
    assert [float(row["points"]) for row in read("marked/gradebook.csv")] == [1, 1, 0]
    assert [row["kind"] for row in read("marked/questions.csv")] == ["description", "slope"]
    with pytest.raises(lsrl.LsrlError, match=r"Row 2 .* no topic called 'algebra'"):
        lsrl.mark(write([header, ["A", 7, "", "algebra", 1]]), lsrl.practice(topics="line"))
    own = lsrl.practice(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5], topics="line")
    with pytest.raises(lsrl.LsrlError, match="invented data"):
        lsrl.mark(write([header, rows[0]]), own)


def points_of(marks):
    return {paper.student: [each.points for each in paper.responses] for paper in marks.papers}


def test_many_hand_ins_or_their_folder_make_one_gradebook_and_can_be_settled(cli):
    Path("class").mkdir()
    for seed in (1, 2, 3):
        row = [f"Student {seed}", seed, "", "plot line", "see my sketch", *line_of(seed)]
        write([["Name", "Worksheet", "Setting", "Topic", "Q1", "Q2", "Q3"], row], f"class/{seed}.csv")
    assert "Marks of 2 students" in cli("mark", "class/1.csv", "class/2.csv").text
    cli("mark", "class", "-o", "class/marked")
    first, second, third = read("class/marked/unsure.csv")
    rows = [first.keys(), first.values(), (second | {"grade": "c"}).values(), third.values()]
    write(rows, "class/marked/unsure.csv")
    ran = cli("mark", "class", "-o", "class/marked", "--settled", "class/marked/unsure.csv")
    assert ran.status == 0 and "not marked" not in ran.text
    assert [row["points"] for row in read("class/marked/gradebook.csv")] == ["2.0", "4.0", "2.0"]


def test_the_saved_options_stand_in_for_the_flags_and_the_table(cli, students):
    cli("practice", students, *LINE, "--story", "We measured our feet.", "--seed", 1, "--output", "quiz")
    assert "We measured our feet. The table gives" in Path("quiz/worksheets.md").read_text()
    form = write([["name", "seed", "Q1", "Q2"], ["Student 1", 1, "1.64", "53.85"]])
    for how in (["--options", "quiz"], ["--options", "quiz/options.json"], ["--table", students, *LINE]):
        assert "The mean is 2.0 of 2 points" in cli("mark", form, *how).text
    assert "cannot go with --options" in cli("mark", form, "--options", "quiz", *LINE).err
    assert "is not the options.json" in cli("mark", form, "--options", form).err


def test_a_bad_row_or_file_is_reported_and_the_rest_are_marked_with_their_other_columns():
    good = ["Student 1", "one@example.org", "03", "9", 7, *line_of(7)]
    rows = [
        good,
        ["Student 2", "", "", "", "seven", 1, 2],
        [*good, "stray", "cells"],
        ["Student 4", *good[1:]],
    ]
    form = write([["Name", "Email", "Period", "points", "Worksheet", "Q1", "Q2"], *rows])
    data = write([["x", "y"], [1, 2], [2, 3]], "data.csv")
    marks = lsrl.mark([form, data], lsrl.practice(topics="line"))
    assert points_of(marks) == {"Student 1": [1, 1], "Student 4": [1, 1]}
    assert [each[:14] for each in marks.not_marked] == ["Row 3 of form.", "Row 4 of form.", "No column of d"]
    assert marks.gradebook().columns[:4] == ["student", "Email", "Period", "points (form)"]
    assert marks.gradebook().row(0)[1:4] == ("one@example.org", "03", "9")


SLOPE, INTERCEPT = (
    "Find the slope of the least-squares line for",
    "Find the intercept of the least-squares line.",
)


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        (
            [
                "name",
                "id",
                "884211: Worksheet number",
                "0.0",
                f"884212: {SLOPE}…",
                "1.0",
                f"884213: {INTERCEPT}",
                "1.0",
            ],
            ["Student 1", 31, 7, 0, "slope", 0, "intercept", 0],
        ),
        (
            ["name", "worksheet", f"12: {INTERCEPT}", "1", "13: 1. The slope", "1", "n correct"],
            ["Student 1", 7, "intercept", 0, "slope", 0, 0],
        ),
        (
            [
                "Surname",
                "First name",
                "Grade/2.00",
                "Response 1",
                "Right answer 1",
                "Response 2",
                "Right answer 2",
            ],
            ["1", "Student", "-", "slope", "99", "intercept", "99"],
        ),
        (
            ["Last name", "First name", "Question 1", "Response 1", "Question 2", "Response 2"],
            ["1", "Student", INTERCEPT, "intercept", SLOPE, "slope"],
        ),
        (
            ["Timestamp", "Your name", SLOPE, f"{SLOPE} [Score]", INTERCEPT, f"{INTERCEPT} [Feedback]"],
            ["9:15", "Student 1", "slope", "0 / 1", "intercept", ""],
        ),
    ],
    ids=["Canvas", "Canvas with short ids", "Moodle", "Moodle with its questions", "Google Forms"],
)
def test_other_systems_exports_are_read(headers, cells):
    answers = dict(zip(("slope", "intercept"), line_of(7)))
    form = write([headers, [answers.get(cell, cell) for cell in cells]])
    assert points_of(lsrl.mark(form, lsrl.practice(topics="line"), seed=7)) == {"Student 1": [1, 1]}
