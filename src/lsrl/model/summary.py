"""Models from what an exercise gives: five summary numbers, or an equation."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Real

from lsrl.core.column import DOUBLE_ROUNDING
from lsrl.core.moments import Moments
from lsrl.core.solution import Solution, solve
from lsrl.core.terms import Terms
from lsrl.data.naming import quote, require_type
from lsrl.data.variable import Variable, is_transformed, split_unit
from lsrl.exceptions import DataError, UsageError
from lsrl.model.labelling import relabel
from lsrl.model.model import USUAL_LEVEL, Model
from lsrl.model.specification import check_level

# Summaries are rounded, so one is impossible only if it is out by more than this share.
_SLACK = Fraction(1, 20)


@dataclass(frozen=True, slots=True, kw_only=True)
class Background:
    """What an exercise may say besides its figures."""

    n: int | None = None
    x_range: Sequence[float] | None = None
    units: Mapping[str, str] | None = None
    names: Mapping[str, str] | None = None

    def variables(self, x: str = "x", y: str = "y") -> list[Variable]:
        plain = [Variable(name=name, unit=unit) for name, unit in map(split_unit, (x, y))]
        variables = relabel(plain, self.units, self.names)
        for each in variables:
            if each.unit and is_transformed(each.name):
                raise UsageError(
                    f"{quote(each.name)} is not in {each.unit}, since it is transformed. Give it no unit."
                )
        return variables


def summary_model(
    given: Mapping[str, float | None], background: Background, level: float = USUAL_LEVEL
) -> Model:
    """`given` has mean_x, mean_y, and at least three of slope, r, sd_x and sd_y."""
    check_level(level)
    known = {name: _exact(name, value) for name, value in given.items() if value is not None}
    n, ranges = _count(background.n), _ranges(background.x_range)
    if absent := [name for name in ("mean_x", "mean_y") if name not in known]:
        raise UsageError(f"A summary needs {' and '.join(absent)}.")
    r, sd_x, sd_y = _complete(known)
    if n == 2 and abs(r) != 1:
        raise DataError(f"Two points always lie on a line, so with n = 2, r is 1 or -1, not {float(r):g}.")
    if ranges:
        (low, high), mean = ranges[0], known["mean_x"]
        if not low < mean < high:
            raise DataError(
                f"The mean of x, {float(mean):g}, must lie inside its range, {float(low):g} to "
                f"{float(high):g}."
            )
        most = (high - mean) * (mean - low) * (Fraction(n, n - 1) if n else 2)
        if sd_x**2 > most * (1 + _SLACK) ** 2:
            raise DataError(
                f"Values from {float(low):g} to {float(high):g} cannot have a standard deviation of "
                f"{float(sd_x):g}."
            )
    x, y = background.variables()
    solution = _solve(known["mean_x"], known["mean_y"], sd_x, sd_y, r, n, ranges)
    return Model(solution=solution, xs=(x,), y=y, level=level, origin="summary")


def equation_model(
    given: Mapping[str, float | None], background: Background, level: float = USUAL_LEVEL
) -> Model:
    """`given` has slope and intercept, and may have r, r_squared, residual_sd and the two standard errors."""
    check_level(level)
    known = {name: _exact(name, value) for name, value in given.items() if value is not None}
    n, ranges = _count(background.n), _ranges(background.x_range)
    if absent := [name for name in ("slope", "intercept") if name not in known]:
        raise UsageError(f"An equation needs its {' and '.join(absent)}.")
    slope = known["slope"]
    stated = {"n": float(n)} if n else {}
    if "r_squared" in known:
        if not 0 <= known["r_squared"] <= 1:
            share = float(known["r_squared"])
            hint = f" For {share:g}%, give {share / 100:g}." if 1 < share <= 100 else ""
            raise DataError(f"r² must lie between 0 and 1, not {share:g}.{hint}")
        stated["r"] = math.copysign(math.sqrt(known["r_squared"]), slope)
    if "r" in known:
        _check_r(known["r"], slope)
        if abs(float(stated.get("r", known["r"])) ** 2 - float(known["r"]) ** 2) > 0.015:
            raise DataError(
                f"r = {float(known['r']):g} does not square to r² = {float(known['r_squared']):g}."
            )
        stated["r"] = float(known["r"])
    for name in ("residual_sd", "slope_error", "intercept_error"):
        if known.get(name, 0) < 0:
            raise DataError("A standard deviation cannot be negative.")
        stated |= {name: float(known[name])} if name in known else {}
    x, y = background.variables()
    # Any points on the line will do to carry it through the one solver.
    solution = _solve(Fraction(0), known["intercept"], Fraction(1), slope, Fraction(1), 0, ranges)
    return Model(solution=solution, xs=(x,), y=y, level=level, origin="equation", stated=stated)


def _solve(
    mean_x: Fraction,
    mean_y: Fraction,
    sd_x: Fraction,
    sd_y: Fraction,
    r: Fraction,
    n: int,
    ranges: tuple[tuple[Fraction, Fraction]] | None,
) -> Solution:
    weight, dof = (n, n - 1) if n else (1, 1)
    means = (Fraction(1), mean_x, mean_y)
    centred: tuple[tuple[Fraction | int, ...], ...] = (
        (0, 0, 0),
        (0, sd_x**2, r * sd_x * sd_y),
        (0, r * sd_x * sd_y, sd_y**2),
    )
    sums = tuple(
        tuple(weight * a * b + dof * c for b, c in zip(means, row)) for a, row in zip(means, centred)
    )
    return solve(Moments(n=n, sums=sums, ranges=ranges, rounding=(DOUBLE_ROUNDING,) * 2), Terms())


def _complete(known: Mapping[str, Fraction]) -> tuple[Fraction, Fraction, Fraction]:
    """r and the standard deviations, by slope = r * sd_y / sd_x."""
    absent = [name for name in ("r", "sd_x", "sd_y", "slope") if name not in known]
    if len(absent) > 1:
        raise UsageError(
            f"A summary needs three of r, sd_x, sd_y and slope, but {' and '.join(absent)} are missing."
        )
    for name in ("sd_x", "sd_y"):
        if known.get(name, 1) <= 0:
            raise DataError(
                f"{name} is a standard deviation, so it must be above zero, not {float(known[name]):g}."
            )
    r, sd_x, sd_y, slope = (known.get(name, Fraction(0)) for name in ("r", "sd_x", "sd_y", "slope"))
    _check_r(r, slope)
    if absent == ["r"]:
        r = slope * sd_x / sd_y
        if abs(r) > 1:
            raise DataError(
                f"These figures are impossible: they give r = {float(r):.3g}. Are sd_x and sd_y swapped?"
            )
    elif absent in (["sd_x"], ["sd_y"]):
        if not r or not slope:
            raise DataError(f"{absent[0]} cannot be worked out when r or the slope is zero.")
        sd_x, sd_y = sd_x or r * sd_y / slope, sd_y or slope * sd_x / r
    elif not absent and abs(slope - r * sd_y / sd_x) > abs(slope) * _SLACK:
        raise DataError(
            f"The slope is given as {float(slope):g}, but r × sd_y / sd_x is {float(r * sd_y / sd_x):.4g}."
        )
    return r, sd_x, sd_y


def _check_r(r: Fraction, slope: Fraction) -> None:
    if abs(r) > 1:
        raise DataError(f"r must lie between -1 and 1, not {float(r):g}.")
    if r * slope < 0:
        raise DataError(
            f"r and the slope always have the same sign, but they are {float(r):g} and {float(slope):g}."
        )


def _exact(name: str, value: float) -> Fraction:
    """As it was typed: 0.1 is one tenth."""
    if not isinstance(value, Real | Decimal) or not math.isfinite(value):
        raise DataError(f"{name} must be a finite number, not {value!r}.")
    if value and not 1e-100 < abs(value) < 1e100:
        raise DataError(f"{name} must be between 1e-100 and 1e100 in size, not {value!r}.")
    return Fraction(repr(float(value)))


def _count(n: int | None) -> int:
    if n is not None and (not isinstance(n, Real) or not 2 <= n < 1e15 or n != int(n)):
        raise DataError(f"n must be a whole number of at least 2, not {n!r}.")
    return int(n or 0)


def _ranges(x_range: Sequence[float] | None) -> tuple[tuple[Fraction, Fraction]] | None:
    if x_range is None:
        return None
    require_type("x_range", x_range, Iterable, "(6, 12)")
    ends = [Fraction(float(_exact("x_range", end))) for end in x_range]
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise DataError(f"x_range must be the smallest x and then the largest, not {tuple(x_range)}.")
    return ((ends[0], ends[1]),)
