"""A class's marks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

lazy import polars as pl

from lsrl.api.practising import Practice
from lsrl.api.shown import Shown
from lsrl.data.naming import require_type
from lsrl.data.writing import PathLike, as_path
lazy from lsrl.report.document import Document
lazy from lsrl.teach.classwork.answers import read_answers
lazy from lsrl.teach.classwork.papers import Paper, mark_papers, settle
lazy from lsrl.teach.classwork.tables import by_question, gradebook, unsure_answers
lazy from lsrl.teach.classwork.views import class_document, class_record, save_marks, slips_page


class Marks(Shown):
    """What `mark` found. Each of `papers` has a `student`, `points`, `out_of` and `responses`.

    >>> marks.papers[0].points, marks.papers[0].out_of
    (1.0, 2)
    """

    def __init__(self, papers: Sequence[Paper], inputs: Sequence[Path]) -> None:
        self.papers, self._files = list(papers), inputs

    def gradebook(self) -> pl.DataFrame:
        """A row for each student. An unsure answer has no points.

        >>> marks.gradebook().columns
        ['student', 'row', 'seed', 'points', 'out_of', 'unsure', 'Q1', 'Q2']
        """
        return gradebook(self.papers)

    def questions(self) -> pl.DataFrame:
        """A row for each question, with the count of each grade and the commonest slips.

        >>> marks.questions()["commonest_slips"].to_list()
        [None, 'Wrong sign (1)']
        """
        return by_question(self.papers)

    def unsure(self) -> pl.DataFrame:
        """The answers that are left to the teacher, each beside its key.

        >>> marks.unsure().height
        0
        """
        return unsure_answers(self.papers)

    def slips(self) -> str:
        """One page to print and cut up, with each student's feedback.

        >>> "Student 1" in marks.slips()
        True
        """
        return slips_page(self.papers)

    def save(self, folder: PathLike) -> list[Path]:
        """Writes the three tables and the slips.

        >>> [path.name for path in marks.save("marked")]
        ['gradebook.csv', 'questions.csv', 'unsure.csv', 'slips.html']
        """
        return save_marks(self.papers, folder, self._files)

    def record(self) -> dict[str, Any]:
        """Every answer with its grade, as JSON would hold it.

        >>> marks.to_dict()["students"][0]["answers"][1]["slip"]
        'lost_sign'
        """
        return class_record(self.papers)

    def document(self, *, in_full: bool = False) -> Document:
        return class_document(self.papers)

    def __repr__(self) -> str:
        return str(self)

    @property
    def _inputs(self) -> Sequence[Path]:
        return self._files


def mark(
    answers: PathLike,
    practice: Practice,
    *,
    seed: int | None = None,
    seed_column: str | None = None,
    student_column: str | None = None,
    sheet: str | None = None,
    settled: PathLike | None = None,
) -> Marks:
    """Marks a form's export: a row for each student, and a column for each question, headed by its number.

    Args:
        answers: A text file or a workbook.
        practice: Worksheets that were made with the same options as the class's. Their seeds do not matter.
        seed: The worksheet of every student who gives none.
        seed_column: The column of worksheet numbers. By default, the one with "seed" or "sheet" in its name.
        student_column: The column of names. By default, one with "name", "student", "email" or "id".
        sheet: The sheet, in a workbook.
        settled: An earlier unsure.csv, with its grades filled in.

    >>> _ = Path("form.csv").write_text("name,Q1,Q2\\nStudent 1,0.6,-2.2\\n")
    >>> quiz = lsrl.practice(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5], topics="line")
    >>> lsrl.mark("form.csv", quiz, seed=1).papers[0].points
    1.0
    """
    require_type("The worksheets", practice, Practice, 'lsrl.practice(topics=["line"])')
    table = read_answers(as_path(answers), seed_column or student_column, sheet)
    papers = mark_papers(
        table, practice.worksheet, seed=seed, seed_column=seed_column, student_column=student_column
    )
    return Marks(
        settle(papers, as_path(settled)) if settled else papers, [as_path(answers), *practice.inputs]
    )
