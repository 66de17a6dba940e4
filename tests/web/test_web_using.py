"""In Chromium: the whole model, Practise, the phone and the dark theme."""

import re

import numpy as np
import polars as pl
import pytest
from browsing import choose, downloaded, enter, on_a_phone, paste, press, settle, slope, unfold, upload
from forms import HOUSES
from playwright.sync_api import expect

import lsrl

pytest_plugins = ["browsers"]


def test_several_predictors_are_fitted_predicted_from_and_used_to_score_a_table(page, tmp_path):
    HOUSES.write_parquet(tmp_path / "houses.parquet")
    upload(page, "houses.parquet", (tmp_path / "houses.parquet").read_bytes())
    choose(page, "Another predictor", "region")
    unfold(page, "Categories, interactions and seasons")
    page.get_by_label("Let the predictors interact").check()
    fit = lsrl.fit(HOUSES, formula="price ~ area * region")
    expect(page.locator(".equation").first).to_have_text(fit.equation)
    enter(page, "Predict at area", "120")
    expect(page.locator(".field:has(.error) label")).to_have_text("Predict at region")
    choose(page, "Predict at region", "West")
    predicted = fit.predict({"area": 120, "region": "West"})
    expect(page.locator("#answer")).to_contain_text(f"{predicted:.0f}")
    unfold(page, "Predict for a table of new rows")
    (tmp_path / "new.csv").write_text("area,region\n120,West\n120,East\n")
    page.get_by_label("New rows").set_input_files(tmp_path / "new.csv")
    expect(page.locator("#scored")).to_contain_text("2 rows of new.csv")
    scores = pl.read_csv(downloaded(page, "Download the predictions"))
    assert scores["predicted"].to_list() == [pytest.approx(predicted), None]


def test_a_remedy_is_a_button_and_the_focus_stays_near_when_it_goes(page):
    page.goto("/?example=bacteria")
    page.get_by_role("button", name="Fit the log of colony count").press("Enter")
    expect(page.locator(".equation").first).to_contain_text("ln(colony count)")
    expect(page.get_by_role("button", name="Predict", exact=True)).to_be_focused()
    unfold(page, "Calibrate")
    enter(page, "Readings of one sample", "500")
    expect(page.locator("#estimate")).to_contain_text("the estimated")


def test_a_sheet_keeps_its_number_in_the_address_and_its_answers_through_other_sheets(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/practise?topic=line")
    expect(page).to_have_url(re.compile(r"seed=\d+&topic=line"))
    page.get_by_label("Sheet number").fill("10007")
    press(page, "New worksheet")
    expect(page).to_have_url(teachers := "/practise?seed=10007&topic=line")
    page.locator(".task input").first.fill("12.5")
    press(page, "New worksheet")
    expect(page.locator(".task input").first).to_have_value("")
    page.go_back()
    expect(page.locator(".task input").first).to_have_value("12.5")
    page.goto(teachers)
    settle(page)
    expect(page.locator(".task input").first).to_have_value("12.5")
    page.get_by_role("link", name="Copy link to sheet 10007").click()
    expect(page.locator("#copied")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    for name, label in (
        ("Print worksheet 10007", "Worksheet 10007"),
        ("Print key 10007", "Key to worksheet 10007"),
    ):
        with page.expect_popup() as opened:
            page.get_by_role("link", name=name).click()
        expect(opened.value.locator("header")).to_contain_text(label)
    page.goto("/practise?seed=7&topic=slopes")
    expect(page.locator("#field-topic").get_by_role("alert")).to_contain_text("'slopes'")
    expect(page.locator(".task")).to_have_count(0)


def test_one_answer_is_checked_at_a_time_and_all_download_for_lsrl_mark(page):
    page.goto("/practise?seed=41&topic=meaning")
    settle(page)
    quiz = lsrl.practice(seed=41, topics=["meaning"])
    first, second = page.locator(".task").all()[:2]
    first.locator("textarea").fill(quiz.worksheets[0].questions[0].answer)
    second.locator("textarea").fill('=it goes up,\n"steeply"')
    first.get_by_role("button", name="Check").click()
    expect(first).to_contain_text("Found: the direction")
    expect(page.locator(".verdict.key")).to_have_count(1)
    first.get_by_role("button", name="Hide the answer").click()
    expect(page.locator(".verdict.key")).to_have_count(0)
    expect(first.get_by_role("button", name="Show the answer")).to_be_focused()
    press(page, "Download my answers")
    expect(page.get_by_label("Your name")).to_be_focused()
    page.get_by_label("Your name").fill("Student 1")
    path = downloaded(page, "Download my answers")
    assert pl.read_csv(path)["Q2"][0].startswith("'=it goes up")
    (row,) = lsrl.mark(path, quiz).gradebook().to_dicts()
    assert (row["student"], row["points"]) == ("Student 1", 2)


@on_a_phone
def test_a_phone_moves_to_the_question_or_the_plot_and_keeps_a_total_whole(page):
    paste(page, "day,sales\n01/02/2024,3e6\n02/02/2024,5e7\n03/02/2024,7e8\n")
    expect(page.locator("#e-date_order")).to_be_in_viewport()
    choose(page, "Date order", "day first")
    expect(page.locator("#scatter .plot")).to_be_in_viewport(ratio=1)
    assert slope(page) == pytest.approx(np.polyfit([0, 1, 2], [3e6, 5e7, 7e8], 1)[0])
    page.get_by_role("link", name="Fit it yourself").click()
    total = page.get_by_label("Your sum of squares")
    expect(total).to_contain_text(",000,")
    assert total.evaluate("total => total.scrollWidth <= total.clientWidth && total.clientHeight < 40")


def test_the_page_follows_a_dark_system(page):
    def brightness(selector, colour):
        style = page.locator(selector).evaluate(f"element => getComputedStyle(element).{colour}")
        return np.mean(list(map(int, re.findall(r"\d+", style)[:3])))

    assert brightness("main", "backgroundColor") > 200
    page.emulate_media(color_scheme="dark")
    assert brightness("main", "backgroundColor") < 50 < 200 < brightness("h1", "color")
