"""Files, through the library and as whole processes."""

import time
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from in_memory import GENERATOR, MOMENTS, cloud, figures
from timing import command, peak_megabytes, race, script

PANDAS = (
    "import pandas as pd, statsmodels.api as sm; d = pd.read_csv('{}'); print(sm.OLS(d['y'], "
    "sm.add_constant(d['x'])).fit().params)"
)
COLUMNS = ("-x", "x", "-y", "y")


def table(n):
    x, y = cloud(n)
    region = pl.Series(["north", "south", "east", "west"]).gather(GENERATOR.integers(0, 4, n))
    return pl.DataFrame({"x": x.round(6), "y": y.round(6), "region": region})


def reading():
    for n in (1000, 1_000_000):
        frame = table(n)
        frame.write_csv("clean.csv")
        money = pl.Series(
            [f"${value:,.2f}" if at % 100 else "n/a" for at, value in enumerate(frame["y"] * 100)]
        )
        days = pl.Series(19_000 + (frame["x"] * 10).cast(int)).cast(pl.Date).dt.strftime("%d/%m/%Y")
        messy = frame.with_columns(x=days, y=money).write_csv(separator=";")
        Path("messy.csv").write_text("Sales by day\n\n" + messy + "\nSource: invented\n")
        race(
            f"{n:,} rows, clean CSV",
            lambda: figures("clean.csv", x="x", y="y"),
            {
                "Polars": lambda: pl.read_csv("clean.csv").select(MOMENTS),
                "pandas, reading only": lambda: pd.read_csv("clean.csv"),
            },
            3,
        )
        race(
            f"{n:,} rows, CSV with dates, money, gaps and notes",
            lambda: figures("messy.csv", x="x", y="y"),
            {"pandas, told the formats": _clean_by_hand},
            3,
        )
    pd.DataFrame(table(50_000).to_dict(as_series=False)).to_excel("book.xlsx", index=False)
    race(
        "50,000 rows, xlsx",
        lambda: figures("book.xlsx", x="x", y="y"),
        {"pandas with calamine, reading only": lambda: pd.read_excel("book.xlsx", engine="calamine")},
        3,
    )


def _clean_by_hand():
    frame = pd.read_csv("messy.csv", sep=";", skiprows=2).dropna()
    days = pd.to_datetime(frame["x"], format="%d/%m/%Y").astype("int64")
    return np.polyfit(days, frame["y"].str.replace("[$,]", "", regex=True).astype(float), 1)


def startup():
    table(8).write_csv("small.csv")
    race(
        "8 rows, whole process, with checks",
        command("fit", "small.csv", *COLUMNS),
        {"pandas + statsmodels": script(PANDAS.format("small.csv"))},
        5,
    )
    race("lsrl --help", command("--help"), {"importing NumPy": script("import numpy")}, 5)
    arrays = "import numpy as np; x, y = np.random.default_rng(0).normal(size=(2, 10**6)); "
    polars = "pl.DataFrame({'x': x, 'y': y}).select(pl.cov('x', 'y').alias('xy'), pl.all().var())"
    race(
        "1M rows, the first call: whole process, with imports",
        script(arrays + "import lsrl; lsrl.fit(x=x, y=x + y).slope"),
        {
            "Polars": script(arrays + "import polars as pl; " + polars),
            "linregress": script(arrays + "from scipy.stats import linregress; linregress(x, y)"),
        },
        5,
    )


def large_files():
    frame = table(20_000_000)
    frame.write_csv("large.csv")
    frame.write_parquet("large.parquet")
    del frame
    quick = ("fit", "large.csv", *COLUMNS, "--no-checks")
    pandas = {"pandas + statsmodels": script(PANDAS.format("large.csv"))}
    peers = pandas | {
        "DuckDB": script(
            'import duckdb; duckdb.sql("select regr_slope(y, x), regr_r2(y, x) from '
            "'large.csv'\").fetchall()"
        ),
        "Polars, parsing only": script(
            "import polars as pl\nfor _ in pl.scan_csv('large.csv').collect_batches(): pass"
        ),
    }
    race("20M rows of CSV, whole process, no checks", command(*quick), peers, 5)
    race("20M rows of CSV, whole process, with checks", command(*quick[:-1]), pandas, 3)
    moments = "pl.cov('x', 'y').alias('c'), pl.col('x', 'y').var(), pl.col('x', 'y').mean().name.suffix('m')"
    polars = script(f"import polars as pl; pl.scan_parquet('large.parquet').select({moments}).collect()")
    race(
        "20M rows of Parquet, whole process, no checks",
        command("fit", "large.parquet", *quick[2:]),
        {"Polars": polars},
        5,
    )


def memory():
    """Needs 6 GB of disk."""
    header, _, rows = table(2_000_000).write_csv().encode().partition(b"\n")
    for millions in (20, 200):
        with Path("long.csv").open("wb") as stream:
            stream.write(header + b"\n")
            stream.writelines([rows] * (millions // 2))
        for name, flags in (
            ("no checks", ["--no-checks"]),
            ("with checks", []),
            ("by region", ["--by", "region", "--no-checks"]),
        ):
            start = time.perf_counter()
            peak = peak_megabytes("fit", "long.csv", *COLUMNS, *flags)
            print(
                f"| {millions}M rows of CSV, {name} | {(time.perf_counter() - start) * 1000:,.0f} ms | "
                f"peak memory {peak:.0f} MB |",
                flush=True,
            )
