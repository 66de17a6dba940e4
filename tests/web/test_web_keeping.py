"""In Chromium: the page fits what it shows, keeps choices with their data, and loses no work."""

import base64
import re

import numpy as np
import pytest
from browsing import (
    centre,
    choose,
    downloaded,
    enter,
    paste,
    point,
    press,
    settle,
    slope,
    switch,
    upload,
)
from forms import HEIGHTS, SIZES, STUDENTS, equation_in, workbook
from playwright.sync_api import expect

pytest_plugins = ["browsers"]

THREE = "a,b,c\n1,2,30\n2,4,10\n3,99,20\n4,8,50\n5,10,40\n6,12,70\n"


def test_the_fit_is_of_the_table_in_the_preview(page):
    paste(page, "Student, A, B, C, D\nHours, 1, 2, 3, 4\nScore, 52, 58, 61, 68")
    expect(page.locator("#preview th[scope=col]")).to_have_text(["Student", "Hours", "Score"])
    expect(page.locator("h1")).to_have_text("Score against Hours")
    assert slope(page) == pytest.approx(np.polyfit([1, 2, 3, 4], [52, 58, 61, 68], 1)[0])
    paste(page, "1 2 3 4 5\n3 6 9 12 15")
    assert (slope(page), page.locator("#scatter [data-row]").count()) == (3, 5)
    paste(page, THREE.replace("99", "6") + "y = 9x + 1")
    assert slope(page) == 2
    upload(page, "book.xlsx", workbook(Sales=[("week", "share"), (1, 0.13), (2, 0.16), (3, 0.19)]))
    expect(page.locator("#preview")).to_contain_text(re.compile("“Sales”.*13%", re.DOTALL))
    assert slope(page) == 3


def test_blanks_in_lists_keep_their_places_and_a_list_is_not_faulted_before_it_is_reached(page):
    switch(page, "Lists")
    xs, ys = page.get_by_label("Values of x"), page.get_by_label("Values of y")
    xs.fill("1\n2\n\n4\n5\n6\n")
    ys.focus()
    settle(page)
    expect(page.locator(".field .error")).to_have_count(0)
    ys.fill("10\n20\n30\n40\n\n60\n")
    press(page, "Analyse")
    assert slope(page) == 10
    expect(page.locator("main")).to_contain_text("Left out 2 rows (a value is missing): rows 3 and 5")
    xs.fill("1,2,3,4,5\n6,7")
    ys.fill("2,4, 6, 8, 10, 12, 14")
    press(page, "Analyse")
    assert (slope(page), page.locator("#scatter [data-row]").count()) == (2, 7)


def test_a_second_file_is_asked_about_afresh_and_inherits_nothing(page):
    upload(page, "sales.csv", "day,sales\n01/02/2024,3\n02/02/2024,5\n03/02/2024,7\n04/02/2024,9\n")
    choose(page, "Date order", "day first")
    enter(page, "Unit of y", "cups")
    enter(page, "Rows to leave out", "2")
    assert slope(page) == 2
    upload(page, "sales.csv", "day,sales\n01/01/2024,10\n02/01/2024,41\n03/01/2024,70\n04/01/2024,101\n")
    expect(page.get_by_label("Date order")).to_be_focused()
    choose(page, "Date order", "month first")
    assert slope(page) == 1
    expect(page.get_by_label("Unit of y")).to_have_value("")
    expect(page.get_by_label("Rows to leave out")).to_have_value("")


def test_choices_survive_a_glance_at_an_example_and_a_new_row(page):
    paste(page, THREE)
    choose(page, "Explanatory variable (x)", "c")
    point(page, 4).click()
    switch(page, "Example")
    expect(page.get_by_label("Rows to leave out")).to_have_value("")
    switch(page, "Paste")
    paste(page, THREE.replace("1,2,30", "0,1,5\n1,2,30"))
    expect(page.get_by_label("Rows to leave out")).to_have_value("5")
    assert slope(page) == pytest.approx(
        np.polyfit([5, 30, 10, 50, 40, 70], [1, 2, 4, 8, 10, 12], 1)[0], abs=1e-3
    )


