"""The steps from the rows to the means, the standard deviations and r."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np

from lsrl.core.column import Column, Floats
from lsrl.core.solution import decimal
from lsrl.model.model import Model
from lsrl.teach.working.figures import extra_places, figure, operand, put_in
from lsrl.teach.working.step import Step, step

_MOST_LISTED = 8
_MOST_TABULATED = 30


def summary_steps(
    model: Model, names: Sequence[str], values: Sequence[Floats], origin: Fraction
) -> Iterator[Step]:
    """`values` are those of x and y on the fitted scale, if the rows are at hand. x counts from `origin`."""
    moments, solution, n = model.moments, model.solution, model.moments.n
    for at, letter in enumerate("xy"):
        exact = moments.mean(at + 1) - (0 if at else origin)
        mean, total = float(exact), float(exact * n)
        lines = [rf"\bar {letter} = \frac{{\sum {letter}}}{{n}}"]
        extra = extra_places(lambda total: total / n, [total], mean)
        if values and n <= _MOST_LISTED:
            more = extra_places(_added, values[at].tolist(), total, extra)
            lines.append(
                rf"= \frac{{{' + '.join(operand(each, more) for each in values[at].tolist())}}}{{{n}}}"
            )
        lines.append(rf"= \frac{{{figure(total, extra)}}}{{{n}}} = {figure(mean)}")
        yield step(f"Mean of {names[at]} ({letter})", lines, mean)
    for at, letter in enumerate("xy"):
        sd, squares = solution.sd(at + 1), _sum(model, at + 1, at + 1)
        lines = [
            rf"s_{letter} = \sqrt{{\frac{{\sum ({letter} - \bar {letter})^2}}{{n - 1}}}}",
            put_in(rf"= \sqrt{{\frac{{#}}{{{n - 1}}}}}", lambda each: (each / (n - 1)).sqrt(), [squares], sd),
        ]
        table = (
            _deviations(model, values, origin) if letter == "x" and values and n <= _MOST_TABULATED else ()
        )
        yield replace(step(f"Standard deviation of {names[at]}", lines, sd), table=table)
    if not math.isnan(model.r):
        numbers = put_in(
            rf"= \frac{{#}}{{{n - 1} \times ? \times ?}}",
            lambda products, sd_x, sd_y: products / ((n - 1) * sd_x * sd_y),
            [_sum(model, 1, 2), solution.sd(1), solution.sd(2)],
            model.r,
        )
        yield step(
            "Correlation", [r"r = \frac{\sum (x - \bar x)(y - \bar y)}{(n - 1)\,s_x\,s_y}", numbers], model.r
        )


def _added(*terms: Decimal) -> Decimal:
    return sum(terms, Decimal(0))


def _sum(model: Model, first: int, second: int) -> float:
    return float(decimal(model.moments.centred(first, second)))


def _deviations(model: Model, values: Sequence[Floats], origin: Fraction) -> tuple[tuple[str, ...], ...]:
    """Each column that is summed has the places that it needs to add up to its sum."""
    dx, dy = (
        Column(values[0]).minus(model.moments.mean(1) - origin),
        Column(values[1]).minus(model.moments.mean(2)),
    )
    with np.errstate(all="ignore"):
        products = [each.tolist() for each in (dx * dx, dy * dy, dx * dy)]
    sums = _sum(model, 1, 1), _sum(model, 2, 2), _sum(model, 1, 2)
    columns = [
        [*map(figure, each.tolist()), foot] for each, foot in zip((*values, dx, dy), ("sum", "", "", ""))
    ]
    for terms, total in zip(products, sums):
        extra = extra_places(_added, terms, total)
        columns.append([*(figure(each, extra) for each in terms), figure(total)])
    return (("x", "y", "x - x̄", "y - ȳ", "(x - x̄)²", "(y - ȳ)²", "product"), *zip(*columns))
