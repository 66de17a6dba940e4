"""The grades that a teacher gives where lsrl was unsure, or in place of its own."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import NamedTuple

from lsrl.data.naming import quote
from lsrl.data.sources.opening import File
from lsrl.exceptions import DataError
from lsrl.teach.classwork.answers import read_answers, undefused
from lsrl.teach.classwork.papers import SHARES, Paper, Response
from lsrl.teach.practice import Mark
from lsrl.teach.review.verdict import Grade
from lsrl.words.safety import printable


class Ruling(NamedTuple):
    file: str
    """Blank where it is not given."""
    row: str
    question: str
    student: str
    grade: Grade

    def is_for(self, paper: Paper, response: Response) -> bool:
        # The files may have been named from another folder last time.
        is_in_file = not self.file or PurePath(self.file).name == PurePath(paper.file).name
        is_placed = (self.row, self.question) == (str(paper.row), str(response.number))
        return is_in_file and is_placed and self.student == printable(paper.student)


def regraded(papers: Sequence[Paper], grade_of: Callable[[Paper, Response], Grade | None]) -> list[Paper]:
    def settled(paper: Paper, response: Response) -> Response:
        grade = grade_of(paper, response)
        if not grade:
            return response
        return replace(response, mark=Mark(grade, None, "Marked by the teacher."), is_settled=True)

    return [
        replace(paper, responses=tuple(settled(paper, each) for each in paper.responses)) for paper in papers
    ]


def rulings_in(path: Path) -> list[Ruling]:
    """Those rows of an unsure.csv whose grade is filled in."""
    table = read_answers(File.at(path), "grade", may_be_empty=True)
    files = table.texts("file") if "file" in table.table.headers else [""] * len(table.rows)
    columns = map(table.texts, ("row", "question", "student", "grade"))
    rulings = []
    for place, file, row, number, student, cell in zip(table.rows, files, *columns):
        written = cell.strip().lower()
        grade = next((each for each in SHARES if written in (each, each[0])), None)
        if grade:
            rulings.append(Ruling(undefused(file), row, number, undefused(student), grade))
        elif written:
            raise DataError(
                f"Row {place} of {path} has the grade {quote(cell)}. Write complete, partial or wrong."
            )
    return rulings


def settle(papers: Sequence[Paper], path: Path) -> list[Paper]:
    rulings = rulings_in(path)
    for ruling in rulings:
        if not any(ruling.is_for(paper, each) for paper in papers for each in paper.responses):
            raise DataError(
                f"{path} grades question {ruling.question} for {quote(ruling.student)} "
                f"in row {ruling.row}, and there is no such answer. "
                "Keep the answers in the order in which they were marked."
            )
    by_student = defaultdict(list)
    for ruling in rulings:
        by_student[ruling.student].append(ruling)
    return regraded(
        papers,
        lambda paper, each: next(
            (r.grade for r in by_student[printable(paper.student)] if r.is_for(paper, each)), None
        ),
    )
