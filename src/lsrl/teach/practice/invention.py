"""Invents data within a context's bounds: a line with a chosen r, a curve, or a line with an outlier."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean, linear_regression

from lsrl.exceptions import DataError
from lsrl.teach.practice.contexts import Context, Measure
from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.sample import Sample, sample_of

R_TOLERANCE = 0.02
_TRIES = 400
_ROWS_TO_SHOW_A_FLAW = 14


def linear_sample(context: Context, dice: Dice, n: int, r: float, *, vetted: bool = True) -> Sample:
    """With `vetted`, no check may find a flaw. That is needless where only a summary will be shown."""

    def heights(xs: list[float]) -> list[float]:
        along, noise = _unit(xs), [dice.normal() for _ in xs]
        # With the part that lies along x taken out of the noise, only rounding can move r.
        overlap = math.fsum(a * e for a, e in zip(along, noise))
        across = _unit([e - overlap * a for a, e in zip(along, noise)])
        return [r * a + math.sqrt(1 - r * r) * e for a, e in zip(along, across)]

    def suits(sample: Sample) -> bool:
        # The margin keeps r within the tolerance after it is rounded for printing too.
        return abs(sample.model.r - r) <= R_TOLERANCE * 0.7 and not (vetted and sample.flagged)

    return _search(context, dice, n, heights, suits)


def flawed_sample(context: Context, dice: Dice, flaw: str | None) -> Sample:
    """`flaw` is "curvature", "outlier" or None, and is the one thing that lsrl's own checks flag."""

    def heights(xs: list[float]) -> list[float]:
        shares = [(x - xs[0]) / (xs[-1] - xs[0]) for x in xs]
        if flaw == "curvature":
            trend = dice.one_of([[t**2.5 for t in shares], [1 - (1 - t) ** 2.5 for t in shares]])
        else:
            trend = shares
        if flaw == "outlier":
            at = dice.one_of(range(3, len(xs) - 3))
            trend[at] += math.copysign(dice.between(0.5, 0.65), 0.5 - trend[at])
        return [context.sign * t + dice.normal() * (0.04 if flaw else 0.08) for t in trend]

    def suits(sample: Sample) -> bool:
        found = sample.flagged
        if not flaw and sample.remark:  # "an outlier" and "neither" would both be fair
            return False
        return list(found) == ([flaw] if flaw else []) and all(each.count <= 1 for each in found.values())

    return _search(context, dice, _ROWS_TO_SHOW_A_FLAW, heights, suits)


def levered_sample(context: Context, dice: Dice) -> Sample:
    """The last case lies far to the right, and pulls the line a good deal flatter or steeper."""
    height = dice.one_of([0.45, 2.0])

    def heights(xs: list[float]) -> list[float]:
        trend = [(x - xs[0]) / (xs[-1] - xs[0]) + dice.normal() * 0.04 for x in xs[:-1]]
        return [context.sign * each for each in (*trend, height)]

    def suits(sample: Sample) -> bool:
        ratio = sample.model.solution.slope / linear_regression(sample.xs[:-1], sample.ys[:-1]).slope
        return 0.2 < ratio < 0.65 or ratio > 1.5

    return _search(context, dice, 11, heights, suits, gap=10)


def _search(
    context: Context,
    dice: Dice,
    n: int,
    heights: Callable[[list[float]], list[float]],
    suits: Callable[[Sample], bool],
    gap: int = 0,
) -> Sample:
    for _ in range(_TRIES):
        # One x from each of n equal bands, so that no row stands far from the rest but by the `gap`.
        bands = [*range(n - 1), n - 1 + gap]
        xs = _recorded(context.x, [at + dice.between(0, 1) for at in bands], dice, margin=0.06)
        ys = _recorded(context.y, heights(list(map(float, xs))), dice, margin=0.12)
        sample = sample_of(list(zip(xs, ys)), context.x.variable, context.y.variable)
        if suits(sample):
            return sample
    raise DataError(f"Could not invent {n} suitable rows for {context.title!r}. Try another seed, r or n.")


def _recorded(measure: Measure, values: Sequence[float], dice: Dice, margin: float) -> list[str]:
    """Stretched over most of the measure's bounds, and rounded to its step."""
    room = measure.high - measure.low
    low, high = measure.low + room * dice.between(0, margin), measure.high - room * dice.between(0, margin)
    least, stretch = min(values), (high - low) / (max(values) - min(values))
    places = int(measure.step < 1)
    steps = [round((low + (value - least) * stretch) / measure.step) for value in values]
    return [f"{count * measure.step:.{places}f}" for count in steps]


def _unit(values: Sequence[float]) -> list[float]:
    mean = fmean(values)
    length = math.hypot(*(value - mean for value in values))
    return [(value - mean) / length for value in values]
