"""Each student's marked paper."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from lsrl.data.naming import quote
from lsrl.exceptions import DataError
from lsrl.teach.classwork.answers import Answers, read_answers
from lsrl.teach.classwork.form import choices_of, question_columns, seeds_of, students_of
from lsrl.teach.practice import Mark, Question, Worksheet
from lsrl.teach.review.verdict import Grade

_SHARES: Mapping[Grade, float] = {"complete": 1.0, "partial": 0.5, "wrong": 0.0}


@dataclass(frozen=True, slots=True)
class Response:
    number: int
    question: Question
    text: str
    mark: Mark
    is_settled: bool = False
    """Whether the grade is the teacher's."""

    @property
    def grade(self) -> str:
        return self.mark.grade if self.text.strip() else "blank"

    @property
    def points(self) -> float | None:
        """None until an unsure answer is settled."""
        return None if self.mark.grade == "unsure" else _SHARES[self.mark.grade] * self.question.points


@dataclass(frozen=True, slots=True)
class Paper:
    student: str
    row: int
    worksheet: Worksheet
    responses: tuple[Response, ...]

    @property
    def points(self) -> float:
        return sum(each.points or 0.0 for each in self.responses)

    @property
    def out_of(self) -> int:
        return sum(each.question.points for each in self.responses)

    @property
    def unsure(self) -> list[Response]:
        return [each for each in self.responses if each.points is None]

    @property
    def may_be_another_sheet(self) -> bool:
        """A mistyped seed makes every number wrong, and in no known way."""
        marks = [each.mark for each in self.responses if each.question.is_numeric and each.text.strip()]
        return len(marks) > 2 and sum(mark.grade == "wrong" and not mark.slip for mark in marks) > 0.75 * len(
            marks
        )


def mark_papers(
    answers: Answers,
    worksheet_for: Callable[[int, str, str], Worksheet],
    *,
    seed: int | None,
    seed_column: str | None,
    student_column: str | None,
) -> list[Paper]:
    seeds, worksheet_for = seeds_of(answers, seed, seed_column), cache(worksheet_for)
    sheets = [worksheet_for(each, *choices) for each, choices in zip(seeds, choices_of(answers))]
    columns = question_columns(answers, max((sheet.questions for sheet in sheets), key=len))
    texts = {number: answers.texts(column) for number, column in columns.items()}

    @cache  # in a large class, many give the same answer
    def response(sheet: Worksheet, number: int, text: str) -> Response:
        question = sheet.questions[number - 1]
        return Response(number, question, text, question.mark(text))

    papers = []
    for at, (student, sheet) in enumerate(zip(students_of(answers, student_column), sheets)):
        responses = [
            response(sheet, number, texts[number][at])
            for number in range(1, len(sheet.questions) + 1)
            if number in texts
        ]
        papers.append(Paper(student, answers.rows[at], sheet, tuple(responses)))
    return papers


def settled_grades(path: Path) -> dict[tuple[str, str], tuple[str, Grade]]:
    """From a row and a question's number to the student, and the grade that the teacher filled in."""
    table = read_answers(path, "grade", may_be_empty=True)
    grades: dict[tuple[str, str], tuple[str, Grade]] = {}
    columns = map(table.texts, ("row", "question", "student", "grade"))
    for place, row, number, student, cell in zip(table.rows, *columns):
        if written := cell.strip().lower():
            grade = next((each for each in _SHARES if written in (each, each[0])), None)
            if grade is None:
                raise DataError(
                    f"Row {place} of {path} has the grade {quote(cell)}. Write complete, partial or wrong."
                )
            grades[row, number] = student, grade
    return grades


def settle(papers: list[Paper], path: Path) -> list[Paper]:
    grades, settled = settled_grades(path), []
    for paper in papers:
        responses = []
        for each in paper.responses:
            student, grade = grades.pop((str(paper.row), str(each.number)), (paper.student, None))
            # A name that a spreadsheet would run was written with a quote before it.
            if student.removeprefix("'") != paper.student.removeprefix("'"):
                raise DataError(
                    f"{path} has {quote(student)} in row {paper.row}, but the answers have "
                    f"{quote(paper.student)} there. Keep the answers in the order in which they were marked."
                )
            mark = Mark(grade, None, "Marked by the teacher.") if grade else each.mark
            responses.append(replace(each, mark=mark, is_settled=bool(grade)))
        settled.append(replace(paper, responses=tuple(responses)))
    for row, number in grades:
        raise DataError(f"{path} grades question {number} of row {row}, and there is no such answer.")
    return settled
