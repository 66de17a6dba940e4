"""A large file is scored by a quicker way, which must write what the slower one does."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.stats import t

import lsrl
from lsrl.core.distributions import t_critical, t_criticals

ROWS = ["1.50,3,north", "+2,-4.0,=1+1", "NA,5,-inf", ",6,", "3e0,,-2.5", "", "99,1,south", "04,NA,@a"]


@pytest.mark.parametrize("late", ["2,2,x", "  2.5 ,n/a,x"])
def test_a_large_file_is_written_as_a_small_one_is(cli, late):
    lsrl.fit(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5]).save("model.json")
    written = []
    for padding in (20, 100_000):
        rows = ["x,y,note", *ROWS, *["2.250,1.5,pad"] * padding, late, *ROWS]
        Path("new.csv").write_text("\n".join(rows) + "\n")
        assert cli("predict", "model.json", "new.csv", "-o", "out.csv").status == 3
        lines = Path("out.csv").read_text().splitlines()
        written.append([line for line in lines if ",pad," not in line])
        assert len(lines) - len(written[-1]) == padding
    assert written[0] == written[1]
    assert written[1][1].startswith("1.50,3,north,ok,3.1") and ",'=1+1," in written[1][2]


@pytest.mark.parametrize(("cell", "written"), [("-2", "-2"), ("-inf", "'-inf"), ("-1+A1", "'-1+A1")])
def test_a_formula_among_numbers_is_defused(cli, cell, written):
    lsrl.fit(x=[1, 2, 3], y=[2, 4, 5]).save("model.json")
    Path("new.csv").write_text(f"x,code\n1,5\n2,{cell}\n3,-1\n")
    cli("predict", "model.json", "new.csv", "-o", "out.csv")
    assert pl.read_csv("out.csv", infer_schema=False)["code"].to_list() == ["5", written, "-1"]


@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
def test_the_table_of_quantiles_agrees_with_scipy(level):
    dofs = np.array([*np.geomspace(0.5, 1e9, 3000), 1, np.inf, np.nan])
    np.testing.assert_allclose(t_criticals(level, dofs), t.isf((1 - level) / 2, dofs), rtol=1e-10)


@pytest.mark.parametrize("dof", [50_000, 2e6, np.inf])
def test_the_series_for_many_rows_agrees_with_scipy(dof):
    for level in (0.5, 0.95, 1 - 1e-12):
        assert t_critical(level, dof) == pytest.approx(t.isf((1 - level) / 2, dof), rel=2e-15, abs=0)
