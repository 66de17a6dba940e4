"""Runs a pass with Dask, which does the scheduling and the retries."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

from lsrl.data.part import Job, Outcome, T, join, run_part
from lsrl.data.request import Request
from lsrl.data.rows.evidence import Evidence, Plan
from lsrl.data.selection import select
from lsrl.data.sources.memory import MemoryTable, named_columns
from lsrl.data.sources.opening import File
from lsrl.data.table import Table
from lsrl.errors import DataError, UsageError

_FAN_IN = 8


class Partition(MemoryTable):
    def __init__(self, frame: Any, number: int) -> None:
        super().__init__(*named_columns(frame) or ([], []))
        self._number = number

    def place(self, row: int) -> str:
        return f"row {row} of partition {self._number}"


@dataclass(frozen=True, slots=True)
class Cluster:
    """Files for the cluster at an address, or a Dask data frame for whichever scheduler is current."""

    parts: Any
    scheduler: str | None

    def first_table(self) -> Table:
        """A frame's columns and types, with no rows."""
        return Partition(self.parts._meta_nonempty, 0)

    def first_rows(self) -> Table:
        heads = (self._compute(part.head(200, compute=False)) for part in self.parts.partitions)
        return next((Partition(head, 0) for head in heads if len(head) > 1), self.first_table())

    def lengths(self) -> list[int]:
        return list(self._compute(self.parts.map_partitions(len)))

    def run(self, job: Job[T], request: Request, plan: Plan | None, columns: Sequence[str]) -> Outcome[T]:
        dask = _dask()
        parts = self.parts if isinstance(self.parts, list) else self._narrowed(columns).to_delayed()
        work = dask.delayed(partial(_run, job, request, plan), name="lsrl-read")
        gather = dask.delayed(partial(_join_all, job), name="lsrl-merge")
        tasks = [work(dask.delayed(part, traverse=False), number) for number, part in enumerate(parts)]
        while len(tasks) > 1:
            tasks = [gather(*tasks[start : start + _FAN_IN]) for start in range(0, len(tasks), _FAN_IN)]
        outcome: Outcome[T] = self._compute(tasks[0])
        return outcome

    def _narrowed(self, columns: Sequence[str]) -> Any:
        """So that Dask reads no more columns than the pass needs."""
        return (
            self.parts[[name for name in self.parts.columns if str(name) in columns]]
            if columns
            else self.parts
        )

    def _compute(self, task: Any) -> Any:
        if self.scheduler is None:
            return task.compute()
        from distributed import Client

        try:
            client = Client(self.scheduler, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise DataError(f"Cannot reach a Dask scheduler at {self.scheduler}: {error}") from error
        with client:
            return client.compute(task).result()


def _dask() -> Any:
    try:
        import dask
    except ImportError:
        raise UsageError(
            "A cluster needs Dask. Install lsrl with its extra: pip install '.[dask]'."
        ) from None
    return dask


def _run(job: Job[T], request: Request, plan: Plan | None, part: Any, number: int) -> Outcome[T]:
    table = part.open(request) if isinstance(part, File) else Partition(part, number)
    return run_part(job, select(table, request), request, plan, number)


def _join_all(job: Job[T], *outcomes: Outcome[T]) -> Outcome[T]:
    # Into a new record: Dask may run a task again, so its inputs must stay as they were.
    start: Outcome[T] = (None, Evidence())
    return reduce(partial(join, job), outcomes, start)
