"""Predictions for a data frame keep the rest of it."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from polars.testing import assert_series_equal
from pytest import approx

import lsrl

FIT = lsrl.fit({"x (cm)": [1, 2, 3, 4, 5], "y (kg)": [2, 4, 5, 4, 5]})  # y = 2.2 + 0.6 x
NEW = {"id": [" a", "b", None], "x (cm)": [3, 9, 1], "status": [1, 2, 3], "y": [5.0, 1.0, None]}
OURS = ["status", "predicted", "mean_low", "mean_high", "low", "high"]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_other_columns_stay_and_y_gives_residuals(frame):
    table = FIT.predictions(frame(NEW))
    assert table.columns == ["id", "x", "status_input", "y", *OURS, "residual"]
    assert table["id"].to_list() == NEW["id"] and table["status_input"].to_list() == NEW["status"]
    assert table["status"].to_list() == ["ok", "refused", "ok"]
    assert table["residual"].to_list() == approx([1, None, None])


@pytest.mark.parametrize(
    ("index", "leading"),
    [
        (None, {}),
        (pd.Index([7, 3]), {"index": [7, 3]}),
        (pd.RangeIndex(2, name="case"), {"case": [0, 1]}),
        (pd.Index([7, 3], name="x"), {"x_index": [7, 3]}),
        (
            pd.MultiIndex.from_tuples([("a", 1), ("b", 2)], names=["site", None]),
            {"site": ["a", "b"], "level_1": [1, 2]},
        ),
    ],
)
def test_a_pandas_index_leads(index, leading):
    table = FIT.predictions(pd.DataFrame({"x": [3, 1]}, index=index))
    assert table.columns == [*leading, "x", *OURS]
    assert table.select(list(leading)).to_dict(as_series=False) == leading
    assert table["predicted"].to_list() == approx([4, 2.8])


def test_the_index_may_be_the_predictor():
    table = FIT.predictions(pd.DataFrame({"note": ["a", "b"]}, index=pd.Index([3, 1], name="x")))
    assert table.columns == ["x", "note", *OURS] and table["predicted"].to_list() == approx([4, 2.8])


@pytest.mark.parametrize(
    "column",
    [
        [1j, 2j],
        [[1], {"a": 2}],
        [object(), 3],
        pd.array([1, None]),
        pd.Categorical(["b", None]),
        pd.to_timedelta([1, None], unit="D"),
        pd.period_range("2024-01", periods=2, freq="M"),
        pd.date_range("2024-01-01", periods=2, tz="+05:30"),
        pd.cut([1, 2], 2),
    ],
)
def test_no_other_column_stops_the_predictions(column):
    table = FIT.predictions(pd.DataFrame({"x": [3, 1], "other": column, "y (lb)": [9, 9]}))
    assert table.columns == ["x", "other", "y (lb)", *OURS]
    assert table["predicted"].to_list() == approx([4, 2.8]) and table["other"][0] is not None


def test_a_gap_in_one_predictor_leaves_the_others_as_they_were():
    fit = lsrl.fit(x={"a": [1, 2, 3, 4, 6], "b": [2, 1, 4, 3, 3]}, y=[1, 3, 2, 5, 4])
    scored = fit.predictions(pd.DataFrame({"a": ["3", "abc"], "b": [2, 3]}))
    assert scored.select("a", "b", "status").rows() == [(3, 2, "ok"), (None, 3, "missing")]


def test_any_source_that_can_be_fitted_can_be_scored():
    frame = pl.DataFrame({"a": [1.0, 2, 3, 4, 6], "b": [2.0, 1, 4, 3, 3], "y": [1.0, 3, 2, 5, 4]})
    Path("parts").mkdir()
    frame[:2].write_csv("parts/1.csv")
    frame[2:].write_csv("parts/2.csv")
    for xs in (["a"], ["a", "b"]):
        design = np.column_stack([np.ones(5), frame[xs]])
        fitted = design @ np.linalg.lstsq(design, frame["y"])[0]
        for new in (frame.to_arrow().to_reader(), ["parts/1.csv", "parts/2.csv"], "parts"):
            assert lsrl.fit(frame, x=xs, y="y").predictions(new)["predicted"].to_list() == pytest.approx(
                fitted
            )


def test_a_predictor_keeps_its_time_zone():
    days = pd.date_range("2024-03-01", periods=5, tz="Europe/Paris")
    fit = lsrl.fit(pd.DataFrame({"day": days, "y": [1, 3, 2, 5, 4]}), x="day", y="y")
    new = pl.from_pandas(pd.DataFrame({"day": days.tz_convert("Asia/Tokyo")}))
    for each in (new, new.to_pandas(), new.to_arrow()):
        assert_series_equal(fit.predictions(each)["day"], new["day"])
