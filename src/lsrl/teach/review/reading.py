"""An answer under review, with what the rubric has made of it so far."""

import re
from collections.abc import Sequence

from lsrl.teach.review.arithmetic import workings_in
from lsrl.teach.review.facts import Facts
from lsrl.teach.review.passage import Hit, Passage
from lsrl.teach.review.quantities import Quantity, quantities_in
from lsrl.teach.review.tokens import RESPONSE, SCALES
from lsrl.teach.review.verdict import Criterion, Remark
from lsrl.teach.review.vocabulary import strange_words

__all__ = ["OPENING", "RESPONSE", "Hit", "Passage", "Quantity", "Reading"]  # what the rules work with

OPENING = Hit(0, 0)
_MOST_STRANGE = 2
_SCALED = re.compile(r"000'?s|\b(?:k|mil|mn|bn)\b", re.IGNORECASE)


class Reading:
    def __init__(self, facts: Facts, passage: Passage, whole: Passage | None = None) -> None:
        self.facts, self.model, self.passage = facts, facts.model, passage
        self.whole = whole or passage  # the answer of which this passage is a piece
        self.quantities = quantities_in(passage, facts.mentions)
        self.workings = list(workings_in(passage))
        operands = {at for working in self.workings for at in working.operands}
        for each in self.quantities:
            if each.at in operands:
                each.role = "aside"
        self.checked: set[int] = set()  # the words that a rule has read and found fair
        self.prose_from = len(passage)  # where the figures end, and the writer's own reasons begin
        self.about: str | None = None
        self.is_aside = False  # whether it is part of an answer to another question
        self.asks_range = False  # whether the question also asks if its x is an extrapolation
        self.is_asked = False  # whether the question is known, and not guessed
        self.case: Sequence[float] | None = None  # its predictors, where one case is discussed
        self.actual: float | None = None
        self.parts: list[Criterion] = []
        self.mistakes: list[Remark] = []
        self.advice: list[Remark] = []
        self.doubts: list[str] = []

    def says(self, *patterns: str) -> Hit | None:
        """The first match that the writer stands by."""
        return next(self.passage.asserted(*patterns), None)

    def has(self, *patterns: str) -> bool:
        return self.passage.has(*patterns)

    def accepts(self, *patterns: str) -> bool:
        """Whether any of these is said. They are fair things to say, so their words count as checked."""
        hits = list(self.passage.find(*patterns))
        self.accept(*hits)
        return bool(hits)

    def accept(self, *hits: Hit) -> None:
        self.checked.update(at for hit in hits for at in range(hit.first, hit.last + 1))

    def before(self, quantity: Quantity, pattern: str) -> bool:
        return bool(self.passage.follows(quantity.at, pattern))

    def after(self, quantity: Quantity, *patterns: str) -> bool:
        return bool(self.passage.starting(quantity.last + 1, *patterns))

    def having(self, *roles: str) -> list[Quantity]:
        """The numbers in these roles that the writer stands by."""
        return [each for each in self.quantities if each.role in roles and not self.passage.denies(each.at)]

    @property
    def rates(self) -> list[Quantity]:
        """The steps in x. In "$17 an hour", the hour is only part of y's unit."""
        own = self.facts.mentions.measures[0].unit
        steps = [each for each in self.having("step") if each.is_of_x]
        return [each for each in steps if each.unit == own or not self.passage.starting(each.at, "a|an")]

    def gives(self, quantity: Quantity, truth: float, slack: float = 0, *, share: float = 0.02) -> bool:
        """Whether a number, taken in the unit that was written, is this amount of y."""
        return quantity.is_near(truth, slack, share, self.factors_of_y(quantity))

    def factors_of_y(self, quantity: Quantity) -> list[float]:
        """Where y is in thousands of dollars, a bare 2.3 may be thousands, but "$2.30" is not."""
        factors, whole = self.facts.mentions.factors(RESPONSE, quantity.unit), self.whole
        if len(factors) == 1 or not quantity.unit or quantity.unit == "%":
            return factors
        is_scaled = any(token.word.removesuffix("s") in SCALES for token in whole.tokens)
        is_scaled |= self.after(quantity, "m|b") or (self.model.y.unit or "").lower() in whole.text.lower()
        return factors if is_scaled or _SCALED.search(whole.text) else factors[:1]

    def takes_log(self, variable: int) -> bool:
        """Whether the answer speaks of this variable's log, or of the log scale in general."""
        is_named = any(token.is_logged and token.variable == variable for token in self.whole.tokens)
        return is_named or self.whole.has("ln|log|logs|logged|logarithm*|transformed")

    def is_true_figure(self, quantity: Quantity) -> bool:
        by = self.facts.mentions.factors(quantity.variable or 0, quantity.unit)
        figures, share = self.facts.figures, 100 * self.model.r_squared
        if quantity.unit == "%" or self.about == "r_squared":
            figures = [*figures, share, 100 - share]
        if self.about == "slope_interval":  # the working of the interval
            for test in self.facts.slope_tests if self.facts.can_check(self.about) else ():
                margin = test.high - test.estimate
                figures = [*figures, test.df, test.std_error, margin, margin / (test.std_error or 1)]
        return any(quantity.is_near(each, 0, 0.005, [1, *by]) for each in figures)

    def names(self, variable: int) -> bool:
        signs, own = self.facts.mentions.signs, (*self.model.xs, self.model.y)[variable]
        tokens = [token for token in self.whole.tokens if token.word not in ("x", "y")]
        is_named = any(t.variable == variable or [*signs.get(t.word, ())] == [variable] for t in tokens)
        return is_named or own.name in ("x", "y")

    def need(self, name: str, evidence: object) -> None:
        self.parts.append(Criterion(name, bool(evidence)))

    def need_in_own_words(self, name: str, evidence: object) -> None:
        """For a part that may be put in words that no rule knows, as "at sea level" is for x = 0."""
        self.need(name, evidence)
        strange = set(strange_words(self.passage, range(len(self.passage)))) - self.checked
        if not evidence and len(strange) > 1:
            self.doubts.append(f"Could not tell whether it gives {name}.")

    def accuse(self, kind: str, where: Hit | Quantity | None, why: str) -> None:
        """Where there is nothing to point at, there is no mistake. The same goes for advice and doubts."""
        if isinstance(where, Quantity) and self.before(where, "a V"):  # "a dollar eighty" is no eighty
            self.doubt(where, "what {} stands for")
        elif where and self.is_asked and not self._is_clear(where):
            self.doubt(where, "whether {} is a mistake")
        elif where and not self.found(kind):
            self.mistakes.append(Remark(kind, self.words(where), why))

    def suspect(self, kind: str, where: Hit | Quantity | None, why: str) -> None:
        """For what is likely a mistake, but contradicts nothing outright. It is named, but costs no mark."""
        if self.is_asked:
            self.doubt(where, "whether {} is a mistake")
            self.advise(kind, where, why)
        else:
            self.accuse(kind, where, why)

    def _is_clear(self, where: Hit | Quantity) -> bool:
        """A clause that is largely in unknown words may not mean what its known ones suggest."""
        return len(strange_words(self.passage, self.passage.piece(where.at))) <= _MOST_STRANGE

    def advise(self, kind: str, where: Hit | Quantity | None, why: str) -> None:
        self.advice += [Remark(kind, self.words(where), why)] if where else []

    def doubt(self, where: Hit | Quantity | None, what: str) -> None:
        self.doubts += [f"Could not tell {what.format(f'“{self.words(where)}”')}."] if where else []

    def found(self, kind: str) -> bool:
        return any(mistake.kind == kind for mistake in self.mistakes)

    def words(self, where: Hit | Quantity) -> str:
        """A number is quoted with its unit, and anything else with its clause."""
        if isinstance(where, Hit):
            return self.passage.quote_clause(where.at)
        return self.passage.quote(where.at, where.last)

    @property
    def x_name(self) -> str:
        return self.model.xs[0].name if len(self.model.xs) == 1 else "the predictors"
