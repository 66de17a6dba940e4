"""The values at which a user asks for predictions, in any form."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lsrl.core.column import Column, Floats, Mask
from lsrl.data.cells import Numbers, cells_of, library_of
from lsrl.data.memory import MemoryTable, as_column, named_columns
from lsrl.data.naming import listing, matching, quote
from lsrl.data.request import Request
from lsrl.data.source import Source
from lsrl.data.variable import Variable
from lsrl.errors import DataError, UsageError
from lsrl.fitting.model import Model


@dataclass(frozen=True, slots=True)
class NewValues:
    xs: list[Column]
    missing: Mask
    weights: Floats | None = None
    is_single: bool = False


def new_values(model: Model, new: Any, weights: Any = None) -> NewValues:
    names = [x.name for x in model.xs]
    table = None if isinstance(new, np.ndarray) and not new.dtype.names else _named(new)
    if table:
        headers, columns = table
        chosen = [columns[_find(name, headers)] for name in names]
        if weights is None and model.weighting and (found := matching(model.weighting.name, headers)):
            weights = columns[found[0]]
    else:
        chosen = _by_position(new, names)
    is_single = all(map(is_scalar, chosen))
    count = max(
        (len(column) for column in chosen if hasattr(column, "__len__") and not is_scalar(column)), default=1
    )
    read = [read_values([c] * count if is_scalar(c) else c, x) for c, x in zip(chosen, model.xs)]
    if len({len(column) for column, _ in read}) > 1:
        raise DataError("Each predictor needs one value per prediction, but their lengths differ.")
    count = len(read[0][0])
    new_weights = None if weights is None else _weights(weights, count)
    return NewValues(
        [column for column, _ in read], np.any([m for _, m in read], axis=0), new_weights, is_single
    )


def observed_values(model: Model, y: Any, count: int) -> Floats:
    column, missing = read_values([y] if is_scalar(y) else y, model.y)
    if len(column) != count:
        raise UsageError(
            f"Each prediction needs one observed value, but there are {count:,} and {len(column):,}."
        )
    return np.where(missing, np.nan, column.floats())


def read_values(values: Any, variable: Variable) -> tuple[Column, Mask]:
    """By the reader's own rules, so that "$1,200" and "5 March 2024" mean here what they do in a file."""
    raw = as_column(values, variable.name)
    cells = cells_of(raw)
    if not isinstance(cells, Numbers):
        source = Source(MemoryTable([variable.name], [raw]), Request(xs=("@1",), needs_y=False))
        source.settle()
        pieces = [cleaning.numbers[0] for cleaning in source.cleanings()]
        column = Column.concatenate([piece.column for piece in pieces]) if pieces else Column(np.zeros(0))
        gaps = np.concatenate([np.zeros(0, bool), *(piece.gaps for piece in pieces)])
        cells = Numbers(column, source.variables()[0].kind, gaps)
    missing = cells.gaps
    if not missing.all():
        require_same_kind(variable, cells.kind)
    return cells.column, missing


def require_same_kind(variable: Variable, kind: str) -> None:
    if kind != variable.kind and (variable.kind, kind) != ("duration", "number"):
        example = ", such as 2024-03-05" if variable.kind == "date" else ""
        raise DataError(f"{quote(variable.name)} needs a {variable.kind}{example}, not a {kind}.")


def is_scalar(value: Any) -> bool:
    return isinstance(value, str) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0


def _named(new: Any) -> tuple[list[str], list[Any]] | None:
    if library_of(new) == "pyarrow" and hasattr(new, "column_names"):
        return new.column_names, new.columns
    if library_of(new) == "polars" and hasattr(new, "collect"):
        new = new.collect()
    return named_columns(new) if isinstance(new, Mapping | list | tuple) or hasattr(new, "shape") else None


def _find(name: str, headers: Sequence[str]) -> int:
    found = matching(name, headers)
    if len(found) != 1:
        raise DataError(
            f"A prediction needs one value named {quote(name)}, and was given {listing(headers)}."
        )
    return found[0]


def _by_position(new: Any, names: list[str]) -> list[Any]:
    if len(names) == 1:
        return [new.item() if isinstance(new, np.ndarray) and not new.ndim else new]
    if library_of(new) == "pandas":  # one row of a data frame
        return [new.iloc[_find(name, list(map(str, new.index)))] for name in names]
    array = new if isinstance(new, np.ndarray) else np.array(new, dtype=object)
    if array.ndim not in (1, 2) or array.shape[-1] != len(names):
        example = ", ".join(f"{name!r}: ..." for name in names[:4])
        raise UsageError(
            f"This model has {len(names)} predictors. Give a value for each, by name: {{{example}}}."
        )
    return list(array.T)


def _weights(weights: Any, count: int) -> Floats:
    column, missing = read_values(
        [weights] * count if is_scalar(weights) else weights, Variable(name="weights")
    )
    values = np.where(missing, np.nan, column.floats())
    if len(values) != count or (values <= 0).any():
        raise DataError("Each new case needs one weight, above zero.")
    return values
