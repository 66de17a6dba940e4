"""One model with what its rows show, and the predictions that were asked of it. It holds no source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Flag, auto
from typing import Any, Literal

from lsrl.analysis.checks.finding import Remedy, Result
from lsrl.analysis.dependence import Dependence
from lsrl.analysis.row_sample import RowSample
from lsrl.core.column import Ints
from lsrl.core.rows import Rows
from lsrl.exceptions import UsageError
from lsrl.inference.comparison import LeaveOneOut
from lsrl.inference.new_values import new_values
from lsrl.inference.prediction import REFUSED, Predictions, predict
from lsrl.model.model import Model


class Step(Flag):
    """The parts of an analysis. Each costs time, so a caller asks only for those that it needs."""

    SAMPLE = auto()
    LEVERAGE_LIMIT = auto()
    DEPENDENCE = auto()
    ERRORS = auto()
    SCATTER = auto()
    CHECKS = auto()
    REMEDIES = auto()
    EXCLUDED = auto()
    LEAVE_ONE_OUT = auto()
    ALTERNATIVES = auto()

    INTERVALS = ERRORS | SCATTER | LEVERAGE_LIMIT
    FINDINGS = INTERVALS | SAMPLE | CHECKS | REMEDIES
    ANSWER = FINDINGS | LEAVE_ONE_OUT | ALTERNATIVES


@dataclass(frozen=True, slots=True, kw_only=True)
class Provenance:
    """Where the rows came from, and how they were read."""

    name: str | None
    """Of the file or files."""
    row_word: str
    where: Mapping[str, tuple[str, ...]]
    chose_columns: bool
    choices: Mapping[str, Sequence[tuple[str, str]]]
    """For each column, the topics on which it was read in one of several ways."""
    skipped_files: Sequence[str]
    is_small: bool
    is_group: bool


@dataclass(frozen=True, slots=True)
class ExcludedRows:
    whole: Model
    """The same model, fitted to these rows as well."""
    rows: Rows
    row_numbers: Ints


@dataclass(frozen=True, slots=True)
class OtherAnalysis:
    """Another analysis of the same question, which shows whether the answer holds."""

    kind: Literal["errors", "rows", "remedy", "unadjusted"]
    model: Model
    remedy: Remedy | None = None
    rows_left_out: int = 0


@dataclass(frozen=True, kw_only=True)
class Analysis:
    model: Model
    provenance: Provenance | None = None
    """None without rows."""
    steps: Step = Step(0)  # noqa: RUF009
    """Those that have been taken."""
    sample: RowSample | None = None
    dependence: Dependence | None = None
    results: Sequence[Result] = ()
    excluded: ExcludedRows | None = None
    leave_one_out: LeaveOneOut | None = None
    alternatives: Sequence[OtherAnalysis] = ()
    predictions: Predictions | None = None
    observed: Sequence[float] = ()
    """Actual values of y, one for each prediction."""

    @property
    def row_word(self) -> str:
        return self.provenance.row_word if self.provenance else "row"

    @property
    def has_refusal(self) -> bool:
        return self.predictions is not None and bool((self.predictions.status == REFUSED).any())

    def asking(self, x: Any, y: Any, *, extrapolate: bool = False) -> Analysis:
        """With predictions at `x`, and the residuals of `y`, where these are not None."""
        if x is None and y is not None:
            raise UsageError("A residual needs the value of x as well as the observed y.")
        made, observed = None, list[float]()
        if x is not None:
            new = new_values(self.model, x, observed=y)
            made = predict(self.model, new, extrapolate=extrapolate, with_intervals=True)
            observed = [] if new.observed is None else new.observed.tolist()
        return replace(self, predictions=made, observed=observed)
