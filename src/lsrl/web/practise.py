"""The Practise view. A worksheet is made again from its number at each request, and marked afresh."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import urlencode

from lsrl.analysis.analysis import Analysis
from lsrl.data.naming import quote
from lsrl.exceptions import LsrlError
from lsrl.report.document import Document
from lsrl.teach.practice import CONTEXTS, TOPICS, Mark, Question, Worksheet, make_worksheet
from lsrl.teach.practice.recipe import Recipe
from lsrl.teach.review import review_text
from lsrl.teach.review.views import review_document
from lsrl.teach.worksheets.sheets import Sheet, sheet_of
from lsrl.web.form import FieldError, Form, digest
from lsrl.web.handing_in import DOWNLOADS, Work
from lsrl.web.typed import whole_number_of

SHEET_FIELDS = ("seed", "context", "topic")
CONTEXT_MENU = {"": "Any"} | {name: context.title for name, context in CONTEXTS.items()}
_TOPIC_NAMES = {
    "r-squared": "r²",
    "actual": "actual y",
    "r-meaning": "meaning of r",
    "slope-error": "slope's error",
}
TOPIC_MENU = {"": "All"} | {topic: _TOPIC_NAMES.get(topic, topic.replace("-", " ")) for topic in TOPICS}
_SEEDS = 9999


@dataclass(frozen=True, slots=True)
class Attempt:
    field: str
    mark: Mark | None
    review: Document | None
    key: str | None
    is_numeric: bool


@dataclass(frozen=True, slots=True)
class Exercise:
    seed: int
    query: str
    """What sets this sheet in an address."""
    sheet: Sheet
    attempts: Mapping[int, Attempt]
    review_field: str
    review: Document | None
    """Of an interpretation that answers no one question."""

    @property
    def score(self) -> tuple[int, int]:
        """The numeric answers that are right, and those that were checked."""
        marks = [each.mark.is_right for each in self.attempts.values() if each.mark and each.is_numeric]
        return marks.count(True), len(marks) - marks.count(None)

    def to_hand_in(self, form: Form) -> Work:
        """The topic in view, and every other one of this sheet that has an answer."""
        whole = make_worksheet(self.seed, form["context"] or None)
        field_of = partial(_field, _sheet_key(whole))
        answered = {each.topic for each in whole.questions if form[field_of(each)]}
        topics = tuple(each for each in TOPICS if each in answered or each == form["topic"])
        recipe = Recipe(topics if form["topic"] else TOPICS, form["context"] or None)
        return Work(recipe, recipe.worksheet(self.seed), field_of)


def worksheet_of(form: Form, seed: int) -> Worksheet:
    for name, noun, menu in (("context", "setting", CONTEXT_MENU), ("topic", "topic", TOPIC_MENU)):
        if form[name] not in menu:
            raise FieldError(
                name, f"The link asks for a {noun} called {quote(form[name])}, but there is none."
            )
    return make_worksheet(seed, form["context"] or None, topics=[form["topic"]] if form["topic"] else None)


def practice_of(form: Form) -> Exercise:
    worksheet = worksheet_of(form, _seed(form))
    sheet = _sheet_key(worksheet)
    attempts = {at: _attempt(form, sheet, each) for at, each in enumerate(worksheet.questions, start=1)}
    field = f"interpretation_{sheet}"
    review = (
        review_of(form, field, worksheet.sample.analysis, with_model_answer=False)
        if _is_checked(form, field, "review")
        else None
    )
    asked = {"seed": str(worksheet.seed), "context": form["context"], "topic": form["topic"]}
    query = urlencode({name: text for name, text in asked.items() if text})
    return Exercise(worksheet.seed, query, sheet_of(worksheet, key=False), attempts, field, review)


def _sheet_key(worksheet: Worksheet) -> str:
    """Each sheet has fields of its own, which stay in the form while another sheet is open."""
    return digest((worksheet.seed, worksheet.context))


def _field(sheet: str, question: Question) -> str:
    """Named for the question and not its number, which changes with the choice of topic."""
    return f"answer_{digest((sheet, question.label, question.prompt))}"


def _seed(form: Form) -> int:
    last = int(form["last_seed"][:12]) if form["last_seed"].isdecimal() else None
    if form.action in DOWNLOADS and last is not None:
        form["seed"] = str(last)  # a number that was typed, but not opened, has no answers yet
    try:
        seed = whole_number_of(form, "seed")
    except FieldError as error:
        if last is None:
            raise
        form.note(error)  # a slip in the number leaves the last sheet in place
        return last
    # A number that was just typed is the new worksheet that is wanted.
    if seed is None or (form.action == "another" and seed == last):
        seed = secrets.choice([each for each in range(1, _SEEDS + 1) if each != last])
    form["seed"] = form["last_seed"] = str(seed)
    return seed


def _is_checked(form: Form, field: str, verb: str) -> bool:
    """An answer is marked when its own button is pressed, and the mark stands until the answer changes."""
    is_checked = form.action == f"{verb} {field}" or form[f"checked_{field}"] == digest(form[field])
    form[f"checked_{field}"] = digest(form[field]) if is_checked and form[field] else ""
    return is_checked


def _attempt(form: Form, sheet: str, question: Question) -> Attempt:
    field = _field(sheet, question)
    is_checked = _is_checked(form, field, "check")
    if is_checked and not form[field]:
        form.errors[field] = "Choose an answer first." if question.choices else "Type an answer first."
    mark = question.mark(form[field]) if is_checked and form[field] else None
    review = review_document(mark.verdict) if mark and mark.verdict else None
    if form.action == f"key {field}":
        form[f"key_{field}"] = "" if form[f"key_{field}"] else "on"
    elif form.action == f"check {field}" and review:  # its grade may be unsure, so it is set beside the key
        form[f"key_{field}"] = "on"
    return Attempt(
        field, mark, review, question.answer if form[f"key_{field}"] else None, question.is_numeric
    )


def review_of(
    form: Form, field: str, analysis: Analysis, *, with_model_answer: bool = True
) -> Document | None:
    """On a worksheet, a model answer would be the key to one of the questions."""
    if not form[field] and form.action != f"review {field}":
        return None
    try:
        verdict = review_text(analysis, form[field])
    except LsrlError as error:
        form.note(FieldError(field, error))
        return None
    return review_document(verdict if with_model_answer else replace(verdict, model_sentence=None))
