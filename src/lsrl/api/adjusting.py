"""Adjusted means, differences and the table of whether an answer holds, from what a caller names."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from lsrl.advice import option
from lsrl.analysis.analysis import Analysis
from lsrl.core.column import Column
from lsrl.data.naming import matching, quote, require_type, unknown
from lsrl.data.values.cells import level_name
from lsrl.data.values.same_level import find_level
from lsrl.exceptions import DataError, ExtrapolationError, UsageError
from lsrl.inference.adjusted import Difference, differences, mean_at
from lsrl.inference.combinations import Point
from lsrl.inference.contrasts import range_where
from lsrl.inference.headline import headline_about
from lsrl.inference.new_values import is_scalar, read_values
from lsrl.inference.prediction import is_outside
from lsrl.inference.predictors import Subject, lead_of, predictors_in, usual_values
from lsrl.model.model import Model
from lsrl.report.answer import compared_answers
from lsrl.report.tables import beside, record_table, value_series
from lsrl.words.answer import subject_name
from lsrl.words.sensitivity import alternative_label
from lsrl.words.values import range_text


def means_table(model: Model, name: str, by: str | None, at: Any) -> pl.DataFrame:
    values = _grid(model, name, by, at)
    rows = []
    for point in product(*reversed(values.values())):
        setting = dict(zip(values, reversed(point)))
        mean = mean_at(model, _point(setting))
        figures = {"mean": mean.mean, "low": mean.low, "high": mean.high}
        rows.append((setting, figures | {"std_error": mean.test.std_error, "df": mean.test.df}))
    return _table(model, rows, [])


def differences_table(model: Model, name: str, by: str | None, versus: Any, at: Any) -> pl.DataFrame:
    values = _grid(model, name, by, at)
    subject, *others = values
    versus = None if versus is None else _read(model, subject, [versus])[0]
    rows, pairs = [], []
    for point in product(*(values[each] for each in others)):
        setting = dict(zip(others, point))
        for each in differences(model, subject, values[subject], versus, _point(setting)):
            pairs.append((each.level, each.versus))
            rows.append(
                (
                    setting,
                    _figures(each, model, model) | {"std_error": each.test.std_error, "df": each.test.df},
                )
            )
    if not rows:
        raise UsageError(f"A difference needs two values of {quote(name)}.")
    compared = [
        _series(model, subject, column).alias(header)
        for header, column in zip(("level", "versus"), zip(*pairs))
    ]
    return _table(model, rows, compared)


def sensitivity_table(analysis: Analysis) -> pl.DataFrame:
    model, subject = analysis.model, lead_of(analysis.model)
    if subject is None or not model.moments.ranges:
        raise UsageError(t"No predictor leads the answer. Fit the data with {option('focus')} to choose one.")
    return record_table(
        [
            {
                "analysis": alternative_label(model, each) if each else "this model",
                "n": (each.model if each else model).n,
            }
            | _figures(found, each.model if each else model, model)
            for each, found in compared_answers(analysis, headline_about(model, subject, 1))
        ]
    )


def _figures(found: Difference, model: Model, first: Model) -> dict[str, float]:
    figures = dict(zip(("estimate", "low", "high"), found.in_units(model))) | {"p_value": found.p_value}
    if first.terms.response == "log":
        figures |= dict(zip(("percent", "percent_low", "percent_high"), found.in_percent(model)))
    return figures


def _grid(model: Model, name: str, by: str | None, at: Any) -> dict[Subject, list[Any]]:
    """The values of the variable, of `by`, and of any other that `at` sets."""
    if not model.moments.ranges:
        raise DataError("Adjusted means need the range of the data, and this fit has only a summary.")
    subjects = [_subject(model, each) for each in ([name] if by is None else [name, by])]
    if len(set(subjects)) < len(subjects):
        raise UsageError(f"by must name another predictor than {quote(name)}.")
    if isinstance(at, Mapping):
        chosen = {_subject(model, str(key)): values for key, values in at.items()}
    elif at is None:
        chosen = {}
    elif numbers := [each for each in subjects if not each.levels]:
        chosen = {numbers[0]: at}
    else:
        raise UsageError('at needs the name of the number that it sets, as in at={"age": [30, 50]}.')
    grid = {each: usual_values(model, each) for each in subjects}
    return grid | {
        each: _read(model, each, [values] if is_scalar(values) else list(values))
        for each, values in chosen.items()
    }


def _subject(model: Model, name: str) -> Subject:
    require_type("The variable", name, str, '"region"')
    subjects = predictors_in(model.terms)
    names = [subject_name(model, each) for each in subjects]
    found = matching(name, names) or matching(name, [model.xs[each.variable].name for each in subjects])
    if not found:
        raise unknown("predictor", name, names, "this fit")
    return subjects[found[0]]


def _read(model: Model, subject: Subject, values: list[Any]) -> list[Any]:
    name = subject_name(model, subject)
    if not values:
        raise UsageError(f"at has no values of {quote(name)}.")
    if subject.levels:
        levels = [find_level(level_name(each), subject.levels) for each in values]
        if None in levels:
            raise unknown("level", str(values[levels.index(None)]), subject.levels, quote(name))
        return levels
    numbers = read_values(model, subject.variable, values)
    low, high = range_where(model, subject.variable, {})
    if numbers.gaps.any() or is_outside(numbers.column, low, high, max(model.moments.rounding)).any():
        raise ExtrapolationError(
            f"Each value of {name} must lie inside the data, from {range_text(model, subject.variable)}."
        )
    return [numbers.column.exact(each) for each in numbers.column.values.tolist()]


def _point(setting: Mapping[Subject, Any]) -> Point:
    return {scale: value for subject, value in setting.items() for scale in subject.scales}


def _series(model: Model, subject: Subject, values: Sequence[Any]) -> pl.Series:
    if subject.levels:
        return pl.Series(values, dtype=pl.String)
    x = model.xs[subject.variable]
    return value_series(x.kind, Column(np.array(values, float), zone=x.zone))


def _table(
    model: Model, rows: Sequence[tuple[Mapping[Subject, Any], Mapping[str, float]]], first: list[pl.Series]
) -> pl.DataFrame:
    settings = [
        _series(model, each, [setting[each] for setting, _ in rows]).alias(subject_name(model, each))
        for each in rows[0][0]
    ]
    table = beside(settings, [*first, *record_table([figures for _, figures in rows])])
    columns = table.get_columns()
    return pl.DataFrame([*first, *columns[: len(settings)], *columns[len(settings) + len(first) :]])
