"""Numbers as the working shows them, and as a student would round them."""

from __future__ import annotations

from collections.abc import Sequence

from lsrl.words.numbers import fixed, places_for, rounded

# From here on a number is written with a power of ten, and has no decimal places to round to.
_HUGE = 1e21


def figure(value: float, extra: int = 0) -> str:
    """Four decimal places, and five digits at least."""
    usual = places_for(value, 5) if abs(value) >= _HUGE else max(places_for(value, 5), 4)
    places = min(usual + extra, places_for(value, 15))
    return fixed(value, places, commas=False)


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
