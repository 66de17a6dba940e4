"""What was asked of the standard errors, and what they came to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from lsrl.core.covariance import Covariance
from lsrl.core.scatter import Scatter

Method = Literal["auto", "classical", "robust", "serial"]
Basis = Literal["asked", "found", "hint", "binary", "clean", "few rows", "no rows", "skipped", "merged"]
METHODS: tuple[Method, ...] = get_args(Method)


class OtherColumn(NamedTuple):
    """A column that need not be fitted. Another file of the same source may have it in another place."""

    header: str
    place: int

    def among(self, headers: Sequence[str]) -> int | None:
        if self.header in headers[self.place : self.place + 1]:
            return self.place
        return headers.index(self.header) if self.header in headers else None


@dataclass(frozen=True, slots=True)
class ErrorOptions:
    method: Method = "auto"
    cluster: tuple[OtherColumn, ...] = ()
    time: OtherColumn | None = None
    sigma: float | None = None
    """The known standard deviation of a case whose weight is 1."""

    @property
    def is_named(self) -> bool:
        """Whether errors other than the textbook's were asked for, whatever the residuals show."""
        return bool(self.cluster) or self.method in ("robust", "serial")

    @property
    def is_textbook(self) -> bool:
        return self.method == "classical" or (bool(self.sigma) and not self.is_named)


class Clusters(NamedTuple):
    column: str
    groups: int
    blanks: int = 0
    """The rows with no label, each of which is a cluster by itself."""
    is_pooled: bool = False
    """Whether they were so many that they were joined at random into `groups`."""


@dataclass(frozen=True, slots=True, eq=False)
class Errors:
    covariance: Covariance
    basis: Basis
    """Why they are of this kind."""
    time: str | None = None
    clusters: tuple[Clusters, ...] = ()
    scatter: Scatter | None = None

    @property
    def column(self) -> str | None:
        return " and ".join(each.column for each in self.clusters) or self.time
