"""What a user does with the page."""

import os

import pytest
from forms import STUDENTS, slope_in

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

on_a_phone = pytest.mark.parametrize("page", [PHONE], indirect=True, ids=["phone"])


def require(program, name):
    if not program:
        (pytest.fail if os.environ.get("LSRL_REQUIRE_BROWSER") else pytest.skip)(f"no {name} on PATH")


def settle(page):
    """Playwright's own waiting looks again only after longer and longer pauses."""
    assert page.evaluate("""async () => {
        const isBusy = () => document.querySelector("form[aria-busy]");
        for (let at = 0; isBusy() && at < 3000; at++) await new Promise((resolve) => setTimeout(resolve, 10));
        return !isBusy();
    }""")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def paste(page, text=STUDENTS):
    page.get_by_label("Paste a table").fill(text)
    press(page, "Analyse")


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def slope(page):
    settle(page)
    return slope_in(page.locator(".equation").first.inner_text())


def upload(page, name, text):
    page.get_by_role("radio", name="File").check()
    content = text.encode() if isinstance(text, str) else text
    page.get_by_label("Choose a file").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )
    settle(page)


def switch(page, source):
    page.get_by_role("radio", name=source).check()
    settle(page)


def choose(page, label, option):
    page.get_by_label(label, exact=True).select_option(label=option)
    settle(page)


def enter(page, label, text):
    page.get_by_label(label).fill(text)
    page.get_by_label(label).press("Enter")
    settle(page)


def unfold(page, title):
    summary = page.locator("summary", has_text=title)
    if not summary.evaluate("summary => summary.parentNode.open"):
        summary.click()


def point(page, row):
    return page.locator(f'#scatter [data-row="{row}"]')


def downloaded(page, name="Download the report"):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path()
