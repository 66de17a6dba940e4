"""In Chromium: a teacher's link, her students' hand-ins, and the gradebook."""

import csv
import re
import subprocess
import sys
from statistics import linear_regression

import pytest
from browsing import choose, downloaded, enter, press, settle
from forms import CLIENT, STUDENTS, Answer
from playwright.sync_api import expect

from lsrl.web.app import create_app

pytest_plugins = ["browsers"]


@pytest.fixture(scope="module")
def url():
    command = [sys.executable, "-m", "lsrl", "serve", "--host", "127.0.0.1", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def line_on(page):
    """The slope and intercept of the table that the page shows."""
    rows = page.locator("#practice table").first.locator("tr").all_inner_texts()
    return linear_regression(*([float(cell) for cell in row.split("\t")[1:]] for row in rows))


def set_topics(page, *wanted):
    page.get_by_role("link", name="Teach").click()
    settle(page)
    for topic in ("flaw", "plot", "line", "meaning", "prediction"):
        page.get_by_label(topic, exact=True).set_checked(topic in wanted)
        settle(page)


def hand_in(page, name, folder, button="Download my answers"):
    page.get_by_label("Your name").fill(name)
    with page.expect_download() as download:
        press(page, button)
    download.value.save_as(folder / download.value.suggested_filename)
    return folder / download.value.suggested_filename


def test_from_a_teachers_link_through_three_downloads_to_one_gradebook(page, browser, tmp_path, cli):
    set_topics(page, "plot", "line")
    enter(page, "Versions", "5")
    link, files = page.locator("#class-link").get_attribute("href"), []
    for number, sign in ((1, 1), (2, -1), (3, 1)):
        with browser.new_context() as context:
            student = context.new_page()
            student.goto(link)
            expect(student.get_by_role("button", name=re.compile("Check|Show|Review"))).to_have_count(0)
            expect(student.get_by_role("link", name=re.compile("key|Practise|Teach"))).to_have_count(0)
            slope, intercept = line_on(student)
            student.get_by_label("Describe the").fill("see my sketch")
            student.get_by_label("Find the slope").fill(f"{sign * slope:.4g}")
            student.get_by_label("Find the intercept").fill(f"{intercept:.4g}")
            files.append(hand_in(student, f"Student {number}", tmp_path))
    assert [file.name[:20] for file in files] == [f"Student-{number}-worksheet-" for number in (1, 2, 3)]
    for some in (files[:2], files[2:]):
        page.get_by_label("Choose the hand-ins").set_input_files(some)
        settle(page)
    expect(page.locator("#marks")).to_contain_text("unsure of 3 answers")
    page.get_by_role("group", name="Grade for Student 1").get_by_label("complete").check()
    page.get_by_role("group", name="Grade for Student 2").get_by_label("partial").check()
    book = rows_of(downloaded(page, "Download the gradebook"))
    assert [(row["student"], row["Q1"], row["Q2"], row["points"]) for row in book] == [
        ("Student 1", "2.0", "1.0", "4.0"),
        ("Student 2", "1.0", "0.0", "2.0"),
        ("Student 3", "", "1.0", "2.0"),
    ]
    expect(page.locator("#marks")).to_contain_text("unsure of 1 answer")
    assert downloaded(page, "Download the feedback").read_text().count("but the sign is not") == 1
    assert "Marks of 3 students" in cli("mark", *files).text


def test_a_teachers_own_table_travels_in_the_link_and_the_hand_in(page, tmp_path, cli):
    set_topics(page, "line")
    page.get_by_label("Use my own table").check()
    page.get_by_label("Paste a table").fill(STUDENTS)
    press(page, "Use this data")
    enter(page, "A line of story", "Our class measured <b>feet</b>.")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Print keys").click()
    expect(opened.value.locator(".answer").first).to_contain_text("1.639")
    page.goto(page.locator("#class-link").get_attribute("href"))
    expect(page.locator("#practice")).to_contain_text("Our class measured <b>feet</b>.")
    settle(page)
    page.get_by_label("Find the slope").fill("1.64")
    page.get_by_label("Find the intercept").fill("53.85")
    file = hand_in(page, "Élève 1/..", tmp_path)
    assert file.name.startswith("Élève-1-worksheet-")
    assert "The mean is 2.0 of 2 points" in cli("mark", file).text


def test_answers_and_the_drawn_sheet_outlast_the_tab_until_they_are_cleared(page):
    link = "/hand-in?seed=1&count=60&topic=line,flaw"
    page.goto(link)
    settle(page)
    number = page.locator("#sheet-number").inner_text()
    page.get_by_label("Find the slope").fill("12.5")
    page.get_by_label("(B)").check()
    later = page.context.new_page()
    page.close()
    later.goto(link)
    settle(later)
    expect(later.locator("#sheet-number")).to_have_text(number)
    expect(later.get_by_label("Find the slope")).to_have_value("12.5")
    expect(later.get_by_label("(B)")).to_be_checked()
    later.once("dialog", lambda dialog: dialog.accept())
    press(later, "Clear them from this computer")
    later.reload()
    expect(later.get_by_label("Find the slope")).to_have_value("")
    expect(later.get_by_label("(B)")).not_to_be_checked()


def test_a_hand_in_is_never_blank_or_partial_unawares(page, tmp_path):
    page.goto("/practise?seed=7&topic=line")
    settle(page)
    page.get_by_label("Your name").fill("Student 1")
    press(page, "Download my answers")
    expect(page.locator("#unanswered")).to_contain_text("no answers to hand in")
    page.get_by_label("Find the slope").fill("1.5")
    expect(page.locator("#unanswered")).to_be_empty()
    choose(page, "Topic", "correlation")
    page.get_by_label("Find the correlation").fill("0.5")
    page.get_by_label("Sheet number").fill("8")
    press(page, "Download my answers")
    expect(page.locator("#unanswered")).to_contain_text("not answered 1 of 3 questions")
    (row,) = rows_of(hand_in(page, "Student 1", tmp_path, "Download them anyway"))
    assert list(row.values()) == ["Student 1", "7", "", "correlation line", "0.5", "1.5", ""]
    expect(page.locator("#unanswered .error")).to_have_count(0)


def test_a_verdict_or_an_error_goes_with_its_answer_and_back_undoes_a_setting(page):
    page.goto("/practise?seed=7&topic=correlation")
    press(page, "Check")
    expect(page.locator(".task .error")).to_be_visible()
    page.get_by_label("Find the correlation").fill("5")
    expect(page.locator(".task .error")).to_have_count(0)
    press(page, "Check")
    expect(page.locator(".task")).to_contain_text("Not yet")
    page.get_by_label("Find the correlation").fill("0.5")
    expect(page.locator(".task")).not_to_contain_text("Not yet")
    choose(page, "Setting", "Used cars")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Phone batteries")
    expect(page.get_by_label("Find the correlation")).to_have_value("0.5")


def test_a_teachers_link_gives_no_key_whatever_is_asked_of_it():
    page = Answer("/hand-in", link="seed=7&topic=correlation")
    field = next(name for name in page.values if name.startswith("answer_"))
    for action in ("check", "key"):
        assert page.then(do=f"{action} {field}", **{field: "5"}).text == page.text


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("topic=line", "number of a worksheet"),
        ("seed=1&topic=lines", "no topic called"),
        ("seed=1&count=61", "from 1 to 60"),
        ("seed=1&table=eNqrVqpQ", "cut short"),
    ],
)
def test_a_damaged_link_says_what_is_wrong(query, cause):
    assert cause in Answer("/hand-in", link=query).text
    assert cause in CLIENT.get(f"/practise/key?{query}").text


def test_the_link_has_the_address_that_a_class_can_reach():
    shared = create_app(None, "http://classroom:8765/").test_client().get("/teach").text
    assert 'href="http://classroom:8765/hand-in?' in shared and "only on this computer" not in shared
    assert "only on this computer" in Answer("/teach").text


def test_teach_says_what_stands_in_the_way_of_a_link():
    assert "at least one topic" in Answer("/teach", is_teaching="on").errors["topics"]
    long = "x,y\n" + "".join(f"{x},{x * x % 17}\n" for x in range(201))
    assert "up to 200 rows" in Answer("/teach", own_table="on", text=long).errors["text"]
    assert "at least 5 rows" in Answer("/teach", own_table="on", text="x,y\n1,2\n2,5\n3,4").errors["text"]
