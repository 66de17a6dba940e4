"""Marks a number, an equation or an interval, and names the slip behind a wrong one."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from lsrl.teach.practice.honest import Span
from lsrl.teach.practice.mark import Mark
from lsrl.teach.practice.slips import SLIPS
from lsrl.teach.practice.typed import Typed, answers_in, equation_in, interval_in, is_swapped, left_side
from lsrl.teach.review import Facts
from lsrl.teach.review.figures import why_swapped
from lsrl.teach.review.lexicon import PREDICTED
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.tokens import RESPONSE
from lsrl.words.numbers import fixed, joined, places_for, rounded

_MOST_LISTED = 5
_RIGHT = Mark("complete", None, "That agrees with the key, allowing for rounding.")
_GARBLED = re.compile(r"\d\.\d+\.\d")


@dataclass(frozen=True, slots=True)
class Target:
    value: float
    honest: Span
    places: int
    """As the key prints it."""
    slips: Mapping[str, Span]
    spread: float | None = None
    """Of y, where the answer is a value of y: two digits may then be too few to tell cases apart."""
    figure: str = "prediction"
    """What is asked for: or "slope", "intercept", "r", "r2", "residual" or "t"."""
    givens: Sequence[float] = ()
    """The question's own numbers, which an answer may repeat."""

    def mark(self, facts: Facts, text: str) -> Mark:
        reading = Reading(facts, facts.read(text))
        answers = [] if _GARBLED.search(text) else answers_in(reading, self.figure, self.givens)
        marks = list(map(self._judge_typed, answers))
        if len({mark.grade for mark in marks}) == 1:
            return marks[-1]
        if marks and not reading.has("or"):
            return Mark("unsure", None, "Could not tell which of these numbers is the answer.")
        return Mark("wrong", None, "Give one number as the answer, such as -1.25.")

    def _judge_typed(self, typed: Typed) -> Mark:
        mark = self.judge(typed.readings)
        if not mark.is_right and self.judge(typed.digits).is_right:
            return Mark("wrong", "wrong_unit", SLIPS["wrong_unit"].advice)
        return mark

    def judge(self, readings: Sequence[Decimal]) -> Mark:
        if any(self._matches(self.honest, each) for each in readings):
            return _RIGHT
        # A sign may be lost on top of another slip, so each is tried again with the sign turned.
        turned = [-each for each in readings]
        tries = [(name, span, readings) for name, span in self.slips.items()]
        tries += [(name, span, turned) for name, span in {"lost_sign": self.honest, **self.slips}.items()]
        for name, span, answers in tries:
            if any(each and self._matches(span, each) for each in answers):
                return Mark("wrong", name, SLIPS[name].advice)
        if any(each and self.honest.meets(float(each), _half(max(_places(each), 0))) for each in readings):
            return Mark("partial", "too_rough", SLIPS["too_rough"].advice)
        if self.honest.parts and any(
            self.honest.low < each < self.honest.high for each in map(float, readings)
        ):
            return Mark("unsure", None, "That is near, but no usual rounding gives it. Look at the working.")
        return Mark("wrong", None, "That does not agree with the key. Check each step, and round at the end.")

    @property
    def shown(self) -> str:
        return fixed(self.value, self.places)

    @property
    def accepted(self) -> str | None:
        """For the key. None if rounding on the way makes no difference."""
        places = max(self.places, 0)
        listed, step = list[str](), _unit(places)
        for piece in self.honest.pieces:
            low, high = rounded(piece.low, places), rounded(piece.high, places)
            count = int((high - low) / step) + 1
            if count > (2 if self.honest.parts else _MOST_LISTED):
                listed.append(f"{low:,f} to {high:,f}")
            else:
                listed += [f"{low + at * step:,f}" for at in range(count)]
        if listed == [f"{rounded(self.honest.low, places):,f}"]:
            return None
        return f"Accept {joined([*dict.fromkeys(listed)], 'or')}, also to fewer digits."

    def ranges(self, span: Span) -> list[tuple[Decimal, Decimal]]:
        """For a system that can only compare numbers: each piece, and the shorter roundings of its ends."""
        places = max(self.places, 0)
        found = []
        for piece in span.pieces:
            margin = _half(places)
            low, high = rounded(piece.low - margin, places + 2), rounded(piece.high + margin, places + 2)
            shorter = {
                rounded(end, at) for end in (piece.low, piece.high) for at in range(places - 6, places)
            }
            points = [
                each for each in sorted(shorter) if not low <= each <= high and self._matches(piece, each)
            ]
            found += [(low, high), *((each, each) for each in points)]
        return found

    def _matches(self, span: Span, answer: Decimal) -> bool:
        """An answer stands for all that rounds to it, but 0.8 is read as 0.80: forms drop a last zero."""
        size = min(max(abs(span.low), abs(span.high)), abs(float(answer)) or math.inf)
        fewest = places_for(min(size, 3 * self.spread) if self.spread else size, 2)
        return span.meets(float(answer), _half(max(_places(answer), min(fewest, max(self.places, 0)))))


@dataclass(frozen=True, slots=True)
class Equation:
    slope: Target
    intercept: Target

    def mark(self, facts: Facts, text: str) -> Mark:
        reading = Reading(facts, facts.read(text))
        if not (line := equation_in(reading)):
            return Mark("unsure", None, "Could not find an equation such as ŷ = 3.2 + 1.5x.")
        if is_swapped(reading):
            return Mark("wrong", "swapped_roles", why_swapped(reading))
        for name, target in (("slope", self.slope), ("intercept", self.intercept)):
            if not (mark := target.judge([line[name]])).is_right:
                return Mark(mark.grade, mark.slip, f"Look again at the {name}. {mark.message}")
        is_hatted = reading.has(f"{PREDICTED}|hat|^_Y|Y_^") or "\u0302" in text
        if not is_hatted:
            return Mark("partial", "hat_left_out", SLIPS["hat_left_out"].advice)
        if reading.names(0) and reading.names(RESPONSE):
            return _RIGHT
        # Words that lsrl does not know may be the student's own names for them.
        if left_side(reading) not in ("Y", "predicted", None) or reading.has("where|let", "X|Y is|means"):
            return Mark("unsure", None, "Could not tell whether both variables are named.")
        return Mark("partial", "names_left_out", SLIPS["names_left_out"].advice)


@dataclass(frozen=True, slots=True)
class Interval:
    low: Target
    high: Target

    def mark(self, facts: Facts, text: str) -> Mark:
        # A dash between the ends is no minus, and a comma between them is no decimal one.
        values = interval_in(facts.read(re.sub(r"(?<=\d),(?=-|\d+\.)", ", ", text.replace("+/-", "±"))))
        if len(values) < 2:
            return Mark("wrong", None, "Give both ends of the interval, such as 1.2 to 3.4.")
        if len(values) > 2:
            return Mark("unsure", None, "Could not tell which of these numbers are the ends.")
        ends = [Decimal(f"{value:.12g}") for value in sorted(values)]
        marks = [self.low.judge(ends[:1]), self.high.judge(ends[1:])]
        return next((mark for mark in marks if not mark.is_right), _RIGHT)


def _places(answer: Decimal) -> int:
    return -int(answer.normalize().as_tuple().exponent)


def _unit(places: int) -> Decimal:
    return Decimal(1).scaleb(-places)


def _half(places: int) -> float:
    return float(_unit(places) / 2)
