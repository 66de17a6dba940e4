"""Fits from what an exercise gives."""

from collections.abc import Mapping, Sequence

from lsrl.api.fit import Fit
from lsrl.model.summary import Background, equation_model, summary_model
lazy from lsrl.teach.pasted import output_model


def from_summary(
    *,
    mean_x: float,
    mean_y: float,
    r: float | None = None,
    sd_x: float | None = None,
    sd_y: float | None = None,
    slope: float | None = None,
    n: int | None = None,
    x_range: Sequence[float] | None = None,
    units: Mapping[str, str] | None = None,
    names: Mapping[str, str] | None = None,
    level: float = 0.95,
) -> Fit:
    """The line from the means and any three of r, sd_x, sd_y and slope.

    `n` allows the residual sd and intervals, and `x_range` the guard against extrapolation.

    >>> import lsrl
    >>> lsrl.from_summary(r=0.5, mean_x=6, sd_x=4, mean_y=70, sd_y=10).equation
    'predicted y = 62.5 + 1.25 × x'
    """
    given = {"mean_x": mean_x, "mean_y": mean_y, "r": r, "sd_x": sd_x, "sd_y": sd_y, "slope": slope}
    return Fit(summary_model(given, Background(n=n, x_range=x_range, units=units, names=names), level))


def from_equation(
    *,
    slope: float,
    intercept: float,
    r: float | None = None,
    r_squared: float | None = None,
    residual_sd: float | None = None,
    n: int | None = None,
    x_range: Sequence[float] | None = None,
    units: Mapping[str, str] | None = None,
    names: Mapping[str, str] | None = None,
) -> Fit:
    """The line from its equation, with whatever else is known. From r², r takes the slope's sign.

    >>> import lsrl
    >>> lsrl.from_equation(slope=-2, intercept=90, r_squared=0.64).r
    -0.8
    """
    given = {
        "slope": slope,
        "intercept": intercept,
        "r": r,
        "r_squared": r_squared,
        "residual_sd": residual_sd,
    }
    return Fit(equation_model(given, Background(n=n, x_range=x_range, units=units, names=names)))


def from_output(
    text: str,
    *,
    n: int | None = None,
    x_range: Sequence[float] | None = None,
    units: Mapping[str, str] | None = None,
    names: Mapping[str, str] | None = None,
    level: float = 0.95,
) -> Fit:
    """The line from a calculator's LinReg screen, a program's table, or a typed equation.

    r takes the slope's sign, and comes from r², never the adjusted one. Anything unclear is refused.

    >>> import lsrl
    >>> fit = lsrl.from_output("LinReg  y=ax+b  a=-2  b=90  r²=0.64")
    >>> fit.slope, fit.intercept, fit.r
    (-2.0, 90.0, -0.8)
    """
    return Fit(output_model(text, Background(n=n, x_range=x_range, units=units, names=names), level))
