"""lsrl as a scikit-learn regressor."""

from typing import Any, Self

import numpy as np

from lsrl.api.fit import Fit
from lsrl.api.from_data import fit
from lsrl.core.column import Floats, Ints
from lsrl.data.sources.memory import name_of
from lsrl.exceptions import DataError, UsageError
from lsrl.model.errors import Method
from lsrl.model.model import USUAL_LEVEL
from lsrl.model.solving import UnfittableError

try:
    from sklearn.base import BaseEstimator, RegressorMixin
    from sklearn.utils.validation import check_array, check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        'lsrl.sklearn needs scikit-learn. Install lsrl with its extra: pip install ".[sklearn]".'
    ) from error

# Whole numbers and single precision keep their type, which tells lsrl how they were rounded.
_ARRAY = {"accept_sparse": "csr", "dtype": (np.float64, np.float32, np.int64)}
# The share of a column that earlier ones must leave unexplained, as in R's lm.
_LEAST_NEW = 1e-7
# By the bytes in a number, the share of the widest column's span that is taken for rounding.
_NOISE = {4: 1e-6, 8: 1e-10}


class LeastSquares(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Takes the place of LinearRegression, and keeps the whole analysis as `fit_`.

    Args:
        fit_intercept: False fits through the origin.
        errors: As for `lsrl.fit`. Like `level`, it changes only the intervals of `fit_`.
        level: Of every interval.

    >>> from lsrl.sklearn import LeastSquares
    >>> model = LeastSquares().fit([[1], [2], [3], [4], [5]], [2, 4, 5, 4, 5])
    >>> model.predict([[3], [8]]), model.fit_.equation
    (array([4., 7.]), 'predicted y = 2.2 + 0.6 × x0')
    """

    def __init__(
        self, *, fit_intercept: bool = True, errors: Method = "auto", level: float = USUAL_LEVEL
    ) -> None:
        self.fit_intercept = fit_intercept
        self.errors = errors
        self.level = level

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A column that is only noise, or adds nothing to those before it, has a coefficient of 0."""
        if self.errors == "serial":
            raise UsageError('errors="serial" needs a column of times. Use lsrl.fit, with time=.')
        y_header = name_of(y, "y")
        # One row has no line through the origin that lsrl would analyse.
        fewest = 1 if self.fit_intercept else 2
        X, y = validate_data(self, X, y, y_numeric=True, ensure_min_samples=fewest, **_ARRAY)
        X, weights = _dense(X), _weights(sample_weight, len(y))
        rows = X if weights is None else X[weights > 0]
        self.used_features_ = _varying(rows, is_centred=self.fit_intercept)
        try:
            self.fit_ = self._analysis(X, y, weights, y_header)
        except UnfittableError:
            rows = rows[:, self.used_features_].astype(float)
            independent = _independent(rows - rows[0] if self.fit_intercept else rows)
            self.used_features_ = self.used_features_[independent]
            self.fit_ = self._analysis(X, y, weights, y_header)
        self.coef_ = np.zeros(X.shape[1])
        if self.fit_ is None:
            self.intercept_ = float(np.average(y, weights=weights)) if self.fit_intercept else 0.0
            return self
        self.intercept_ = self.fit_.intercept
        self.coef_[self.used_features_] = self.fit_.model.solution.coefficients[-len(self.used_features_) :]
        return self

    def predict(self, X: Any) -> Any:
        """Outside the data too, since some held-out rows always lie there."""
        check_is_fitted(self)
        X = _dense(validate_data(self, X, reset=False, **_ARRAY))
        if self.fit_ is None:
            return np.full(len(X), self.intercept_)
        return self.fit_.predict(X[:, self.used_features_], extrapolate=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _analysis(self, X: Any, y: Any, weights: Floats | None, y_header: str) -> Fit | None:
        if not len(self.used_features_):
            return None
        features = getattr(self, "feature_names_in_", [f"x{at}" for at in range(X.shape[1])])
        names = {f"@{place}": features[at] for place, at in enumerate(self.used_features_, start=1)}
        # A target that was worked out from a column keeps that column's name.
        names["@y"] = y_header + "_target" * (y_header in features)
        # As names, not headers: under a header such as "date", lsrl would read 20240105 as a day.
        return fit(
            x=X[:, self.used_features_],
            y=y.astype(float),
            weights=weights,
            exclude=None if weights is None or weights.all() else np.flatnonzero(weights == 0).tolist(),
            names=names,
            through_origin=not self.fit_intercept,
            errors=self.errors,
            level=self.level,
        )


def _dense(X: Any) -> Any:
    return X.toarray() if hasattr(X, "toarray") else X


def _weights(given: Any, count: int) -> Floats | None:
    if given is None:
        return None
    weights: Floats = check_array(
        [given] * count if np.isscalar(given) else given,
        ensure_2d=False,
        dtype=np.float64,
        copy=True,
        input_name="sample_weight",
    )
    if weights.shape != (count,):
        raise DataError(f"sample_weight needs one value for each of {count:,} rows, not {weights.shape}.")
    if weights.min() < 0 or not weights.any():
        raise DataError("No weight may be negative, and at least one weight must be above zero.")
    return weights


def _varying(rows: Any, *, is_centred: bool) -> Ints:
    """The columns that vary by more than the widest one's rounding, which a step such as PCA leaves."""
    high, low = rows.max(axis=0), rows.min(axis=0)
    if rows.dtype.kind != "f":
        return np.flatnonzero(high != low if is_centred else rows.any(axis=0))
    spans = high - low if is_centred else np.maximum(high, -low)
    is_noise = spans <= _NOISE[rows.dtype.itemsize] * spans.max()
    # Rounding leaves fractions, so whole numbers are meant, even beside nanoseconds.
    for at in np.flatnonzero(is_noise & (spans > 0)):
        is_noise[at] = (rows[:, at] % 1).any()
    return np.flatnonzero(~is_noise)


def _independent(columns: Floats) -> Ints:
    """The columns that are no combination of those before them."""
    basis, kept = np.empty((0, len(columns))), []
    for at, column in enumerate(columns.T):
        rest = column - (basis @ column) @ basis
        rest -= (basis @ rest) @ basis  # the second time removes the rounding of the first
        if (size := np.linalg.norm(rest)) > _LEAST_NEW * np.linalg.norm(column):
            basis = np.vstack([basis, rest / size])
            kept.append(at)
    return np.array(kept, np.int64)
