"""Each student's marked paper."""

from collections.abc import Mapping
from dataclasses import dataclass

from lsrl.teach.practice import Mark, Question, Worksheet
from lsrl.teach.review.verdict import Grade

SHARES: Mapping[Grade, float] = {"complete": 1.0, "partial": 0.5, "wrong": 0.0}


@dataclass(frozen=True, slots=True)
class Response:
    number: int
    question: Question
    text: str
    mark: Mark
    seed: int
    is_settled: bool = False
    """Whether the grade is the teacher's."""

    @property
    def grade(self) -> str:
        return self.mark.grade if self.text.strip() else "blank"

    @property
    def wording(self) -> str:
        """The answer, with a choice's letter spelt out."""
        option = self.question.choice and self.question.choice.chosen(self.text)
        return option.text if option else self.text

    @property
    def points(self) -> float | None:
        """None until an unsure answer is settled."""
        return None if self.mark.grade == "unsure" else SHARES[self.mark.grade] * self.question.points


@dataclass(frozen=True, slots=True)
class Paper:
    student: str
    row: int
    worksheet: Worksheet
    responses: tuple[Response, ...]
    file: str
    details: Mapping[str, str]
    """The row's other cells, such as an email address, by their headers."""

    @property
    def seed(self) -> int | None:
        """None where a bank drew its questions from several worksheets."""
        return self.worksheet.seed if len({each.seed for each in self.responses}) == 1 else None

    @property
    def points(self) -> float:
        return sum(each.points or 0.0 for each in self.responses)

    @property
    def out_of(self) -> int:
        return sum(each.question.points for each in self.responses)

    @property
    def unsure(self) -> list[Response]:
        return [each for each in self.responses if each.points is None]

    @property
    def may_be_another_sheet(self) -> bool:
        """A mistyped seed makes every number wrong, and in no known way."""
        marks = [each.mark for each in self.responses if each.question.is_numeric and each.text.strip()]
        strays = [mark for mark in marks if mark.grade == "wrong" and not mark.slip]
        return len(marks) > 2 and len(strays) > 0.75 * len(marks)
