"""A source that has been opened, and can be run through a job as often as it allows."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from operator import add
from pathlib import Path
from typing import Any

import numpy as np

from lsrl.core.zones import joined_zone
from lsrl.data import limits
from lsrl.data.batch import PART_BITS
from lsrl.data.job import Job, Outcome, cleanings, join, run_part
from lsrl.data.naming import require_type
from lsrl.data.progress import progress_bar
from lsrl.data.request import Request
from lsrl.data.row_list import RowList
from lsrl.data.rows.cleaning import Cleaning
from lsrl.data.rows.evidence import Evidence, Plan
from lsrl.data.selection import Selection, select
from lsrl.data.settling import Opened, require_sound, settle
from lsrl.data.sources.opening import files_of, listed_if_files, table_of, tables_among
from lsrl.data.values import formats
from lsrl.data.values.cells import library_of
from lsrl.data.variable import Variable
from lsrl.exceptions import DataError, UsageError
lazy from lsrl.data.sources import cluster
lazy from lsrl.data.sources.cluster import Cluster


class Source:
    def __init__(self, data: Any, request: Request, scheduler: str | None = None) -> None:
        data = listed_if_files(data)
        self.files, self.skipped = tables_among(files, request) if (files := files_of(data)) else ([], [])
        self._is_dask = library_of(data).startswith("dask")
        self._cluster: Cluster | None = None
        if self._is_dask or scheduler:
            require_type("scheduler", scheduler, str | None, "client.scheduler.address")
            if not (self._is_dask or self.files):
                raise UsageError("A scheduler needs files or a Dask data frame.")
            self._cluster = cluster.Cluster(self.files or data, scheduler)
        if self._cluster and self._is_dask:
            table = self._cluster.first_table()
        else:
            table = self.files[0].open(request) if self.files else table_of(data)
        self.selection = select(table, request)
        if self._cluster and self._is_dask and (self.selection.categories or request.is_category):
            self.selection = select(self._cluster.first_rows(), request)  # its text may spell numbers
        self.chose_columns = not request.xs and request.y is None
        self.request = self.selection.pinned(request) if self._is_dask or len(self.files) > 1 else request
        self._held = {0: table} if table.is_held and not self._cluster else {}
        """The tables that are in memory, so that their files may change or go."""
        self._plan: Plan | None = None
        self._evidence = Evidence()
        if request.exclude and len(self.files) > 1:
            raise UsageError("exclude takes the row numbers of one file. With several files, use where.")
        if request.exclude and self._cluster and self._is_dask:
            self.request = replace(self.request, exclude=_as_ids(request.exclude, self._cluster.lengths()))

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(file.path for file in self.files)

    @cached_property
    def first_rows(self) -> Selection:
        """The selection over real rows. A Dask frame's own has only the types."""
        return (
            select(self._cluster.first_rows(), self.request)
            if self._cluster and self._is_dask
            else self.selection
        )

    def starts(self) -> list[int]:
        """How many rows, used or not, come before each part."""
        counts = self._evidence.counts
        return [0, *accumulate(counts.get(part, 0) for part in range(max(counts)))]

    def read[T](self, job: Job[T]) -> T | None:
        """The first pass. Should the whole overturn what a block guessed, it is made once more."""
        result, self._evidence = self._run(job, "Reading")
        self._plan, guessed_right = settle(self._opened(), self._evidence)
        if not guessed_right:
            result, self._evidence = self._run(job, "Reading again")
        require_sound(self._opened(), self._evidence)
        return result

    def _opened(self) -> Opened:
        return Opened(self.selection, self.request, self.files, self.row_number)

    def swapped(self) -> Source:
        """The same source, not yet read, with x and y exchanged."""
        other, pinned = copy(self), self.selection.pinned(self.request)
        other.request = replace(
            pinned,
            xs=(pinned.y or "",),
            y=pinned.xs[0],
            y_words=(),
            transforms=tuple((-1 - at, name) for at, name in pinned.transforms),
        )
        other.selection = select(self.selection.table, other.request)
        other.chose_columns, other._plan = False, None
        vars(other).pop("first_rows", None)
        return other

    def settle(self) -> None:
        """A first pass that only decides how the source is read."""
        self.read(Job(len, add, screens_itself=True))

    def reread[T](self, job: Job[T]) -> T | None:
        for part, file in enumerate(self.files):
            if part not in self._held and file.has_changed():
                raise DataError(f"{file.name} has changed since it was fitted. Fit it again.")
        if self.selection.table.has_changed():
            raise data_changed()
        return self._run(job, "Reading again")[0]

    def cleanings(self, *, all_columns: bool = False) -> Iterator[Cleaning]:
        """Every row, used or not."""
        if self._is_dask:
            raise UsageError("To predict for a Dask data frame, apply fit.predictions to each partition.")
        for part, selection in enumerate(self._selections()):
            table = selection.table
            columns = list(range(len(table.headers))) if all_columns else []
            if not (all_columns and table.separator and table.is_large):
                yield from cleanings(selection, self.request, self._plan, part, columns)
                continue
            # To weigh each number's spelling costs more than to parse twice: for numbers, and for text.
            spelt = (block for block in table.blocks([], columns) if block.count)
            parsed = cleanings(selection, self.request, self._plan, part, [])
            for cleaning, block in zip(parsed, spelt, strict=True):
                texts = {at: block.columns[at] for at in selection.measured}
                cleaning.block = replace(cleaning.block, columns={**cleaning.block.columns, **texts})
                yield cleaning

    def progress(self, label: str) -> AbstractContextManager[None]:
        """Around one pass."""
        if self._cluster:
            return progress_bar(1, label)
        is_long = self.selection.table.is_large or len(self.files) > 1
        return progress_bar(len(self.files) or 1, label) if is_long else nullcontext()

    def variables(self) -> list[Variable]:
        variables = self.selection.variables()
        slots = [at for at, variable in enumerate(variables) if variable.kind != "category"]
        for at, signs in self._signs().items():
            if at < len(slots):
                slot = slots[at]
                kind = next(iter(formats.seen(signs, "kind")), "number")
                unit = {"date": "days", "duration": "seconds"}.get(kind) or variables[slot].unit
                unit, zone = unit or formats.unit_of(signs), joined_zone(formats.seen(signs, "zone"))
                variables[slot] = replace(variables[slot], kind=kind, unit=unit, zone=zone)
        return variables

    def settled_formats(self) -> dict[str, str]:
        """As fields of ReadOptions, for reading further values in the same way."""
        names = {"decimal": "decimal", "order": "date_order", "clock": "clock"}
        made = [each for column in self.choices().values() for each in column]
        return {names[topic]: way for topic, way in made if topic in names}

    def choices(self) -> dict[str, list[tuple[str, str]]]:
        """For each column, by its header, the topics on which it was read in one of several ways.

        Where a way has two parts, such as a spelling and the level that it joins, a NUL parts them.
        """
        selection, table = self.selection, self.selection.table
        found: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
        for index in selection.categories:
            is_text = table.is_printed or table.kind(index) == "text"
            if is_text and any(str(cell)[:1].isdigit() for cell in table.head(index)):
                found[index].append(("category", ""))
        if self._plan:
            for topic, columns in (("pooled", self._plan.spellings), ("lookalike", self._plan.lookalikes)):
                for at, pairs in columns.items():
                    found[selection.labelled[at]] += [(topic, f"{a}\0{b}") for a, b in pairs.items()]
        for (file, slot), signs in self._evidence.signs.items():
            index = selection.measured[slot]
            found[index] += formats.choices(signs, self._plan.readings[file, slot] if self._plan else {})
            if table.units.get(index) == "%" and not table.separator:
                found[index].append(("unit", "%"))
        for index in selection.measured:
            found[index] += [("labelled", f"{a}\0{b}") for a, b in table.value_labels.get(index, {}).items()]
        return {selection.name_of(index): made for index, made in found.items()}

    def _signs(self) -> dict[int, dict[tuple[str, str], str]]:
        """By slot, of all files together."""
        merged: dict[int, dict[tuple[str, str], str]] = {}
        for (_, slot), signs in self._evidence.signs.items():
            merged.setdefault(slot, {}).update(signs)
        return merged

    def left_out(self) -> dict[str, RowList]:
        return {
            reason: self.locate(tally.rows, tally.count) for reason, tally in self._evidence.left_out.items()
        }

    def locate(self, ids: Sequence[int], count: int | None = None) -> RowList:
        files = tuple(self.files[row >> PART_BITS].name for row in ids) if len(self.files) > 1 else ()
        rows = tuple(self.row_number(np.array(ids, np.int64)).tolist())
        return RowList(len(ids) if count is None else count, rows, files, self.selection.table.row_word)

    @staticmethod
    def part_number(ids: Any) -> Any:
        return ids >> PART_BITS

    def row_number(self, ids: Any) -> Any:
        """For one id, or an array of them."""
        rows = ids & ((1 << PART_BITS) - 1)
        if not self._is_dask:
            return rows
        starts = np.array(self.starts())
        return (starts[ids >> PART_BITS] + rows) if np.ndim(ids) else int(starts[ids >> PART_BITS] + rows)

    def _selections(self) -> Iterator[Selection]:
        yield self.selection
        are_small = sum(file.stamp[0] for file in self.files) <= limits.HELD_BYTES
        for part, file in enumerate(self.files[1:], start=1):
            table = self._held.get(part) or file.open(self.request)
            if are_small and table.is_held:
                self._held[part] = table
            yield select(table, self.request)

    def _run[T](self, job: Job[T], label: str) -> Outcome[T]:
        with self.progress(label):
            return self._pass(job)

    def _pass[T](self, job: Job[T]) -> Outcome[T]:
        if self._cluster:
            chosen = self.selection
            by_name = all(
                name[:1] != "@" for name in (*self.request.xs, self.request.y or "", *self.request.by)
            )
            needed = [*chosen.fitted, *chosen.by, *chosen.where]
            return self._cluster.run(
                job,
                self.request,
                self._plan,
                [*(chosen.table.headers[at] for at in needed), *job.columns] if by_name else [],
            )
        outcomes = (
            run_part(job, each, self.request, self._plan, part)
            for part, each in enumerate(self._selections())
        )
        outcome = next(outcomes)
        for later in outcomes:
            outcome = join(job, outcome, later)
        return outcome


def _as_ids(positions: frozenset[int], lengths: list[int]) -> frozenset[int]:

    starts = [0, *accumulate(lengths)][:-1]
    parts = {position: max(bisect_right(starts, position) - 1, 0) for position in positions}
    return frozenset((part << PART_BITS) + position - starts[part] for position, part in parts.items())


def data_changed() -> DataError:
    return DataError(
        "The data has changed since it was fitted, and was too large to keep a copy of. Fit it again, or "
        "fit a copy."
    )
