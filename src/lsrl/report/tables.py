"""The results as Polars data frames."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, fields
from typing import Any

import numpy as np
import polars as pl

from lsrl.analysis.analysis import Analysis
from lsrl.core.column import Column, Floats, Mask
from lsrl.core.rows import Rows
from lsrl.core.zones import on_local_clock
from lsrl.data.values.cells import SECONDS_PER_DAY
from lsrl.exceptions import DataError
from lsrl.inference.calibration import Estimate, Recovery, recoveries
from lsrl.inference.new_values import NewValues
from lsrl.inference.prediction import STATUSES, Predictions
from lsrl.model.model import NO_ROWS, Model
from lsrl.report.records import coefficient_records, term_records


def record_table(records: Sequence[Mapping[str, Any]]) -> pl.DataFrame:
    """A few rows. A column keeps its type where it is undefined."""
    columns = []
    for name in records[0]:
        values = [record[name] for record in records]
        kind = pl.String if isinstance(values[0], str) else {"n": pl.Int64}.get(name, pl.Float64)
        columns.append(pl.Series(name, [None if value != value else value for value in values], kind))
    return pl.DataFrame(columns)


def term_table(model: Model) -> pl.DataFrame:
    return record_table(term_records(model)).cast({"df": pl.Int64})


def coefficient_table(model: Model) -> pl.DataFrame:
    return record_table(coefficient_records(model))


def prediction_columns(predictions: Predictions) -> list[pl.Series]:
    status = pl.Series("status", STATUSES).gather(predictions.status)
    return [status, *numeric({"predicted": predictions.predicted, **predictions.intervals})]


def predictor_series(model: Model, new: NewValues) -> list[pl.Series]:
    return [value_series(v.kind, x, gaps).alias(v.name) for v, x, gaps in zip(model.xs, new.xs, new.gaps)]


def prediction_table(model: Model, predictions: Predictions) -> pl.DataFrame:
    return beside(predictor_series(model, predictions.new), prediction_columns(predictions))


def observation_table(
    model: Model, place: list[pl.Series], rows: Rows, measures: Mapping[str, Floats]
) -> pl.DataFrame:
    """`place` has the columns that say where each row is."""
    values = [
        value_series(variable.kind, column).alias(variable.name)
        for variable, column in zip((*model.xs, model.y), rows.variables)
    ]
    frame = beside(values, [*place, *numeric(measures)])
    columns = frame.get_columns()
    return pl.DataFrame([*place, *columns[: len(values)], *columns[len(values) + len(place) :]])


def recovery_table(analysis: Analysis) -> pl.DataFrame:
    if analysis.sample is None:
        raise DataError(f"Recovery needs the rows of the standards, and {NO_ROWS[analysis.model.origin]}.")
    schema = {field.name: pl.Int64 if field.name == "n" else pl.Float64 for field in fields(Recovery)}
    return pl.DataFrame(
        list(map(astuple, recoveries(analysis.model, analysis.sample.random().rows))), schema, orient="row"
    ).fill_nan(None)


def numeric(columns: Mapping[str, Floats]) -> list[pl.Series]:
    return [pl.Series(name, values, nan_to_null=True) for name, values in columns.items()]


def beside(theirs: Iterable[pl.Series], ours: list[pl.Series]) -> pl.DataFrame:
    """lsrl's columns keep their names, so a user's column with one of those names gains "_input"."""
    taken, renamed = {column.name for column in ours}, []
    for column in theirs:
        name = column.name
        while name in taken:
            name += "_input"
        taken.add(name)
        renamed.append(column.alias(name))
    return pl.DataFrame([*renamed, *ours])


def value_series(kind: str, column: Column, missing: Mask | None = None) -> pl.Series:
    column = on_local_clock(column)
    units: dict[int, Any] = {10**3: "ms", 10**6: "us", 10**9: "ns"}
    if kind == "category":
        series = pl.Series(column.levels, dtype=pl.String).gather(column.values).replace("", None)
    elif kind != "date" or not column.is_integer:
        series = pl.Series(column.values if column.ticks == 1 else column.floats(), nan_to_null=True)
        series = (
            (series * (SECONDS_PER_DAY * 10**6)).round().cast(pl.Datetime("us")) if kind == "date" else series
        )
    elif column.ticks == SECONDS_PER_DAY:
        series = pl.Series(column.values * 1000).cast(pl.Datetime("ms"))
    else:
        series = pl.Series(column.values).cast(
            pl.Date if column.ticks == 1 else pl.Datetime(units[column.ticks // SECONDS_PER_DAY])
        )
    return series.set(pl.Series(missing), None) if missing is not None and missing.any() else series


def sample_table(estimates: Sequence[Estimate]) -> pl.DataFrame:
    figures = {
        name: np.array([getattr(each, name) for each in estimates], float)
        for name in ("x", "low", "high", "std_error")
    }
    return pl.DataFrame(
        [
            pl.Series(
                "sample",
                [each.sample or f"sample {at}" for at, each in enumerate(estimates, start=1)],
                pl.String,
            ),
            pl.Series("n", [len(each.readings) for each in estimates], pl.Int64),
            pl.Series("status", [each.status for each in estimates], pl.String),
            *numeric(figures),
            pl.Series("note", [each.note for each in estimates], pl.String),
        ]
    )
