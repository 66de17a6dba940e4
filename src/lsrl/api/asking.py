"""Answers to a caller's questions, with a refusal turned into an error that says why."""

import math
import os
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

lazy import polars as pl

from lsrl.data.request import ReadOptions
from lsrl.data.sources.memory import frame_columns, named_columns
from lsrl.data.values.cells import library_of
from lsrl.data.values.spelling import spelling_of
from lsrl.exceptions import ExtrapolationError, UsageError
from lsrl.inference.calibration import Estimate, calibrate
from lsrl.inference.new_values import NewValues, new_values
from lsrl.inference.prediction import REFUSED, Predictions, predict
from lsrl.model.model import Model
from lsrl.words.calibration import calibration_sentence
from lsrl.words.predictions import prediction_sentence, residual_sentence
lazy from lsrl.inference.scoring import open_for_scoring, score
lazy from lsrl.report.scores import scored_frame, scored_frames
lazy from lsrl.report.tables import prediction_table


class Residual(float):
    sentence: str | None = None


def predicted_values(model: Model, x: Any, *, extrapolate: bool) -> Any:
    made = _predict_or_refuse(model, new_values(model, x), extrapolate)
    return float(made.predicted[0]) if made.new.is_single else made.predicted


def residual_values(model: Model, x: Any, y: Any, *, extrapolate: bool) -> Any:
    new = new_values(model, x, observed=math.nan if y is None else y)
    made, observed = _predict_or_refuse(model, new, extrapolate), new.observed
    assert observed is not None
    residuals = observed - made.predicted
    if not made.new.is_single:
        return residuals
    residual = Residual(residuals[0])
    if math.isfinite(residual):
        residual.sentence = residual_sentence(model, made, 0, float(observed[0]), float(residual))
    return residual


def predictions_table(
    model: Model, new: Any, extrapolate: bool, weights: Any, sheet: str | None, read: ReadOptions
) -> pl.DataFrame:
    new, is_source = _told_apart(model, new)
    if is_source:
        if weights is not None:
            raise UsageError("The weights of a file or a stream come from its own column, not from weights=.")
        source = open_for_scoring(model, new, sheet, read, is_lenient=True)
        blocks = score(model, source, extrapolate=extrapolate)
        if frames := list(scored_frames(blocks, Counter(), typed=True)):
            return pl.concat(frames, how="diagonal_relaxed")
        new = {x.name: [] for x in model.xs}
    new = new.collect() if isinstance(new, pl.LazyFrame) else new
    values = new_values(model, new, weights, is_lenient=True)
    made = predict(model, values, extrapolate=extrapolate, with_intervals=True)
    if frame := frame_columns(new):
        return scored_frame(model, made, *frame)
    return prediction_table(model, made)


def _told_apart(model: Model, new: Any) -> tuple[Any, bool]:
    """It again, and whether it is a source, as against values at hand. An iterator's first item tells."""
    if hasattr(new, "read_next_batch") or hasattr(new, "readline"):
        return new, True
    if isinstance(new, Iterator):
        first = list(islice(new, 1))
        return chain(first, new), any(named_columns(each) or _is_there(model, each) for each in first)
    if isinstance(new, list | tuple) and new:
        return new, all(hasattr(each, "columns") or _is_there(model, each) for each in new)
    return new, names_a_file(model, new) or library_of(new).lstrip("_").startswith(("dask", "duckdb"))


def _is_there(model: Model, value: Any) -> bool:
    return names_a_file(model, value) and Path(value).exists()


def names_a_file(model: Model, value: Any) -> bool:
    """As against a number, a date or a level in text."""
    if isinstance(value, str):
        may_be_level = (
            any(x.kind == "category" for x in model.xs) and not Path(value).suffix.lstrip(".").isalpha()
        )
        is_there = os.path.exists(value) if len(model.xs) > 1 else os.path.isfile(value)  # noqa: PTH110, PTH113
        return (spelling_of(value).kind == "text" and not may_be_level) or is_there
    return isinstance(value, os.PathLike)


def estimate_or_refuse(model: Model, readings: Any, weight: float | None, *, extrapolate: bool) -> Estimate:
    estimate = calibrate(model, readings, weight=weight, extrapolate=extrapolate)
    if estimate.status == "refused":
        raise ExtrapolationError(calibration_sentence(model, estimate))
    return estimate


def _predict_or_refuse(model: Model, new: NewValues, extrapolate: bool) -> Predictions:
    made = predict(model, new, extrapolate=extrapolate, with_intervals=False)
    if count := int((refused := made.status == REFUSED).sum()):
        others = (
            f" That refuses {count:,} of the {len(made):,} cases; predictions() answers the rest."
            if len(made) > 1
            else ""
        )
        raise ExtrapolationError(t"{prediction_sentence(model, made, int(refused.argmax()))}{others}")
    return made
