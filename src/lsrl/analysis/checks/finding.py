"""What a check reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from lsrl.analysis.row_sample import RowSample
from lsrl.core.column import Ints
from lsrl.core.solution import Solution
from lsrl.model.model import Model

Kind = Literal[
    "curvature",
    "outlier",
    "influence",
    "spread",
    "reversal",
    "lack_of_fit",
    "serial",
    "collinearity",
    "repeats",
    "season",
    "step",
    "chi_squared",
    "overfit",
    "outcome",
]
Status = Literal["flagged", "clear", "not_checked"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Remedy:
    """A fit that was made and checked, in which a finding is clear and nothing worse appears."""

    model: Model
    sample: RowSample
    change: Mapping[str, Any]
    """The arguments that differ. None takes one away."""
    arguments: Mapping[str, Any]
    cut: float | None
    """The share of the squared error that it removes, where the two are on one scale."""
    brings: tuple[Kind, ...] = ()
    """A lesser finding that only it has."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """Clear, unless `flagged` or there is a `reason` why the check was not made."""

    kind: Kind
    flagged: bool = False
    reason: str | None = None
    """Such as "few rows" or "skipped", or the origin of a model that has no rows."""
    indices: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    """Of the rows in question, in the sample."""
    count: int = 0
    remedy: Remedy | None = None

    @property
    def status(self) -> Status:
        return "not_checked" if self.reason else "flagged" if self.flagged else "clear"


@dataclass(frozen=True, slots=True, kw_only=True)
class UnusualRows(Result):
    without: Solution | None = None
    """None if no line can be fitted without them."""
    distance: float = 0
    """The largest, in standard deviations of the other rows."""
    side: int = 0
    """1 if all lie above the pattern, -1 if all lie below."""
    is_estimate: bool = False
    """Whether `count` was scaled up from a sample."""
    nearest: int | None = None
    """Where no row is flagged, one that nearly was."""
    beyond_two: tuple[int, ...] = ()
    """Where no row is flagged, those whose residuals exceed twice the residual sd."""
    is_from_curve: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Bend(Result):
    share: float = 0
    """Of the squared error, that a curve removes."""
    predictor: int | None = 0
    """A scale of the design, or None for the fitted values."""


@dataclass(frozen=True, slots=True, kw_only=True)
class LackOfFit(Result):
    share: float = 0
    level: float | None = None
    """The one x whose replicates are off together, if that is the cause."""
    gap: float = 0
    without: Solution | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Fan(Result):
    ratio: float = 1
    """The scatter in the highest third over that in the lowest."""
    is_adjusted: bool = False
    """Whether that is once other findings have been taken out of the residuals."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Reversal(Result):
    column: str = ""
    coefficient: int = 0
    groups: int = 0
    opposed: int = 0
    within_slope: float = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Serial(Result):
    correlation: float | None = None
    """Of each residual with the last, where that was measured."""
    is_adjusted: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Season(Result):
    period: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class LevelShift(Result):
    after: float = 0
    """The last time before it, on the sample's clock."""
    size: float = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Repeats(Result):
    columns: tuple[str, ...] = ()
    """Those to cluster by, which a hint is enough for."""
    is_term: bool = False
    """Whether the model has a level for each group already."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ChiSquared(Result):
    value: float = 0
    dof: int = 0
    p_value: float = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Overfit(Result):
    ratio: float = 1
    """Of the leave-one-out error to the residual sd."""


@dataclass(frozen=True, slots=True, kw_only=True)
class BoundedOutcome(Result):
    """A y for which least squares is not the usual model."""

    below_zero: float = 0
    """For counts, the share of the rows whose interval reaches below zero."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Remembered(Result):
    """What a saved model's check found while it had its rows."""

    message: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Collinear(Result):
    predictors: tuple[int, ...] = ()
    inflation: float = 1
    """The largest variance inflation factor."""


@dataclass(frozen=True, slots=True)
class Finding[Text = str]:
    """One check's verdict. `status` is "flagged", "clear" (no sign of it) or "not_checked".

    >>> import lsrl
    >>> findings = lsrl.fit(x=range(10), y=[0, 1, 4, 9, 16, 25, 36, 49, 64, 81]).check()
    >>> [finding.kind for finding in findings if finding.status == "flagged"]
    ['curvature']
    """

    kind: Kind
    status: Status
    count: int
    rows: list[int]
    message: Text
    files: list[str]
    """Each row's file, where there are several."""
    remedy: dict[str, Any] | None = None
    """All the arguments but the data of a better fit, which lsrl has made and checked."""
