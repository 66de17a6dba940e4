"""The file that a button asks for."""

from typing import NamedTuple

from lsrl.api.practising import Practice
from lsrl.exceptions import LsrlError
from lsrl.report import html
from lsrl.teach.classwork.tables import gradebook
from lsrl.teach.classwork.views import slips_page
from lsrl.web.form import FieldError
from lsrl.web.handing_in import DOWNLOADS
from lsrl.web.questions import as_csv
from lsrl.web.views import Page


class Download(NamedTuple):
    name: str
    content: bytes
    mimetype: str


def download_of(page: Page) -> Download | None:
    """Where there is none to give, the form is told why."""
    with page.form.noting_errors():
        return _of_analysis(page) or _of_student(page) or _of_teacher(page)
    return None


def _of_analysis(page: Page) -> Download | None:
    results, action = page.results, page.form.action
    if action == "download report" and results:
        return Download("lsrl-report.html", html.page(results.report).encode(), "text/html")
    if action == "download scores" and results and results.scores is not None:
        try:
            return Download("lsrl-predictions.csv", as_csv(results.scores), "text/csv")
        except LsrlError as error:
            raise FieldError("new_rows", error) from None
    return None


def _of_student(page: Page) -> Download | None:
    if page.form.action not in DOWNLOADS:
        return None
    work = page.practice.to_hand_in(page.form) if page.practice else page.work
    if not work:
        return None
    name, row = work.file(page.form)
    return Download(name, as_csv(row), "text/csv")


def _of_teacher(page: Page) -> Download | None:
    marking, assignment, action = page.marking, page.assignment, page.form.action
    if action == "download gradebook" and marking:
        return Download("gradebook.csv", as_csv(gradebook(marking.papers)), "text/csv")
    if action == "download feedback" and marking:
        return Download("feedback.html", slips_page(marking.papers).encode(), "text/html")
    if action not in ("download moodle", "download qti") or not assignment:
        return None
    made = Practice(assignment.recipe, assignment.seeds)
    if action == "download moodle":
        return Download("lsrl-moodle.xml", made.moodle().encode(), "application/xml")
    return Download("lsrl-canvas.zip", made.qti(), "application/zip")
