"""Sources of many blocks and parts. The blocks are made tiny, so that the tests can be."""

import json
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx

import lsrl
from lsrl.data.sources import text_stream

N = 3000
GENERATOR = np.random.default_rng(0)
FRAME = pl.DataFrame(
    {"name": [f"case {at}" for at in range(N)], "x": GENERATOR.uniform(0, 9, N).round(2)}
).with_columns(y=(2 * pl.col("x") + GENERATOR.normal(size=N)).round(2))
SLOPE = np.polyfit(FRAME["x"], FRAME["y"], 1)[0]
TEXT = FRAME.write_csv()


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr(text_stream, "CHUNK_BYTES", 5000)
    monkeypatch.setattr(text_stream, "_PREFIX_BYTES", 2000)


def fit(text, **arguments):
    Path("long.csv").write_text(text)
    return lsrl.fit("long.csv", **({"x": "x", "y": "y"} | arguments))


def test_what_comes_late_is_accounted_for():
    fitted = fit(
        TEXT
        + f"gap,1,NA\ncode,2,-999\n\nTotal,{FRAME['x'].sum() + 3:.2f},{FRAME['y'].sum():.2f}\nSource: café\n"
    )
    assert (fitted.n, fitted.slope) == (N, approx(SLOPE))
    assert {each["reason"]: each["rows"] for each in fitted.left_out} == {
        "missing": [N + 2],
        "code": [N + 3],
        "blank": [N + 4],
        "total": [N + 5],
        "note": [N + 6],
    }


@pytest.mark.parametrize(
    ("row", "message"),
    [("late,1,12..5", r"'12\.\.5' \(row 3002 of long.csv"), ("late,1,234,5", "row 3002 of long.csv")],
)
def test_a_late_bad_row_is_reported_with_its_file_and_row(row, message):
    with pytest.raises(lsrl.DataError, match=message):
        fit(TEXT + row + "\nlast,1,2\n")


def test_late_evidence_overturns_an_early_guess():
    assert fit("x\ty\n" + "1\t1.500\n2\t2.500\n" * 1000 + "3\t3.500,0\n").slope == approx(1000)
    assert fit("x,y\n" + "01/02/2024,1\n01/03/2024,2\n" * 1000 + "01/13/2024,12\n").slope == approx(1)
    assert fit("x,y\n" + "1,-99\n2,5\n" * 1000 + "3,-150\n").n == 2001
    assert fit(TEXT + "Total Wine,1,2\n" + TEXT.partition("\n")[2]).n == 2 * N + 1


def test_quoted_line_breaks_survive_the_edges_of_blocks():
    assert fit(FRAME.with_columns(pl.col("name").str.replace(" ", ",\n")).write_csv()).slope == approx(SLOPE)


def test_a_changed_file_is_noticed():
    fitted = fit(TEXT)
    Path("long.csv").write_text(TEXT + "more,1,2\n")
    with pytest.raises(lsrl.DataError, match="changed"):
        fitted.check()


def test_globs_and_folders_match_columns_by_name(cli):
    Path("days").mkdir()
    FRAME[:1000].write_csv("days/1.csv")
    FRAME[1000:].select("y", "x").write_parquet("days/2.parquet")
    Path("days/3.csv").write_text("x,y\n1,\n2,900\n")
    Path("days/_SUCCESS").touch()
    for source in ("days", "days/*.*"):
        record = json.loads(cli("fit", source, "-x", "x", "-y", "y", "--json").out)
        outlier = next(each for each in record["findings"] if each["kind"] == "outlier")
        assert (record["n"], outlier["rows"], outlier["files"]) == (N + 1, [3], [str(Path("days/3.csv"))])
        assert (record["left_out"][0]["rows"], record["left_out"][0]["files"]) == (
            [2],
            [str(Path("days/3.csv"))],
        )


def test_a_stream_that_can_be_read_once_still_gives_the_fit_and_its_checks():
    fitted = lsrl.fit(pa.table(FRAME).to_reader(100), x="x", y="y")
    assert fitted.slope == approx(SLOPE) and fitted.check()[0].status == "clear"


def test_scoring_streams(cli):
    fit(TEXT).save("model.json")
    for name, read in (("out.csv", pl.read_csv), ("out.parquet", pl.read_parquet)):
        assert cli("predict", "model.json", "long.csv", "-o", name).status == 0
        assert read(name).select("name", "x", "y").equals(FRAME) and read(name)["residual"].sum() == approx(
            0, abs=1e-9
        )


def test_a_dask_frame_accounts_for_rows_by_position():
    frame = pd.DataFrame(FRAME.to_dict(as_series=False)).assign(g=np.arange(N) % 2)
    frame.loc[[1700, 2500], "y"] = np.nan, 500
    fitted = lsrl.fit(dd.from_pandas(frame, npartitions=7), x="x", y="y", exclude=[900])
    assert {each["reason"]: each["rows"] for each in fitted.left_out} == {
        "excluded": [900],
        "missing": [1700],
    }
    assert [each.rows for each in fitted.check() if each.status == "flagged"] == [[2500]]
