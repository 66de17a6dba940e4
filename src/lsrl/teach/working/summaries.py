"""The steps from the rows to the means, the standard deviations and r."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from lsrl.core.column import Column, Floats
from lsrl.core.solution import decimal
from lsrl.model.model import Model
from lsrl.teach.working.figures import figure, operand
from lsrl.teach.working.step import Step, step

_MOST_LISTED = 8
_MOST_TABULATED = 30


def summary_steps(model: Model, names: Sequence[str], values: Sequence[Floats]) -> Iterator[Step]:
    """`values` are those of x and y on the fitted scale, where the rows are at hand."""
    moments, solution, n = model.moments, model.solution, model.moments.n
    for at, letter in enumerate("xy"):
        lines = [rf"\bar {letter} = \frac{{\sum {letter}}}{{n}}"]
        if values and n <= _MOST_LISTED:
            lines.append(rf"= \frac{{{' + '.join(map(operand, values[at].tolist()))}}}{{{n}}}")
        mean = solution.mean(at + 1)
        lines.append(rf"= \frac{{{figure(float(moments.sums[0][at + 1]))}}}{{{n}}} = {figure(mean)}")
        yield step(f"Mean of {names[at]} ({letter})", lines, mean)
    for at, letter in enumerate("xy"):
        sd = solution.sd(at + 1)
        lines = [
            rf"s_{letter} = \sqrt{{\frac{{\sum ({letter} - \bar {letter})^2}}{{n - 1}}}}",
            rf"= \sqrt{{\frac{{{_sum(model, at + 1, at + 1)}}}{{{n - 1}}}}} = {figure(sd)}",
        ]
        table = _deviations(model, values) if letter == "x" and values and n <= _MOST_TABULATED else ()
        yield replace(step(f"Standard deviation of {names[at]}", lines, sd), table=table)
    if not math.isnan(model.r):
        divisor = rf"{n - 1} \times {operand(solution.sd(1))} \times {operand(solution.sd(2))}"
        lines = [
            r"r = \frac{\sum (x - \bar x)(y - \bar y)}{(n - 1)\,s_x\,s_y}",
            rf"= \frac{{{_sum(model, 1, 2)}}}{{{divisor}}} = {figure(model.r)}",
        ]
        yield step("Correlation", lines, model.r)


def _sum(model: Model, first: int, second: int) -> str:
    return figure(float(decimal(model.moments.centred(first, second))))


def _deviations(model: Model, values: Sequence[Floats]) -> tuple[tuple[str, ...], ...]:
    dx, dy = (Column(each).minus(model.moments.mean(at)) for at, each in enumerate(values, start=1))
    with np.errstate(all="ignore"):
        columns = [each.tolist() for each in (*values, dx, dy, dx * dx, dy * dy, dx * dy)]
    sums = ("sum", "", "", "", _sum(model, 1, 1), _sum(model, 2, 2), _sum(model, 1, 2))
    headings = ("x", "y", "x - x̄", "y - ȳ", "(x - x̄)²", "(y - ȳ)²", "product")
    return (headings, *(tuple(map(figure, row)) for row in zip(*columns)), sums)
