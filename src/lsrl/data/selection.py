"""Turns the names that a user gave into columns of a table."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

from lsrl.advice import option
from lsrl.data.naming import listing, matching, quote, unknown
from lsrl.data.request import Request
from lsrl.data.table import Table
from lsrl.data.values.cells import kind_of_texts
from lsrl.data.values.spelling import EXACT
from lsrl.data.variable import Variable, split_brackets, split_unit
from lsrl.data.weights import require_inverse_variances, weight_rule
from lsrl.exceptions import DataError
lazy from lsrl.data.values.yes_or_no import two_words

_MOST_LABEL_COLUMNS = 3
_MOST_COLUMNS_SEARCHED = 60
MOST_CATEGORIES = 12


@dataclass(frozen=True)
class Selection:
    table: Table
    xs: tuple[int, ...]
    y: int | None
    weights: int | None
    weight_power: int
    """Where it is not zero, weights are 1 over this power of their column or, without one, of x."""
    by: tuple[int, ...]
    where: dict[int, tuple[str, ...]]
    categories: tuple[int, ...] = ()
    """The xs that are read as levels."""
    y_words: tuple[str, ...] = ()
    """Where y is a yes or no in words, those for 0 and for 1."""

    @cached_property
    def fitted(self) -> list[int]:
        return [*self.xs, *(index for index in (self.y, self.weights) if index is not None)]

    @cached_property
    def measured(self) -> list[int]:
        """The fitted columns that are read as numbers."""
        return [
            index
            for at, index in enumerate(self.fitted)
            if at >= len(self.xs) or index not in self.categories
        ]

    @cached_property
    def labelled(self) -> list[int]:
        """The columns whose cells are compared as levels."""
        return [*self.where, *self.categories, *self.by]

    @cached_property
    def labels(self) -> list[int]:
        """The first columns of text."""
        texts = [index for index in self._others if self.table.kind(index) == "text"]
        return sorted(texts, key=lambda index: index in self.categories)[:_MOST_LABEL_COLUMNS]

    @cached_property
    def total_labels(self) -> list[int]:
        """Where the word Total usually stands, which may be under a first column of dates or numbers."""
        first = [index for index in self._others if index < _MOST_LABEL_COLUMNS and self.table.is_printed]
        usual = dict.fromkeys([*self.labels, *self.categories, *self.by, *first])
        return [index for index in usual if index not in self.where]

    @property
    def _others(self) -> list[int]:
        searched = range(min(len(self.table.headers), _MOST_COLUMNS_SEARCHED))
        return [index for index in searched if index not in self.measured]

    def name_of(self, index: int) -> str:
        """A header that is short may have it under another column's name."""
        return self.table.headers[index] if self.table.names_line_up else f"column {index + 1}"

    def variables(self) -> list[Variable]:
        """The predictors and y. Two that would share a name keep their whole headers."""
        chosen = [*self.xs, *([] if self.y is None else [self.y])]
        parts = [split_unit(self.name_of(index)) for index in chosen]
        names = [name for name, _ in parts]
        variables = []
        for index, (name, unit) in zip(chosen, parts):
            if names.count(name) > 1:
                name = self.table.headers[index]
                name += (
                    f" @{index + 1}" if [self.table.headers[i] for i in set(chosen)].count(name) > 1 else ""
                )
            if index in self.categories:
                variables.append(
                    Variable(
                        name=name, unit=unit, kind="category", order=self.table.declared_levels(index) or ()
                    )
                )
            else:
                order = self.y_words if index == self.y else ()
                variables.append(Variable(name=name, unit=unit or self.table.units.get(index), order=order))
        return variables

    def pinned(self, request: Request) -> Request:
        """The request with its columns spelt out, so that every further file gives the same ones."""

        def name(index: int) -> str:
            header = self.table.headers[index]
            return header if self.table.headers.count(header) == 1 else f"@{index + 1}"

        xs = request.xs or tuple(map(name, self.xs))
        settled = {at: index in self.categories for at, index in enumerate(self.xs)}
        y = request.y or (None if self.y is None else name(self.y))
        return replace(request, is_category=settled, xs=xs, y=y, y_words=self.y_words)


