"""A class's marks."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

lazy import polars as pl

from lsrl.advice import PYTHON, Message
from lsrl.api.practising import Practice
from lsrl.api.shown import Shown
from lsrl.data.naming import require_type
from lsrl.data.writing import PathLike, as_path
from lsrl.exceptions import DataError, UsageError
lazy from lsrl.data.sources.opening import File, files_of
lazy from lsrl.report.document import Document
lazy from lsrl.teach.classwork.collecting import Collector
lazy from lsrl.teach.classwork.papers import Paper
lazy from lsrl.teach.classwork.settling import settle
lazy from lsrl.teach.classwork.tables import by_question, gradebook, unsure_answers
lazy from lsrl.teach.classwork.views import class_document, class_record, save_marks, slips_page
lazy from lsrl.teach.practice.recipe import OPTIONS_FILE, Recipe


class Marks(Shown):
    """What `mark` found. Each of `papers` has a `student`, `points`, `out_of` and `responses`.

    >>> marks.papers[0].points, marks.papers[0].out_of
    (1.0, 2)
    """

    def __init__(self, papers: Sequence[Paper], faults: Sequence[Message], inputs: Sequence[Path]) -> None:
        self.papers, self._faults, self._files = list(papers), faults, inputs

    @property
    def not_marked(self) -> list[str]:
        """Each row or file that could not be marked, and why.

        >>> marks.not_marked
        []
        """
        return list(map(PYTHON, self._faults))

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
        return class_record(self.papers, self._faults)

    def document(self, *, in_full: bool = False) -> Document:
        return class_document(self.papers, self._faults)

    def __repr__(self) -> str:
        return str(self)

    @property
    def _inputs(self) -> Sequence[Path]:
        return self._files


def mark(
    answers: PathLike | Sequence[PathLike],
    practice: Practice | None = None,
    *,
    options: PathLike | None = None,
    seed: int | None = None,
    seed_column: str | None = None,
    student_column: str | None = None,
    sheet: str | None = None,
    settled: PathLike | None = None,
) -> Marks:
    """Marks the page's hand-ins, or the export of a form, Canvas or Moodle.

    Args:
        answers: A text file or a workbook, a folder of them, or a list of either.
        practice: Worksheets that were made with the same options as the class's. Their seeds do not matter.
        options: Or the folder in which they were saved, or its options.json. Hand-ins need neither.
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
    require_type("The answers", answers, str | os.PathLike | list | tuple, '"form.csv"')
    require_type("The worksheets", practice, Practice | None, 'lsrl.practice(topics=["line"])')
    if practice and options:
        raise UsageError("Give the worksheets or their saved options, not both.")
    recipe = practice.recipe if practice else _saved_recipe(options)
    files = [each for each in files_of(answers) or () if _may_hold_answers(each)]
    collector = Collector(
        recipe=recipe, seed=seed, seed_column=seed_column, student_column=student_column, sheet=sheet
    )
    papers, faults = collector.mark(files)
    if settled:
        papers = settle(papers, as_path(settled))
    return Marks(papers, faults, [*collector.inputs, *(practice.inputs if practice else ())])


def _may_hold_answers(file: File) -> bool:
    """A folder may also hold the worksheets themselves."""
    return not file.is_by_the_way or file.path.suffix.lower() in (".xlsx", ".xls", ".ods")


def _saved_recipe(options: PathLike | None) -> Recipe:
    if options is None:
        return Recipe()
    path = as_path(options)
    if path.is_dir():
        path /= OPTIONS_FILE
    try:
        return Recipe.from_json(path.read_bytes(), str(path))
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error
