"""Checks a caller's arguments, and turns them into a source and terms."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from lsrl.core.terms import Terms
from lsrl.data import limits
from lsrl.data.memory import MemoryTable, name_of, named_columns, predictor_columns
from lsrl.data.naming import quote
from lsrl.data.request import DEFAULT_OPTIONS, ReadOptions, Request
from lsrl.data.source import Source
from lsrl.data.variable import Variable
from lsrl.errors import DataError, UsageError
from lsrl.fitting.labelling import relabel
from lsrl.fitting.model import USUAL_LEVEL, Weighting


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    """The arguments of `lsrl.fit`, as they were given."""

    data: Any = None
    x: Any = None
    y: Any = None
    by: Any = None
    weights: Any = None
    degree: int = 1
    log_x: bool = False
    log_y: bool = False
    through_origin: bool = False
    exclude: Iterable[int] | int | None = None
    incomplete: Iterable[int] = ()
    """Rows to leave out as well, because a fit that this one is compared with cannot use them."""
    where: Mapping[str, Any] | None = None
    sheet: str | int | None = None
    units: Mapping[str, str] | None = None
    names: Mapping[str, str] | None = None
    level: float = USUAL_LEVEL
    read: ReadOptions = DEFAULT_OPTIONS
    scheduler: str | None = None

    def open(self) -> tuple[Source, Terms]:
        check_level(self.level)
        if self.degree not in range(1, limits.DEGREE + 1):
            raise UsageError(f"degree must be a whole number from 1 to {limits.DEGREE}, not {self.degree!r}.")
        data, xs, y, weights, by = self._as_table()
        if len(xs) * self.degree > limits.TERMS:
            raise DataError(
                f"The model has {len(xs) * self.degree:,} terms, and the limit is {limits.TERMS}."
            )
        request = Request(
            xs=xs,
            y=y,
            weights=weights,
            by=by,
            where={str(column): _texts(values) for column, values in (self.where or {}).items()},
            exclude=_row_numbers(self.exclude) | frozenset(self.incomplete),
            sheet=None if self.sheet is None else str(self.sheet),
            log_x=bool(self.log_x),
            log_y=bool(self.log_y),
            is_tolerant=bool(by),
            options=self.read,
        )
        source = Source(data, request, self.scheduler)
        terms = Terms(
            predictors=len(source.selection.xs),
            degree=int(self.degree),
            intercept=not self.through_origin,
            log_x=request.log_x,
            log_y=request.log_y,
        )
        return source, terms

    def variables(self, source: Source) -> list[Variable]:
        """The predictors and y, once the source has been read."""
        headers = [source.selection.table.headers[index] for index in source.selection.measured]
        variables = relabel(source.variables(), self.units, self.names, headers)
        if variables[-1].kind == "date":
            raise DataError(
                f"y must be a number, but {quote(variables[-1].name)} holds dates. Are x and y swapped?"
            )
        for x in variables[:-1]:
            if x.kind == "date" and (self.log_x or self.through_origin or source.selection.weight_power):
                raise DataError(
                    f"{quote(x.name)} holds dates, which have no natural zero. So they cannot be logged, "
                    "weighted by 1/x or fitted through the origin."
                )
        return variables

    def _as_table(self) -> tuple[Any, tuple[str, ...], str | None, str | None, tuple[str, ...]]:
        """Values that were given in place of names join the table as columns of its own."""
        given = {"x": self.x, "y": self.y, "weights": self.weights, "by": self.by}
        names = {role: _names(value, has_data=self.data is not None) for role, value in given.items()}
        data = self.data
        if data is None and (self.x is None or self.y is None or names["x"] or names["y"]):
            raise UsageError("Give a table and the names of its columns, or give both x and y as values.")
        if None in names.values():
            table = ([], []) if data is None else named_columns(data)
            if table is None:
                raise UsageError(
                    "With a file or a stream, give x, y, weights and by as the names of its columns."
                )
            headers, columns = table
            for role, value in given.items():
                if names[role] is None:
                    more = predictor_columns(value) if role == "x" else ([name_of(value, role)], [value])
                    names[role] = tuple(f"@{len(headers) + at + 1}" for at in range(len(more[0])))
                    headers, columns = headers + more[0], columns + more[1]
            data = MemoryTable(headers, columns)
        xs, y, weights, by = (found or () for found in names.values())
        if len(y) > 1 or len(weights) > 1:
            raise UsageError("y and weights each take one column.")
        return data, xs, y[0] if y else None, weights[0] if weights else None, by


def weighting_of(source: Source) -> Weighting | None:
    selection = source.selection
    if selection.weight_power:
        return Weighting("1/x" if selection.weight_power == 1 else "1/x^2", selection.weight_power)
    return None if selection.weights is None else Weighting(selection.table.headers[selection.weights])


def check_level(level: float) -> None:
    if not isinstance(level, float) or not 0 < level < 1:
        raise UsageError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")


def _names(value: Any, *, has_data: bool) -> tuple[str, ...] | None:
    """None where `value` is the values themselves."""
    if value is None:
        return ()
    if isinstance(value, str) or (has_data and isinstance(value, int)):
        return (str(value),)
    if (
        has_data
        and isinstance(value, list | tuple)
        and value
        and all(isinstance(each, str) for each in value)
    ):
        return tuple(value)
    if has_data and type(value).__name__ == "Index":  # a data frame's .columns
        return tuple(map(str, value))
    return None


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(map(str, values)) if isinstance(values, list | tuple | set | frozenset) else (str(values),)


def _row_numbers(rows: Iterable[int] | int | None) -> frozenset[int]:
    if rows is None:
        return frozenset()
    listed = list(rows) if isinstance(rows, Iterable) else [rows]
    try:
        numbers = frozenset(map(operator.index, listed))
    except TypeError:
        numbers = None
    if numbers is None or any(isinstance(row, bool) or not 0 <= row < 2**40 for row in listed):
        raise UsageError(f"exclude takes row numbers, such as [3, 7], not {quote(rows)}.")
    return numbers