def select(table: Table, request: Request) -> Selection:
    xs = tuple(find(table, name) for name in request.xs)
    y = None
    if request.y is not None and (request.needs_y or len(matching(request.y, table.headers)) == 1):
        y = find(table, request.y)
    rule, power = weight_rule(request.weights, table.headers)
    is_role = bool(power) and (rule == "x" or (rule == "y" and not matching(rule, table.headers)))
    weights = None
    if rule is not None and not is_role and (request.needs_y or matching(rule, table.headers)):
        weights = find(table, rule)
    by = tuple(find(table, name) for name in request.by)
    where = {find(table, name): values for name, values in request.where.items()}
    if not xs or (y is None and request.needs_y):
        # A rule may divide by x or y itself.
        is_spare = not power or len(set(usable_columns(table)) - {*by, *where}) > 2
        xs, y = _obvious(table, xs, y, {weights if is_spare else None, *by, *where})
    if is_role and rule == "y":
        weights = y
    if power and (weights,) == xs:
        is_role, rule, weights = True, "x", None
    if weights is not None and not power and request.needs_y:
        require_inverse_variances(table.headers[weights])
    if is_role and rule == "x" and len(xs) > 1:
        raise DataError(f"Weights of {request.weights} need a single x. Give a column of weights instead.")
    if request.needs_y and y in xs:
        raise DataError(
            f"{quote(table.headers[xs[xs.index(y)]])} is both x and y. Choose two different columns."
        )
    categories = tuple(index for at, index in enumerate(xs) if _is_category(table, index, at, request, where))
    if is_role and rule == "x" and categories:
        raise DataError(f"Weights of {request.weights} need numbers for x. Give a column of weights instead.")
    power = power if is_role or weights is not None else 0
    y_words = request.y_words
    if y is not None and table.kind(y) != "text":
        y_words = ()
    elif y is not None and request.needs_y and not y_words:
        y_words = two_words(table, y, request.options.missing)
    return Selection(table, xs, y, weights, power, by, where, categories, y_words)


def _is_category(
    table: Table, index: int, at: int, request: Request, where: dict[int, tuple[str, ...]]
) -> bool:
    if at in request.is_category or not request.needs_y:
        return request.is_category.get(at, False)
    if table.declared_levels(index) is not None:
        return True
    if (kind := table.kind(index)) != "text" or not (request.options.missing or request.exclude or where):
        return kind == "text"
    # Rows that are not used have no say.
    is_used = [row not in request.exclude for row in table.head_rows()]
    for column, wanted in where.items():
        cells = (str(cell).strip(EXACT + " ").lower() for cell in table.head(column))
        is_used = [used and cell in map(str.lower, wanted) for used, cell in zip(is_used, cells)]
    texts = [str(cell).strip() for cell in table.head(index)]
    texts = list(compress(texts, is_used)) or texts
    return kind_of_texts(text for text in texts if text not in request.options.missing) == "text"


def find(table: Table, name: str) -> int:
    found = matching(name, table.headers)
    if not found:
        raise unknown("column", name, table.headers, table.name)
    if not table.names_line_up and not re.fullmatch(r"@\d+", name):
        raise _misaligned(table)
    if any(list(table.head(index)) != list(table.head(found[0])) for index in found[1:]):
        choices = ", ".join(f"@{index + 1} ({quote(table.headers[index])})" for index in found[:20])
        raise DataError(
            f"{quote(name)} could be any of several columns in {table.name}. Choose by position: {choices}."
        )
    return found[0]


def usable_columns(table: Table) -> list[int]:
    own = (index for index in range(len(table.headers)) if index not in table.spare)
    usable = [index for index in own if table.kind(index) not in ("text", "empty")]
    if len(usable) > 2 and usable[0] in saved_row_numbers(table):
        return usable[1:]
    return usable


def saved_row_numbers(table: Table) -> list[int]:
    """The first column, if it is the row numbers that pandas and R save."""
    if table.headers[0] not in ("column 1", "Unnamed: 0") or table.headers[1:2] in ([], ["column 2"]):
        return []
    head = list(map(str, table.head(0)))
    return [0] if any(head == [str(row + first) for row in range(len(head))] for first in (0, 1)) else []


def _obvious(
    table: Table, xs: tuple[int, ...], y: int | None, taken: set[int | None]
) -> tuple[tuple[int, ...], int]:
    if not table.names_line_up:
        raise _misaligned(table)
    free = [index for index in usable_columns(table) if index not in {*taken, *xs, y}]
    if len(free) == (not xs) + (y is None):
        if [_stated_role(table.headers[index]) for index in free] == ["y", "x"]:
            free.reverse()
        return xs or (free[0],), free[-1] if y is None else y
    if len(free) > 1:
        names = listing([table.headers[index] for index in free])
        raise DataError(
            t"Say which columns of {table.name} to use, with {option('x')} and {option('y')}. These hold "
            t"values: {names}."
        )
    if not len(table.head(0) if table.headers else ()):
        raise DataError(f"Cannot fit: {table.name} has 0 rows of data.")
    hint = (t" If they were split wrongly, use {option('separator')}.") if table.separator else ""
    raise DataError(
        t"Cannot find two columns of numbers in {table.name}. Its columns are: "
        t"{listing(table.headers)}.{hint}"
    )


def _stated_role(header: str) -> str | None:
    """As in "y", "y (cm)" and "Score (y)"."""
    parts = [part.lower() for part in split_brackets(header) if part]
    return next((part for part in parts if part in ("x", "y")), None)


def _misaligned(table: Table) -> DataError:
    return DataError(
        t"The rows of {table.name} have more fields than its header has names, so the names may be on the "
        t"wrong columns. If numbers contain the separator, quote them; otherwise choose by position, as in "
        t"{option('x', '@1')} and {option('y', '@2')}."
    )
