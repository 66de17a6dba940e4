"""The values at which a user asks for predictions, in any form."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np

from lsrl.core.column import Column, Floats, Mask
from lsrl.core.design import Scale
from lsrl.core.zones import in_zone
from lsrl.data import limits
from lsrl.data.naming import listing, matching, quote, unknown
from lsrl.data.request import DEFAULT_OPTIONS, ReadOptions
from lsrl.data.sources.memory import as_column, name_of, named_columns, paired_by_label, predictor_columns
from lsrl.data.values.categories import category_of, marked_rows
from lsrl.data.values.cells import Numbers, declared_levels, is_text, library_of
from lsrl.data.values.same_level import find_level
from lsrl.data.values.typed import is_of_kind, read_column, typed_value
from lsrl.data.values.yes_or_no import as_zero_or_one
from lsrl.data.variable import Variable, require_same_unit, split_unit
from lsrl.data.weights import usable_weights, weight_rule
from lsrl.exceptions import DataError, UsageError
from lsrl.model.model import Model


@dataclass(frozen=True)
class NewValues:
    xs: list[Column]
    gaps: list[Mask]
    """Of each predictor."""
    weights: Floats | None = None
    is_single: bool = False
    observed: Floats | None = None
    """The actual y of each case, where it was given."""

    @cached_property
    def missing(self) -> Mask:
        return reduce(np.logical_or, self.gaps)


def new_values(
    model: Model, new: Any, weights: Any = None, observed: Any = None, *, is_lenient: bool = False
) -> NewValues:
    """With `is_lenient`, a value that cannot be read is missing."""
    table = _named(model, new)
    xs = [_column_of(model, at, *table) for at in range(len(model.xs))] if table else _by_position(model, new)
    weights, power = _weights_in(model, weights, table)
    names = [*(x.name for x in model.xs), model.y.name, "weights"]
    *xs, observed, weights = paired_by_label([*xs, observed, weights], names)

    is_single = all(map(is_scalar, xs))
    xs = [x if is_scalar(x) else as_column(x, name) for x, name in zip(xs, names)]
    count = max((len(x) for x in xs if not is_scalar(x)), default=1)
    read = [read_values(model, at, x, count, is_lenient=is_lenient) for at, x in enumerate(xs)]
    if any(len(numbers.column) != count for numbers in read):
        raise DataError("Each predictor needs one value per prediction, but their lengths differ.")
    if observed is not None:
        observed = _one_each(read_values(model, len(xs), observed), count, "observed value")
    if weights is not None:
        given = read_column(
            [weights] * count if is_scalar(weights) else weights, Variable(name="weights"), DEFAULT_OPTIONS
        )
        weights = usable_weights(_one_each(given, count, "weight"), power)
    return NewValues(
        [each.column for each in read], [each.gaps for each in read], weights, is_single, observed
    )


def observed_in(model: Model, headers: Sequence[str], columns: Sequence[Any]) -> Floats | None:
    """A table's own y, if it has one that can be set against the predictions."""
    try:
        column = _column_of(model, len(model.xs), headers, columns)
        return read_values(model, len(model.xs), as_column(column, model.y.name), is_lenient=True).floats()
    except DataError:
        return None


def read_values(model: Model, slot: int, values: Any, count: int = 1, *, is_lenient: bool = False) -> Numbers:
    """Of a predictor or, after them, of y. One value alone is repeated `count` times."""
    variable = (*model.xs, model.y)[slot]
    if isinstance(values, os.PathLike):
        raise UsageError("For the rows of a file, use predictions().")
    if variable.kind == "category":
        raw = as_column([values] if is_scalar(values) else values, variable.name)
        return known_levels(model, slot, category_of(raw[np.zeros(count, int)] if is_scalar(values) else raw))
    if variable.order:  # a yes or no in words
        raw = as_column([values] * count if is_scalar(values) else values, variable.name)
        if is_text(raw) or declared_levels(raw):
            return as_zero_or_one(raw, variable.order, (), variable.name)
    if isinstance(values, str):
        values = read_typed(model, slot, values)
    values = [values] * count if is_scalar(values) else values
    numbers = read_column(values, variable, DEFAULT_OPTIONS, is_lenient=is_lenient)
    if not is_of_kind(variable, numbers.kind) and not numbers.gaps.all():
        raise wrong_kind(variable, numbers.kind)
    return replace(numbers, column=in_zone(numbers.column, variable.zone))


