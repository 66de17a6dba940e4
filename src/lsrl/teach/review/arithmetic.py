"""Shown working, such as "89 - 80.5 = 8.5": which numbers it uses, and whether it comes out."""

import math
import operator
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from lsrl.teach.review.passage import Passage
from lsrl.teach.review.tokens import Token

_OPERATORS = {"+": "+", "plus": "+", "-": "-", "minus": "-", "*": "*", "times": "*", "/": "/", "^": "^"}
_LABELS = ("actual", "observed", "predicted", "the", "%")
_EQUALS = "=|is|equals|gives|-_> about|roughly? @#"
_MOST_PARTS = 40

Bounds = tuple[float, float]


class Working(NamedTuple):
    operands: list[int]
    result: int
    value: float
    """What the operands come to, as they are written."""
    is_right: bool
    """Whether any numbers that round to the operands would give the result."""
    is_difference: bool


def workings_in(passage: Passage) -> Iterator[Working]:
    for hit in passage.find(_EQUALS):
        parts = _parts_before(passage.tokens, hit.first)
        operands = [at for at, symbol in parts if symbol == "#"]
        # In "2 + 3(4) = 2 + 12 = 14", only the last link has a result.
        if len(operands) < 2 or passage.starting(hit.at + 1, "+|-|*|/ (? #", "( # )"):
            continue
        try:
            value, _ = _Sum(passage.tokens, parts, leeway=0).whole()
            low, high = _Sum(passage.tokens, parts, leeway=0.5).whole()
        except ArithmeticError, ValueError:
            continue
        result = passage.tokens[hit.at]
        slack = max(result.precision, 0.005 * abs(value))
        scales = (1, 100) if passage.starting(hit.at + 1, "%") else (1,)
        is_right = any(low * by - slack <= result.value <= high * by + slack for by in scales)
        first, last = (passage.tokens[at].value for at in (operands[0], operands[-1]))
        is_difference = len(operands) == 2 and math.isclose(value, first - abs(last))
        yield Working(operands, hit.at, value, is_right, is_difference)


def _parts_before(tokens: list[Token], end: int) -> list[tuple[int, str]]:
    """The numbers, operators and brackets that run up to an equals sign, without their units and labels."""
    parts: list[tuple[int, str]] = []
    depth = 0
    for at in range(end - 1, max(end - _MOST_PARTS, -1), -1):
        token, following = tokens[at], parts[-1][1] if parts else None
        symbol = _OPERATORS.get(token.word, token.symbol)
        if token.word == "x" and following == "#":
            symbol = "*"
        if token.unit or token.word in _LABELS:
            continue
        depth += {")": 1, "(": -1}.get(symbol, 0)
        # Two numbers side by side are no sum, unless the second brings its own sign.
        is_apart = symbol == following == "#" and not tokens[parts[-1][0]].is_signed
        if is_apart or depth < 0 or symbol not in ("#", "(", ")", *_OPERATORS.values()):
            break
        parts.append((at, symbol))
    return parts[::-1]


class _Sum:
    """Evaluates by recursive descent, on the bounds that each written number stands for."""

    def __init__(self, tokens: list[Token], parts: list[tuple[int, str]], leeway: float) -> None:
        self._parts = [(tokens[at], symbol) for at, symbol in reversed(parts)]
        self._leeway = leeway

    def whole(self) -> Bounds:
        bounds = self._sum()
        if self._parts:
            raise ValueError("more than one expression")
        return bounds

    @property
    def _next(self) -> str | None:
        return self._parts[-1][1] if self._parts else None

    def _takes(self, symbol: str) -> bool:
        is_next = self._next == symbol
        if is_next:
            self._parts.pop()
        return is_next

    def _sum(self) -> Bounds:
        bounds = self._product()
        while self._next in ("+", "-", "#"):
            operation = operator.sub if self._takes("-") else operator.add
            self._takes("+")
            bounds = _applied(operation, bounds, self._product())
        return bounds

    def _product(self) -> Bounds:
        bounds = self._power()
        while self._next in ("*", "/", "("):
            operation = operator.truediv if self._takes("/") else operator.mul
            self._takes("*")
            bounds = _applied(operation, bounds, self._power())
        return bounds

    def _power(self) -> Bounds:
        base = self._atom()
        return _applied(math.pow, base, self._atom()) if self._takes("^") else base

    def _atom(self) -> Bounds:
        if self._takes("("):
            bounds = self._sum()
            self._takes(")")
            return bounds
        if self._next != "#":
            raise ValueError("a number is missing")
        token, _ = self._parts.pop()
        # A whole number is taken as exact.
        margin = self._leeway * token.precision if token.precision < 1 else 0
        return token.value - margin, token.value + margin


def _applied(operation: Callable[[float, float], float], left: Bounds, right: Bounds) -> Bounds:
    results = [operation(*ends) for ends in product(left, right)]
    return min(results), max(results)
