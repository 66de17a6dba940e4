"""Marks every row of every file. What cannot be marked is reported, and holds up nothing else."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from lsrl.advice import Message, option
from lsrl.data.naming import listing
from lsrl.data.sources.opening import File
from lsrl.exceptions import DataError, LsrlError, UsageError
from lsrl.teach.classwork.answers import MOST_ANSWERS, Answers, read_answers, undefused
from lsrl.teach.classwork.form import Roster, roster_of
from lsrl.teach.classwork.headers import Asked, Columns
from lsrl.teach.classwork.papers import Paper, Response
from lsrl.teach.practice import Worksheet
from lsrl.teach.practice.recipe import Recipe

_OWN_OUTPUT = (
    {"points", "out_of", "unsure"},
    {"kind", "out_of", "commonest_slips"},
    {"grade", "key", "prompt"},
)
_NO_SEED = (
    t"Say which worksheet was answered: give its number with {option('seed')}, or name the column of numbers "
    t"with {option('seed_column')}."
)


@dataclass(kw_only=True)
class Collector:
    recipe: Recipe
    seed: int | None = None
    seed_column: str | None = None
    student_column: str | None = None
    sheet: str | None = None
    most_rows: int = MOST_ANSWERS
    inputs: list[Path] = field(default_factory=list)
    """The files, but for any that hold lsrl's own marks from an earlier run."""
    papers: list[Paper] = field(default_factory=list)
    faults: list[LsrlError] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._worksheet = cache(self._made)
        self._response = cache(_response)  # in a large class, many give the same answer

    def mark(self, files: Sequence[File]) -> tuple[list[Paper], list[Message]]:
        """The papers, and why each other row or file has none. With no papers at all, that is an error."""
        self.inputs += [file.path for file in files]
        for file in files:
            try:
                self._mark_file(file)
            except LsrlError as error:
                is_named = len(files) == 1 or file.name in str(error)
                self.faults.append(error if is_named else _placed(file.name, error))
        if not self.papers:
            raise self.faults[0] if self.faults else DataError("There are no answers to mark.")
        return self.papers, [fault.message for fault in self.faults]

    def _made(self, seed: int, **options: str) -> Worksheet:
        return self.recipe.overlaid(**options).worksheet(seed)

    def _mark_file(self, file: File) -> None:
        answers = read_answers(file, self.seed_column or self.student_column, self.sheet, skips_ragged=True)
        if any(names <= set(answers.table.headers) for names in _OWN_OUTPUT):
            self.inputs.remove(file.path)
            return
        if len(self.papers) + len(answers.rows) > self.most_rows:
            raise DataError(f"That would be more than the limit of {self.most_rows:,} students.")
        roster = roster_of(answers, self.seed_column, self.student_column)
        columns = Columns(answers.table.headers, roster.columns)
        rows = {row: list(map(undefused, cells)) for row, cells in answers.by_row().items()}
        sheets: dict[int, Worksheet] = {}
        asked: dict[int, list[Asked]] = {}
        faults = {
            row: DataError("It has too many cells. Put an answer with commas in quotation marks.")
            for row in answers.ragged
        }
        for row, cells in rows.items():
            sheet_for = partial(self._worksheet, **roster.options_in(cells))
            try:
                if drawn := columns.from_bank(cells, sheet_for):
                    asked[row] = drawn
                else:
                    sheets[row] = self._sheet_of(roster, cells, sheet_for)
            except LsrlError as error:
                if error.message is _NO_SEED:
                    raise _no_seed(answers, columns) from None
                faults[row] = DataError(error.message)
        longest = max((len(sheet.questions) for sheet in sheets.values()), default=0)
        asked |= {row: columns.on_sheet(rows[row], sheet, longest) for row, sheet in sheets.items()}
        used = {each.column for found in asked.values() for each in found}
        if sheets and not used:
            raise _no_questions(answers)
        others = [at for at in columns.plain if at not in used and not columns.is_answer(at)]
        for row, found in asked.items():
            if not found:
                faults[row] = DataError("No column is for a question of its worksheet.")
                continue
            cells = rows[row]
            # Moodle writes a dash for no response.
            texts = ["" if at in columns.responses and cell == "-" else cell for at, cell in enumerate(cells)]
            responses = tuple(self._response(each.sheet, each.number, texts[each.column]) for each in found)
            details = {columns.plain[at]: cells[at] for at in others}
            student = roster.student(cells) or f"Row {row}"
            self.papers.append(Paper(student, row, found[0].sheet, responses, file.name, details))
        self.faults += [_placed(f"Row {row} of {file.name}", faults[row]) for row in sorted(faults)]

    def _sheet_of(self, roster: Roster, cells: list[str], sheet_for: Callable[[int], Worksheet]) -> Worksheet:
        seed = roster.seed_in(cells, self.seed)
        if seed is None:
            raise UsageError(_NO_SEED)
        return sheet_for(seed)


def _response(sheet: Worksheet, number: int, text: str) -> Response:
    question = sheet.questions[number - 1]
    return Response(number, question, text, question.mark(text), sheet.seed)


def _placed(place: str, error: LsrlError) -> DataError:
    return DataError(t"{place} was not marked. {error.message}")


def _no_seed(answers: Answers, columns: Columns) -> LsrlError:
    """A table of data has no worksheet either, but that is not what is wrong with it."""
    has_roster = len(columns.plain) < len(answers.table.headers)
    if has_roster or any(map(columns.is_answer, columns.plain)):
        return UsageError(_NO_SEED)
    return _no_questions(answers)


def _no_questions(answers: Answers) -> DataError:
    return DataError(
        f"No column of {answers.table.name} is headed by a question's number, such as Q1, or by its wording. "
        f"The columns are: {listing(answers.table.headers)}."
    )
