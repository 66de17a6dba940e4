"""The data files of Stata, SPSS, SAS and R."""

import gzip
import lzma
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
from pytest import approx

import lsrl

FRAME = pd.DataFrame({"x": [1.0, 2, 3, 4, 5], "y": [2.0, 4, 5, 4, 5]})
GRADES = pd.DataFrame({"g": [1, 2, 3, 1, 2, 3], "y": [1.0, 2, 3, 3, 6, 9]})
WRITERS = {"dta": pyreadstat.write_dta, "sav": pyreadstat.write_sav, "xpt": pyreadstat.write_xport}


@pytest.mark.parametrize("form", WRITERS)
def test_a_file_is_known_by_its_content(form):
    WRITERS[form](FRAME, "t.bin")
    assert lsrl.fit("t.bin").slope == 0.6
    Path("t.bin").write_bytes(Path("t.bin").read_bytes()[:150])
    with pytest.raises(lsrl.DataError, match="cut short"):
        lsrl.fit("t.bin")


def test_an_old_stata_file_may_have_anything_in_its_unused_byte():
    FRAME.to_stata("t.dta", version=114, write_index=False)
    content = Path("t.dta").read_bytes()
    Path("t.dta").write_bytes(content[:3] + b"Q" + content[4:])
    assert lsrl.fit("t.dta").slope == 0.6


@pytest.mark.parametrize("form", ["dta", "sav"])
def test_labels_that_cover_a_column_make_it_a_category(form):
    WRITERS[form](GRADES, "t.bin", variable_value_labels={"g": {1: "low", 2: "mid", 3: "high", 4: "top"}})
    fit = lsrl.fit("t.bin", x="g", y="y")
    assert fit.coefficients()["term"].to_list()[1:] == ["g[mid]", "g[high]"]
    assert fit.coefficients()["estimate"].to_list() == approx([2, 2, 4])
    assert lsrl.fit("t.bin", x="y", y="g").slope == approx(8 / 44)


@pytest.mark.parametrize("form", ["dta", "sav"])
def test_labels_on_some_values_leave_numbers_and_are_said(form):
    WRITERS[form](GRADES, "t.bin", variable_value_labels={"g": {3: "or more"}})
    fit = lsrl.fit("t.bin", x="g", y="y")
    assert fit.slope == 2 and "3 (or more)" in fit.to_dict()["read_as"]["g"]


def test_declared_missing_values_are_missing():
    pyreadstat.write_sav(pd.concat([FRAME, FRAME[:1] + 97]), "t.sav", missing_ranges={"y": [99]})
    tagged = pd.DataFrame({"x": [*FRAME["x"], 6], "y": [*FRAME["y"], "a"]})
    pyreadstat.write_dta(tagged, "t.dta", missing_user_values={"y": ["a"]})
    for name in ("t.sav", "t.dta"):
        fit = lsrl.fit(name, x="x", y="y")
        assert (fit.slope, fit.left_out[0]["rows"]) == (0.6, [6])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.bin", gzip.compress(b"RDX3\nX\n\0\0\0\3")),
        ("t.bin", gzip.compress(b"X\n\0\0\0\3")),
        ("t.RData", lzma.compress(b"RDX3\n")),
    ],
    ids=["RData", "rds", "xz"],
)
def test_a_file_of_r_is_named_with_the_way_out(name, content):
    Path(name).write_bytes(content)
    with pytest.raises(lsrl.DataError, match=r"R's own.*write\.csv"):
        lsrl.fit(name)