def known_levels(model: Model, slot: int, category: Numbers) -> Numbers:
    """With each level spelt as the model has it, if it has it. If not, a marker such as NA is missing."""
    known = model.terms.levels[model.terms.categories.index(Scale(slot, "factor"))]
    levels = tuple(find_level(level, known) or level for level in category.column.levels or [""])
    category = replace(category, column=replace(category.column, levels=levels))
    marked = marked_rows(category, known)
    return category if marked is None else category.without(marked)


def read_typed(model: Model, slot: int, text: str, options: ReadOptions = DEFAULT_OPTIONS) -> Any:
    """In the way that the data was written, unless `options` say otherwise."""
    if slot < len(model.xs) and model.xs[slot].kind == "category":
        return text
    ways: dict[str, Any] = {name: getattr(options, name) or way for name, way in model.formats.items()}
    return typed_value(text, (*model.xs, model.y)[slot], replace(options, **ways), model.extent(slot))


def wrong_kind(variable: Variable, kind: str) -> DataError:
    example = ", such as 2024-03-05" if variable.kind == "date" else ""
    return DataError(f"{quote(variable.name)} needs a {variable.kind}{example}, not a {kind}.")


def is_scalar(value: Any) -> bool:
    return isinstance(value, str) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0


def _named(model: Model, new: Any) -> tuple[list[str], list[Any]] | None:
    library = library_of(new)
    if library == "polars" and hasattr(new, "collect"):
        new = new.collect()
    if library == "pandas" and getattr(new, "ndim", 0) == 1 and hasattr(new, "iloc"):
        labels = list(map(str, new.index[: limits.COLUMNS])) if new.index.dtype.kind == "O" else []
        x = model.xs[0].name
        is_one_row = len(model.xs) > 1 or (x in (split_unit(label)[0] for label in labels) and new.name != x)
        return (list(map(str, new.index)), new.tolist()) if is_one_row else None
    if isinstance(new, list | tuple) and len(new) == len(model.xs) > 1:
        headers = [name_of(each, "") for each in new]
        if all(matching(x.name, headers) for x in model.xs):
            return headers, list(new)
    return None if isinstance(new, np.ndarray) and not new.dtype.names else named_columns(new)


def _column_of(model: Model, slot: int, headers: Sequence[str], columns: Sequence[Any]) -> Any:
    x = (*model.xs, model.y)[slot]
    found = matching(x.name, headers)
    if len(found) != 1:
        raise DataError(
            f"A prediction needs one value named {quote(x.name)}, and was given {listing(headers)}."
        )
    header = headers[found[0]]
    require_same_unit(x, split_unit(header)[1], f"the column {quote(header)}", model.extent(slot))
    return columns[found[0]]


def _by_position(model: Model, new: Any) -> list[Any]:
    """One case, or rows of cases, or else an entry for each predictor."""
    count = len(model.xs)
    if is_scalar(new):
        columns = [new.item() if isinstance(new, np.ndarray) else new]
    elif count == 1:
        columns = predictor_columns(new)[1]
    elif getattr(new, "ndim", 0) == 2:
        columns = list((new if np.ma.is_masked(new) else np.asarray(new)).T)
    else:
        columns = list(new)
        if all(not is_scalar(row) and hasattr(row, "__len__") and len(row) == count for row in columns):
            columns = [[row[at] for row in map(list, columns)] for at in range(count)]
    if len(columns) != count:
        example = ", ".join(f"{x.name!r}: ..." for x in model.xs[:4])
        raise UsageError(
            f"This model has {count} predictor{'s' * (count > 1)}. Give a value for each, by name: "
            f"{{{example}}}."
        )
    for slot, column in enumerate(columns):
        if matching(model.xs[slot].name, [header := name_of(column, "")]):
            _column_of(model, slot, [header], [column])
    return columns


def _weights_in(model: Model, weights: Any, table: tuple[list[str], list[Any]] | None) -> tuple[Any, int]:
    """Those that were given or named, or else the model's own column; and the power to divide by."""
    headers, columns = table or ([], [])
    if weights is None and model.weighting and model.weighting.column:
        if model.weighting.rule in headers:  # a column that has been worked out already
            return columns[headers.index(model.weighting.rule)], 0
        found = matching(model.weighting.column, headers)
        return (columns[found[0]], model.weighting.power) if found else (None, 0)
    if isinstance(weights, str):
        name, power = weight_rule(weights, headers)
        if not (found := matching(name or "", headers)):
            raise unknown("column", name or "", headers, "the new cases")
        return columns[found[0]], power
    return weights, 0


def _one_each(numbers: Numbers, count: int, what: str) -> Floats:
    if len(numbers.column) != count:
        raise UsageError(
            f"Each prediction needs one {what}, but there are {count:,} and {len(numbers.column):,}."
        )
    return numbers.floats()
