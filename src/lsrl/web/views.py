"""Works out what each view shows for a form, and renders it."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import parse_qsl

from jinja2 import ChoiceLoader, Environment, PackageLoader

import lsrl
from lsrl.exceptions import LsrlError
from lsrl.report import html
from lsrl.report.document import Document
from lsrl.teach.practice import Worksheet
from lsrl.teach.practice.recipe import Recipe
from lsrl.web import controls, limits, practise, reading, summary, teaching
from lsrl.web.arguments import answer, line_arguments
from lsrl.web.board import Board, board_of
from lsrl.web.chart import Chart
from lsrl.web.choices import ERRORS, Choices, choose
from lsrl.web.datasets import ERROR_FIELDS, MODEL_FIELDS, follow_data, is_choice
from lsrl.web.form import FieldError, Form
from lsrl.web.handing_in import Assignment, Work, set_work
from lsrl.web.practise import SHEET_FIELDS, Exercise, practice_of, review_of
from lsrl.web.questions import ESTIMATING
from lsrl.web.reading import DATA_FIELDS, SOURCES, OpenedData, has_data, opened
from lsrl.web.results import Results, chart_without_a_fit, results_of_summary, results_of_table
from lsrl.web.samples import EXAMPLES
from lsrl.web.scatter import bare_chart
from lsrl.web.teaching import Marking
from lsrl.words.numbers import counted

VIEWS = {"/": "Analyse", "/fit": "Fit it yourself", "/practise": "Practise", "/teach": "Teach"}
HAND_IN = "/hand-in"
"""What a teacher's link opens. It is in no menu, and has none."""
_SHOWING_FIELDS = ("steps", "notation", "inference")


@dataclass
class Page:
    """It is filled in as far as the form allows: an error leaves the earlier parts standing."""

    path: str
    form: Form
    sheets: list[str] = field(default_factory=list)
    reading: OpenedData | None = None
    choices: Choices | None = None
    results: Results | None = None
    unfitted: Chart | None = None
    """The data, where leaving rows out has left no line."""
    review: Document | None = None
    board: Board | None = None
    is_stand_in: bool = False
    """Whether the board shows an example, for want of the user's own rows."""
    practice: Exercise | None = None
    work: Work | None = None
    assignment: Assignment | None = None
    preview: Worksheet | None = None
    """The assignment's first worksheet."""
    marking: Marking | None = None
    origin: str = "/"
    """The server's address, as a class would reach it."""
    is_private: bool = False
    """Whether only this computer can."""

    @property
    def uses_data(self) -> bool:
        return self.path in ("/", "/fit") or (self.path == "/teach" and bool(self.form["own_table"]))

    @property
    def address(self) -> str:
        query = self.form["assignment"] if self.work else self.practice and self.practice.query
        return f"{self.path}?{query}" if query else self.path


def page_of(path: str, form: Form, files: ExitStack) -> Page:
    """An upload stays readable until `files` is closed."""
    page, link = Page(path, form), dict(parse_qsl(form.values.pop("link", "")))
    with form.noting_errors():
        _settle_source(form, link)
        if path == "/practise":
            if link.keys() & set(SHEET_FIELDS):
                form.values |= {name: link.get(name, "") for name in SHEET_FIELDS} | {"last_seed": ""}
            page.practice = practice_of(form)
        elif path == HAND_IN:
            page.work = set_work(form, link)
        elif path == "/teach":
            _fill_teaching(page, files)
        elif path == "/fit":
            _check_size(form)
            _fill_board(page, files)
        else:
            _check_size(form)
            _fill_results(page, files)
    return page


def _check_size(form: Form) -> None:
    field = DATA_FIELDS.get(form["source"], "")
    if field in form.withheld:
        raise FieldError(field, limits.TOO_LARGE)


def _settle_source(form: Form, link: dict[str, str]) -> None:
    """A link may open an example and make choices for it. It cannot replace anything that was typed."""
    example = (
        form.action.removeprefix("example ") if form.action.startswith("example ") else link.get("example")
    )
    if example in EXAMPLES:
        form["source"], form["example"] = "example", example or ""
    if form["source"] not in SOURCES:
        form["source"] = "example" if form["example"] else "file" if form.upload else "paste"
    if form["source"] == "example" and form["example"] not in EXAMPLES:
        form["example"] = next(iter(EXAMPLES))
    follow_data(form)
    if example in EXAMPLES:
        form.values |= {
            name: text for name, text in link.items() if is_choice(name) or name in _SHOWING_FIELDS
        }


def _fill_results(page: Page, files: ExitStack) -> None:
    form = page.form
    from_output = summary.fit_from_output(form)
    if from_output or summary.has_summary(form):
        page.choices = summary.SUMMARY_CHOICES
        page.results = results_of_summary(form, from_output or summary.fit_from_summary(form), page.choices)
    elif has_data(form):
        page.reading = files.enter_context(opened(form, page.sheets))
        page.choices = choose(form, page.reading)
        try:
            page.results = results_of_table(form, page.reading, page.choices)
        except FieldError as error:
            if error.name == "exclude":
                page.unfitted = chart_without_a_fit(form, page.reading, page.choices)
            raise
    elif form.action == "analyse":
        first = DATA_FIELDS | {"lists": "list_x", "summary": "mean_x"}
        raise FieldError(first[form["source"]], "There is nothing here to analyse yet.")
    if page.results and page.results.analysis:
        page.review = review_of(form, "sentence", page.results.analysis)


def _fill_board(page: Page, files: ExitStack) -> None:
    page.is_stand_in = not has_data(page.form)
    own = Page(page.path, Form({"source": "example", "example": "students"})) if page.is_stand_in else page
    own.reading = data = files.enter_context(opened(own.form, own.sheets))
    own.choices = choices = choose(own.form, data, is_plain=True)
    fit = answer(own.form, choices, lambda form: lsrl.fit(**line_arguments(form, data, choices)))
    try:
        page.board = board_of(fit)
    except LsrlError as error:
        raise FieldError("x", error) from None


def _fill_teaching(page: Page, files: ExitStack) -> None:
    form = page.form
    teaching.start(form)
    # Hand-ins bring their own options, so they are marked even while those on the page are at fault.
    with form.noting_errors():
        own = _own_recipe(page, files) if form["own_table"] else None
        if own or not form["own_table"]:
            page.assignment = teaching.assignment_of(form, own)
            try:
                page.preview = page.assignment.recipe.worksheet(page.assignment.seeds[0])
            except LsrlError as error:
                raise FieldError("own_table", error) from None
    page.marking = teaching.marking_of(form, page.assignment)


def _own_recipe(page: Page, files: ExitStack) -> Recipe | None:
    form = page.form
    _check_size(form)
    if not has_data(form):
        return None
    page.reading = data = files.enter_context(opened(form, page.sheets))
    page.choices = choices = choose(form, data, is_plain=True)

    def recipe_of(form: Form) -> Recipe:
        arguments = line_arguments(form, data, choices)
        recipe = lsrl.practice(**arguments, story=form["story"][:500], topics="line").recipe
        return Recipe().overlaid(table=recipe.packed_table)  # as the students will get it

    return answer(form, choices, recipe_of)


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
        "ERROR_FIELDS": ERROR_FIELDS,
        "ERRORS": ERRORS,
        "ESTIMATING": ESTIMATING,
        "zip": zip,
        "bare_chart": bare_chart,
        "controls": controls,
        "limits": limits,
        "practise": practise,
        "reading": reading,
        "teaching": teaching,
        "counted": counted,
    }
    return made


def rendered(page: Page) -> str:
    return environment().get_template("page.html").render(page=page, form=page.form)
