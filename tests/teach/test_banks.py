"""Question banks for Moodle and Canvas. Numbers are worked from each question's own printed table."""

import base64
import csv
import html
import io
import re
import zipfile
from pathlib import Path
from statistics import linear_regression
from xml.etree.ElementTree import fromstring

import pytest

import lsrl

PNG = b"\x89PNG"


@pytest.fixture(scope="module")
def made():
    return lsrl.practice(seed=1, count=3, topics=["plot", "line", "flaw"])


def line_in(text):
    rows = [list(map(float, re.findall("<td>(.*?)</td>", row))) for row in re.findall("<tr>.*", text)]
    return linear_regression(*rows)


def moodle_questions(made, label):
    questions = fromstring(made.moodle()).findall("question")
    return [each for each in questions if each.findtext("name/text", "").endswith(label)]


def moodle_mark(question, value):
    """As Moodle does: by the first answer that is within its tolerance."""
    for answer in question.findall("answer"):
        if abs(value - float(answer.findtext("text"))) <= float(answer.findtext("tolerance")) + 1e-12:
            return answer.get("fraction"), answer.findtext("feedback/text")
    return None


def test_moodle_takes_honest_rounding_and_names_a_slip(made):
    versions = moodle_questions(made, "line 1")
    assert [each.get("type") for each in versions] == ["numerical"] * 3
    for question in versions:
        slope = line_in(question.findtext("questiontext/text")).slope
        assert {moodle_mark(question, float(f"{slope:.{digits}g}")) for digits in (2, 3, 6)} == {("100", "")}
        assert moodle_mark(question, -slope) == ("0", "<p>The size is right, but the sign is not.</p>")
        assert moodle_mark(question, 1.1 * slope) is None


def test_moodle_has_choices_essays_with_their_key_and_plots(made):
    for essay, choice in zip(moodle_questions(made, "plot 1"), moodle_questions(made, "flaw 1"), strict=True):
        assert (essay.get("type"), choice.get("type")) == ("essay", "multichoice")
        assert "linear" in essay.findtext("graderinfo/text")
        assert sorted(each.get("fraction") for each in choice.findall("answer")) == ["0"] * 5 + ["100"]
        for question in (essay, choice):
            file = question.find("questiontext/file")
            assert base64.b64decode(file.text).startswith(PNG)
            assert f"@@PLUGINFILE@@/{file.get('name')}" in question.findtext("questiontext/text")


def test_canvas_draws_one_version_and_gives_marks_only_to_right_ranges(made):
    package = zipfile.ZipFile(io.BytesIO(made.qti()))
    listed = [each.get("href") for each in fromstring(package.read("imsmanifest.xml")).findall(".//{*}file")]
    assert sorted([*listed, "imsmanifest.xml"]) == sorted(package.namelist())
    quiz = fromstring(package.read("quiz.xml"))
    groups = quiz.findall(".//{*}section/{*}section")
    assert [(each.findtext(".//{*}selection_number"), len(each.findall("{*}item"))) for each in groups] == [
        ("1", 3)
    ] * 4
    for item in groups[1].findall("{*}item"):
        slope = line_in(item.findtext(".//{*}mattext")).slope
        ranges = [
            [float(each.text) for each in item.findall(f".//{{*}}{end}")] for end in ("vargte", "varlte")
        ]
        assert any(low <= slope <= high for low, high in zip(*ranges))
        assert ranges[0] + ranges[1] == pytest.approx([slope] * 2 * len(ranges[0]), rel=0.05)
    pictures = re.findall(r'FILEBASE%24/([^"]+)', package.read("quiz.xml").decode())
    assert len(pictures) == 6 and all(package.read(name).startswith(PNG) for name in pictures)


def test_a_teachers_words_stay_text_in_a_bank():
    names = {"x": "<script>]]>\x1b&", "y": "$a$ <img src=x>"}
    own = lsrl.practice(
        x=[1, 2, 3, 4, 6], y=[2, 4, 5, 4, 7], names=names, story="<b>", topics=["plot", "claim"]
    )
    for content in (own.moodle(), zipfile.ZipFile(io.BytesIO(own.qti())).read("quiz.xml")):
        text = "".join(fromstring(content).itertext())
        assert "&lt;script&gt;" in text and not re.search("<script|<img src=x|<b>|\x1b", text)


def test_the_responses_to_a_bank_are_marked_against_the_versions_that_were_drawn(made):
    texts = [
        moodle_questions(made, label)[at].findtext("questiontext/text")
        for label, at in (("line 1", 0), ("line 1", 2), ("line 2", 1))
    ]
    plain = [html.unescape(re.sub("<[^>]*>", "", text)) for text in texts]
    slope, intercept = line_in(texts[1]).slope, line_in(texts[2]).intercept
    canvas = [["name", *(cell for at, text in enumerate(plain) for cell in (f"88421{at}: {text}", "1.0"))]]
    canvas.append(["Student 1", "", "", slope, "0.0", intercept, "0.0"])
    moodle = [["First name", "Question 1", "Response 1", "Question 2", "Response 2"]]
    moodle.append(["Student 1", plain[1], slope, plain[2], intercept])
    for rows in (canvas, moodle):
        with Path("export.csv").open("w", newline="", encoding="utf-8") as stream:
            csv.writer(stream).writerows(rows)
        (paper,) = lsrl.mark("export.csv", made).papers
        assert [(each.seed, each.points) for each in paper.responses] == [(3, 1), (2, 1)]
        with pytest.raises(lsrl.LsrlError, match="with which the bank was made"):
            lsrl.mark("export.csv", lsrl.practice(context="dogs"))


def test_the_command_writes_twenty_versions_unless_told_otherwise(cli):
    assert cli("practice", "--format", "moodle", "--topics", "correlation").out.count('"numerical"') == 20
    cli("practice", "--format", "qti", "--topics", "correlation", "--count", 2, "--output", "bank.zip")
    assert zipfile.ZipFile("bank.zip").read("quiz.xml").count(b"<item ") == 2
    assert "cannot go with --output" in cli("practice", "--format", "html", "--output", "quiz").err
