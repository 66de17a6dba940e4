"""One sentence under review, with what the rules have made of it so far."""

from __future__ import annotations

from lsrl.teach.review.facts import Facts
from lsrl.teach.review.quantities import Quantity, quantities_in
from lsrl.teach.review.sentence import Sentence
from lsrl.teach.review.verdict import Remark


class Reading:
    def __init__(self, facts: Facts, sentence: Sentence, answer: list[Reading]) -> None:
        self.facts, self.model, self.sentence = facts, facts.model, sentence
        self.answer = answer
        """Every sentence of the answer, this one too."""
        self.quantities = quantities_in(sentence, facts.mentions)
        self.mistakes: list[Remark] = []
        self.advice: list[Remark] = []
        self.topics: list[str] = []
        self.case: list[float] | None = None
        """The values of the predictors, where the sentence is about one case."""
        self.actual: float | None = None
        self.predictor = 0
        """The one whose slope is discussed."""
        self.outcomes: list[Quantity] = []
        """Values of y, or changes in it, that only the line can have supplied."""

    def having(self, *roles: str) -> list[Quantity]:
        """The numbers in these roles that the writer stands by."""
        return [each for each in self.quantities if each.role in roles and not self.sentence.denies(each.at)]

    def accuse(self, kind: str, words: str, why: str) -> None:
        if all(mistake.kind != kind for mistake in self.mistakes):
            self.mistakes.append(Remark(kind, words, why))

    def advise(self, kind: str, words: str, why: str) -> None:
        self.advice.append(Remark(kind, words, why))

    def found(self, kind: str) -> bool:
        return any(mistake.kind == kind for mistake in self.mistakes)

    def words(self, quantity: Quantity) -> str:
        return self.sentence.quote(quantity.at, quantity.last)

    def neighbour(self, offset: int) -> Reading | None:
        at = self.answer.index(self) + offset
        return self.answer[at] if 0 <= at < len(self.answer) else None

    @property
    def x_name(self) -> str:
        return self.model.xs[0].name if len(self.model.xs) == 1 else "the predictors"

    @property
    def is_about_another_fit(self) -> bool:
        """Its figures are then not ours to check."""
        return self.sentence.has(
            "if|suppose|imagine ~6 were|removed|remove|swapped|switched|swap|switch|had_been|instead|"
            "changed|converted",
            "without|removing|dropping|excluding ~3 outlier*|point|points",
            "other|another|different|second|separate|new|reverse ~1 "
            "class|study|sample|line|model|regression|data*",
            "if|when the? r|r2|slope|correlation is|was|= positive|negative|#_,",
        )
