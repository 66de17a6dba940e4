"""Numbers as the working shows them, and as a student would round them."""

import re
from collections.abc import Callable, Sequence
from decimal import Context, Decimal, localcontext

from lsrl.words.numbers import fixed, places_for, rounded

# From here on a number is written with a power of ten, and has no decimal places to round to.
_HUGE = 1e21
_MOST_EXTRA = 12


def figure(value: float, extra: int = 0) -> str:
    """Four decimal places, and five digits at least."""
    return fixed(value, _places(value, extra), commas=False)


def printed(value: float, extra: int = 0) -> Decimal:
    """The number that `figure` shows."""
    return rounded(value, _places(value, extra))


def _places(value: float, extra: int) -> int:
    usual = places_for(value, 5) if abs(value) >= _HUGE else max(places_for(value, 5), 4)
    # A result keeps two digits in hand, so that those put into it can have more.
    return min(usual + extra, places_for(value, min(13 + extra, 15)))


def extra_places(
    formula: Callable[..., Decimal], values: Sequence[float], result: float, more: int = 0
) -> int:
    """How many more places `values` need for the formula, worked as printed, to give the printed result."""
    for extra in range(more, _MOST_EXTRA):
        with localcontext(Context(prec=60, traps=[])):
            reached = formula(*(printed(value, extra) for value in values))
        if rounded(reached, _places(result, more)) == printed(result, more):
            return extra
    return _MOST_EXTRA


def put_in(template: str, formula: Callable[..., Decimal], values: Sequence[float], result: float) -> str:
    """A line of arithmetic that adds up as printed. In `template`, # is a figure and ? an operand."""
    extra, remaining = extra_places(formula, values, result), iter(values)
    shown = re.sub(
        "[#?]", lambda mark: (figure if mark[0] == "#" else operand)(next(remaining), extra), template
    )
    return f"{shown} = {figure(result)}"


def operand(value: float, extra: int = 0) -> str:
    text = figure(value, extra)
    return f"({text})" if value < 0 or " " in text else text


def hand_rounded(value: float) -> float:
    return float(rounded(value, max(2, places_for(value, 2))))


def hand_note(formula: str, rough: Sequence[float], result: float, exact: float, name: str) -> str | None:
    places = max(2, places_for(exact, 2))
    if rounded(result, places) == rounded(exact, places) or max(map(abs, [exact, *rough])) >= _HUGE:
        return None
    return (
        f"With figures rounded by hand, {formula.format(*map(operand, rough))} is "
        f"{fixed(result, places, commas=False)}; "
        f"{name} is {fixed(exact, places, commas=False)}. Round only at the end."
    )
