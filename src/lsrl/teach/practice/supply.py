"""Where a worksheet's samples come from: invention, or the rows of a teacher's table."""

import math
from dataclasses import dataclass
from typing import Self

from lsrl.analysis.analysis import Step
from lsrl.analysis.steps import analyse, started
from lsrl.data.naming import quote
from lsrl.data.variable import Variable
from lsrl.exceptions import DataError, UsageError
from lsrl.model.fitted_rows import FittedRows
from lsrl.model.model import Model
from lsrl.model.solving import UnfittableError
from lsrl.teach.practice.contexts import CONTEXTS, Context
from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.invention import linear_sample
from lsrl.teach.practice.sample import Sample, sample_of
from lsrl.words.numbers import as_given
from lsrl.words.values import labelled

LEAST_ROWS, MOST_ROWS = 5, 60
_USUAL_ROWS = (8, 9, 10, 11, 12)
_MOST_PRINTED_WHOLE, _DRAWN_FROM_MORE = 30, 20
_TRIES = 50
INVENTED = "The data are invented."


@dataclass(frozen=True)
class Invented:
    context: Context
    r: float | None

    @property
    def title(self) -> str:
        return self.context.title

    def main(self, dice: Dice, n: int | None) -> tuple[Sample, str]:
        """The worksheet's own data, and its story."""
        n = n or dice.one_of(_USUAL_ROWS)
        sample = linear_sample(self.context, dice, n, self._any_r(dice) if self.r is None else self.r)
        return sample, f"{self.context.opening.format(n=n)} {INVENTED}"

    def another(self, dice: Dice) -> tuple[Sample, str]:
        """More data in the same setting, so that its figures give no earlier answer away; and its name."""
        n = dice.one_of(range(15, 41))
        sample = linear_sample(self.context, dice, n, self._any_r(dice), vetted=False)
        return sample, f"another invented sample of {n} {self.context.cases}"

    def context_for_flaws(self, dice: Dice) -> Context:
        return self.context

    def _any_r(self, dice: Dice) -> float:
        return math.copysign(dice.between(0.65, 0.95), self.r or self.context.sign)


@dataclass(frozen=True)
class Given:
    """A teacher's table, as plain values, so that it can be saved and give the same worksheets again."""

    x: Variable
    y: Variable
    rows: tuple[tuple[float, float], ...]
    """Of a large table, a random sample."""
    whole: int
    story: str = ""

    @classmethod
    def of(cls, model: Model, fitted: FittedRows, story: str) -> Self:
        if not model.terms.is_plain_line or model.weighting:
            raise UsageError("A worksheet needs the rows of a table, with one x and one y.")
        if model.xs[0].kind == "date":
            raise DataError(f"A worksheet needs numbers for x, but {quote(model.xs[0].name)} holds dates.")
        if model.moments.n < LEAST_ROWS:
            raise DataError(f"A worksheet needs at least {LEAST_ROWS} rows, and there are {model.moments.n}.")
        if model.y.kind == "date":
            raise DataError(f"A worksheet needs numbers for y, but {quote(model.y.name)} holds dates.")
        drawn = analyse(started(model, fitted), [fitted], Step.SAMPLE).sample
        assert drawn is not None
        rows = zip(*(column.floats().tolist() for column in drawn.random().rows.variables))
        return cls(model.xs[0], model.y, tuple(rows), model.moments.n, " ".join(story.split()))

    @property
    def title(self) -> str:
        return f"{labelled(self.y)} against {labelled(self.x)}"

    def main(self, dice: Dice, n: int | None) -> tuple[Sample, str]:
        whole = self.whole
        if n and n > whole:
            raise DataError(f"Cannot draw {n} rows from a table that has {whole}.")
        n = n or (whole if whole <= _MOST_PRINTED_WHOLE else _DRAWN_FROM_MORE)
        which = f"{n} cases" if n == whole else f"{n} cases, drawn at random from {whole:,}"
        story = f"The table gives {self.x.name} and {self.y.name} for {which}."
        return self._drawn(dice, n), f"{self.story} {story}".lstrip()

    def another(self, dice: Dice) -> tuple[Sample, str]:
        n = min(math.ceil(self.whole * 0.7), MOST_ROWS)
        return self._drawn(dice, n), f"a random selection of {n} cases"

    def context_for_flaws(self, dice: Dice) -> Context:
        """Real data are never bent to make a question."""
        return dice.one_of(list(CONTEXTS.values()))

    def _drawn(self, dice: Dice, n: int) -> Sample:
        x, y = self.x, self.y
        for _ in range(_TRIES):
            chosen = [self.rows[at] for at in sorted(dice.shuffled(range(len(self.rows)))[:n])]
            try:
                sample = sample_of([(_printed(row[0]), _printed(row[1])) for row in chosen], x, y)
            except UnfittableError:
                continue
            if not math.isnan(sample.model.r):
                return sample
        raise DataError(f"{quote(x.name)} and {quote(y.name)} must both vary within {n} rows of the table.")


Supply = Invented | Given


def _printed(value: float) -> str:
    return as_given(value).replace(",", "").replace(" × 10^", "e")
