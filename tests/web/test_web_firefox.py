"""Reloading, going back and downloading, on which browsers differ most."""

import shutil

import pytest
from browsing import require
from firefox import started, until
from forms import equation_in

pytest_plugins = ["browsers"]

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
TABLE, EQUATION = "a,b\n1,3\n2,5\n3,70\n4,9\n", "predicted b = 1 + 2 × a"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    require(FIREFOX, "firefox")
    with started(FIREFOX, tmp_path_factory.mktemp("firefox")) as firefox:
        yield firefox


@pytest.fixture
def firefox(running, url):
    """In a new tab, with a table pasted and one row left out."""
    running.command("SwitchToWindow", handle=running.command("NewWindow", type="tab")["handle"])
    running.command("Navigate", url=url)
    running.type("#f-text", TABLE)
    running.click("#do-analyse")
    running.click('#scatter [data-row="4"] .dot')
    assert running.text(".equation") == EQUATION
    return running


def test_reloads_keep_the_table_its_choices_and_what_was_being_typed(firefox):
    firefox.type("#f-sentence", "The slope is")
    firefox.command("Refresh")
    firefox.command("Refresh")
    assert [firefox.text(each) for each in ("#f-text", ".equation", "#f-sentence")] == [
        TABLE,
        EQUATION,
        "The slope is",
    ]


def test_back_from_a_link_keeps_the_table_and_forward_keeps_the_answers(firefox, url):
    firefox.command("Navigate", url=f"{url}practise?seed=7&topic=line")
    firefox.type(".task input", "12.5")
    firefox.command("Back")
    until(lambda: firefox.text(".equation") == EQUATION)
    assert firefox.text("#f-text") == TABLE
    firefox.command("Forward")
    until(lambda: firefox.text("#sheet-number") == "Worksheet 7")
    assert firefox.text(".task input") == "12.5"


def test_a_download_is_the_analysis_on_the_screen_and_a_bad_field_strands_nothing(firefox, url):
    firefox.type("#f-exclude", "four")
    firefox.click("#download")
    assert "row numbers" in firefox.text("#e-exclude")
    firefox.type("#f-exclude", "4")
    firefox.click("#do-analyse")
    firefox.click("#download")
    report = firefox.downloads / "lsrl-report.html"
    until(lambda: report.exists() and report.read_bytes().strip().endswith(b"</html>"))
    assert equation_in(report.read_text()) == EQUATION
    assert firefox.run("location.href") == url
