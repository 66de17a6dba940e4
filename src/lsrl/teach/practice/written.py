"""Marks a written answer by the review's rubric."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lsrl.teach.practice.mark import Mark
from lsrl.teach.review import Facts, review_cell


@dataclass(frozen=True, slots=True)
class Rubric:
    about: str
    case: Sequence[float] | None = None
    asks_range: bool = False
    """Whether the question also asks if that is an extrapolation."""

    def mark(self, facts: Facts, text: str) -> Mark:
        verdict = review_cell(facts, text, self.about, self.case, asks_range=self.asks_range)
        slip = verdict.mistakes[0].kind if verdict.mistakes else None
        message = " ".join(each.why for each in verdict.mistakes) or verdict.summary
        # The question's own key stands in for the review's model answer.
        return Mark(verdict.grade, slip, message, replace(verdict, model_sentence=None))
