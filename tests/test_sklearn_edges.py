"""Columns that carry nothing, against LinearRegression."""

import numpy as np
import pytest
from pytest import approx
from sklearn.decomposition import PCA
from sklearn.ensemble import BaggingRegressor
from sklearn.linear_model import LinearRegression, RANSACRegressor

from lsrl.sklearn import LeastSquares


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("offset", [0, 1])
@pytest.mark.parametrize("rows", [30, 2000])
def test_a_component_that_is_only_rounding_has_no_coefficient(dtype, offset, rows):
    random = np.random.default_rng(0)
    abc = random.normal(offset, size=(rows, 3))
    X = PCA().fit_transform(np.c_[abc, abc[:, 0] + abc[:, 1]].astype(dtype))
    y = abc @ [1, 2, 3] + random.normal(size=rows)
    ours, theirs = LeastSquares().fit(X, y), LinearRegression().fit(X[:, :3], y)
    assert ours.coef_ == approx([*theirs.coef_, 0], rel=1e-4)


def test_small_columns_that_are_meant_keep_their_coefficients():
    X = np.array([[0, 0, 1e-3], [1e12, 1, 0], [2e12, 1, 2e-3], [3e12, 0, 0], [5e12, 1, 5e-3]])
    assert LeastSquares().fit(X[:, :2], X[:, :2] @ [1e-12, 3]).coef_ == approx([1e-12, 3])
    X[:, 0] /= 1e6
    assert LeastSquares().fit(X, X @ [1e-6, 3, 2000]).coef_ == approx([1e-6, 3, 2000])


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("X", [[[0, 0]] * 3, [[2.5]] * 3])
@pytest.mark.parametrize("weights", [None, [1, 0, 3]])
def test_constant_features_predict_as_linear_regression_does(X, weights, fit_intercept):
    ours, theirs = (
        kind(fit_intercept=fit_intercept).fit(X, [1, 2, 6], sample_weight=weights)
        for kind in (LeastSquares, LinearRegression)
    )
    assert [ours.intercept_, *ours.coef_] == approx([theirs.intercept_, *theirs.coef_])
    assert ours.predict(X) == approx(theirs.predict(X))


@pytest.mark.parametrize(
    "around",
    [
        lambda inner: RANSACRegressor(inner, min_samples=2, random_state=0),
        lambda inner: BaggingRegressor(inner, n_estimators=20, max_samples=3, random_state=0),
    ],
    ids=["RANSAC", "bagging"],
)
def test_it_serves_estimators_that_fit_a_few_rows(around):
    X = np.array([[0.0]] * 9 + [[1.0]] * 3)
    y = 3 * X[:, 0] + np.sin(np.arange(12))
    ours, theirs = (around(kind()).fit(X, y).predict(X) for kind in (LeastSquares, LinearRegression))
    assert ours == approx(theirs)
