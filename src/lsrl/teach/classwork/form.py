"""Finds the students and their worksheets among the columns of a hand-in or a form's export."""

import re
from dataclasses import dataclass

from lsrl.advice import option
from lsrl.data.naming import listing, quote
from lsrl.data.selection import find
from lsrl.data.sources.opening import File
from lsrl.data.writing import as_path
from lsrl.exceptions import DataError, UsageError
from lsrl.teach.classwork.answers import Answers, read_answers
from lsrl.teach.classwork.headers import is_numbered, plain_headers

_SEED = re.compile(r"\b(seed|(work)?sheet)\b", re.IGNORECASE)
# In order of preference: a form's own "ID" only counts its rows.
_STUDENT = [
    re.compile(each, re.IGNORECASE)
    for each in (r"\b(sur)?name\b", r"\bstudent\b", r"e-?mail|username", r"\bid\b")
]
_LAST_NAME = re.compile(r"last|surname|family", re.IGNORECASE)
_SEED_CELL = re.compile(r"\s*(?:(?:work)?sheet|seed)?[\s#]*(\d{1,15})(?:\.0+)?\s*", re.IGNORECASE)
_OPTIONS = {"setting": "context", "topic": "topics", "table": "table"}
_LONGEST_HEADER = 60  # a longer one is a question


@dataclass(frozen=True, slots=True)
class Roster:
    """The columns that say whose a row is, and which worksheet it answers."""

    names: list[int]
    seed: int | None
    options: dict[str, int]

    @property
    def columns(self) -> set[int | None]:
        return {*self.names, self.seed, *self.options.values()}

    def student(self, cells: list[str]) -> str:
        """A first and a last name are joined."""
        return " ".join(" ".join(cells[at] for at in self.names).split())

    def options_in(self, cells: list[str]) -> dict[str, str]:
        given = {name: cells[at].strip() for name, at in self.options.items()}
        return {name: text if name == "table" else text.casefold() for name, text in given.items()}

    def seed_in(self, cells: list[str], default: int | None) -> int | None:
        """`default` stands in for a blank cell."""
        cell = "" if self.seed is None else cells[self.seed]
        if match := _SEED_CELL.fullmatch(cell):
            return int(match[1])
        if self.seed is None or (default is not None and not cell.strip()):
            return default
        raise DataError(
            f"Its worksheet is given as {quote(cell)}. Put in the number that is printed under the title."
        )


def roster_of(answers: Answers, seed_column: str | None, student_column: str | None) -> Roster:
    seeds = [find(answers.table, seed_column)] if seed_column else _headed(answers, _SEED)
    if len(seeds) > 1:
        names = listing([answers.table.headers[at] for at in seeds])
        raise UsageError(t"Say which column holds the seeds, with {option('seed_column')}: {names}.")
    headers = [header.strip().casefold() for header in answers.table.headers]
    options = {name: headers.index(header) for header, name in _OPTIONS.items() if header in headers}
    if "setting" not in headers:  # only a hand-in has a packed table; elsewhere it is where a student sits
        options.pop("table", None)
    return Roster(_name_columns(answers, student_column), min(seeds, default=None), options)


def is_data_table(path: str) -> bool:
    """Whether a file is a table with no sign of questions or of a worksheet's number."""
    try:
        answers = read_answers(File.at(as_path(path)), None, skips_ragged=True)
    except DataError:
        return False
    headers = plain_headers(answers.table.headers).values()
    is_asking = any(is_numbered(each) or each.endswith((".", "?", "…")) for each in headers)
    return not is_asking and not _headed(answers, _SEED)


def _name_columns(answers: Answers, column: str | None) -> list[int]:
    if column:
        return [find(answers.table, column)]
    for pattern in _STUDENT:
        found = _headed(answers, pattern)[:2]
        if any(any(answers.texts(at)) for at in found):
            return sorted(found, key=lambda at: bool(_LAST_NAME.search(answers.table.headers[at])))
    return []


def _headed(answers: Answers, pattern: re.Pattern[str]) -> list[int]:
    return [
        at
        for at, header in plain_headers(answers.table.headers).items()
        if pattern.search(header.replace("_", " "))
        and not is_numbered(header)
        and len(header) < _LONGEST_HEADER
    ]
