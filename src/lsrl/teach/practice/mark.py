"""The mark that an answer earns."""

from dataclasses import dataclass
from typing import Protocol

from lsrl.teach.review import Facts, Verdict
from lsrl.teach.review.verdict import Grade


@dataclass(frozen=True, slots=True)
class Mark:
    grade: Grade
    slip: str | None
    """A key of SLIPS or, for a written answer, the kind of its first mistake."""
    message: str
    verdict: Verdict | None = None
    """Of an answer that was marked by rubric."""

    @property
    def is_right(self) -> bool | None:
        """None where lsrl is unsure."""
        return None if self.grade == "unsure" else self.grade == "complete"


class Scheme(Protocol):
    def mark(self, facts: Facts, text: str) -> Mark: ...
