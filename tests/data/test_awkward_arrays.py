"""Small inputs on which regression tools are known to go wrong."""

import datetime as dt
import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx

import lsrl

X, Y = np.arange(1, 6), np.array([2, 4, 5, 4, 5])


@pytest.mark.parametrize("x", [[5, 5, 5], [0.1, 0.1, 0.1], [0.1 + 0.2, 0.3, 0.3], [0.1] * 1000])
def test_x_must_vary(x):
    with pytest.raises(lsrl.DataError, match="does not vary"):
        lsrl.fit(x=x, y=range(len(x)))


@pytest.mark.parametrize(
    ("x", "y", "counts"), [([], [], "0 usable"), ([1], [2], "1 usable"), ([1, 2, 3], [1, 2], "3.*2")]
)
def test_too_few_or_unequal_rows_give_the_counts(x, y, counts):
    with pytest.raises(lsrl.DataError, match=counts):
        lsrl.fit(x=x, y=y)


@pytest.mark.parametrize("x", [[1, 2, 4], np.sqrt(np.arange(5000))])
def test_constant_y_has_a_slope_of_exactly_zero(x):
    fit = lsrl.fit(x=x, y=[0.1] * len(x))
    assert fit.slope == 0 and math.isnan(fit.r) and math.isnan(fit.r_squared)
    assert fit.coefficients()["p_value"][1] is None
    assert "same in every row" in fit.sentences.r and "same in every row" in str(fit)


def test_two_points_always_fit():
    fit = lsrl.fit(x=[1, 3], y=[2, 8])
    assert (fit.intercept, fit.slope) == (-1, 3) and math.isnan(fit.residual_sd)
    assert fit.coefficients().select("std_error", "p_value").null_count().row(0) == (2, 2)
    assert "Two points always fit" in str(fit)


@pytest.mark.parametrize("n", [4, 12, 500, 30_000])
def test_rounding_noise_raises_no_finding(n):
    fit = lsrl.fit(x=range(1, n + 1), y=[round(0.7 * x, 1) for x in range(1, n + 1)])
    assert fit.r == 1 and "100%" in fit.sentences.r_squared
    assert not [finding for finding in fit.check() if finding.status == "flagged"]


@pytest.mark.parametrize("repeats", [1, 200])
@pytest.mark.parametrize(
    ("x", "slope"),
    [
        (X + 1.7e9, 0.6),
        (1_700_000_000_000_000_000 + 100 * X, 0.006),
        (X * 1e-170, 6e169),
        (X * 1e170, 6e-171),
    ],
)
def test_any_offset_or_scale(x, slope, repeats):
    fit = lsrl.fit(x=np.tile(x, repeats), y=np.tile(Y, repeats))
    assert (fit.slope, fit.r_squared, fit.predict(x[2])) == approx((slope, 0.6, 4), rel=1e-13, abs=0)
    assert repeats > 1 or fit.coefficients()["p_value"][1] == approx(0.124, abs=5e-4)
    assert "60%" in str(fit)


@pytest.mark.parametrize(
    "y",
    [
        [*Y, math.nan],
        [*Y, None],
        [*Y, pd.NA],
        pl.Series([*Y.tolist(), None]),
        pd.Series([*Y, pd.NA], dtype="Int64"),
        np.ma.masked_equal([*Y, 99], 99),
    ],
)
def test_a_missing_y_is_left_out_and_listed(y):
    fit = lsrl.fit(x=[*X, 6], y=y)
    assert (fit.slope, fit.n) == (0.6, 5)
    assert [(each["reason"], each["count"], each["rows"]) for each in fit.left_out] == [("missing", 1, [5])]


@pytest.mark.parametrize("n", [6, 600_000])
def test_an_infinite_y_names_its_row(n):
    y = np.arange(n, dtype=float)
    y[-1] = np.inf
    with pytest.raises(lsrl.DataError, match=f"infinite in row {n - 1}"):
        lsrl.fit(x=np.arange(n), y=y)


def test_series_are_paired_by_label_or_not_at_all():
    x, y = pd.Series(X, list("abcde")), pd.Series(Y, list("abcde"))
    assert lsrl.fit(x=x, y=y[::-1]).slope == 0.6
    with pytest.raises(lsrl.DataError, match="index labels"):
        lsrl.fit(x=x, y=y.set_axis(list("vwxyz")))


DAYS = [dt.date(2024, 1, day) for day in (1, 2, 5)]


@pytest.mark.parametrize(
    "x",
    [
        DAYS,
        list(map(str, DAYS)),
        np.array(DAYS, "M8[D]"),
        np.array(DAYS, "M8[ns]"),
        pl.Series(DAYS),
        pd.to_datetime(DAYS),
        pd.Series(pd.to_datetime(DAYS, utc=True)),
        [dt.datetime(2024, 1, day) for day in (1, 2, 5)],
    ],
)
def test_dates_give_a_slope_per_day(x):
    fit = lsrl.fit(x=x, y=[10, 12, 18])
    assert (fit.slope, fit.intercept) == (2, 10 - 2 * (DAYS[0] - dt.date(1970, 1, 1)).days)
    assert fit.predict("2024-01-03") == fit.predict(dt.date(2024, 1, 3)) == approx(14)
    assert fit.predictions(x)["predicted"].to_list() == approx([10, 12, 18])
    assert fit.equation == "predicted y = 10 + 2 × days" and "2024-01-01" in str(fit)
    with pytest.raises(lsrl.DataError, match="needs a date"):
        fit.predict(2024)


