"""Works out what each view shows for a form, and renders it."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader

from lsrl.errors import LsrlError
from lsrl.report import html
from lsrl.report.document import Document
from lsrl.web import controls, limits, practise, reading, summary
from lsrl.web.board import Board, board_of, fit_plain_line
from lsrl.web.choices import MODEL_FIELDS, TABLE_FIELDS, Choices, answer, choose
from lsrl.web.form import FieldError, Form
from lsrl.web.practise import Exercise, practice_of, review_of
from lsrl.web.reading import SOURCES, OpenedData, has_data, opened
from lsrl.web.results import Results, results_of_summary, results_of_table
from lsrl.web.samples import EXAMPLES
from lsrl.web.scatter import bare_chart

VIEWS = {"/": "Analyse", "/fit": "Fit it yourself", "/practise": "Practise"}


@dataclass
class Page:
    """It is filled in as far as the form allows: an error leaves the earlier parts standing."""

    path: str
    form: Form
    sheets: list[str] = field(default_factory=list)
    reading: OpenedData | None = None
    choices: Choices | None = None
    results: Results | None = None
    review: Document | None = None
    board: Board | None = None
    is_stand_in: bool = False
    """Whether the board shows an example, for want of the user's own rows."""
    practice: Exercise | None = None


def page_of(path: str, form: Form, files: ExitStack) -> Page:
    """An upload stays readable until `files` is closed."""
    page = Page(path, form)
    if form.action.startswith("example "):
        form["source"], form["example"] = "example", form.action.removeprefix("example ")
    if form["source"] not in SOURCES:
        form["source"] = "example" if form["example"] else "file" if form.upload else "paste"
    if form["source"] == "example" and form["example"] not in EXAMPLES:
        form["example"] = next(iter(EXAMPLES))
    with form.noting_errors():
        if path == "/practise":
            page.practice = practice_of(form)
        elif path == "/fit":
            _fill_board(page, files)
        else:
            _fill_results(page, files)
    return page


def _open(page: Page, files: ExitStack) -> tuple[OpenedData, Choices]:
    page.reading = files.enter_context(opened(page.form, page.sheets))
    page.choices = choose(page.form, page.reading)
    return page.reading, page.choices


def _fill_results(page: Page, files: ExitStack) -> None:
    form = page.form
    from_output = summary.fit_from_output(form)
    if from_output or summary.has_summary(form):
        if form.has_moved_on("for_columns", "summary"):
            form.clear(*TABLE_FIELDS)
        page.choices = summary.SUMMARY_CHOICES
        page.results = results_of_summary(form, from_output or summary.fit_from_summary(form))
    elif has_data(form):
        page.results = results_of_table(form, *_open(page, files))
    elif form.action == "analyse":
        first = reading.DATA_FIELDS | {"lists": "list_x", "summary": "mean_x"}
        raise FieldError(first[form["source"]], "There is nothing here to analyse yet.")
    if page.results and page.results.analysis:
        page.review = review_of(form, "sentence", page.results.analysis.model)


def _fill_board(page: Page, files: ExitStack) -> None:
    page.is_stand_in = not has_data(page.form)
    own = Page(page.path, Form({"source": "example", "example": "students"})) if page.is_stand_in else page
    model = answer(own.form, *_open(own, files), fit_plain_line)
    try:
        page.board = board_of(model)
    except LsrlError as error:
        raise FieldError("x", error) from None


@cache
def environment() -> Environment:
    """The report's own, with the page's templates beside the report's."""
    made = html.environment(controls.PAGE).overlay(
        loader=ChoiceLoader([PackageLoader("lsrl.web"), PackageLoader("lsrl.report")])
    )
    made.globals = dict(made.globals) | {
        "VIEWS": VIEWS,
        "EXAMPLES": EXAMPLES,
        "EXAMPLE_MENU": {name: example.title for name, example in EXAMPLES.items()},
        "MODEL_FIELDS": MODEL_FIELDS,
        "zip": zip,
        "bare_chart": bare_chart,
        "controls": controls,
        "limits": limits,
        "practise": practise,
        "reading": reading,
    }
    return made


def rendered(page: Page) -> str:
    return environment().get_template("page.html").render(page=page, form=page.form)
