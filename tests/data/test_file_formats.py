"""Each file is settled by itself, and is taken for what its format says that it is."""

import json
import re
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
import xlwt
from odf import opendocument, table
from pyarrow import parquet
from pytest import approx

import lsrl

FRAME = pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [2, 4, 5, 4, 5]})


def folder(**files):
    Path("data").mkdir()
    for name, text in files.items():
        Path("data", name.replace("_", ".")).write_text(text)
    return "data"


def test_each_file_has_its_own_decimal_mark_and_date_order():
    files = folder(
        a_csv="x,y\n01/13/2024,1.5\n01/14/2024,2.5\n", b_csv="x;y\n15/01/2024;3,5\n16/01/2024;4,5\n"
    )
    assert lsrl.fit(files, x="x", y="y").slope == approx(1)


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ("x,y (lb)\n3,4\n4,6\n", r"in kg in .*a.csv but in lb in .*b.csv"),
        ("x,y\n3,4 lb\n4,6 lb\n", "in lb"),
        ("x,y\n,lb\n3,4\n4,6\n", "in lb"),
        ("x,y\n3%,4\n4%,6\n", "in no unit .* but in %"),
        ("x,y\n2024-01-03,4\n2024-01-04,6\n", "a number .* but a date"),
        ("x,y (kilograms)\n3,6\n4,8\n", None),
        ("x,y\n3,6 kg\n4,8 kg\n", None),
    ],
)
def test_the_units_of_several_files_must_agree(other, cause):
    files = folder(a_csv="x,y (kg)\n1,2\n2,4\n", b_csv=other)
    if cause:
        with pytest.raises(lsrl.DataError, match=cause):
            lsrl.fit(files, x="x", y="y")
    else:
        assert lsrl.fit(files, x="x", y="y").slope == 2


def test_a_folder_reads_what_has_the_columns_and_names_the_rest(cli):
    rows = "x,y\n1,2\n2,5\n"
    files = folder(a_csv=rows, a_txt=rows, b_txt=rows, README_txt="About these files.\n", plot_png="")
    record = json.loads(cli("fit", files, "--json").out)
    assert (record["n"], [Path(name).name for name in record["skipped_files"]]) == (
        4,
        ["README.txt", "a.txt", "plot.png"],
    )
    assert "Skipped README.txt, a.txt and plot.png in the folder." in cli("fit", files).text


JSON = {
    "records": FRAME.to_json(orient="records", indent=2),
    "lines": FRAME.to_json(orient="records", lines=True),
    "by label": FRAME.to_json(),
    "lists": json.dumps(FRAME.to_dict("list")),
    "under a key": json.dumps({"count": 5, "data": FRAME.to_dict("records")}),
    "with a schema": FRAME.to_json(orient="table"),
}


@pytest.mark.parametrize("form", JSON)
def test_json_as_programs_save_it(form):
    Path("t.json").write_text(JSON[form])
    assert lsrl.fit("t.json", x="x", y="y").slope == 0.6


@pytest.mark.parametrize("text", ['{"x": [1, 2', '{"x": [1, 2], "y": [3]}', '{"x": 1, "y": {"a": [1]}}'])
def test_json_that_is_no_table_gets_a_message(text):
    Path("t.json").write_text(text)
    with pytest.raises(lsrl.DataError):
        lsrl.fit("t.json", x="x", y="y")


def test_a_zone_that_is_an_offset_does_not_keep_parquet_from_opening():
    when = pa.array([day * 86_400 - 19_800 for day in range(5)], pa.timestamp("s", "+05:30"))
    parquet.write_table(pa.table(FRAME).append_column("when", when), "t.parquet")
    assert lsrl.fit("t.parquet", x="x", y="y").slope == 0.6
    assert lsrl.fit("t.parquet", x="when", y="y").predict("1970-01-05") == approx(5.2)


def sheet(rows=None):
    book = openpyxl.Workbook()
    for row in rows or [list(FRAME), *FRAME.to_numpy().tolist()]:
        book.active.append(row)
    return book


