"""A dot in a formula stands for the other columns."""

import io

import numpy as np
import polars as pl
import pytest

import lsrl

FRAME = pl.DataFrame(dict(zip(["a", "b (cm)", "w", "y"], np.random.default_rng(0).uniform(1, 9, (4, 40)))))


@pytest.mark.parametrize(
    ("short", "long", "options"),
    [
        ("y ~ .", "y ~ a + b + w", {}),
        ("log(Y) ~ . - B", "log(y) ~ a + w", {}),
        ("y~.-1", "y ~ a + b - 1", {"weights": "w"}),
        ("y ~ (. - w)^2 + I(a^2)", "y ~ a + b + I(a^2) + a:b", {}),
        ("y ~ .^2", "y ~ (a + b + w)^2", {}),
    ],
)
def test_it_is_the_formula_with_the_columns_named(short, long, options):
    expected = lsrl.fit(FRAME, formula=long, **options).coefficients()["estimate"].to_list()
    FRAME.to_pandas().to_csv("numbered.csv")
    for source in (FRAME, "numbered.csv", io.StringIO(FRAME.write_csv()), FRAME.iter_slices(9)):
        found = lsrl.fit(source, formula=short, **options).coefficients()["estimate"].to_list()
        assert found == pytest.approx(expected, rel=1e-12)


def test_a_misspelt_column_is_not_dropped_in_silence():
    with pytest.raises(lsrl.LsrlError, match="'weight'"):
        lsrl.fit(FRAME, formula="y ~ . - weight")


def test_a_search_takes_every_other_column(cli):
    FRAME.write_csv("data.csv")
    assert "3 terms" in cli("compare", "data.csv", "--best", "-y", "y").text
