"""The way back to the rows of a model, which the model itself does not hold."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

lazy import polars as pl

from lsrl.core.moments import Moments
from lsrl.core.terms import Terms
from lsrl.data.job import Job
from lsrl.data.source import Source
lazy from lsrl.model.groups.splitting import for_each

type GroupKey = pl.DataFrame


@dataclass(frozen=True, kw_only=True, eq=False)
class FittedRows:
    source: Source
    terms: Terms
    moments: Moments
    """As they were fitted. A later pass that gives other sums has found other rows."""
    group: GroupKey | None = None
    """Where the rows are one group of the source."""
    arguments: Mapping[str, Any] = frozendict()
    """Those of the fit, but for the data."""
    named_roles: frozenset[str] = frozenset()
    """Of x and y, those that were given as names of columns, not as values."""

    def group_filter(self) -> dict[int, str]:
        """For each column of the group's key, its value as `where` takes it."""
        if self.group is None:
            return {}
        keys = ("" if key is None else str(key) for key in self.group.row(0))
        return dict(zip(self.source.selection.by, keys))


def on_own_rows[T](
    run: Callable[[Job[Any]], Any], groups: Sequence[FittedRows], jobs: Sequence[Job[T]]
) -> list[T | None]:
    """One pass, with a job for the rows of one model or of each of several groups of one source."""
    keys = [each.group for each in groups if each.group is not None]
    if not keys:
        return [run(jobs[0])]
    found = run(for_each(pl.concat(keys), jobs)) or {}
    return list(map(found.get, range(len(jobs))))