def rewritten(book, change, part="xl/worksheets/sheet1.xml"):
    book.save("old.xlsx")
    with zipfile.ZipFile("old.xlsx") as old, zipfile.ZipFile("t.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()) if name == part else old.read(name))
    return "t.xlsx"


def ods(rows):
    """Each row is its own attributes, and those of its cells."""
    book, grid = opendocument.OpenDocumentSpreadsheet(), table.Table(name="data")
    for about, cells in [({}, [{"valuetype": "string", "stringvalue": name} for name in "xy"]), *rows]:
        grid.addElement(row := table.TableRow(**about))
        for cell in cells:
            row.addElement(table.TableCell(**cell))
    book.spreadsheet.addElement(grid)
    book.save("t.ods")
    return "t.ods"


def number(value, kind="float"):
    return {"valuetype": kind, "value": value}


def test_a_percentage_is_read_as_shown_in_every_kind_of_workbook():
    rows = [[x / 100, y] for x, y in FRAME.to_numpy().tolist()]
    book, old = sheet([["x", "y"], *rows]), xlwt.Workbook()
    page = old.add_sheet("data")
    for at, (x, y) in enumerate([["x", "y"], *rows]):
        book.active.cell(at + 1, 1).number_format = "0%"
        page.write(at, 0, x, xlwt.easyxf(num_format_str="0%"))
        page.write(at, 1, y)
    old.save("t.xls")
    reordered = rewritten(book, lambda xml: re.sub(r'<c (r="\w+") (s="\d+")', r"<c \2 \1", xml))
    for path in (reordered, "t.xls", ods([({}, [number(x, "percentage"), number(y)]) for x, y in rows])):
        fit = lsrl.fit(path)
        assert (fit.slope, fit.to_dict()["read_as"]) == (approx(0.6), {"x": "as percentages (13% is 13)"})


def test_rows_that_a_filter_hides_are_asked_about():
    book = sheet()
    book.active.row_dimensions[5].hidden = book.active.row_dimensions[6].hidden = True
    book.save("by hand.xlsx")
    assert lsrl.fit("by hand.xlsx").n == 5
    book.active.auto_filter.ref = "A1:B6"
    book.active.auto_filter.add_filter_column(0, ["1", "2", "3"])
    book.save("t.xlsx")
    rows = [
        ({"visibility": "filter"} if x > 3 else {}, [number(x), number(y)])
        for x, y in FRAME.to_numpy().tolist()
    ]
    for path in ("t.xlsx", ods(rows)):
        with pytest.raises(lsrl.DataError, match=r"hides 2 of the rows, from row 5.*hidden='skip'"):
            lsrl.fit(path)
        skipped = lsrl.fit(path, read=lsrl.ReadOptions(hidden="skip"))
        assert (skipped.slope, skipped.left_out[0]["rows"]) == (1.5, [5, 6])
        assert lsrl.fit(path, read=lsrl.ReadOptions(hidden="keep")).slope == 0.6
        assert lsrl.fit(path, x="x", y="y", where={"x": [1, 2, 3]}).slope == 1.5


@pytest.mark.parametrize("stored", ["", "0"])
def test_a_formula_with_no_result_matters_only_where_it_is_fitted(stored):
    rows = [["x", "y", "z"], [1, 2, 1], [2, 4, 3], [3, 5, "=A4*2"], ["Total", "=SUM(B2:B4)"]]
    path = rewritten(sheet(rows), lambda xml: re.sub(r"<v ?/>|<v></v>", f"<v>{stored}</v>", xml))
    assert lsrl.fit(path, x="x", y="y").slope == 1.5
    with pytest.raises(lsrl.DataError, match=r"'z'.*row 4.*never calculated"):
        lsrl.fit(path, x="x", y="z")


def test_a_formula_whose_result_is_zero_is_a_zero():
    results = iter([0, 3])
    book = sheet([["x", "y"], [1, "=A2-1"], [2, "=A3+1"]])
    assert (
        lsrl.fit(
            rewritten(book, lambda xml: re.sub(r"<v ?/>|<v></v>", lambda _: f"<v>{next(results)}</v>", xml))
        ).slope
        == 3
    )


@pytest.mark.parametrize("dimension", ["", '<dimension ref="A1:B6"/>'])
def test_a_stray_cell_is_refused_unloaded_whatever_span_is_stated(dimension, monkeypatch):
    book = sheet()
    book.active["CA1000000"] = "note"
    far = ods([({"numberrowsrepeated": 999_998}, [{}]), ({}, [{"numbercolumnsrepeated": 78}, number(1)])])
    monkeypatch.setattr("lsrl.data.sources.workbook.open_sheet", lambda *_: pytest.fail("it was loaded"))
    for path in (rewritten(book, lambda xml: re.sub(r"<dimension[^>]*>", dimension, xml)), far):
        with pytest.raises(lsrl.DataError, match="1,000,000 rows and 79 columns"):
            lsrl.fit(path)
