"""Marks a numeric answer, and names the slip behind a wrong one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from lsrl.teach.practice.honest import Span
from lsrl.words.numbers import joined, places_for, rounded

SLIPS = {
    "residual_reversed": "That is predicted minus actual. A residual is actual minus predicted: y - ŷ.",
    "sds_upside_down": "The standard deviations are upside down. The sd of what is predicted goes on top.",
    "r_for_r_squared": "That is r. Square it to get r².",
    "r_squared_for_r": "That is r². Take its square root, and give it the slope's sign.",
    "lost_sign": "The size is right, but the sign is not.",
    "reciprocal_slope": "That is 1 / slope. Regressing x on y gives another line, with slope r × sx / sy.",
    "same_slope": "That is the slope for predicting y. Regressing x on y gives another line.",
    "coefficients_swapped": "The slope and the intercept have changed places. The slope multiplies x.",
    "added_for_intercept": "That is ȳ + slope × x̄. The intercept is ȳ - slope × x̄.",
    "intercept_left_out": "That is slope × x alone. Add the intercept.",
    "adjusted_r_squared": "That comes from the adjusted r². Use the plain one.",
    "too_rough": "That is near, but rounded too far. Give more digits.",
}
_MOST_LISTED = 5
_LONGEST = 500
_NUMBER = re.compile(r"(?<![\w^.,])(-?) ?[$€£]?((?:\d[\d,]*\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?)", re.IGNORECASE)
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


@dataclass(frozen=True, slots=True)
class Mark:
    is_right: bool | None
    """None where the question has no number to mark."""
    slip: str | None
    """A key of SLIPS."""
    message: str


@dataclass(frozen=True, slots=True)
class Target:
    value: float
    honest: Span
    places: int
    """As the key prints it."""
    slips: Mapping[str, Span]
    spread: float | None = None
    """Of y, where the answer is a value of y: two digits may then be too few to tell cases apart."""
    is_share: bool = False
    """Whether 0.64, 64 and 64% are one answer."""

    def mark(self, text: str) -> Mark:
        readings = self._readings(text)
        if not readings:
            return Mark(False, None, "Give one number as the answer, such as -1.25.")
        if any(self._matches(self.honest, each) for each in readings):
            return Mark(True, None, "That agrees with the key, allowing for rounding.")
        # A sign may be lost on top of another slip, so each is tried again with the sign turned.
        turned = [-each for each in readings]
        tries = [(name, span, readings) for name, span in self.slips.items()]
        tries += [(name, span, turned) for name, span in {"lost_sign": self.honest, **self.slips}.items()]
        for name, span, answers in tries:
            if any(self._matches(span, each) for each in answers):
                return Mark(False, name, SLIPS[name])
        if any(self.honest.meets(float(each), _half(max(_places(each), 0))) for each in readings):
            return Mark(False, "too_rough", SLIPS["too_rough"])
        return Mark(False, None, "That does not agree with the key. Check each step, and round at the end.")

    @property
    def accepted(self) -> str | None:
        """For the key. None if rounding on the way makes no difference."""
        places = max(self.places, 0)
        low, high, step = rounded(self.honest.low, places), rounded(self.honest.high, places), _unit(places)
        count = int((high - low) / step) + 1
        if count == 1:
            return None
        if count > _MOST_LISTED:
            return f"Accept {low:,f} to {high:,f}, also to fewer digits."
        return (
            f"Accept {joined([f'{low + at * step:,f}' for at in range(count)], 'or')}, also to fewer digits."
        )

    def _matches(self, span: Span, answer: Decimal) -> bool:
        """An answer stands for all that rounds to it, but 0.8 is read as 0.80: two digits at least."""
        size = max(abs(span.low), abs(span.high))
        fewest = places_for(min(size, 3 * self.spread) if self.spread else size, 2)
        return span.meets(float(answer), _half(max(_places(answer), min(fewest, max(self.places, 0)))))

    def _readings(self, text: str) -> list[Decimal]:
        text = re.sub("[−–—]", "-", str(text))
        # Working may come before the answer, and a unit after it.
        last = re.split(r" per ", re.split("[=≈]", text)[-1])[0]
        found = _NUMBER.findall(last) if len(last) < _LONGEST else []
        if len(found) != 1 or re.search(r"\.\d+[.,]\d", last):
            return []
        sign, digits = found[0][0], found[0][1].rstrip(",")
        sign = sign or "-" * bool(re.search(r"\b(below|minus|negative)\b", last, re.IGNORECASE))
        spellings = [digits.replace(",", "")] if "," not in digits or _GROUPED.fullmatch(digits) else []
        spellings += [digits.replace(",", ".")] if re.fullmatch(r"\d+,\d+", digits) else []
        values = [value for each in spellings if abs(value := Decimal(sign + each)) < Decimal("1e300")]
        is_percent = bool(re.search(r"%|per ?cent", text[-_LONGEST:].split("=")[-1]))
        return [v / 100 if self.is_share and (is_percent or abs(v) > 1) else v for v in values]


def _places(answer: Decimal) -> int:
    return -int(answer.normalize().as_tuple().exponent)


def _unit(places: int) -> Decimal:
    return Decimal(1).scaleb(-places)


def _half(places: int) -> float:
    return float(_unit(places) / 2)
