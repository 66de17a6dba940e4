"""The scikit-learn regressor, against LinearRegression."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import lsrl
from lsrl.sklearn import LeastSquares

HOMES = Path(__file__).parent.parent / "examples" / "homes.csv"
FRAME = pd.read_csv(HOMES)
NUMBERS = ["area (m²)", "age (years)"]
X, Y = FRAME[NUMBERS], FRAME["price ($)"]


def test_it_passes_the_checks_of_scikit_learn():
    results = check_estimator(LeastSquares(), on_fail=None, on_skip=None)
    assert (
        results
        and [(each["check_name"], each["exception"]) for each in results if each["status"] == "failed"] == []
    )


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("weights", [None, 2.5, np.arange(len(Y)) % 4])
def test_it_agrees_with_linear_regression(fit_intercept, weights):
    ours, theirs = (
        kind(fit_intercept=fit_intercept).fit(X, Y, sample_weight=weights)
        for kind in (LeastSquares, LinearRegression)
    )
    assert [ours.intercept_, *ours.coef_] == approx([theirs.intercept_, *theirs.coef_], rel=1e-9)
    assert ours.predict(X * 10) == approx(theirs.predict(X * 10), rel=1e-9)


def test_a_pipeline_with_a_column_for_every_level_cross_validates():
    def held_out(regressor):
        columns = make_column_transformer((OneHotEncoder(), ["type"]), (StandardScaler(), NUMBERS))
        return cross_val_predict(make_pipeline(columns, regressor), FRAME, Y, cv=4)

    assert held_out(LeastSquares()) == approx(held_out(LinearRegression()), rel=1e-9)


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
def test_the_whole_fit_has_the_names_and_units_of_a_frame(read):
    frame = read(HOMES)
    fit = LeastSquares(level=0.9).fit(frame[NUMBERS], frame["price ($)"]).fit_
    record = fit.to_dict()
    assert (record["x"], record["y"], record["level"]) == (["area", "age"], "price", 0.9)
    assert record["units"] == {"area": "m²", "age": "years", "price": "$"}
    with pytest.raises(lsrl.ExtrapolationError):
        fit.predict({"area": 5000, "age": 10})


def test_a_redundant_column_has_no_coefficient():
    model = LeastSquares().fit([[1, 7, 2], [2, 7, 4], [3, 7, 6], [4, 7, 8], [5, 7, 10]], [2, 4, 5, 4, 5])
    assert (model.intercept_, *model.coef_) == approx((2.2, 0.6, 0, 0))
    assert model.used_features_.tolist() == [0]


def test_a_name_never_changes_how_numbers_are_read():
    frame = pd.DataFrame({"date": [20240105, 20240210, 20240301, 20240420], "y": [1, 5, 2, 7]})
    ours, theirs = (kind().fit(frame, frame["y"] ** 2) for kind in (LeastSquares, LinearRegression))
    assert ours.coef_ == approx(theirs.coef_, rel=1e-6)


def test_lsrl_works_without_scikit_learn_and_says_what_is_missing():
    code = (
        "import sys; sys.modules['sklearn'] = None; import lsrl; lsrl.fit(x=[1, 2], y=[1, 2]); lsrl.sklearn"
    )
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "lsrl.sklearn needs scikit-learn" in ran.stderr.splitlines()[-1]