def test_predictions_keep_their_places():
    fit = lsrl.fit(x=X, y=Y)
    assert fit.predict(3) == approx(4) and isinstance(fit.predict(3), float)
    assert fit.predictions(3).select("low", "high").row(0) == approx((0.88, 7.12), abs=5e-3)
    assert fit.predictions([1, None, 3, 9])["status"].to_list() == ["ok", "missing", "ok", "refused"]
    assert fit.predict([1, None, 5]) == approx([2.8, math.nan, 5.2], nan_ok=True)


def test_the_ends_of_float32_data_are_inside_it():
    assert lsrl.fit(x=np.float32([0.1, 0.2, 0.7]), y=[1, 2, 7]).predict([0.1, 0.7]) == approx([1, 7])


def test_powers_of_small_integers_do_not_overflow():
    fit = lsrl.fit(x=np.int32([1, 2, 4, 5, 6]) * 10_000, y=[1, 4, 16, 25, 36], degree=2)
    assert fit.coefficients()["estimate"].to_list() == [0, 0, 1e-8] and fit.r_squared == 1
    assert math.isnan(fit.slope) and math.isnan(fit.r)


@pytest.mark.parametrize("n", [6, 2000])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("convert", [lambda feet: 12 * feet, lambda celsius: 1.8 * celsius + 32])
def test_the_same_predictor_in_two_units_is_named(convert, dtype, n):
    first, other, y = np.random.default_rng(0).uniform(0, 30, (3, n)).round(1)
    data = {
        "first": first.astype(dtype),
        "other": other,
        "second": convert(first).round(2).astype(dtype),
        "y": y,
    }
    with pytest.raises(lsrl.DataError, match="'first' and 'second'"):
        lsrl.fit(data, x=["first", "other", "second"], y="y")


def test_r_squared_through_the_origin_is_labelled_and_not_ranked():
    forced, free = (lsrl.fit(x=[1, 2, 3], y=[11, 10, 9], through_origin=flag) for flag in (True, False))
    assert forced.slope == 58 / 14 and math.isnan(forced.r) and "uncentred" in forced.sentences.r_squared
    assert "not ranked" in " ".join(lsrl.compare(forced, free).sentences)


def test_inside_every_range_but_outside_the_data_is_refused():
    fit = lsrl.fit(
        {"a": [1, 2, 3, 4, 5, 6], "b": [1, 3, 2, 5, 4, 6], "y": [1, 2, 2, 4, 5, 7]}, x=["a", "b"], y="y"
    )
    with pytest.raises(lsrl.ExtrapolationError, match="together"):
        fit.predict({"a": 1, "b": 6})
    assert set(fit.predictions({"b": [1, 3, 2, 5, 4, 6], "a": [1, 2, 3, 4, 5, 6]})["status"]) == {"ok"}


def test_low_leverage_outside_the_range_is_refused():
    with pytest.raises(lsrl.ExtrapolationError):
        lsrl.fit(x=[1, 2, 3, 4, 20], y=Y).predict(-7)


@pytest.mark.parametrize("padding", [0, 1000])
def test_logs_name_the_rows_that_have_none(padding):
    with pytest.raises(lsrl.DataError, match="rows 1, 3"):
        lsrl.fit(x=range(5 + padding), y=[1, 0, 2, -1, 3] + [1] * padding, log_y=True)


def test_a_log_fit_predicts_a_median_in_ys_own_units(cli):
    fit = lsrl.fit(x=[1, 2, 3], y=[2, 4, 8], log_y=True)
    assert fit.predict(2.5) == approx(2**2.5)
    fit.save("model.json")
    assert "5.657. That estimates the median" in cli("predict", "model.json", 2.5).text


@pytest.mark.parametrize("repeats", [1, 100])
def test_rows_of_zero_weight_do_not_count(repeats):
    x, y, weights = (np.tile(values, repeats) for values in ([*X, 50], [*Y, -9], [1, 1, 1, 1, 1, 0]))
    fit = lsrl.fit(x=x, y=y, weights=weights)
    assert (fit.n, fit.slope, fit.residual_sd) == approx(
        (5 * repeats, 0.6, math.sqrt(2.4 * repeats / (5 * repeats - 2)))
    )
    assert fit.predictions(50)["status"][0] == "refused"


def test_a_later_pass_notices_one_changed_value_in_a_large_array():
    x = np.arange(200_000.0)
    fit = lsrl.fit(x=x, y=(y := np.cos(x)))
    y[2] += 1
    with pytest.raises(lsrl.DataError, match="changed"):
        fit.check()


def test_codes_and_totals_are_never_inferred_in_memory():
    assert lsrl.fit({"name": ["a", "b", "Total", "c"], "x": [1, 2, 6, 3], "y": [1, 2, -996, -999]}).n == 4
