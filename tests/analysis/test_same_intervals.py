"""The same rows give the same intervals, or a clear error, whatever their source and the order of calls."""

from itertools import product
from pathlib import Path

import dask.dataframe as dd
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import statsmodels.api as sm
from scipy.signal import lfilter

import lsrl


def table(design, n):
    rng = np.random.default_rng(3)
    x, noise, plot = rng.lognormal(0, 0.6, n), rng.normal(size=n), rng.permutation(n) % 24
    errors = {
        "fan": x * x * noise,
        "groups": noise + rng.normal(size=24)[plot] * 2,
        "runs": lfilter([1], [1, -0.8], noise),
    }
    return {"x": x, "y": x + errors[design], "plot": plot, "year": np.arange(n)}


def overwritten(wrap):
    def fit(data, **options):
        own = {name: values.copy() for name, values in data.items()}
        fitted = lsrl.fit(wrap(own), **options)
        for values in own.values():
            values[:] = np.sort(values)
        return fitted

    return fit


def changed_file(name, write, change):
    def fit(data, **options):
        write(pl.DataFrame(data), name)
        fitted = lsrl.fit(name, **options)
        change(Path(name))
        return fitted

    return fit


def halves(data):
    frame = pl.DataFrame(data)
    return frame.head(frame.height // 2), frame.tail(-(frame.height // 2))


def deleted_folder(data, **options):
    Path("parts").mkdir(exist_ok=True)
    for at, half in enumerate(halves(data)):
        half.write_csv(f"parts/{at}.csv")
    fitted = lsrl.fit("parts", **options)
    for path in Path("parts").iterdir():
        path.unlink()
    return fitted


def of(make):
    return lambda data, **options: lsrl.fit(make(data), **options)


SOURCES = {
    "overwritten arrays": overwritten(dict),
    "overwritten Polars": overwritten(pl.DataFrame),
    "overwritten pandas": overwritten(pd.DataFrame),
    "grown CSV": changed_file(
        "t.csv", pl.DataFrame.write_csv, lambda path: path.write_text(path.read_text() + "1,1,1,1\n")
    ),
    "deleted CSV": changed_file("t.csv", pl.DataFrame.write_csv, Path.unlink),
    "deleted Parquet": changed_file("t.parquet", pl.DataFrame.write_parquet, Path.unlink),
    "deleted folder": deleted_folder,
    "Arrow stream": of(lambda data: pa.table(data).to_reader(100)),
    "iterator": of(lambda data: iter(halves(data))),
    "lazy frame": of(pl.LazyFrame),
    "DuckDB": of(lambda data: duckdb.from_arrow(pa.table(data))),
    "Dask": of(lambda data: dd.from_pandas(pd.DataFrame(data), npartitions=3)),
    "merged halves": lambda data, **options: lsrl.merge(
        *(lsrl.fit(each, **options) for each in halves(data))
    ),
}
KINDS = [
    ("fan", {}, "robust"),
    ("groups", {}, "clustered"),
    ("runs", {}, "serial"),
    ("fan", {"errors": "classical"}, "classical"),
    ("fan", {"errors": "robust"}, "robust"),
    ("fan", {"cluster": "plot"}, "clustered"),
    ("runs", {"errors": "serial"}, "serial"),
]


def after(call):
    def then(fit):
        call(fit)
        return fit

    return then


def saved(fit):
    fit.save(path := f"{len(list(Path().glob('*.json')))}.json")
    return lsrl.load(path)


FIRST_CALLS = [lambda fit: fit, after(str), after(lambda fit: fit.to_dict(checks=False)), saved]


def intervals(fit):
    slope, case = fit.coefficients().row(1, named=True), fit.predictions([1.5]).row(0, named=True)
    return slope["errors"], [slope["low"], slope["high"], case["mean_low"], case["high"]]


@pytest.mark.parametrize("source", SOURCES)
def test_every_source_kind_of_errors_and_order_of_calls_gives_the_same_intervals(source):
    for (design, options, kind), first_call in product(KINDS, FIRST_CALLS):
        data = table(design, 240)
        expected = intervals(lsrl.fit(data, x="x", y="y", **options))[1]
        fit = first_call(SOURCES[source](data, x="x", y="y", **options))
        assert intervals(fit) == (kind, pytest.approx(expected, rel=1e-7))


@pytest.mark.parametrize("source", SOURCES)
def test_large_data_gives_the_peers_errors_or_says_that_it_has_changed(source):
    data = table("fan", 300_000)
    fit = SOURCES[source](data, x="x", y="y")
    if source.split()[0] in ("grown", "deleted") or source in ("overwritten arrays", "overwritten Polars"):
        for call in (fit.coefficients, fit.check, lambda: fit.predictions([1]), lambda: fit.save("m.json")):
            with pytest.raises(lsrl.DataError, match="changed since it was fitted"):
                call()
    else:
        peer = sm.OLS(data["y"], sm.add_constant(data["x"])).fit(cov_type="HC2")
        assert fit.coefficients()["std_error"].to_list() == pytest.approx(peer.bse, rel=1e-8)


@pytest.mark.parametrize("n", [240, 300_000])
def test_an_array_of_clusters_may_be_reused(n):
    data = table("groups", n)
    expected = lsrl.fit(data, x="x", y="y", cluster="plot").coefficients()["std_error"].to_list()
    fit = lsrl.fit(x=data["x"], y=data["y"], cluster=data["plot"])
    data["plot"][:] = np.arange(n)
    assert fit.coefficients()["std_error"].to_list() == pytest.approx(expected)


def test_saved_parts_merge_their_robust_errors():
    data = table("fan", 2000)
    merged = lsrl.merge(*(saved(lsrl.fit(each, x="x", y="y")) for each in halves(data)))
    peer = sm.OLS(data["y"], sm.add_constant(data["x"])).fit(cov_type="HC2")
    assert merged.coefficients()["std_error"].to_list() == pytest.approx(peer.bse, rel=0.1)
    assert set(merged.coefficients()["errors"]) == {"robust"}


@pytest.mark.parametrize(("design", "column"), [("groups", "plot"), ("runs", "year")])
def test_saved_parts_whose_rows_depend_on_one_another_leave_no_intervals(design, column):
    data = table(design, 480)
    parts = [saved(lsrl.fit(each, x="x", y="y")) for each in halves(data)]
    for merged in (lsrl.merge(*parts), saved(lsrl.merge(*parts)), lsrl.merge(lsrl.merge(*parts), parts[0])):
        assert merged.coefficients().select("low", "errors").rows() == [(None, "none")] * 2
        assert merged.predictions([1])["high"].to_list() == [None]
        assert column in merged.to_dict()["errors"]["why"] and "no intervals" in str(merged)
    peer = sm.OLS(data["y"], sm.add_constant(data["x"])).fit()
    textbook = lsrl.merge(*parts, errors="classical").coefficients()
    assert textbook["std_error"].to_list() == pytest.approx(peer.bse)
