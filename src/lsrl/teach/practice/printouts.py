"""A fit as a calculator, Minitab or R would print it."""

import re
from collections.abc import Callable

from lsrl.core.distributions import Coefficient, coefficient_test
from lsrl.model.model import Model
from lsrl.words.numbers import places_for, rounded


def adjusted_r_squared(model: Model) -> float:
    """Only ever printed as the decoy that real output holds."""
    return 1 - model.solution.unexplained * (model.moments.n - 1) / model.solution.dof_residual


def _textbook_tests(model: Model) -> list[Coefficient]:
    solution = model.solution
    pairs = zip(solution.coefficients, solution.std_errors)
    return [coefficient_test(*pair, solution.dof_residual, model.level) for pair in pairs]


def _calculator(model: Model, form: str) -> str:
    slope, intercept = model.solution.slope, model.solution.intercept
    a, b = (slope, intercept) if form == "ax+b" else (intercept, slope)
    return f"LinReg\ny={form}\na={_digits(a, 7)}\nb={_digits(b, 7)}\nr²={rounded(model.r_squared, 7):f}"


def minitab(model: Model) -> str:
    rows = [["Predictor", "Coef", "SE Coef", "T", "P"]]
    for name, c in zip(("Constant", _short_name(model)), _textbook_tests(model)):
        rows.append([name, _digits(c.estimate, 5), _digits(c.std_error, 4), f"{c.t:.2f}", f"{c.p_value:.3f}"])
    plain, adjusted = model.r_squared, max(adjusted_r_squared(model), 0)
    figures = f"S = {_digits(model.residual_sd, 4)}   R-Sq = {plain:.1%}   R-Sq(adj) = {adjusted:.1%}"
    return f"{_aligned(rows)}\n\n{figures}"


def _r(model: Model) -> str:
    rows = [["", "Estimate", "Std. Error", "t value", "Pr(>|t|)"]]
    for name, c in zip(("(Intercept)", _short_name(model)), _textbook_tests(model)):
        p = "<2e-16" if c.p_value < 2e-16 else f"{c.p_value:.3g}"
        rows.append([name, _digits(c.estimate, 5), _digits(c.std_error, 4), f"{c.t:.3f}", p])
    freedom = model.solution.dof_residual
    return (
        f"Coefficients:\n{_aligned(rows)}\n\n"
        f"Residual standard error: {_digits(model.residual_sd, 4)} on {freedom} degrees of freedom\n"
        f"Multiple R-squared:  {model.r_squared:.4f},  Adjusted R-squared:  {adjusted_r_squared(model):.4f}"
    )


SCREENS: tuple[Callable[[Model], str], ...] = (
    lambda model: _calculator(model, "ax+b"),
    lambda model: _calculator(model, "a+bx"),
)
TABLES: tuple[Callable[[Model], str], ...] = (minitab, _r)


def _short_name(model: Model) -> str:
    """A name that a program would accept, and that cannot be taken for another part of its output."""
    name = "_".join(re.findall(r"[A-Za-z]+", model.xs[0].name))[:20]
    return name if len(name) > 2 and not re.match("const|intercept|r_?sq", name.lower()) else "x"


def _digits(value: float, count: int) -> str:
    return (
        f"{rounded(value, max(places_for(value, count), 0)):f}"
        if 1e-6 < abs(value) < 1e12
        else f"{value:.4e}"
    )


def _aligned(rows: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows))
    return "\n".join("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows)
