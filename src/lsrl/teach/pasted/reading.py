"""What has been read so far. Output often gives a figure twice, and the two must agree."""

from dataclasses import dataclass, field
from decimal import Decimal

from lsrl.data.naming import quote
from lsrl.exceptions import DataError
from lsrl.words.numbers import joined

_NAMES = {"r_squared": "r²", "residual_sd": "S", "slope": "the slope", "intercept": "the intercept"}
_MOST_DIGITS = 60


@dataclass
class Printout:
    figures: dict[str, Decimal] = field(default_factory=dict)
    """As they were written, so that each shows how far it was rounded."""
    x: str | None = None
    y: str | None = None

    def note(self, name: str, value: Decimal) -> None:
        """Of two roundings of one figure, it keeps the finer."""
        old = self.figures.get(name, value)
        coarse, fine = sorted((old, value), key=rounding_of, reverse=True)
        allowed = rounding_of(coarse) + rounding_of(fine) if rounding_of(coarse) > rounding_of(fine) else 0
        if abs(old - value) > allowed:
            raise DataError(
                f"The text gives {_NAMES.get(name, name)} as both {old} and {value}. "
                "Paste one regression at a time."
            )
        self.figures[name] = fine


def number(text: str) -> Decimal:
    if len(text) > _MOST_DIGITS or len(text.lower().partition("e")[2]) > 4:
        raise DataError(f"The number {quote(text)} is too long or too large to use.")
    return Decimal(text)


def rounding_of(value: Decimal) -> Decimal:
    """Half of the last place that was written."""
    return Decimal(5).scaleb(int(value.as_tuple().exponent) - 1)


def several_terms(names: list[str] | None = None) -> DataError:
    listed = f" ({joined([quote(name) for name in names[:6]])})" if names else ""
    return DataError(
        f"This is a multiple regression or a curve: it has several terms{listed}. "
        "Only a line with one predictor can be read from output. With the data, fit that."
    )
