"""Runs a pass with Dask, which does the scheduling and the retries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import accumulate
from typing import Any, NamedTuple

lazy from dask.callbacks import Callback
lazy from dask.dataframe.utils import make_meta, meta_nonempty
lazy from distributed import Client, as_completed

from lsrl.data.job import Job, Outcome, join, run_part
from lsrl.data.progress import report_progress, watcher, watching
from lsrl.data.request import Request
from lsrl.data.rows.evidence import Evidence, Plan
from lsrl.data.selection import select
from lsrl.data.sources.memory import MemoryTable, named_columns
from lsrl.data.sources.opening import File
from lsrl.data.table import HEAD_CELLS, Piece, Table
from lsrl.exceptions import DataError, UsageError

_FAN_IN = 8
# A file with a smaller share of the bytes than one of this many is not worth splitting.
_ENOUGH_FILES = 64


class _MiscountError(Exception):
    """The row numbers of a piece, and so of any error in it, cannot be trusted."""


class Partition(MemoryTable):
    def __init__(self, frame: Any, number: int) -> None:
        super().__init__(*named_columns(frame) or ([], []))
        self._number = number

    def place(self, row: int) -> str:
        return f"row {row} of partition {self._number}"


class _Task(NamedTuple):
    part: Any
    """A file, or a partition that is yet to be computed."""
    number: int
    piece: Piece | None = None


@dataclass(slots=True)
class Cluster:
    """Files for the cluster at an address, or a Dask data frame for whichever scheduler is current."""

    parts: Any
    scheduler: str | None
    _file_tasks: list[_Task] | None = None

    def first_table(self) -> Table:
        """A frame's columns and types, with no rows."""
        return Partition(meta_nonempty(make_meta(self.parts)), 0)

    def first_rows(self) -> Table:
        return next(self.heads(), None) or self.first_table()

    def heads(self) -> Iterator[Table]:
        """Of each partition that has rows to speak of."""
        heads = (self._compute(part.head(HEAD_CELLS, compute=False)) for part in self.parts.partitions)
        return (Partition(head, 0) for head in heads if len(head) > 1)

    def lengths(self) -> list[int]:
        return list(self._compute(self.parts.map_partitions(len)))

    def run[T](self, job: Job[T], request: Request, plan: Plan | None, columns: Sequence[str]) -> Outcome[T]:
        if not isinstance(self.parts, list):
            return self._pass(job, request, plan, _whole(self._narrowed(columns).to_delayed()))
        self._file_tasks = self._file_tasks or self._split(request)
        try:
            return self._pass(job, request, plan, self._file_tasks)
        except _MiscountError:
            self._file_tasks = _whole(self.parts)
            return self._pass(job, request, plan, self._file_tasks)

    def _split(self, request: Request) -> list[_Task]:
        """Each piece must know the number of its first row, so the workers count the rows beforehand."""
        least = sum(file.stamp[0] for file in self.parts) / _ENOUGH_FILES
        tasks = []
        for whole in _whole(self.parts):
            file, pieces = whole.part, []
            if file.stamp[0] > least and file.form in ("text", "parquet", "arrow"):
                pieces = self._pieces(file, request)
            tasks += [whole._replace(piece=piece) for piece in pieces] or [whole]
        return tasks

    def _pieces(self, file: File, request: Request) -> list[Piece]:
        table, delayed = file.open(request), _dask().delayed
        if len(spans := table.spans()) < 2:
            return []
        count = delayed(partial(_rows_in, file, request), name="lsrl-count")
        counts = self._compute(delayed([count(span) for span in spans]))
        if None in counts:
            return []
        return list(map(Piece, spans, accumulate(counts, initial=table.first_row), counts))

    def _pass[T](self, job: Job[T], request: Request, plan: Plan | None, tasks: list[_Task]) -> Outcome[T]:
        delayed = _dask().delayed
        work = delayed(partial(_run, job, request, plan), name="lsrl-read")
        gather = delayed(partial(_join_all, job), name="lsrl-merge")
        level = reads = [
            work(delayed(part, traverse=False), number, delayed(piece, traverse=False))
            for part, number, piece in tasks
        ]
        while len(level) > 1:
            level = [gather(*level[start : start + _FAN_IN]) for start in range(0, len(level), _FAN_IN)]
        outcome: Outcome[T] = self._compute(level[0], reads if watcher.get() else [])
        return outcome

    def _narrowed(self, columns: Sequence[str]) -> Any:
        """So that Dask reads no more columns than the pass needs."""
        return (
            self.parts[[name for name in self.parts.columns if str(name) in columns]]
            if columns
            else self.parts
        )

    def _compute(self, task: Any, steps: Sequence[Any] = ()) -> Any:
        """Progress is reported as each of the `steps` that lead to the task is done."""
        if self.scheduler is None:
            client = getattr(_dask().base.get_scheduler(), "__self__", None) if steps else None
            return _on_client(client, task, steps) if hasattr(client, "submit") else _here(task, steps)
        try:
            client = Client(self.scheduler, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise DataError(f"Cannot reach a Dask scheduler at {self.scheduler}: {error}") from error
        with client:
            return _on_client(client, task, steps)


def _here(task: Any, steps: Sequence[Any]) -> Any:
    if not steps:
        return task.compute()
    keys = {step.key for step in steps}
    with Callback(posttask=lambda key, *_: report_progress((key in keys) / len(keys))):
        return task.compute()


def _on_client(client: Any, task: Any, steps: Sequence[Any]) -> Any:
    # A future of the step itself would keep its result in a worker's memory.
    result, *signals = client.compute([task, *map(_dask().delayed(bool), steps)])
    for signal in as_completed(signals, loop=client.loop):
        if signal.status == "error":
            break
        report_progress(1 / len(steps))
    return result.result()


def _dask() -> Any:
    try:
        import dask
    except ImportError:
        raise UsageError(
            "A cluster needs Dask. Install lsrl with its extra: pip install '.[dask]'."
        ) from None
    return dask


def _whole(parts: Sequence[Any]) -> list[_Task]:
    return [_Task(part, number) for number, part in enumerate(parts)]


def _rows_in(file: File, request: Request, span: range) -> int | None:
    return file.open(request).rows_in(span)


def _run[T](
    job: Job[T], request: Request, plan: Plan | None, part: Any, number: int, piece: Piece | None
) -> Outcome[T]:
    table = part.open(request) if isinstance(part, File) else Partition(part, number)
    table.piece = piece
    # Dask may run this in the caller's own thread, and progress is counted by the task.
    with watching(None):
        try:
            outcome = run_part(job, select(table, request), request, plan, number)
        except DataError:
            if piece:
                raise _MiscountError from None
            raise
    if piece and outcome[1].counts.get(number, 0) != piece.count:
        raise _MiscountError
    return outcome


def _join_all[T](job: Job[T], *outcomes: Outcome[T]) -> Outcome[T]:
    # Into a new record: Dask may run a task again, so its inputs must stay as they were.
    start: Outcome[T] = (None, Evidence())
    return reduce(partial(join, job), outcomes, start)
