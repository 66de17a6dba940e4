import datetime as dt
import io
import pickle
import subprocess
import sys
import zipfile
from decimal import Decimal
from pathlib import Path

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xlwt

import lsrl
from lsrl.data import limits

DATA = {"name": list("abcdef"), "x": [1, 2, 3, 4, 5, 6], "y": [2, 4, 5, 4, 5, None]}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    return "book.xlsx"


def old_workbook(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for column, (name, values) in enumerate(DATA.items()):
        for row, value in enumerate([name, *values]):
            sheet.write(row, column, value)
    book.save(path)


def saved(name, write):
    write(name)
    return name


SOURCES = {
    "dict": lambda: DATA,
    "records": lambda: pl.DataFrame(DATA).to_dicts(),
    "record array": lambda: pd.DataFrame(DATA).to_records(index=False),
    "decimals": lambda: DATA | {"x": list(map(Decimal, DATA["x"]))},
    "text": lambda: DATA | {"y": ["$2", "$4", "$5", "$4", "$5", "n/a"]},
    "pandas": lambda: pd.DataFrame(DATA),
    "pandas nullable": lambda: pd.DataFrame(DATA).convert_dtypes(),
    "pandas on arrow": lambda: pd.DataFrame(DATA).convert_dtypes(dtype_backend="pyarrow"),
    "pandas index": lambda: pd.DataFrame(DATA).set_index("x"),
    "polars": lambda: pl.DataFrame(DATA),
    "lazy": lambda: pl.LazyFrame(DATA),
    "arrow": lambda: pa.table(DATA),
    "duckdb": lambda: duckdb.from_arrow(pa.table(DATA)),
    "open text": lambda: io.StringIO(pl.DataFrame(DATA).write_csv()),
    "parquet": lambda: saved("t.parquet", pl.DataFrame(DATA).write_parquet),
    "arrow file": lambda: saved("t.arrow", pl.DataFrame(DATA).write_ipc),
    "arrow stream file": lambda: saved("t.arrows", pl.DataFrame(DATA).write_ipc_stream),
    "xlsx": lambda: saved("t.xlsx", pd.DataFrame(DATA).to_excel),
    "ods": lambda: saved("t.ods", pd.DataFrame(DATA).to_excel),
    "xls": lambda: saved("t.xls", old_workbook),
}


@pytest.mark.parametrize("source", SOURCES)
def test_every_source_gives_the_same_analysis(source):
    fit = lsrl.fit(SOURCES[source](), x="x", y="y")
    assert (fit.n, fit.slope, [each["count"] for each in fit.left_out]) == (5, 0.6, [1])
    assert fit.observations()["residual"].round(9).to_list() == [-0.8, 0.6, 1, -0.6, -0.2]
    assert "60%" in str(fit)


STREAMS = {
    "frames": lambda: pl.DataFrame(DATA).iter_slices(4),
    "dicts": lambda: pl.DataFrame(DATA).iter_rows(named=True),
    "arrow reader": lambda: pa.table(DATA).to_reader(4),
    "paths": lambda: Path().glob(saved("t.csv", pl.DataFrame(DATA).write_csv)),
    "numbers": lambda: iter(DATA["x"]),
}


@pytest.mark.parametrize("source", SOURCES | STREAMS)
def test_every_source_gives_the_same_predictions(source):
    fit = lsrl.fit(DATA, x="x", y="y")
    made = fit.predictions((SOURCES | STREAMS)[source]())
    assert made["predicted"].to_list()[:5] == pytest.approx([2.8, 3.4, 4, 4.6, 5.2])
    assert made.height == 6


def test_a_list_of_frames_is_refused_for_predictions():
    with pytest.raises(lsrl.UsageError, match="Join the data frames"):
        lsrl.fit(DATA, x="x", y="y").predictions([pl.DataFrame(DATA)] * 2)


@pytest.mark.parametrize("source", ["dict", "polars", "parquet", "xlsx"])
def test_a_fit_can_be_sent_to_another_process(source):
    sent = pickle.loads(pickle.dumps(lsrl.fit(SOURCES[source](), x="x", y="y")))
    assert (sent.slope, sent.observations().height) == (0.6, 5)


def test_pandas_works_without_pyarrow():
    program = """
import sys
sys.modules["pyarrow"] = None
import lsrl, pandas as pd
frame = pd.DataFrame({"g": pd.Categorical(list("aaabbb")), "s": list("uvwxyz")})
frame = frame.assign(x=pd.array([1, 2, 3, 4, 5, None], "Int64"), y=[2, 4, 5, 4, 5, 9])
print(lsrl.fit(frame).to_dict()["slope"], lsrl.fit_groups(frame, x="x", y="y", by="g")["slope"].to_list())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "0.6 [1.5, 1.0]"


def test_a_matrix_has_one_column_per_predictor():
    x = np.array([[1, 1], [2, 3], [3, 2], [4, 5]])
    for form in (x, np.asfortranarray(x), x.tolist(), list(x.T), pd.DataFrame(x)):
        assert lsrl.fit(x=form, y=x @ [2, 3] + 1).coefficients()["estimate"].to_list() == [1, 2, 3]


def test_a_sheet_keeps_its_digits_its_errors_and_its_row_numbers():
    rows = [
        [],
        [None, "A title"],
        [None, "x", "y"],
        [None, 1, 1.234],
        [None, 2, "2,5"],
        [None, 3, "#DIV/0!"],
        [None, 4, 0.1234567890123],
        [None, "Source: us"],
    ]
    fit = lsrl.fit(workbook(data=rows))
    assert fit.observations().select("row", "y").rows() == [(4, 1.234), (5, 2.5), (7, 0.1234567890123)]
    assert {each["reason"]: each["rows"] for each in fit.left_out} == {"missing": [6], "note": [8]}


def test_a_sheets_dates_and_times():
    rows = [
        ["when", "took"],
        [dt.date(2024, 1, 1), dt.time(0, 1)],
        [dt.datetime(2024, 1, 1, 12), dt.timedelta(seconds=90)],
    ]
    assert lsrl.fit(workbook(data=rows)).slope == 60


def test_the_sheet_with_the_named_columns_is_used():
    table = [["x", "y"], [1, 2], [2, 5]]
    assert (
        lsrl.fit(
            workbook(cover=[["Read me"]], other=[["a", "b"], [1, 1], [2, 2]], data=table), x="x", y="y"
        ).slope
        == 3
    )
    with pytest.raises(lsrl.DataError, match=r"sheet=.*'one', 'two'"):
        lsrl.fit(workbook(one=table, two=table), x="x", y="y")
    assert lsrl.fit("book.xlsx", sheet="TWO").slope == 3
    with pytest.raises(lsrl.DataError, match="Did you mean 'two'"):
        lsrl.fit("book.xlsx", sheet="twoo")


def test_a_workbook_past_the_limits_is_refused(monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "x", 1
    book.save("far.xlsx")
    with pytest.raises(lsrl.DataError, match="limit"):
        lsrl.fit("far.xlsx")
    with zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * (3 << 20))
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 2 << 20)
    with pytest.raises(lsrl.DataError, match="unpacks to 3 MB"):
        lsrl.fit("bomb.xlsx")


def test_too_many_terms_are_refused():
    with pytest.raises(lsrl.DataError, match="limit is 200"):
        lsrl.fit(x=np.ones((300, 201)), y=np.ones(300))


@pytest.mark.parametrize(
    ("path", "cause"), [("absent.csv", "No such file"), ("absent*.csv", "No file matches"), (".", "no CSV")]
)
def test_a_missing_file_is_named(path, cause):
    with pytest.raises(lsrl.DataError, match=cause):
        lsrl.fit(Path(path))