def test_a_paste_survives_links_back_and_a_reload_during_a_reload(page):
    paste(page)
    for link, shown in (
        ("/practise?seed=7&topic=line", "Worksheet 7"),
        ("/?example=cars", "price ($) against"),
    ):
        page.goto(link)
        expect(page.locator("main")).to_contain_text(shown)
    page.go_back()
    expect(page.locator("main")).to_contain_text("Worksheet 7")
    page.go_forward()
    switch(page, "Paste")
    unanswered = []

    def hold_the_first_form(route):
        if route.request.method == "POST" and not unanswered:
            unanswered.append(route)
        else:
            route.continue_()

    page.route("**/", hold_the_first_form)
    with page.expect_request(lambda sent: sent.method == "POST"):
        page.reload()
    page.reload()
    expect(page.get_by_label("Paste a table")).to_have_value(STUDENTS)
    assert slope(page) == pytest.approx(1480 / 903, abs=1e-3)


def test_a_download_with_a_bad_field_or_after_a_refused_file_leaves_the_page_working(page):
    paste(page)
    page.get_by_label("Rows to leave out").fill("four")
    press(page, "Download the report")
    expect(page.get_by_label("Rows to leave out")).to_be_focused()
    expect(page).to_have_url("/")
    enter(page, "Rows to leave out", "")
    page.evaluate("""() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["1,2\\n".repeat(3_000_000)], "large.csv"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }""")
    expect(page.locator("#field-file").get_by_role("alert")).to_contain_text("up to 10 MB")
    expect(page.locator("#download")).to_have_count(0)
    switch(page, "Paste")
    assert equation_in(downloaded(page).read_text()) == page.locator(".equation").first.inner_text()


def test_a_slow_click_just_after_typing_lands(page):
    paste(page)
    page.get_by_label("Name of y").fill("a name so long that the title must run to further lines " * 2)
    page.mouse.move(*centre(page.get_by_label("Tests and intervals")))
    with page.expect_response("**/"):
        page.mouse.down()
    page.wait_for_timeout(200)  # in which the answer would have moved the box
    page.mouse.up()
    expect(page.get_by_role("heading", name="Tests and intervals")).to_be_visible()


def test_leaving_out_the_only_far_point_leaves_the_way_back(page):
    paste(page, "x,y\n8,6.58\n8,5.76\n8,7.71\n8,8.84\n19,12.5\n8,5.56\n")
    point(page, 6).click()
    expect(page.locator("h1")).to_have_text("No line without those rows")
    expect(point(page, 6)).to_be_focused()
    page.keyboard.press("Enter")
    assert slope(page) == pytest.approx((12.5 - 6.89) / 11, abs=1e-3)


def test_the_report_shows_the_row_that_was_left_out(page):
    paste(page)
    point(page, 9).click()
    assert slope(page) == pytest.approx(np.polyfit(SIZES[:-1], HEIGHTS[:-1], 1)[0], abs=1e-3)
    report = downloaded(page).read_text()
    comparison = page.locator("section", has=page.get_by_role("heading", name="With and without row 9"))
    said = comparison.locator("p").all_inner_texts()
    assert "The slope changes from 1.639" in said[2]
    assert all(sentence in report for sentence in said)
    assert "row 9" in base64.b64decode(re.search(r'base64,([^"]*)', report)[1]).decode()


def test_a_double_click_acts_once_and_points_that_coincide_go_one_by_one(page):
    paste(page, "x,y\n1,1\n2,5\n2,5\n3,4\n4,7\n")
    rows = page.get_by_label("Rows to leave out")
    page.mouse.dblclick(*centre(point(page, 3)))
    settle(page)
    expect(rows).to_have_value("3")
    for left_out in ("3, 4", ""):
        page.mouse.click(*centre(point(page, 3)))
        expect(rows).to_have_value(left_out)
    page.get_by_role("button", name="Swap x and y").dblclick()
    settle(page)
    expect(page.locator("h1")).to_have_text("x against y")
    expect(page.get_by_role("button", name="Swap x and y")).to_be_focused()
