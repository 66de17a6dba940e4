"""Large tables with rows left out, which the sums step over."""

import numpy as np
import polars as pl
import pytest
from exact import exact_fit

import lsrl


@pytest.mark.parametrize("count", [5000, 1_200_000])
@pytest.mark.parametrize("share", [0.00001, 0.01, 0.6])
@pytest.mark.parametrize("as_nulls", [False, True])
def test_gaps_give_what_the_complete_rows_do(count, share, as_nulls):
    rng = np.random.default_rng(count)
    x = rng.uniform(1, 50, count)
    y = 3 + 2 * x + rng.normal(size=count)
    x[-2:], y[-2:] = (-1e9, 1e9), np.nan  # a row that is left out is no part of the range
    x[rng.random(count) < share / 2] = y[rng.random(count) < share / 2] = np.nan
    kept = np.isfinite(x + y)
    fit = lsrl.fit(pl.DataFrame({"x": x, "y": y}, nan_to_null=as_nulls), x="x", y="y")
    (slope, intercept), (error,), *_ = np.polyfit(x[kept], y[kept], 1, full=True)
    assert (fit.slope, fit.intercept, fit.residual_sd**2) == pytest.approx(
        (slope, intercept, error / (kept.sum() - 2)), rel=1e-10
    )
    assert (fit.n, fit.left_out[0]["count"]) == (kept.sum(), count - kept.sum())
    assert fit.left_out[0]["rows"][:2] == np.flatnonzero(~kept)[:2].tolist()
    assert fit.to_dict(checks=False)["ranges"] == {"x": [x[kept].min(), x[kept].max()]}
    assert fit.observations()["row"].to_list() == np.flatnonzero(kept).tolist()


@pytest.mark.parametrize(
    "model", [{"degree": 2}, {"log_x": True}, {"weights": "1/x"}, {"x": list("abcdefghij")}]
)
def test_a_gap_may_hold_what_the_model_could_not_use(model):
    rng = np.random.default_rng(1)
    frame = pl.DataFrame(rng.integers(1, 99, (30_000, 11)), schema=list("abcdefghijy"))
    is_gap = (pl.int_range(pl.len()) % 50 == 0) | pl.int_range(pl.len()).is_between(29_000, 30_000)
    frame = frame.with_columns(
        a=pl.when(is_gap).then(-5).otherwise("a"), y=pl.when(~is_gap).then(pl.col("y") + pl.col("a"))
    )
    fits = [
        lsrl.fit(each, y="y", errors="classical", **{"x": "a"} | model)
        for each in (frame, frame.drop_nulls())
    ]
    ours, whole = (each.coefficients().select("estimate", "std_error").to_numpy() for each in fits)
    assert ours == pytest.approx(whole, rel=1e-9)
    assert fits[0].to_dict(checks=False)["ranges"]["a"] == [1, 98]


def test_a_long_run_of_rows_left_out_is_checked_as_if_it_were_not_there():
    rng = np.random.default_rng(2)
    x = rng.normal(size=3_300_000)
    frame = pl.DataFrame({"x": x, "y": x + x * x + rng.normal(size=len(x))}).with_columns(
        late=(pl.int_range(pl.len()) >= 1_100_000).cast(pl.Int8)
    )
    chosen = lsrl.fit(frame, x="x", y="y", where={"late": 1})
    alone = lsrl.fit(frame.filter(late=1).drop("late"), x="x", y="y")
    assert (chosen.n, chosen.slope) == (2_200_000, pytest.approx(alone.slope, rel=1e-12))
    assert chosen.check()[0].kind == alone.check()[0].kind


