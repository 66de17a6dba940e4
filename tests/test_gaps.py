"""Large tables with rows left out, which the sums step over."""

import numpy as np
import polars as pl
import pytest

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
