"""An answer under review, with what the rubric has made of it so far."""

from __future__ import annotations

from collections.abc import Sequence

from lsrl.teach.review.facts import Facts
from lsrl.teach.review.passage import Hit, Passage
from lsrl.teach.review.quantities import Quantity, quantities_in
from lsrl.teach.review.tokens import RESPONSE
from lsrl.teach.review.verdict import Part, Remark


class Reading:
    def __init__(self, facts: Facts, passage: Passage, whole: Passage | None = None) -> None:
        self.facts, self.model, self.passage = facts, facts.model, passage
        self.whole = whole or passage
        """The answer of which this passage is a piece."""
        self.quantities = quantities_in(passage, facts.mentions)
        self.about: str | None = None
        self.is_asked = False
        """Whether the question is known, and not guessed."""
        self.case: Sequence[float] | None = None
        """The values of the predictors, where the question or the answer is about one case."""
        self.actual: float | None = None
        self.parts: list[Part] = []
        self.mistakes: list[Remark] = []
        self.advice: list[Remark] = []
        self.doubts: list[str] = []

    def says(self, *patterns: str) -> Hit | None:
        """The first match that the writer stands by."""
        return next(self.passage.asserted(*patterns), None)

    def has(self, *patterns: str) -> bool:
        return self.passage.has(*patterns)

    def having(self, *roles: str) -> list[Quantity]:
        """The numbers in these roles that the writer stands by."""
        return [each for each in self.quantities if each.role in roles and not self.passage.denies(each.at)]

    def gives(self, quantity: Quantity, truth: float, slack: float = 0, *, share: float = 0.02) -> bool:
        """Whether a number, taken in the unit that was written, is this amount of y."""
        factors = self.facts.mentions.factors(RESPONSE, quantity.unit)
        return quantity.is_near(truth, slack, share=share, factors=factors)

    def is_true_figure(self, quantity: Quantity) -> bool:
        return any(quantity.is_near(each, share=0.005) for each in self.facts.figures)

    def names(self, variable: int) -> bool:
        signs = self.facts.mentions.signs
        own = self.model.y if variable == RESPONSE else self.model.xs[variable]
        return own.name in ("x", "y") or any(
            (token.variable == variable and token.word not in ("x", "y"))
            or set(signs.get(token.symbol, ())) == {variable}
            for token in self.whole.tokens
        )

    def need(self, name: str, evidence: object) -> None:
        self.parts.append(Part(name, bool(evidence)))

    def accuse(self, kind: str, where: Hit | Quantity, why: str) -> None:
        """A number is quoted with its unit, and anything else with its clause."""
        if not self.found(kind):
            self.mistakes.append(Remark(kind, self.words(where), why))

    def advise(self, kind: str, where: Hit | Quantity, why: str) -> None:
        self.advice.append(Remark(kind, self.words(where), why))

    def doubt(self, where: Hit | Quantity, what: str) -> None:
        self.doubts.append(f"Could not tell {what.format(f'“{self.words(where)}”')}.")

    def found(self, kind: str) -> bool:
        return any(mistake.kind == kind for mistake in self.mistakes)

    def words(self, where: Hit | Quantity) -> str:
        if isinstance(where, Quantity):
            return self.passage.quote(where.at, where.last)
        return self.passage.quote_clause(where.at)

    @property
    def x_name(self) -> str:
        return self.model.xs[0].name if len(self.model.xs) == 1 else "the predictors"

    @property
    def is_about_another_fit(self) -> bool:
        """Its figures are then not ours to check."""
        return self.has(
            "if|suppose|imagine ~6 removed|remove|swapped|switched|swap|switch|instead|converted",
            "without|removing|dropping|excluding ~3 outlier*|point|points",
            "other|another|different|second|separate|reverse class|study|sample|line|model|regression|data*",
            "if|when the? r|r2|slope|correlation is|was|were|= positive|negative|#_,",
        )
