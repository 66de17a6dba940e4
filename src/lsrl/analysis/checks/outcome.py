"""Whether y is a yes or no, or a count that the model lets fall below zero."""

import numpy as np

from lsrl.analysis.checks.finding import BoundedOutcome
from lsrl.analysis.row_sample import RowSample
from lsrl.inference.prediction import predict_at
from lsrl.model.model import Model

_LEAST_SHARE = 0.2


def check_outcome(model: Model, sample: RowSample) -> BoundedOutcome | None:
    if model.is_binary:
        return BoundedOutcome(kind="outcome", flagged=True)
    rows = sample.random().rows
    y = rows.y.floats()
    is_count = sample.lowest_y >= 0 and bool((y == np.rint(y)).all()) and not model.y.unit
    # One number against another is as a first course has it, unless the zeros show a count.
    if not is_count or model.terms.response or model.weighting or not (model.is_larger or (y == 0).sum() > 2):
        return None
    made = predict_at(model, list(rows.xs), with_intervals=True)
    share = float(np.mean(made.intervals["low"] < 0))
    return BoundedOutcome(kind="outcome", flagged=True, below_zero=share) if share > _LEAST_SHARE else None
