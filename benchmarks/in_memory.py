"""The library on data that is already in memory."""

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import polars_ds
import statsmodels.api as sm
from fixest import feols
from scipy.stats import linregress
from sklearn.linear_model import LinearRegression
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset
from timing import race

import lsrl

GENERATOR = np.random.default_rng(0)
MOMENTS = [
    pl.cov("x", "y").alias("xy"),
    pl.col("x", "y").var().name.suffix("_var"),
    pl.col("x", "y").mean().name.suffix("_mean"),
]


def cloud(n, noise=5):
    x = GENERATOR.uniform(0, 100, n)
    return x, 3 + 2 * x + GENERATOR.normal(0, noise, n)


def figures(*data, **arguments):
    fit = lsrl.fit(*data, **arguments)
    return fit.slope, fit.r_squared, fit.residual_sd


def by_polars(frame):
    return lambda: frame.select(MOMENTS)


def core():
    x, y = cloud(30)
    race(
        "30 rows",
        lambda: figures(x=x, y=y),
        {
            "linregress": lambda: linregress(x, y),
            "statsmodels": lambda: sm.OLS(y, sm.add_constant(x)).fit().rsquared,
            "np.polyfit": lambda: np.polyfit(x, y, 1),
        },
    )
    for n in (1_000_000, 20_000_000):
        _large(n)


def _large(n):
    x, y = cloud(n)
    frame = pl.DataFrame({"x": x, "y": y})
    database = duckdb.connect()
    database.register("cloud", frame.to_arrow())
    peers = {
        "Polars": by_polars(frame),
        "linregress": lambda: linregress(x, y),
        "polars-ds": lambda: frame.select(polars_ds.lin_reg("x", target="y", add_bias=True)),
        "DuckDB": lambda: database.sql("select regr_slope(y, x), regr_r2(y, x) from cloud").fetchall(),
        "statsmodels": lambda: sm.OLS(y, sm.add_constant(x)).fit().rsquared,
    }
    race(f"{n:,} rows", lambda: figures(x=x, y=y), peers, rounds=9 if n < 2e6 else 3)


def forms():
    """Other types and harder data, each beside Polars on the same values."""
    for n in (1_000_000, 20_000_000):
        _types(n)
        _gaps(n)
    x, y = cloud(1_000_000)
    frame, table = pl.DataFrame({"x": x, "y": y}), pd.DataFrame({"x": x, "y": y})
    race("1M rows, Polars frame", lambda: figures(frame, x="x", y="y"), {"Polars": by_polars(frame)}, 3)
    race("1M rows, pandas frame", lambda: figures(table, x="x", y="y"), {"Polars": by_polars(frame)}, 3)
    for size in (30, 200, 1000, 100_000):
        _lists(x[:size].tolist(), y[:size].tolist())


def _types(n):
    x, y = cloud(n)
    ticks = 1_700_000_000_000_000 + (x * 1e9).astype(np.int64)
    both = np.column_stack([x, y])
    inputs = {
        "columns of a C-order matrix": (both[:, 0], both[:, 1]),
        "columns of a Fortran-order matrix": tuple(np.asfortranarray(both).T),
        "float32": (x.astype(np.float32), y.astype(np.float32)),
        "integers": (x.astype(np.int64), y.astype(np.int64)),
        "timestamps": (ticks.astype("M8[us]"), y),
        "sorted, offset by 1e9": (np.sort(x) + 1e9, np.sort(y) + GENERATOR.normal(size=n)),
        "r² of 0.999999": cloud(n, 0.05),
        "a perfect line": cloud(n, 0),
    }
    for name, pair in inputs.items():
        _form(name, pair)


def _gaps(n):
    x, y = cloud(n)
    y[GENERATOR.random(n) < 0.01] = np.nan
    gaps = pl.DataFrame({"x": x, "y": y}, nan_to_null=True)
    peers = {"Polars": lambda: gaps.drop_nulls().select(MOMENTS)}
    race(f"{n // 10**6}M rows, 1% null", lambda: figures(gaps, x="x", y="y"), peers, 3)
    race(f"{n // 10**6}M rows, 1% NaN", lambda: figures(x=x, y=y), peers, 3)


def _form(name, pair):
    x, y = pair
    frame = pl.DataFrame({"x": x, "y": y}).with_columns(pl.col("x").to_physical())
    race(f"{len(x) // 10**6}M rows, {name}", lambda: figures(x=x, y=y), {"Polars": by_polars(frame)}, 3)


def _lists(x, y):
    race(f"{len(x):,} rows, lists", lambda: figures(x=x, y=y), {"linregress": lambda: linregress(x, y)}, 3)


def models():
    n = 1_000_000
    matrix = GENERATOR.normal(size=(n, 10))
    y = matrix @ np.arange(10) + GENERATOR.normal(size=n)
    frame = pl.DataFrame(matrix).with_columns(y=y)
    names = frame.columns[:-1]
    peers = {
        "polars-ds": lambda: frame.select(polars_ds.lin_reg(*names, target="y", add_bias=True)),
        "scikit-learn": lambda: LinearRegression().fit(matrix, y),
    }
    race("1M rows × 10 predictors, frame", lambda: figures(frame, x=names, y="y"), peers, 5)
    race("1M rows × 10 predictors, C-order matrix", lambda: figures(x=matrix, y=y), peers, 3)
    x, v = cloud(n)
    weights = x + 1
    race(
        "1M rows, weighted",
        lambda: figures(x=x, y=v, weights=weights),
        {"np.polyfit": lambda: np.polyfit(x, v, 1, w=weights**0.5)},
        3,
    )
    race(
        "1M rows, cubic", lambda: figures(x=x, y=v, degree=3), {"np.polyfit": lambda: np.polyfit(x, v, 3)}, 3
    )


