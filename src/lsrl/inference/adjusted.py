"""Adjusted means, and the differences between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from lsrl.core.column import Floats
from lsrl.core.distributions import Coefficient
from lsrl.core.multiplicity import Family, loadings_of
from lsrl.inference.combinations import Point, basis_at, combination_test, level_of, value_of
from lsrl.inference.predictors import Subject, is_curved
from lsrl.model.model import Model


@dataclass(frozen=True, slots=True)
class Mean:
    """The average prediction over the data's rows with some variables set, in y's own units."""

    mean: float
    low: float
    high: float
    test: Coefficient
    """On the fitted scale."""


@dataclass(frozen=True, slots=True, eq=False)
class Difference:
    """Of the adjusted mean at `level` from that at `versus`. Its figures are on the fitted scale."""

    level: Any
    versus: Any
    bases: tuple[Floats, Floats]
    """The surface's basis at each of them."""
    test: Coefficient
    margin: float
    p_value: float
    """Like `margin`, it allows for the other comparisons of its family."""

    @property
    def ends(self) -> tuple[float, float, float]:
        """The estimate, and then its interval."""
        return self.test.estimate, self.test.estimate - self.margin, self.test.estimate + self.margin

    def in_units(self, model: Model) -> list[float]:
        """`ends` in y's own units. After a transform of y, the interval is by the delta method."""
        if not model.terms.response:
            return list(self.ends)
        with np.errstate(all="ignore"):
            means, slopes = self._means(model)
            return self._about(model, means[0] - means[1], slopes).tolist()

    def in_percent(self, model: Model) -> list[float]:
        """From the log of the two means' ratio, for which a fit of log y has an exact interval."""
        with np.errstate(all="ignore"):
            if model.terms.response == "log":
                return (100 * np.expm1(self.ends)).tolist()
            means, slopes = self._means(model)
            return (100 * np.expm1(self._about(model, np.log(means[0] / means[1]), slopes / means))).tolist()

    def _means(self, model: Model) -> tuple[Floats, Floats]:
        """In y's own units, and how fast each changes with its fitted value."""
        transform = model.terms.y_transform
        means = transform.invert(np.array([level_of(model, each) for each in self.bases]))
        return means, np.nan_to_num(np.ones(2) / transform.derivative(means))

    def _about(self, model: Model, estimate: float, slopes: Floats) -> Floats:
        gradient = slopes[0] * self.bases[0] - slopes[1] * self.bases[1]
        error = combination_test(model, estimate, gradient).std_error
        margin = self.margin and self.margin * np.divide(error, self.test.std_error)
        return np.array([estimate, estimate - margin, estimate + margin])


def mean_at(model: Model, point: Point) -> Mean:
    weights = basis_at(model, point)
    test = combination_test(model, level_of(model, weights), weights)
    with np.errstate(all="ignore"):
        mean, low, high = model.terms.y_transform.invert(
            np.array([test.estimate, test.low, test.high])
        ).tolist()
    if model.is_binary:
        low, high = np.clip([low, high], 0, 1).tolist()
    return Mean(mean, low, high, test)


def difference(
    model: Model, subject: Subject, level: Any, versus: Any, given: Point = frozendict()
) -> Difference:
    """By itself, with no allowance for other comparisons."""
    to, start = (basis_at(model, {**given, **subject.at(each)}) for each in (level, versus))
    return _difference(model, level, versus, to, start)


def _difference(model: Model, level: Any, versus: Any, to: Floats, start: Floats) -> Difference:
    test = combination_test(model, value_of(model, to - start), to - start)
    return Difference(level, versus, (to, start), test, test.high - test.estimate, test.p_value)


def differences(
    model: Model, subject: Subject, values: Sequence[Any], versus: Any = None, given: Point = frozendict()
) -> list[Difference]:
    """All pairs by Tukey's method or, with `versus`, each against that by Dunnett's.

    Under other errors than the textbook's, each comparison takes its own standard error and degrees of
    freedom into the same distribution, as in Games and Howell (1976).
    """
    pairs = [(later, earlier) for earlier, later in combinations(values, 2)]
    if versus is not None:
        pairs = [(each, versus) for each in values if each != versus]
    bases = {each: basis_at(model, {**given, **subject.at(each)}) for pair in pairs for each in pair}
    found = [_difference(model, a, b, bases[a], bases[b]) for a, b in pairs]
    # Along a straight line, all comparisons are one and the same.
    if len(found) < 2 or not (subject.levels or is_curved(model.terms, subject)):
        return found
    family = Family(len(values))
    if versus is not None:
        contrasts = np.column_stack([bases[a] - bases[b] for a, b in pairs])
        family = Family(len(values), loadings_of(_correlations(model, contrasts)))
    return _in_family(model, found, family)


def among_levels(model: Model, found: Difference, levels: int) -> Difference:
    """As one of all the pairs."""
    return _in_family(model, [found], Family(levels))[0] if levels > 2 else found


def _in_family(model: Model, found: list[Difference], family: Family) -> list[Difference]:
    ts, dofs, errors = np.array([(each.test.t, each.test.df, each.test.std_error) for each in found]).T
    figures = zip((family.criticals(model.level, dofs) * errors).tolist(), family.p_values(ts, dofs).tolist())
    return [replace(each, margin=margin, p_value=p) for each, (margin, p) in zip(found, figures)]


def _correlations(model: Model, contrasts: Floats) -> Floats:
    covariance, z = model.covariance, model.surface.coordinates(contrasts)
    spread = z if covariance.matrices is None else np.tensordot(covariance.shares, covariance.matrices, 1) @ z
    products = z.T @ spread
    sds = np.sqrt(np.maximum(products.diagonal(), 1e-300))
    return products / sds / sds[:, None]
