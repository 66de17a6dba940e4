"""One question, with its key."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from lsrl.analysis.analysis import Analysis
from lsrl.exceptions import UsageError
from lsrl.model.model import Model
from lsrl.teach.practice.choice import Choice
from lsrl.teach.practice.mark import Mark, Scheme
from lsrl.teach.practice.marking import Target
from lsrl.teach.practice.sample import DataTable, Sample
from lsrl.teach.practice.written import Rubric
from lsrl.teach.review import MOST_CHARACTERS, Facts
from lsrl.teach.review.tokens import RESPONSE


@dataclass(frozen=True, slots=True, eq=False)
class Exhibit:
    """What some questions show besides the worksheet's own table. Neighbours may share one."""

    text: str
    table: DataTable | None = None
    output: str | None = None
    """A program's output, for a fixed-width font."""
    sample: Sample | None = None
    """Data to plot. `table` holds its rows."""
    shows_residuals: bool = False
    """Whether the plot is of the residuals."""


@dataclass(frozen=True, eq=False)
class Question:
    kind: str
    prompt: str
    answer: str
    model: Model
    """The line that it asks about, which is not the worksheet's own where there is an exhibit."""
    scheme: Scheme
    gist: str = ""
    """The answer in a few words. A number or a choice needs none."""
    exhibit: Exhibit | None = None
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """By the name of a variable."""
    sample: Sample | None = field(default=None, repr=False)
    """The rows of `model`, where it is that of the worksheet."""
    label: str = ""
    """Its topic and its place in that, such as "line 2". No choice of topics changes it."""
    is_on_the_table: bool = False
    """Whether it needs the worksheet's own table."""

    @property
    def topic(self) -> str:
        return self.label.partition(" ")[0]

    @property
    def target(self) -> Target | None:
        return self.scheme if isinstance(self.scheme, Target) else None

    @property
    def choice(self) -> Choice | None:
        return self.scheme if isinstance(self.scheme, Choice) else None

    @property
    def choices(self) -> dict[str, str]:
        """The options by their letters. An open question has none."""
        return {letter: each.text for letter, each in self.choice.lettered.items()} if self.choice else {}

    @property
    def is_numeric(self) -> bool:
        return self.target is not None

    @property
    def is_written(self) -> bool:
        return isinstance(self.scheme, Rubric)

    @property
    def points(self) -> int:
        """A partial answer earns half."""
        return 1 if self.is_numeric else 2

    @property
    def short_answer(self) -> str:
        if self.choice:
            return self.choice.letter
        return self.target.shown if self.target else self.gist

    @property
    def accepted(self) -> str | None:
        """The sentence that lists what honest rounding gives, if that is more than one answer."""
        return self.target.accepted if self.target else None

    def mark(self, text: str) -> Mark:
        """The grade of an answer, and the slip behind it if that is known.

        >>> (sheet,) = lsrl.practice(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5], topics="line").worksheets
        >>> slope = sheet.questions[0]
        >>> slope.mark("0.6").grade, slope.mark("-0.6").slip
        ('complete', 'lost_sign')
        """
        if not isinstance(text, str | int | float):
            raise UsageError(f"The answer to mark must be text or a number, not {type(text).__name__}.")
        if not (text := str(text)).strip():
            return Mark("wrong", None, "No answer.")
        if len(text) > MOST_CHARACTERS:
            return Mark("unsure", None, f"This answer is longer than {MOST_CHARACTERS:,} characters.")
        return self.scheme.mark(self._facts, text)

    @cached_property
    def _facts(self) -> Facts:
        variables = {0: self.model.xs[0], RESPONSE: self.model.y}
        analysis = self.sample.analysis if self.sample else Analysis(model=self.model)
        return Facts(analysis, {at: self.synonyms.get(each.name, "") for at, each in variables.items()})