def wide():
    matrix = GENERATOR.normal(size=(5000, 190))
    y = matrix.sum(axis=1) + GENERATOR.normal(size=5000)
    race(
        "5,000 rows × 190 predictors",
        lambda: figures(x=matrix, y=y),
        {"lstsq": lambda: np.linalg.lstsq(matrix, y)},
        3,
    )


def many_levels(n=1_000_000):
    matrix = GENERATOR.normal(size=(n, 3))
    frame = pd.DataFrame(matrix, columns=["a", "b", "c"])
    return frame.assign(y=matrix @ [1, 2, 3] + GENERATOR.normal(size=n), k=GENERATOR.integers(0, 10_000, n))


def categories():
    base = many_levels()

    def with_levels(count):
        codes = GENERATOR.integers(0, count, len(base))
        g = pd.Categorical.from_codes(codes, [f"level {at}" for at in range(count)])
        return base.drop(columns="k").assign(g=g, y=base.y + GENERATOR.normal(size=count)[codes])

    def ours(frame, errors="classical"):
        return lambda: lsrl.fit(frame, formula="y ~ a + b + c + g", errors=errors).coefficients()

    frame = with_levels(50)
    text = frame.astype({"g": str})
    for title, table, errors in (
        ("", frame, "classical"),
        (" as text", text, "classical"),
        ("", frame, "auto"),
    ):
        peers = {"fixest": feols(table, "y ~ a + b + c | g", factors=table is frame)}
        race(f"1M rows, 3 numbers and 50 levels{title}, {errors} errors", ours(table, errors), peers, 3)
    race(
        "The same with 150 levels, classical errors",
        ours(with_levels(150)),
        {"5 levels": ours(with_levels(5))},
    )


def errors():
    frame = many_levels()
    design = sm.add_constant(frame[["a", "b", "c"]].to_numpy())
    for title, asked, theirs, vcov in (
        ("robust", {"errors": "robust"}, {"cov_type": "HC2"}, '"hetero"'),
        (
            "10,000 clusters",
            {"cluster": "k"},
            {"cov_type": "cluster", "cov_kwds": {"groups": frame.k.to_numpy()}},
            "~k",
        ),
        ("auto", {}, {}, '"iid"'),
    ):
        race(
            f"1M rows, 3 numbers, errors: {title}",
            lambda asked=asked: lsrl.fit(frame, x=["a", "b", "c"], y="y", **asked).coefficients(),
            {
                "statsmodels": lambda theirs=theirs: sm.OLS(frame.y.to_numpy(), design).fit(**theirs).bse,
                "fixest": feols(frame, "y ~ a + b + c", vcov),
            },
            3,
        )


def groups():
    keys = GENERATOR.integers(0, 100_000, 5_000_000)
    x, y = cloud(len(keys))
    frame = pl.DataFrame({"x": x, "y": y, "key": keys})
    _groups("100,000 integer keys", frame)
    _groups("100,000 text keys", frame.with_columns(pl.format("store {}", "key").alias("key")))
    _groups("8 text keys", frame.with_columns(pl.format("store {}", pl.col("key") % 8).alias("key")))
    perfect = frame.head(1_000_000).with_columns(key=pl.int_range(pl.len()) // 4)
    _groups(
        "250,000 groups that fit perfectly", perfect.with_columns(y=2.5 * pl.col("x") + pl.col("key") % 17)
    )


def _groups(name, frame):
    race(
        f"{len(frame) // 10**6}M rows, {name}",
        lambda: lsrl.fit_groups(frame, x="x", y="y", by="key"),
        {"Polars": lambda: frame.group_by("key").agg(MOMENTS)},
        3,
    )


def features():
    for n in (30, 1_000_000):
        _features(n)


def _features(n):
    x, y = cloud(n)
    design = sm.add_constant(x)

    def diagnostics():
        fit = sm.OLS(y, design).fit()
        return (
            fit.get_influence().cooks_distance,
            het_breuschpagan(fit.resid, design),
            linear_reset(fit, use_f=True),
        )

    def press(columns):
        return sm.OLS(y, columns).fit().get_influence().resid_press

    fit, peer = lsrl.fit(x=x, y=y), sm.OLS(y, design).fit()
    race(f"{n:,} rows, fit and checks", lambda: lsrl.fit(x=x, y=y).check(), {"statsmodels": diagnostics}, 5)
    race(
        f"{n:,} predictions with intervals",
        lambda: fit.predictions(x),
        {"statsmodels": lambda: peer.get_prediction(design).summary_frame()},
        3,
    )
    race(
        f"{n:,} rows, a line against a quadratic",
        lambda: lsrl.compare(lsrl.fit(x=x, y=y), lsrl.fit(x=x, y=y, degree=2)).table,
        {"statsmodels": lambda: (press(design), press(np.column_stack([design, x * x])))},
        3,
    )
    race(f"{n:,} rows, report", lambda: lsrl.fit(x=x, y=y).report(), {}, 3)
    race(f"{n:,} rows, save and load", lambda: (fit.save("model.json"), lsrl.load("model.json")), {}, 3)
    race(
        f"{n:,} rows, review",
        lambda: fit.review("Each extra unit of x causes y to rise by exactly 2."),
        {},
        3,
    )
