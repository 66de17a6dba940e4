"""Tests and intervals. SciPy is loaded on first use, because a plain fit does not need it."""

import math
from dataclasses import dataclass
from functools import lru_cache
lazy from statistics import NormalDist

import numpy as np
lazy from scipy.special import chdtrc, fdtrc, ndtri, stdtr, stdtrit

from lsrl.core.column import Floats
from lsrl.core.solution import SHORT, Solution

_STEPS = 2048
# From here on, four terms of a series give every digit of a quantile.
_MANY_DOF = 50_000


def t_critical(level: float, dof: float) -> float:
    """The multiple of a standard error that gives a two-sided interval."""
    if dof >= _MANY_DOF and 0 < level < 1:
        return _near_normal(-NormalDist().inv_cdf((1 - level) / 2), dof)
    return -float(stdtrit(dof, (1 - level) / 2)) if dof > 0 else math.nan


def _near_normal(z: float, dof: float) -> float:
    """Fisher's series for t's quantile in 1 / dof. It spares a large model the loading of SciPy."""
    s = z * z
    first = (s + 1) / 4
    second = ((5 * s + 16) * s + 3) / 96
    third = (((3 * s + 19) * s + 17) * s - 15) / 384
    fourth = ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160
    return float(z + z * (first + (second + (third + fourth / dof) / dof) / dof) / dof)


def t_criticals(level: float, dofs: Floats | float) -> Floats | float:
    """For very many, read off a fine table: the quantile costs a microsecond each."""
    if not isinstance(dofs, np.ndarray):
        return t_critical(level, dofs)
    if len(dofs) < 2000:
        return np.asarray(-stdtrit(dofs, (1 - level) / 2))
    is_tabled = dofs >= 1
    places = _STEPS / np.where(is_tabled, dofs, 1)
    steps = np.minimum(places.astype(np.intp), _STEPS - 1)
    places -= steps
    start, slope, bend = (row.take(steps) for row in _parabolas(level))
    quantiles: Floats = np.exp(start + places * (slope + places * bend))
    if not is_tabled.all():
        quantiles[~is_tabled] = -stdtrit(dofs[~is_tabled], (1 - level) / 2)
    return quantiles


@lru_cache(maxsize=8)
def _parabolas(level: float) -> tuple[Floats, Floats, Floats]:
    """The quantile's log is nearly straight in 1 / dof. Each step has a parabola by its ends and middle."""
    with np.errstate(divide="ignore"):
        logs = np.log(-stdtrit(1 / np.linspace(0, 1, 2 * _STEPS + 1), (1 - level) / 2))
    start, middle, end = logs[:-1:2], logs[1::2], logs[2::2]
    return start.copy(), 4 * middle - 3 * start - end, 2 * (start + end) - 4 * middle


def chi_squared_tail(value: float, dof: float) -> float:
    return float(chdtrc(dof, value))


def chance_of_one_variance(variances: Floats, dofs: Floats, least: float = 1e-300) -> float:
    """The p-value of Bartlett's test. A variance below `least` counts as that."""
    statistic = float(dofs @ np.log(np.average(variances, weights=dofs) / np.maximum(variances, least)))
    df = max(len(dofs) - 1, 1)
    return chi_squared_tail(statistic / (1 + ((1 / dofs).sum() - 1 / dofs.sum()) / (3 * df)), df)


def t_tail(t: float, dof: float) -> float:
    """Two-sided."""
    return 2 * float(stdtr(dof, -abs(t))) if dof > 0 else math.nan


def f_tail(f: float, numerator: float, denominator: float) -> float:
    if math.isinf(denominator):
        return chi_squared_tail(f * numerator, numerator)
    return float(fdtrc(numerator, denominator, max(f, 0))) if min(numerator, denominator) > 0 else math.nan


def normal_quantiles(shares: Floats) -> Floats:
    return np.asarray(ndtri(shares))


@dataclass(frozen=True, slots=True)
class Coefficient:
    estimate: float
    std_error: float
    t: float
    df: float
    level: float

    @property
    def p_value(self) -> float:
        return t_tail(self.t, self.df)

    @property
    def low(self) -> float:
        return self.estimate - t_critical(self.level, self.df) * self.std_error

    @property
    def high(self) -> float:
        return self.estimate + t_critical(self.level, self.df) * self.std_error

    @property
    def could_be_zero(self) -> bool:
        if math.isnan(self.std_error):
            return False
        # The quantile for 2 degrees of freedom has a formula. Beyond it, SciPy need not be loaded.
        if self.df >= 2 and abs(self.t) > self.level * math.sqrt(2 / (1 - self.level**2)):
            return False
        return self.low < 0 < self.high


@dataclass(frozen=True, slots=True)
class Anova:
    regression_df: int
    residual_df: int
    regression_ss: float
    residual_ss: float
    total_ss: float
    f: float
    p_value: float


@dataclass(frozen=True, slots=True)
class FTest:
    f: float
    df: int
    residual_df: float
    errors: str = "classical"
    """The kind that it rests on."""

    @property
    def p_value(self) -> float:
        return math.nan if math.isnan(self.f) else f_tail(self.f, self.df, self.residual_df)


def f_test(removed: float, df: int, error: float, residual_df: int) -> FTest:
    """Of terms that remove so much of the squared error, and leave so much."""
    if min(df, residual_df) < 1 or not (removed or error):
        return FTest(math.nan, df, residual_df)
    return FTest(removed / df / (error / residual_df) if error else math.inf, df, residual_df)


def coefficient_test(estimate: float, error: float, dof: float, level: float) -> Coefficient:
    return Coefficient(estimate, error, estimate / error if error else math.inf * estimate, dof, level)


def anova(solution: Solution) -> Anova:
    count, dof = solution.terms.count, solution.dof_residual
    f = math.nan
    if dof and solution.total:
        ratio = float(SHORT.divide(solution.explained, solution.error)) if solution.error else math.inf
        f = ratio * dof / count
    sums = [
        float(value) if solution.moments.n else math.nan
        for value in (solution.explained, solution.error, solution.total)
    ]
    return Anova(count, dof, sums[0], sums[1], sums[2], f, f_tail(f, count, dof))
