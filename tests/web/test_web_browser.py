"""The page in Chromium."""

import numpy as np
import openpyxl
import pytest
from browsing import centre, on_a_phone, paste, press, settle
from forms import HEIGHTS, SIZES, STUDENTS
from playwright.sync_api import expect

pytest_plugins = ["browsers"]


def drag(page, locator, up):
    x, y = centre(locator)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - up, steps=3)
    page.mouse.up()


def test_the_running_example_is_read_predicted_refused_and_downloaded(page):
    paste(page)
    expect(page.get_by_text("Slope:")).to_contain_text("1.64 inches")
    asked = page.get_by_label("Predict at shoe size")
    asked.fill("9")
    asked.press("Enter")
    expect(page.locator("#answer")).to_contain_text("68.60 inches")
    expect(asked).to_be_focused()
    asked.fill("20")
    press(page, "Predict")
    expect(page.locator("#answer")).to_contain_text("No prediction for shoe size = 20")
    expect(page.locator("#scatter")).to_contain_text("Refused at 20")
    press(page, "Predict anyway")
    expect(page.locator("#answer")).to_contain_text("86.63 inches")
    with page.expect_download() as download:
        press(page, "Download the report")
    assert "86.63 inches" in download.value.path().read_text()


def test_a_workbook_stays_chosen_from_step_to_step(page, tmp_path):
    book = openpyxl.Workbook()
    for row in [("shoe size", "height"), *zip(SIZES, HEIGHTS)]:
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    page.get_by_role("radio", name="File").check()
    page.get_by_label("Choose a file").set_input_files(tmp_path / "class.xlsx")
    expect(page.locator("main")).to_contain_text("8 rows of class.xlsx")
    press(page, "Swap x and y")
    expect(page.get_by_text("Slope:")).to_contain_text("0.551")  # 185/336


