"""A scored table: every input row, with its prediction beside it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from lsrl.data.naming import matching
from lsrl.data.sources.memory import as_column
from lsrl.data.values.labels import labels_of, untrimmed_labels
from lsrl.data.values.spelling import EXACT
from lsrl.inference.new_values import observed_in
from lsrl.inference.prediction import STATUSES, Predictions
from lsrl.inference.scoring import Scored
from lsrl.model.model import Model
from lsrl.report.tables import beside, numeric, prediction_columns, predictor_series, value_series


def scored_frames(blocks: Iterable[Scored], counts: Counter[str], *, typed: bool) -> Iterator[pl.DataFrame]:
    """`counts` gains each status. With `typed`, the model's columns hold values rather than text."""
    for scored in blocks:
        cleaning = scored.cleaning
        columns = dict(sorted(cleaning.block.columns.items()))
        if not (cleaning.table.separator and cleaning.table.is_large):  # whose cells are as they were read
            columns = {at: _as_read(raw) for at, raw in columns.items()}
        # Beside lsrl's own figures, a 1.244 that meant thousands would be misread.
        if cleaning.table.is_printed and (typed or cleaning.table.decimal == "comma"):
            for at, numbers in zip(cleaning.selection.measured, cleaning.numbers):
                series = value_series(numbers.kind, numbers.column, numbers.missing)
                if typed:
                    columns[at] = series.cast(pl.Float64) if series.dtype.is_integer() else series
                elif numbers.kind == "number":
                    columns[at] = series.cast(pl.String).zip_with(
                        series.is_not_null(), columns[at].cast(pl.String)
                    )
        ours = prediction_columns(scored.predictions)
        ours += [] if scored.residuals is None else numeric({"residual": scored.residuals})
        frame = beside((column.alias(cleaning.table.headers[at]) for at, column in columns.items()), ours)
        statuses = scored.predictions.status
        if "" in cleaning.reasons:
            frame, statuses = frame.filter(~cleaning.reasons[""]), statuses[~cleaning.reasons[""]]
        counts += Counter(dict(zip(STATUSES, np.bincount(statuses).tolist())))
        yield frame


def scored_frame(
    model: Model, predictions: Predictions, headers: Sequence[str], columns: Sequence[Any]
) -> pl.DataFrame:
    """A frame in memory. Its predictors are shown as read, but for a time zone, under the model's names."""
    read = {matching(x.name, headers)[0]: x for x in predictor_series(model, predictions.new)}

    def shown(at: int) -> pl.Series:
        if at in read and not any(getattr(columns[at].dtype, name, None) for name in ("tz", "time_zone")):
            return read[at]
        return _as_read(untrimmed_labels(columns[at])).alias(read[at].name if at in read else headers[at])

    columns = list(map(as_column, columns, headers))
    theirs = map(shown, range(len(columns)))
    observed = observed_in(model, headers, columns)
    residuals = {} if observed is None else {"residual": observed - predictions.predicted}
    return beside(theirs, [*prediction_columns(predictions), *numeric(residuals)])


def _as_read(raw: object) -> pl.Series:
    series = raw if isinstance(raw, pl.Series) else labels_of(raw)
    return series.str.strip_prefix(EXACT) if series.dtype == pl.String else series
