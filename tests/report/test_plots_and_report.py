import shutil
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from playwright.sync_api import sync_playwright
from pytest import approx

import lsrl
from lsrl.plots.catalogue import KINDS

HOSTILE = {
    "<script>alert(1)</script> $x$": [1, 2, 3, 4, 5, 6, 7, 8],
    "$\\frac{$ \x1b[31m (cm)": [1.1, 2, 2.9, 4.1, 25, 6, 7.1, 7.9],
    "who": ["<img src=x> $a^$"] * 8,
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_plot_is_drawn_with_names_as_text(kind):
    lsrl.fit(HOSTILE, time="@1").plot("plot.svg", kind=kind)
    svg = Path("plot.svg").read_text()
    assert "<script>" not in svg and "\x1b" not in svg and "\\frac{$" in svg


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_formats(students, name, start):
    lsrl.fit(students).plot(name, bands=True)
    assert Path(name).read_bytes().startswith(start)


def test_a_plot_goes_on_the_callers_axes_and_stays_inside_the_data(students):
    ax = Figure().subplots()
    lsrl.fit(students).plot(ax=ax)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("shoe size", "height (inches)")
    assert ax.lines[0].get_xydata()[[0, -1]].ravel() == approx(
        [6, (48628 + 6 * 1480) / 903, 12, (48628 + 12 * 1480) / 903]
    )


def test_residual_squares_are_square_on_the_page(students):
    figure = lsrl.fit(students).plot(kind="squares")
    figure.draw_without_rendering()
    boxes = [patch.get_window_extent() for patch in figure.axes[0].patches]
    assert len(boxes) == 8 and [abs(box.width) for box in boxes] == approx([abs(box.height) for box in boxes])


def test_a_million_rows_make_a_small_report_that_keeps_the_flagged_point():
    x, noise = np.random.default_rng(0).normal(size=(2, 1_000_000))
    noise[777_777] = 40
    fit = lsrl.fit(x=x, y=x + noise)
    assert len(fit.report().encode()) < 2_000_000
    assert [text.get_text() for text in fit.plot().axes[0].texts] == ["row 777777"]


def test_a_notebook_shows_the_plot_and_escapes_names():
    html = lsrl.fit(HOSTILE)._repr_html_()
    assert html.count("<img ") == 1 and "<script>" not in html and "&lt;script&gt;" in html


@pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on PATH")
def test_the_report_in_a_browser():
    lsrl.fit(HOSTILE).report("report.html")
    quiet = [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet) as browser,
    ):
        for width in (1280, 360):
            page, noise, requests = browser.new_page(viewport={"width": width, "height": 800}), [], []
            page.on("console", lambda message, noise=noise: noise.append(message.text))
            page.on("request", lambda request, requests=requests: requests.append(request.url))
            page.goto(address := Path("report.html").absolute().as_uri())
            assert (noise, [url for url in requests if not url.startswith("data:")]) == ([], [address])
            assert "<script>alert(1)</script>" in page.inner_text("h1") and "poor summary" in page.inner_text(
                ".verdict"
            )
            assert (
                page.evaluate("[...document.images].map(image => image.naturalWidth > 0 && image.alt > '')")
                == [True] * 3
            )
            assert page.evaluate("document.documentElement.scrollWidth") <= width
