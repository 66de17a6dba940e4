"""Arithmetic on numbers held as the sum of two doubles, which has about 32 digits."""

from lsrl.core.column import Floats

Pair = tuple[Floats, Floats | None]


def two_sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The rounded sum and its exact error (Knuth)."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def two_product(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The rounded product and its exact error (Dekker)."""
    product = a * b
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low


def multiply(first: Pair, second: Pair) -> tuple[Floats, Floats]:
    product, error = two_product(first[0], second[0])
    for (high, _), (_, low) in ((first, second), (second, first)):
        if low is not None:
            error += high * low
    return product, error


def _halves(values: Floats) -> tuple[Floats, Floats]:
    spread = values * (2.0**27 + 1)
    high = spread - (spread - values)
    return high, values - high