def test_a_file_can_be_dropped_and_one_too_large_is_not_sent(page):
    drop = """([text, times]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text.repeat(times)], "dropped.txt"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, [STUDENTS, 1])
    expect(page.locator("main")).to_contain_text("8 rows of dropped.txt")
    page.evaluate(drop, ["1,2\n", 3_000_000])
    expect(page.locator("#field-file").get_by_role("alert")).to_contain_text("up to 10 MB")


def test_a_point_shows_its_row_and_is_left_out_by_mouse_or_keyboard(page):
    paste(page)
    chart = page.locator("#scatter")
    chart.get_by_role("button", name="Row 5").hover()
    expect(chart.locator(".tip")).to_have_text("Row 5: shoe size = 8.5, height = 66 inches")
    chart.get_by_role("button", name="Row 5").click()
    expect(chart.locator("polyline")).to_have_count(2)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Rows to leave out")).to_have_value("5, 6")
    expect(chart.get_by_role("button", name="Row 6")).to_be_focused()


def test_dragging_the_line_resizes_true_squares_and_a_point_pulls_the_best_line(page):
    page.get_by_role("link", name="Fit it yourself").click()
    total, least = page.get_by_label("Your sum of squares"), page.get_by_label("The least possible")
    expect(total).to_have_text("84.000")  # the sum of squares about the mean
    expect(least).to_have_text("8.197")  # 84 × (1 − 34225/37926)
    drag(page, page.get_by_role("slider", name="Right end"), 100)
    drag(page, page.get_by_role("slider", name="Left end"), -100)
    assert 8.197 < float(total.inner_text()) < 42
    boxes = [square.bounding_box() for square in page.locator("#squares rect").all()]
    assert [box["width"] for box in boxes] == pytest.approx([box["height"] for box in boxes], abs=0.01)
    expect(page.locator("#best")).to_be_hidden()
    press(page, "Reveal the least-squares line")
    press(page, "Move my line onto it")
    expect(total).to_have_text("8.197")
    with page.expect_request(
        lambda sent: sent.method == "POST" and sent.post_data_json["y"] != HEIGHTS
    ) as sent:
        page.get_by_role("button", name="Row 9").press("ArrowDown")
    moved = sent.value.post_data_json
    expect(least).to_have_text(f"{np.polyfit(moved['x'], moved['y'], 1, full=True)[1][0]:.3f}")
    drag(page, page.get_by_role("button", name="Row 9"), -250)
    expect(page.locator("#best")).to_contain_text(" + 0.")


def test_a_sentence_is_reviewed_and_an_answer_marked(page):
    paste(page)
    page.get_by_label("Your interpretation").fill("A larger shoe size causes a greater height.")
    press(page, "Review it")
    expect(page.locator(".review .flag")).to_contain_text("cause")
    page.goto("/practise?seed=7")
    page.get_by_label("Your interpretation").fill("46% of the points lie on the line.")
    press(page, "Review it")
    expect(page.locator(".review .flag").first).to_contain_text("lie on the line")
    rows = page.locator("#practice table").first.locator("tr").all_inner_texts()
    r = np.corrcoef([list(map(float, row.split("\t")[1:])) for row in rows])[0, 1]
    page.get_by_label("Find the correlation").first.fill(f"{r:.3f}")
    page.keyboard.press("Enter")
    expect(page.locator("#score")).to_contain_text("1 of 1")


def test_a_column_named_like_a_script_stays_text(page):
    name = "</textarea><script>window.ran=1</script>'"
    paste(page, f"{name}\t<img src=x onerror=window.ran=1>\n1\t2\n2\t5\n3\t7\n4\t8\n")
    expect(page.get_by_role("heading", level=1)).to_contain_text(name)
    page.locator("#scatter").get_by_role("button").first.focus()
    expect(page.locator("#scatter .tip")).to_contain_text(name)
    page.get_by_role("link", name="Fit it yourself").click()
    page.get_by_role("slider", name="Left end").press("ArrowUp")
    expect(page.locator("#yours")).to_contain_text(name)
    assert page.locator("body script, main img").count() == 0
    assert page.evaluate("window.ran") is None


def test_what_was_typed_survives_an_error_a_slow_answer_and_a_reload(page):
    text = "day,sales\n01/02/2024,3\n02/02/2024,5\n03/02/2024,7\n"
    paste(page, text)
    expect(page.get_by_label("Date order")).to_be_focused()
    held = []
    page.route("**/", lambda route: held.append(route), times=1)
    with page.expect_request("**/"):
        page.get_by_label("Date order").select_option("day first")
    page.get_by_label("Unit of y").fill("cups")
    held[0].continue_()
    expect(page.get_by_text("Slope:")).to_contain_text("by 2")
    expect(page.get_by_label("Unit of y")).to_have_value("cups")
    page.reload()
    expect(page.get_by_text("Slope:")).to_contain_text("2 cups")
    expect(page.get_by_label("Paste a table")).to_have_value(text)


@on_a_phone
def test_every_view_fits_a_phone_and_labels_its_controls(page):
    unlabelled = """[...document.querySelectorAll("input:not([type=hidden]), select, textarea")]
        .filter((field) => !field.labels.length).map((field) => field.name)"""
    for path in ("/?example=cars&predict=15&steps=on&inference=on", "/fit?example=cars", "/practise?seed=7"):
        page.goto(path)
        settle(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.evaluate(unlabelled) == []


@on_a_phone
def test_a_finger_can_leave_out_a_point_and_drag_the_line(page):
    paste(page)
    x, y = centre(page.locator("#scatter").get_by_role("button", name="Row 9"))
    page.touchscreen.tap(x - 10, y + 10)
    expect(page.get_by_label("Rows to leave out")).to_have_value("9")
    page.goto("/fit?example=students")
    x, y = centre(page.get_by_role("slider", name="Right end"))
    screen = page.context.new_cdp_session(page)
    for kind, up in (("touchStart", 0), ("touchMove", 20), ("touchMove", 40), ("touchMove", 60)):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - up}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.get_by_label("Your sum of squares")).not_to_have_text("84.000")
    assert centre(page.get_by_role("slider", name="Right end")) == pytest.approx((x, y - 60), abs=2)
