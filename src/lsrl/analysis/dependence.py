"""How the rows depend on one another. The choice of errors and the findings both rest on this one record."""

import math
from dataclasses import dataclass
from typing import Literal

from lsrl.analysis.checks.finding import Repeats
from lsrl.analysis.row_sample import Clock
from lsrl.core.series import Runs

# The log of a Bayes factor.
PROOF_OF_RUNS = 3.0


@dataclass(frozen=True, slots=True)
class TimeOrder:
    clock: Clock
    runs: Runs
    """Of the model's own residuals."""
    left: Runs
    """Once the cause is taken out."""
    hint: float
    """The least evidence that counts."""
    cause: Literal["bend", "step"] | None = None
    """What makes the residuals seem to run, where that explains them better than runs do."""
    step_after: float = math.nan
    bend_share: float = 0
    """Of the squared error between the times, that two more powers remove."""

    @property
    def evidence(self) -> float:
        """Rows that merely share a date are a matter of groups."""
        return self.left.evidence_of_runs if self.clock.shape == "shared" else self.left.evidence

    @property
    def is_hinted(self) -> bool:
        return self.evidence > self.hint

    @property
    def is_proven(self) -> bool:
        return self.evidence > max(self.hint, PROOF_OF_RUNS)


@dataclass(frozen=True, slots=True)
class Dependence:
    repeats: Repeats
    order: TimeOrder | None = None
