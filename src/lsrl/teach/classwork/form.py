"""Finds the students, their worksheets and the questions among the columns of a form's export."""

import re
from collections.abc import Collection, Sequence

from lsrl.advice import option
from lsrl.data.naming import listing, quote
from lsrl.data.selection import find
from lsrl.exceptions import DataError, UsageError
from lsrl.teach.classwork.answers import Answers
from lsrl.teach.practice import CONTEXTS, TOPICS, Question

_NUMBERED = re.compile(
    r"\s*(?:q(?:uestion)?|answer|#)?[\s_#]*0*(\d{1,3})(?:\s*$|[.):]?\s|[.):](?!\d))", re.IGNORECASE
)
_SEED = re.compile(r"\b(seed|(work)?sheet)\b", re.IGNORECASE)
# In order of preference: a form's own "ID" only counts its rows.
_STUDENT = [re.compile(each, re.IGNORECASE) for each in (r"\bname\b", r"\bstudent\b", r"e-?mail", r"\bid\b")]
_SEED_CELL = re.compile(r"\s*(?:(?:work)?sheet|seed)?[\s#]*(\d{1,15})(?:\.0)?\s*", re.IGNORECASE)


def seeds_of(answers: Answers, seed: int | None, column: str | None) -> list[int]:
    """Each row's worksheet. With a column of seeds, `seed` stands in for a blank cell."""
    found = [find(answers.table, column)] if column else _headed(answers, _SEED)
    if len(found) > 1:
        names = listing([answers.table.headers[at] for at in found])
        raise UsageError(t"Say which column holds the seeds, with {option('seed_column')}: {names}.")
    if not found and seed is None:
        raise UsageError(
            t"Say which worksheet was answered: give its number with {option('seed')}, or name the column "
            t"of numbers with {option('seed_column')}."
        )
    seeds = []
    for row, cell in zip(answers.rows, answers.texts(found[0]) if found else [""] * len(answers.rows)):
        if match := _SEED_CELL.fullmatch(cell):
            seeds.append(int(match[1]))
        elif seed is not None and not cell.strip():
            seeds.append(seed)
        else:
            raise DataError(
                f"Row {row} of {answers.table.name} has {quote(cell)} for its worksheet. "
                "Put in the number that is printed under the worksheet's title."
            )
    return seeds


def choices_of(answers: Answers) -> list[tuple[str, str]]:
    """Each row's setting and topic, as the page's hand-in file gives them. Either may be blank."""
    return list(zip(_chosen(answers, "setting", CONTEXTS), _chosen(answers, "topic", TOPICS)))


def _chosen(answers: Answers, header: str, known: Collection[str]) -> list[str]:
    found = [at for at, each in enumerate(answers.table.headers) if each.strip().casefold() == header]
    cells = (
        [cell.strip().casefold() for cell in answers.texts(found[0])] if found else [""] * len(answers.rows)
    )
    for row, cell in zip(answers.rows, cells):
        if cell and cell not in known:
            raise DataError(
                f"Row {row} of {answers.table.name} has {quote(cell)} for its {header}. Rename that column "
                f"if it means something else, or put in one of these: {', '.join(known)}."
            )
    return cells


def students_of(answers: Answers, column: str | None) -> list[str]:
    """A row without a name goes by its number. A first and a last name are joined."""
    choices = [[find(answers.table, column)]] if column else [_headed(answers, each) for each in _STUDENT]
    for found in choices:
        names = [" ".join(" ".join(cells).split()) for cells in zip(*map(answers.texts, found[:2]))]
        if any(names):
            return [name or f"Row {row}" for name, row in zip(names, answers.rows)]
    return [f"Row {row}" for row in answers.rows]


def question_columns(answers: Answers, questions: Sequence[Question]) -> dict[int, int]:
    """From a question's number to its column, which is headed by that number, its kind or its prompt."""
    known = {text.casefold(): at for at, each in enumerate(questions, 1) for text in (each.kind, each.prompt)}
    columns: dict[int, int] = {}
    for at, header in enumerate(answers.table.headers):
        match = _NUMBERED.match(header)
        number = int(match[1]) if match else known.get(header.strip().casefold())
        if number is None:
            continue
        if not 1 <= number <= len(questions):
            raise DataError(
                t"The column {quote(header)} is for question {number}, but the worksheet has "
                t"{len(questions)}. Give the same {option('topics')} as when it was made."
            )
        if number in columns:
            both = listing([answers.table.headers[columns[number]], header])
            raise DataError(f"Two columns are for question {number}: {both}. Rename or remove one.")
        columns[number] = at
    if not columns:
        raise DataError(
            f"No column of {answers.table.name} is headed by a question's number, such as Q1. "
            f"The columns are: {listing(answers.table.headers)}."
        )
    return dict(sorted(columns.items()))


def _headed(answers: Answers, pattern: re.Pattern[str]) -> list[int]:
    return [
        at
        for at, header in enumerate(answers.table.headers)
        if pattern.search(header.replace("_", " ")) and not _NUMBERED.match(header) and len(header) < 60
    ]
