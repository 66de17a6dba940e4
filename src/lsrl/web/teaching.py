"""The Teach view: setting work, and marking what comes back. The files travel with each request."""

import secrets
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import NamedTuple

from lsrl.advice import Message
from lsrl.exceptions import LsrlError
from lsrl.report.document import Document
from lsrl.teach.classwork.collecting import Collector
from lsrl.teach.classwork.papers import SHARES, Paper, Response
from lsrl.teach.classwork.settling import regraded
from lsrl.teach.classwork.views import class_document
from lsrl.teach.practice import CONTEXTS, TOPICS
from lsrl.teach.practice.recipe import Recipe
from lsrl.teach.review.verdict import Grade
from lsrl.web import limits
from lsrl.web.form import FieldError, Form, digest
from lsrl.web.handing_in import Assignment, count_of
from lsrl.web.typed import whole_number_of
from lsrl.web.uploads import held

_FIRST_TOPICS = ("plot", "line", "meaning", "prediction")
_SEEDS = 9999


class Doubt(NamedTuple):
    field: str
    student: str
    response: Response


@dataclass(frozen=True, slots=True)
class Marking:
    papers: Sequence[Paper]
    faults: Sequence[Message]

    @property
    def summary(self) -> Document:
        return class_document(self.papers, self.faults)

    @property
    def doubts(self) -> list[Doubt]:
        """In order of question, since like answers are quickest to settle together."""
        doubts = [
            Doubt(_field(paper, each), paper.student, each)
            for paper in self.papers
            for each in paper.responses
            if each.is_settled or each.points is None
        ]
        return sorted(doubts, key=lambda doubt: doubt.response.number)


def start(form: Form) -> None:
    """The first visit comes with some topics and a number, so that there is a link at once."""
    if not form["is_teaching"]:
        form.values |= {topic_field(topic): "on" for topic in _FIRST_TOPICS} | {"is_teaching": "on"}
    if not form["first_seed"]:
        form["first_seed"] = str(1 + secrets.randbelow(_SEEDS))


def topic_field(topic: str) -> str:
    return f"topic_{topic.replace('-', '_')}"


def assignment_of(form: Form, own: Recipe | None) -> Assignment:
    """`own` holds the teacher's table, if there is one."""
    topics = tuple(topic for topic in TOPICS if form[topic_field(topic)])
    if not topics:
        raise FieldError("topics", "Choose at least one topic.")
    context = form["teach_context"] if form["teach_context"] in CONTEXTS else None
    seed = whole_number_of(form, "first_seed") or 0
    recipe = replace(own or Recipe(context=context), topics=topics)
    return Assignment(recipe, range(seed, seed + count_of(form, "versions")))


def marking_of(form: Form, assignment: Assignment | None) -> Marking | None:
    """A hand-in brings its own options. An export is marked against those on the page."""
    if "hand_ins" in form.withheld:
        raise FieldError("hand_ins", limits.TOO_MANY_ANSWERS)
    if not form.hand_ins:
        return None
    recipe = assignment.recipe if assignment else Recipe()
    seed = assignment.seeds[0] if assignment and len(assignment.seeds) == 1 else None
    collector = Collector(recipe=recipe, seed=seed, most_rows=limits.STUDENTS)
    with ExitStack() as stack:
        files = []
        for upload in form.hand_ins:
            try:
                files.append(stack.enter_context(held(upload)))
            except LsrlError as error:
                collector.faults.append(error)
        try:
            papers, faults = collector.mark(files)
        except LsrlError as error:
            raise FieldError("hand_ins", error) from None

    def grade_of(paper: Paper, response: Response) -> Grade | None:
        return next((grade for grade in SHARES if grade == form[_field(paper, response)]), None)

    return Marking(regraded(papers, grade_of), faults)


def _field(paper: Paper, response: Response) -> str:
    """Named for the very words, so that a grade never passes to another answer."""
    place = paper.file, paper.row, paper.student, response.seed, response.question.label
    return f"grade_{digest((place, response.text))}"
