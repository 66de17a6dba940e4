"""The Practise view. A worksheet is made again from its number at each request, and marked afresh."""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from dataclasses import dataclass

from lsrl.errors import LsrlError
from lsrl.model.model import Model
from lsrl.report.document import Document
from lsrl.teach.practice import CONTEXTS, TOPICS, Mark, Question, make_worksheet
from lsrl.teach.review import review_text
from lsrl.teach.review.views import review_document
from lsrl.teach.worksheets.sheets import Sheet, sheet_of
from lsrl.web.form import Form, digest
from lsrl.web.typed import whole_number_of

CONTEXT_MENU = {"": "Any"} | {name: context.title for name, context in CONTEXTS.items()}
TOPIC_MENU = {"": "All"} | {topic: topic.replace("r-squared", "r²").replace("-", " ") for topic in TOPICS}
_SEEDS = 9999


@dataclass(frozen=True, slots=True)
class Attempt:
    field: str
    mark: Mark | None
    review: Document | None
    key: str | None


@dataclass(frozen=True, slots=True)
class Exercise:
    sheet: Sheet
    attempts: Mapping[int, Attempt]
    review: Document | None
    """Of an interpretation that answers no one question."""

    @property
    def score(self) -> tuple[int, int]:
        """The numeric answers that are right, and those that were given."""
        marks = [
            attempt.mark.is_right for attempt in self.attempts.values() if attempt.mark and not attempt.review
        ]
        return marks.count(True), len(marks) - marks.count(None)


def practice_of(form: Form) -> Exercise:
    seed = None
    if form.action == "another" or not form["seed"]:
        form["seed"] = str(secrets.randbelow(_SEEDS) + 1)
    with form.noting_errors():
        seed = whole_number_of(form, "seed")
    # A slip in the number leaves the last sheet in place, with its answers.
    seed = int(form["last_seed"][:12]) if seed is None and form["last_seed"].isdecimal() else seed or 0
    form["last_seed"] = str(seed)
    context = form["context"] if form["context"] in CONTEXTS else None
    topics = [form["topic"]] if form["topic"] in TOPICS else None
    worksheet = make_worksheet(seed, context, topics=topics)
    if form.has_moved_on("for_sheet", (seed, worksheet.context)):
        form.clear("interpretation", *(name for name in form.values if name.startswith(("answer_", "key_"))))
    attempts = {at: _attempt(form, each) for at, each in enumerate(worksheet.questions, start=1)}
    review = review_of(form, "interpretation", worksheet.model)
    return Exercise(sheet_of(worksheet, key=False), attempts, review)


def _attempt(form: Form, question: Question) -> Attempt:
    # Named for the question and not its number, which changes with the choice of topic.
    name = digest((question.prompt, question.answer))
    field = f"answer_{name}"
    if form.action == f"reveal {field}":
        form[f"key_{name}"] = "on"
    if form.action == f"check {field}" and not form[field]:
        form.errors[field] = "Type an answer first."
    mark = question.mark(form[field]) if form[field] else None
    review = review_document(mark.verdict) if mark and mark.verdict else None
    # A written answer is set beside the key, since its grade may be unsure.
    is_shown = form[f"key_{name}"] or review
    return Attempt(field, mark, review, question.answer if is_shown else None)


def review_of(form: Form, field: str, model: Model) -> Document | None:
    if not form[field] and form.action != f"review {field}":
        return None
    try:
        return review_document(review_text(model, form[field]))
    except LsrlError as error:
        form.errors[field] = str(error)
        return None
