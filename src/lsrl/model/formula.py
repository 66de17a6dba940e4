"""Formulas in R's notation. They are parsed, never evaluated."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, NoReturn
lazy from difflib import get_close_matches

from lsrl.core.seasons import SEASONS
from lsrl.core.terms import Factor, Term, Terms
from lsrl.core.transforms import TRANSFORMS
from lsrl.data import limits
from lsrl.data.naming import quote
from lsrl.exceptions import UsageError

_NAME = r"@[0-9]+|(?:[^\W\d]|\.(?=[^\W\d]|\.))[\w.]*"
_TOKEN = re.compile(rf"`((?:[^`\\]|\\.)+)`|({_NAME})|([0-9]+(?:\.[0-9]*)?)|(\*\*|\S)", re.DOTALL)
_SYNONYMS = {"ln": "log", "as.factor": "factor", "C": "factor", "np.log": "log", "np.sqrt": "sqrt"}
_FUNCTIONS = (*filter(None, TRANSFORMS), "poly", "factor", "season", "I")
_MOST_CHARACTERS, _MOST_DEPTH, _MOST_FACTORS = 20_000, 20, 5


@dataclass(frozen=True, slots=True)
class Formula:
    y: str
    xs: tuple[str, ...]
    terms: Terms
    """A bare name has no transform, whatever its column holds. The period of a "season" is still open."""
    places: dict[str, int]
    """Where each name first stands, from 1."""


class _Token(NamedTuple):
    kind: str
    text: str
    place: int


def parse(text: str, dot: Sequence[str] = ()) -> Formula:
    """`dot` has the columns that a dot stands for."""
    return _Parser(_tokens(text), dot).formula()


def has_dot(text: str) -> bool:
    return any(token.kind == "." for token in _tokens(text))


def names_in(text: str) -> list[str]:
    """Those of columns, y first, in a formula that may have a dot."""
    stand_ins = ["\0", "\1"]
    return [name for name in parse(text, stand_ins).places if name not in stand_ins]


def _tokens(text: str) -> list[_Token]:
    if len(text) > _MOST_CHARACTERS:
        raise UsageError(f"The formula has {len(text):,} characters, and the limit is {_MOST_CHARACTERS:,}.")
    tokens = []
    for match in _TOKEN.finditer(text):
        quoted, name, number, symbol = match.groups()
        if quoted:
            kind, word = "name", re.sub(r"\\([`\\])", r"\1", quoted)
        elif name or number:
            kind, word = "name" if name else "number", match[0]
        else:
            kind, word = symbol.replace("**", "^"), symbol
        tokens.append(_Token(kind, word, match.start() + 1))
    return [*tokens, _Token("end", "", len(text) + 1)]


class _Parser:
    """From the loosest operator to the tightest: + and -, then *, then :, then ^. The intercept is ()."""

    def __init__(self, tokens: list[_Token], dot: Sequence[str]) -> None:
        self.tokens, self.dot = tokens[::-1], dot
        self.places: dict[str, int] = {}
        self.has_intercept, self.depth = True, 0

    def formula(self) -> Formula:
        start = self.tokens[-1]
        if not any(token.kind == "~" for token in self.tokens):
            self.fail("~ is missing. Write it as y ~ x")
        response = self.factor()
        if response.is_category or response.powers != (1,):
            self.fail(f"y may be a column, or its {' or '.join(filter(None, TRANSFORMS))}", start)
        self.expect("~", "~")
        terms = sorted(self.sum(), key=len)
        self.expect("end", "+, -, * or :")
        if sum(math.prod(1 + max(each.powers) for each in term) for term in terms) > 10 * limits.TERMS:
            self.fail(f"the powers multiply to more than the limit of {limits.TERMS} terms")
        names = list(self.places)
        used = list(dict.fromkeys(factor.variable for term in terms for factor in term))
        if not used:
            self.fail("there is no predictor")
        if response.variable in used:
            self.fail(f"{quote(names[response.variable])} is on both sides", start)
        renumbered = (
            tuple(each._replace(variable=used.index(each.variable)) for each in term) for term in terms
        )
        model = Terms(tuple(renumbered), self.has_intercept, response.transform)
        return Formula(names[response.variable], tuple(names[at] for at in used), model, self.places)

    def sum(self) -> list[Term]:
        terms: list[Term] = []
        sign = self.take("-") or self.take("+") or _Token("+", "+", 0)
        while True:
            if number := self.take("number"):
                if number.text not in ("0", "1") or self.depth:
                    self.fail("a number is no term, but - 1 drops the intercept", number)
                self.has_intercept = (number.text == "1") == (sign.kind == "+")
            elif sign.kind == "+":
                terms = self.distinct(terms + self.crossing())
            else:
                gone = list(map(set, self.crossing()))
                terms = [term for term in terms if set(term) not in gone]
            if not (following := self.take("+") or self.take("-")):
                return terms
            sign = following

    def crossing(self) -> list[Term]:
        terms = self.interaction()
        while self.take("*"):
            more = self.interaction()
            terms = self.distinct(terms + more + self.products(terms, more))
        return terms

    def interaction(self) -> list[Term]:
        terms = self.group()
        while self.take(":"):
            terms = self.products(terms, self.group())
        return terms

    def group(self) -> list[Term]:
        terms: list[Term]
        if dot := self.take("."):
            terms = self.distinct([(self.column(name, dot.place),) for name in self.dot])
        elif not self.take("("):
            terms = [(self.factor(),)]
        else:
            self.depth += 1
            if self.depth > _MOST_DEPTH:
                self.fail("the brackets are nested too deeply")
            terms = self.sum()
            self.depth -= 1
            self.expect(")", ")")
        if caret := self.take("^"):
            if len(terms) == 1 and not dot:  # R would ignore it
                self.fail("^ crosses terms. For a curve, write poly(x, 2)", caret)
            base = terms
            for _ in range(self.degree() - 1):
                terms = self.distinct(terms + self.products(terms, base))
        return terms

    def factor(self) -> Factor:
        token = self.expect("name", "the name of a column")
        if not self.take("("):
            if self.tokens[-1].kind in ("name", "number"):
                self.fail(f"an operator is missing. A name with spaces needs backticks: `{token.text} ...`")
            return self.column(token.text, token.place)
        if (function := _SYNONYMS.get(token.text, token.text)) not in _FUNCTIONS:
            self.unknown_function(token)
        self.depth += 1
        if self.depth > _MOST_DEPTH:
            self.fail("the brackets are nested too deeply")
        inner = self.factor()
        self.depth -= 1
        if inner.powers != (1,) or inner.is_category or (inner.transform and function not in ("poly", "I")):
            self.fail(f"{token.text}() takes the name of a column", token)
        factor = self.call(function, inner)
        self.expect(")", ") (lsrl does no arithmetic in a formula)")
        return factor

    def column(self, name: str, place: int) -> Factor:
        self.places.setdefault(name, place)
        return Factor(list(self.places).index(name))

    def call(self, function: str, inner: Factor) -> Factor:
        if function == "I":
            return inner._replace(powers=(self.degree(),)) if self.take("^") else inner
        if function == "poly":
            self.expect(",", "a comma and the degree, as in poly(x, 2)")
            self.keyword("degree")
            factor = inner._replace(powers=tuple(range(1, self.degree() + 1)))
            if self.take(",") and not (
                self.keyword("raw") and self.expect("name", "TRUE").text in ("T", "TRUE", "True")
            ):
                self.fail("poly() always gives raw powers")
            return factor
        if function == "season" and self.take(","):
            if (period := self.expect("name", "a period")).text not in SEASONS:
                self.fail(f"the period must be {', '.join(SEASONS)}", period)
            function = period.text
        return inner._replace(transform=function)

    def keyword(self, name: str) -> bool:
        return self.tokens[-1].text == name and bool(self.take("name") and self.expect("=", "="))

    def degree(self) -> int:
        token = self.expect("number", "a whole number")
        if token.text not in map(str, range(1, limits.DEGREE + 1)):
            self.fail(f"a power must be a whole number from 1 to {limits.DEGREE}", token)
        return int(token.text)

    def products(self, first: list[Term], second: list[Term]) -> list[Term]:
        return self.distinct([tuple(dict.fromkeys(a + b)) for a, b in product(first, second)])

    def distinct(self, terms: list[Term]) -> list[Term]:
        found: dict[frozenset[Factor], Term] = {}
        for term in terms:
            found.setdefault(frozenset(term), term)
        if len(found) > limits.TERMS or max(map(len, found), default=0) > _MOST_FACTORS:
            self.fail(f"a model may have {limits.TERMS} terms, each of up to {_MOST_FACTORS} factors")
        return list(found.values())

    def take(self, kind: str) -> _Token | None:
        return self.tokens.pop() if self.tokens[-1].kind == kind != "end" else None

    def expect(self, kind: str, wanted: str) -> _Token:
        if (token := self.tokens[-1]).kind != kind:
            found = {"end": "the end", "`": "a backtick that is not closed"}.get(
                token.kind, quote(token.text)
            )
            self.fail(f"expected {wanted}, but found {found}")
        return self.take(kind) or token

    def unknown_function(self, token: _Token) -> NoReturn:
        close = get_close_matches(token.text.lower()[:50], _FUNCTIONS, n=1)
        hint = f"Did you mean {close[0]}? " if close else "A name with brackets needs backticks. "
        if re.fullmatch(r"(?i)log\d+", token.text):
            hint = "log is the natural one; another base would change the coefficients, but no prediction. "
        self.fail(
            f"there is no function {quote(token.text)}. {hint}The functions are {', '.join(_FUNCTIONS)}",
            token,
        )

    def fail(self, problem: str, token: _Token | None = None) -> NoReturn:
        raise UsageError(f"In the formula, at character {(token or self.tokens[-1]).place}: {problem}.")


def formula_text(terms: Terms, names: Sequence[str]) -> str:
    """`names` are those of the predictors and then y. `parse` reads the text back to the same terms."""
    right = " + ".join(term_text(term, names) for term in terms.terms) + " - 1" * (not terms.intercept)
    return f"{term_text((Factor(-1, terms.response),), names)} ~ {right}"


def term_text(term: Term, names: Sequence[str]) -> str:
    return ":".join(_factor_text(factor, names[factor.variable]) for factor in term)


def _factor_text(factor: Factor, name: str) -> str:
    text = name if re.fullmatch(_NAME, name) else "`" + re.sub(r"([`\\])", r"\\\1", name) + "`"
    if factor.transform in SEASONS:
        return f"season({text}, {factor.transform})"
    text = f"{factor.transform}({text})" if factor.transform else text
    if len(factor.powers) > 1:
        return f"poly({text}, {max(factor.powers)})"
    return text if factor.powers == (1,) else f"I({text}^{factor.powers[0]})"