@pytest.mark.parametrize("seed", range(12))
def test_gaps_in_any_column_of_any_layout(seed):
    """Nulls that hide wild values, NaNs that start late, and rows that the caller excludes, all at once."""
    rng, count = np.random.default_rng(seed), 4321 + 97 * seed
    width, is_weighted = (1, 3, 9)[seed % 3], seed % 4 == 1
    matrix = rng.uniform(1, 9, (count, width)) + rng.choice([0, 1e3, 1e9], width)
    y = (matrix - matrix[0]) @ rng.normal(size=width) + rng.normal(size=count) * rng.choice([1, 1e-3])
    weights = rng.uniform(1, 2, count).round(1)
    for column in (matrix[:, -1], y, weights)[: 2 + is_weighted]:
        column[(rng.random(count) < 0.02) & (np.arange(count) > rng.choice([0, 3000]))] = np.nan
    is_hidden = rng.random(count) < 0.03
    matrix[is_hidden, 0] = rng.choice([np.inf, -1e300, np.nan])
    asked = {"weights": weights if is_weighted else None, "y": y}
    if seed % 2:
        fit = lsrl.fit(x=matrix, exclude=np.flatnonzero(is_hidden), **asked)
    else:
        frame = pl.DataFrame(matrix).with_columns(pl.when(~pl.Series(is_hidden)).then(pl.first()))
        fit = lsrl.fit(x=frame, **asked)

    kept = ~is_hidden & np.isfinite(matrix[:, -1] + y + weights)
    (_, *slopes), sd = exact_fit(
        matrix[kept].T.tolist(), y[kept].tolist(), weights[kept].tolist() if is_weighted else None
    )
    record = fit.to_dict(checks=False)
    assert [each["estimate"] for each in record["coefficients"][1:]] == pytest.approx(slopes, rel=1e-10)
    assert (fit.n, fit.residual_sd) == (kept.sum(), pytest.approx(sd, rel=1e-11))
    assert list(record["ranges"].values()) == [[each.min(), each.max()] for each in matrix[kept].T]
    missing = np.flatnonzero(~kept & ~is_hidden if seed % 2 else ~kept)
    listed = next(each for each in fit.left_out if each["reason"] == "missing")
    assert (listed["count"], listed["rows"]) == (len(missing), missing[:100].tolist())


@pytest.mark.parametrize("count", [50, 50_000])
def test_an_infinite_value_stops_the_fit_only_in_a_row_that_would_be_used(count):
    x = np.arange(count, dtype=float)
    y = x + np.cos(x)
    x[7], y[7] = np.inf, np.nan
    assert lsrl.fit(x=x, y=y).n == count - 1
    x[-3] = np.inf
    with pytest.raises(lsrl.DataError, match=f"infinite in row {count - 3}"):
        lsrl.fit(x=x, y=y)


@pytest.mark.parametrize("dtype", [pl.Float32, pl.Int16, pl.Int64, pl.Date, pl.Datetime("ns")])
@pytest.mark.parametrize("nulls", [[0, 5], [5, 6], [5, 5999]])
def test_nulls_in_a_slice_of_any_type(dtype, nulls):
    rng = np.random.default_rng(3)
    x = pl.Series(rng.integers(0, 9999, 7000)).cast(dtype)
    frame = pl.DataFrame({"x": x.scatter([at + 13 for at in nulls], None), "y": rng.normal(size=7000)})[
        13:6013
    ]
    fit, whole = (lsrl.fit(each, x="x", y="y") for each in (frame, frame.drop_nulls()))
    assert (fit.slope, fit.left_out[0]["rows"]) == (pytest.approx(whole.slope, rel=1e-10), nulls)


def test_nanosecond_durations_as_y_keep_their_digits_beside_a_gap():
    rng = np.random.default_rng(4)
    x = rng.integers(0, 1000, 9000)
    ticks = 2**62 + 7 * x + rng.integers(0, 500, len(x))
    y = ticks.astype("m8[ns]")
    y[::40] = np.timedelta64("NaT")
    (_, slope), _ = exact_fit([x[~np.isnat(y)].tolist()], ticks[~np.isnat(y)].tolist())
    assert lsrl.fit(x=x, y=y).slope == pytest.approx(slope / 1e9, rel=1e-11, abs=0)
