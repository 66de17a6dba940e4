"""What was asked of the errors, and what they came to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from lsrl.core.covariance import Covariance
from lsrl.core.scatter import Scatter
from lsrl.data.table import Table

Method = Literal["auto", "classical", "robust", "serial"]
Basis = Literal["asked", "found", "clean", "few rows", "no rows", "skipped"]
METHODS: tuple[Method, ...] = get_args(Method)


class Named(NamedTuple):
    """A column that is not fitted. Another file of the same source may have it in another place."""

    header: str
    place: int

    def within(self, table: Table) -> int | None:
        if self.header in table.headers[self.place : self.place + 1]:
            return self.place
        return table.headers.index(self.header) if self.header in table.headers else None


@dataclass(frozen=True, slots=True)
class Wish:
    method: Method = "auto"
    cluster: Named | None = None
    time: Named | None = None
    sigma: float | None = None
    """The known standard deviation of a case whose weight is 1."""

    @property
    def is_named(self) -> bool:
        """Whether errors other than the textbook's were asked for, whatever the residuals show."""
        return bool(self.cluster) or self.method in ("robust", "serial")


@dataclass(frozen=True, slots=True, eq=False)
class Errors:
    covariance: Covariance
    basis: Basis
    """Why they are of this kind."""
    column: str | None = None
    """That of the time or the clusters."""
    count: int = 0
    """Of the clusters."""
    scatter: Scatter | None = None
