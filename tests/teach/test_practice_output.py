"""Worksheets as files, and the command that makes them."""

import csv
import html
import io
import json
import re
from statistics import linear_regression

import pytest

import lsrl


def test_a_worksheet_has_every_question_and_only_its_key_has_the_answers():
    made = lsrl.practice(seed=2, count=2)
    sheet, key = html.unescape(made.html()), html.unescape(made.html(key=True))
    for question in (question for worksheet in made.worksheets for question in worksheet.questions):
        assert question.prompt in sheet
        assert f">{question.answer}<" in key
        assert f">{question.answer}<" not in sheet
    assert 'class="fitted"' in key
    assert sheet.count('class="fitted"') == sheet.count('aria-label="Residual plot') == 2  # their lines at 0
    assert "Answer" not in made.markdown() + str(made)
    assert made.markdown(key=True).count("**Answer:**") == sum(len(w.questions) for w in made.worksheets)


def test_a_worksheet_has_points_and_a_name_line_in_every_format():
    made = lsrl.practice(seed=2, topics=["line", "meaning"])
    for text in (str(made), made.markdown(), made.html()):
        words = " ".join(text.split())
        assert (words.count("(1 point)"), words.count("(2 points)"), "Name" in text) == (2, 2, True)
    assert "of 6 points" in str(made)


def test_the_compact_key_has_each_worksheets_numbers(cli):
    ran = cli("practice", "--seed", 3, "--count", 4, "--topics", "line", "--compact-key")
    listed = re.findall(r"\(1\) (\S+) \(2\) (\S+)", ran.text.replace(",", ""))
    for pair, sheet in zip(listed, lsrl.practice(seed=3, count=4, topics="line").worksheets, strict=True):
        line = linear_regression(*([float(cell) for cell in each] for each in zip(*sheet.table.rows)))
        assert list(map(float, pair)) == pytest.approx(line, rel=0.01)


def test_the_plot_has_each_point_where_the_table_puts_it():
    made = lsrl.practice(seed=4, topics=["plot"])
    drawn = zip(*re.findall(r'<circle cx="(\S+)" cy="(\S+)"', made.html()))
    for values, positions, direction in zip(zip(*made.worksheets[0].table.rows), drawn, (1, -1), strict=True):
        values, positions = list(map(float, values)), list(map(float, positions))
        scale, offset = linear_regression(values, positions)
        assert scale * direction > 0
        assert positions == pytest.approx([offset + scale * value for value in values], abs=0.1)


def test_the_saved_data_fit_to_the_keys_line(cli, tmp_path):
    assert cli("practice", "--seed", 1, "--count", 2, "--output", "quiz").status == 0
    key = (tmp_path / "quiz" / "keys.md").read_text()
    for seed in (1, 2):
        assert lsrl.fit(tmp_path / "quiz" / f"data-{seed}.csv").equation in key
    assert len(list((tmp_path / "quiz").iterdir())) == 8


def test_several_tables_print_as_one_csv(cli):
    rows = list(
        csv.reader(io.StringIO(cli("practice", "--seed", 0, "--count", 2, "--n", 5, "--format", "csv").out))
    )
    assert rows[0] == ["worksheet", "x name", "y name", "x", "y"]
    assert [row[:2] for row in rows[1:]] == [["0", "study time (hours)"]] * 5 + [["1", "age (years)"]] * 5


def test_names_stay_text_in_every_format():
    names = {"x": "=1+<script>*a*|\x1b[31m", "y": "```[b](c) $d$"}
    made = lsrl.practice(x=[1, 2, 3, 4, 6], y=[-2, 4, 5, 4, 7], names=names, seed=0)
    assert "<script>" not in made.html(key=True) + made._repr_html_()
    assert "\x1b" not in str(made) + made.markdown(key=True) + made.csv() + made.html()
    prose = re.sub(r"(?ms)^(`{3,})text$.*?^\1$", "", made.markdown(key=True))
    assert r"=1+\<script\>\*a\*\|" in prose
    assert not re.search(r"(?<!\\)[<`$\[]", prose)
    header, first, *_ = csv.reader(io.StringIO(made.csv()))
    assert header[0].startswith("'=")
    assert first == ["1", "-2"]


def test_the_teachers_table_is_never_overwritten(cli, students, tmp_path):
    (tmp_path / "data-1.csv").write_bytes(students.read_bytes())
    ran = cli("practice", "data-1.csv", "--seed", 1, "--output", ".")
    assert (ran.status, [path.name for path in tmp_path.iterdir()]) == (2, ["data-1.csv"])
    assert (tmp_path / "data-1.csv").read_bytes() == students.read_bytes()


def test_a_random_seed_is_reported_and_reproduces_the_worksheet(cli):
    first = cli("practice", "--topics", "line,meaning")
    seed = re.search(r"--seed (\d+)", first.err)[1]
    assert cli("practice", "--topics", "line,meaning", "--seed", seed).out == first.out
    assert max(map(len, first.out.splitlines())) <= 80


def test_json_has_the_running_examples_figures(cli, students):
    (worksheet,) = json.loads(cli("practice", students, "--seed", 0, "--json").out)["worksheets"]
    asked = {question["kind"]: question for question in worksheet["questions"]}
    assert asked["slope"]["value"] == pytest.approx(1480 / 903)
    assert asked["reverse_slope"]["value"] == pytest.approx(185 / 336)
    assert asked["intercept"]["low"] < 68.5 - 1.64 * 8.94 < asked["intercept"]["high"]


def test_the_command_lists_contexts_and_names_what_is_wrong(cli, tmp_path):
    assert "used-cars age price negative" in cli("practice", "--list").text
    assert "Give its file" in cli("practice", "-x", "size").err
    (tmp_path / "taken").touch()
    assert "Cannot make the folder taken" in cli("practice", "--output", "taken").err
