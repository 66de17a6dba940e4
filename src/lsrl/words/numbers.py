"""Numbers as a person would write them."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from lsrl.core.distributions import FTest

Number = float | Decimal
UNDEFINED = "undefined"
_ROOMY = Context(prec=1000, rounding=ROUND_HALF_UP)


def rounded(value: Number, places: int) -> Decimal:
    """Halves go up, as by hand, and 2.675 is a half although its double is not."""
    exact = value if isinstance(value, Decimal) else Decimal(repr(float(value)))
    if not exact.is_finite():
        return exact
    result = exact.quantize(Decimal(1).scaleb(-places), context=_ROOMY)
    return result if result else abs(result)


def places_for(value: Number, digits: int) -> int:
    """The decimal places that show so many significant digits; negative for a large value."""
    return digits - 1 - Decimal(value).adjusted() if value and math.isfinite(value) else digits - 1


def fixed(value: Number, places: int, *, commas: bool = True) -> str:
    """Whole digits are never rounded away, and zeros at the end stay only if the value was rounded."""
    if not math.isfinite(value):
        return UNDEFINED if math.isnan(value) else "infinity" if value > 0 else "-infinity"
    size = abs(float(value))
    if size >= 1e21 or (0 < size < 1e-9 and rounded(value, places)):
        exact = value if isinstance(value, Decimal) else Decimal(repr(float(value)))
        power = exact.adjusted()
        return f"{fixed(exact.scaleb(-power, _ROOMY), max(places + power, 2))} × 10^{power}"
    result = rounded(value, max(places, 0))
    text = f"{result:,f}" if commas else f"{result:f}"
    is_exact = not result or abs(float(result) - float(value)) <= 1e-13 * abs(float(value))
    return text.rstrip("0").removesuffix(".") if is_exact and "." in text else text


def significant(value: Number, digits: int = 3) -> str:
    return fixed(value, places_for(value, digits))


def as_given(value: float | Fraction) -> str:
    """A value from the data or the user. Four digits get no comma, since they may be a year."""
    if isinstance(value, Fraction) and value.denominator == 1 and abs(value) < 10**21:
        return f"{value.numerator:,}" if abs(value) >= 10_000 else str(value.numerator)
    value = float(value)
    if not math.isfinite(value):
        return fixed(value, 0)
    shown = Decimal(f"{value:.{7 if abs(value) < 1000 else 15}g}")
    return fixed(shown, -int(shown.normalize().as_tuple().exponent), commas=abs(value) >= 10_000)


def short_of_one(value: float, is_perfect: bool, places: int) -> Decimal:
    """Rounds, with as many more places as it takes not to pass for 1 or for 0."""
    while places < 8 and not is_perfect and value and abs(rounded(value, places)) in (0, 1):
        places += 1
    result = rounded(value, places)
    return result if is_perfect or abs(result) < 1 else result - Decimal(1).scaleb(-places).copy_sign(result)


def correlation(r: float, is_perfect: bool = False) -> str:
    if math.isnan(r):
        return UNDEFINED
    result = short_of_one(r, is_perfect, 3)
    return fixed(result, 8) if float(result) == r or is_perfect else f"{result:f}"


def percent(share: float, is_perfect: bool = False) -> str:
    if math.isnan(share):
        return UNDEFINED
    result = short_of_one(share, is_perfect, 3)
    is_exact = is_perfect or math.isclose(result, share, rel_tol=1e-12)
    return (fixed(result * 100, 6) if is_exact else f"{result.scaleb(2):f}") + "%"


def p_value(p: float) -> str:
    return "< 0.0001" if p < 0.0001 else fixed(p, 4)


def p_text(p: float) -> str:
    return f"p {'' if p < 0.0001 else '= '}{p_value(p)}"


def f_text(test: FTest) -> str:
    return (
        f"F = {significant(test.f)} on {test.df:,} and {fixed(test.residual_df, 1)} degrees of freedom, "
        f"{p_text(test.p_value)}"
    )


def signed(text: str) -> str:
    return text if text.startswith("-") or not any(digit in text for digit in "123456789") else "+" + text


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(items: list[str], word: str = "and") -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {word} {items[-1]}"


def short_p(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{rounded(p, 3):f}"
