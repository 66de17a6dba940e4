"""Turns one block into numbers, and gives every row that is not used its reason."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from lsrl.core.column import Column, Floats, Mask
from lsrl.core.rows import Rows
from lsrl.data.batch import PART_BITS, Batch
from lsrl.data.cells import Numbers, cells_of, labels_of
from lsrl.data.codes import span_of
from lsrl.data.evidence import Evidence, Plan
from lsrl.data.filtering import matches
from lsrl.data.formats import Setting
from lsrl.data.naming import quote
from lsrl.data.request import Request, option
from lsrl.data.selection import Selection
from lsrl.data.table import Block
from lsrl.data.totals import labelled_rows, ledger_of
from lsrl.data.variable import split_unit
from lsrl.errors import DataError

if TYPE_CHECKING:
    from lsrl.data.text_column import TextColumn

_MOST_WITNESSES = 8


def setting_of(selection: Selection, slot: int, request: Request) -> Setting:
    table, index = selection.table, selection.measured[slot]
    header = table.headers[index]
    unit = split_unit(header)[1] or table.units.get(index)
    return Setting(header, unit, request.options, table.separator, table.decimal)


class Cleaning:
    """The rules run in order, and a row keeps the first reason that it is given."""

    def __init__(
        self, block: Block, selection: Selection, request: Request, plan: Plan | None, part: int
    ) -> None:
        self.block, self.selection, self.request, self.plan, self.part = block, selection, request, plan, part
        self.table = selection.table
        self.evidence = Evidence(counts={part: block.count})
        self.reasons: dict[str, Mask] = {}
        self.dropped: Mask | None = None
        self._first_id = block.first_row + (part << PART_BITS)
        self._texts: dict[int, TextColumn] = {}

        self._drop_ids("excluded", request.exclude)
        self.numbers = [self._read(slot, index) for slot, index in enumerate(selection.measured)]
        if self.table.is_printed:
            self._find_notes()
        if plan:
            self._drop_ids("total", plan.totals)
        elif self.table.may_hold_totals and not request.options.keep_totals:
            self._find_totals()
        for index, wanted in selection.where.items():
            labels = labels_of(block.columns[index])
            self._drop("where", ~matches(labels, wanted))
            self.evidence.values_seen |= dict.fromkeys(
                map(str, labels.head(1000).drop_nulls().unique(maintain_order=True).head(20))
            )
        if self._texts or block.ragged is not None:
            self._refuse_bad_cells()
        if self.table.is_file and not request.options.keep_codes:
            self._find_codes()

    def batch(self) -> Batch:
        """The rows that are used. NaN is left for the screening."""
        for numbers in self.numbers:
            self._drop("missing", numbers.missing)
        rows = self.rows()
        whole = Batch(rows, range(self.block.count), self.block, self.selection, self.part)
        for reason, mask in self.reasons.items():
            if reason:
                self.evidence.leave_out(reason, whole.tally(mask))
        if self.dropped is None:
            return whole
        gaps = [
            (reason, np.flatnonzero(mask))
            for reason, mask in self.reasons.items()
            if reason in ("missing", "code")
        ]
        return replace(whole[~self.dropped], dropped=tuple(gaps))

    def rows(self) -> Rows:
        columns, count = [numbers.column for numbers in self.numbers], len(self.selection.xs)
        weights = None if self.selection.weights is None else columns[-1]
        if power := self.selection.weight_power:
            weights = weights_by_rule(columns[0], power)
        y = Column(np.full(self.block.count, np.nan)) if self.selection.y is None else columns[count]
        return Rows(columns[:count], y, weights)

    def _drop(self, reason: str, mask: Mask | None) -> None:
        """An empty reason is for what is not a row of the table at all."""
        if mask is not None and (mask := mask if self.dropped is None else mask & ~self.dropped).any():
            self.reasons[reason] = self.reasons[reason] | mask if reason in self.reasons else mask
            self.dropped = mask if self.dropped is None else self.dropped | mask

    @property
    def _kept(self) -> Mask:
        return np.ones(self.block.count, bool) if self.dropped is None else ~self.dropped

    def _place(self, position: int) -> str:
        return self.table.place(self.block.first_row + position)

    def _drop_ids(self, reason: str, ids: frozenset[int]) -> None:
        if ids:
            positions = np.fromiter(ids, np.int64) - self._first_id
            mask = np.zeros(self.block.count, bool)
            mask[positions[(positions >= 0) & (positions < self.block.count)]] = True
            self._drop(reason, mask)

    def _read(self, slot: int, index: int) -> Numbers:
        cells = cells_of(self.block.columns[index])
        kind = (
            self.table.kind(index) if self.table.is_printed or not isinstance(cells, Numbers) else cells.kind
        )
        if isinstance(cells, Numbers) and kind != "compact date":
            signs = {("kind", cells.kind): self._place(0)} if cells.kind != "number" else {}
            if self.table.separator and (np.modf(cells.column.values[:500])[0] ** 2 > 0).any():
                mark = self.request.options.decimal or self.table.decimal or "point"
                signs["mark", mark] = f"the rows from {self._place(0)}"
            numbers = cells
        else:
            from lsrl.data.text_column import read_text_column

            if kind == "text":
                example = next(
                    cell for cell in self.table.head(index) if isinstance(cell, str) and cell.strip()
                )
                raise DataError(
                    f"{quote(self.table.headers[index])} holds text, such as {quote(example)}, where "
                    "numbers are needed. "
                    "To fit a line for each of its values, use --by (in Python, lsrl.fit_groups)."
                )
            text = self._texts[slot] = read_text_column(
                labels_of(self.block.columns[index]).cast(str).str.strip_suffix(".0")
                if isinstance(cells, Numbers)
                else cells,
                kind=kind,
                setting=setting_of(self.selection, slot, self.request),
                settled=self.plan.readings.get(slot, {}) if self.plan else {},
                heeded=self._kept,
                place=self._place,
            )
            numbers, signs = text.numbers, text.format_signs
        if signs:
            self.evidence.signs[slot] = signs
        if self.request.options.missing and numbers.kind == "number":
            return _without(
                numbers,
                np.isin(numbers.column.values, _numeric(self.request.options.missing, numbers.column)),
            )
        return numbers

    def _find_notes(self) -> None:
        first = self.block.columns.get(0)
        if (
            first is not None
            and first.dtype.to_python() is str
            and (is_comment := first.str.starts_with("# ")).any()
        ):
            self._drop("note", is_comment.fill_null(False).to_numpy())
        has_gaps = any(self.block.columns[index].has_nulls() for index in self.selection.measured)
        if not (has_gaps or self._texts or self.block.ragged is not None):
            self.evidence.last_data[self.part] = self.block.first_row + self.block.count - 1
            return
        has_value = [_has_value(numbers) for numbers in self.numbers]
        complete = np.all(has_value, axis=0) & self._kept
        if complete.any():
            last = self.block.count - 1 - int(complete[::-1].argmax())
            self.evidence.last_data[self.part] = self.block.first_row + last
        else:
            last = -1
        if complete.all() and (self.block.ragged is None or not self.block.ragged.any()):
            return
        from lsrl.data.notes import find_notes

        notes = find_notes(self.block, self.selection, self._texts, has_value)
        is_first = self.block.first_row == self.table.first_row
        for position in notes.headings.tolist():
            if self._kept[position] and (not is_first or complete[:position].any()):
                example = self._texts[0].cells.example(np.arange(self.block.count) == position)
                self.evidence.headings[self.part] = (self.block.first_row + position, str(example))
                break
        self._drop("", notes.blank & (np.arange(self.block.count) > last))
        self._drop("blank", notes.blank)
        self._drop("note", notes.note)
        self._drop("total", notes.summary)

    def _find_totals(self) -> None:
        columns = [self.block.columns[index] for index in self.selection.total_labels]
        if not columns:
            return
        columns = [column.cast(str) for column in columns if not column.dtype.is_numeric()]
        labelled, is_total = labelled_rows(columns, self.block.count)
        ids = np.flatnonzero(labelled) + self._first_id
        ledger = ledger_of(list(map(_floats, self.numbers)), labelled, is_total, ids)
        if ledger.claims:
            witnessed = ledger_of(
                [*map(_floats, self.numbers), *self._witnesses()], labelled, is_total, ids
            ).borne_out()
            ledger = replace(
                ledger, claims=tuple(replace(c, is_borne_out=c.row in witnessed) for c in ledger.claims)
            )
        self.evidence.ledgers[self.part] = ledger
        # A long file's total is not borne out by its last block alone.
        taken = frozenset(claim.row for claim in ledger.claims) if self.table.is_large else ledger.borne_out()
        self.evidence.taken_for_totals = set(taken)
        self._drop_ids("total", taken)

    def _witnesses(self) -> list[Floats]:
        """Other columns of numbers: a row of rates is shown to be a total by the counts beside it."""
        from lsrl.data.text_column import read_text_column

        others = [
            i
            for i in self.block.columns
            if i not in self.selection.measured and self.table.kind(i) == "number"
        ]
        setting = setting_of(self.selection, 0, self.request)
        return [
            _floats(
                cells
                if isinstance(cells := cells_of(self.block.columns[index]), Numbers)
                else read_text_column(
                    cells, kind="number", setting=setting, settled={}, heeded=self._kept, place=str
                ).numbers
            )
            for index in others[:_MOST_WITNESSES]
        ]

    def _refuse_bad_cells(self) -> None:
        kept = self._kept
        if self.block.ragged is not None and (ragged := self.block.ragged & kept).any():
            raise DataError(
                f"The fields in {self._place(int(ragged.argmax()))} do not match the "
                f"{len(self.table.headers)} columns, "
                "so its values cannot be told apart. A cell that contains the separator needs quotation "
                "marks. "
                "Correct the row, or leave it out with --exclude."
            )
        for slot, text in self._texts.items():
            if example := text.cells.example(text.unreadable & kept):
                fault = (
                    f"In {quote(self.table.headers[self.selection.measured[slot]])}, {example} is not a "
                    f"{text.numbers.kind}. "
                    "Correct it, leave its row out with --exclude, or declare it missing with "
                    f"{option('missing')}."
                )
                if self.plan or not any(topic == "guessed order" for topic, _ in text.format_signs):
                    raise DataError(fault)
                self.evidence.fault = self.evidence.fault or fault
            signs = {
                key: found
                for key, mask in text.row_signs.items()
                if (found := text.cells.example(mask & kept))
            }
            self.evidence.signs[slot] = text.format_signs | signs

    def _find_codes(self) -> None:
        codes = (
            self.plan.codes
            if self.plan
            else {slot: self._guess_codes(slot) for slot in range(len(self.numbers))}
        )
        for slot, values in codes.items():
            if values:
                coded = np.isin(self.numbers[slot].column.values, list(values))
                self.numbers[slot] = _without(self.numbers[slot], coded)
                self._drop("code", coded)

    def _guess_codes(self, slot: int) -> frozenset[float]:
        numbers = self.numbers[slot]
        if numbers.kind != "number":
            return frozenset()
        values = numbers.column.values
        unused = [mask for mask in (self.dropped, numbers.missing) if mask is not None]
        span = self.evidence.spans[slot] = span_of(values[~np.any(unused, axis=0)] if unused else values)
        codes = span.codes()
        self.evidence.verdicts |= {(slot, value, value in codes) for value in span.suspects}
        return codes


def weights_by_rule(x: Column, power: int) -> Column:
    with np.errstate(all="ignore"):  # an x of zero or less is refused by the screening
        return Column(np.where(x.values <= 0, -1, 1 / x.floats() ** power))


def _has_value(numbers: Numbers) -> Mask:
    present: Mask = ~np.isnan(numbers.column.values)
    return present if numbers.missing is None else present & ~numbers.missing


def _floats(numbers: Numbers) -> Floats:
    """For checking totals, which dates do not have."""
    if numbers.kind == "date":
        return np.full(len(numbers.column), np.nan)
    values = numbers.column.floats()
    return values if numbers.missing is None else np.where(numbers.missing, np.nan, values)


def _without(numbers: Numbers, mask: Mask) -> Numbers:
    return replace(numbers, missing=mask if numbers.missing is None else numbers.missing | mask)


def _numeric(markers: tuple[str, ...], column: Column) -> Floats:
    values = []
    for marker in markers:
        try:
            values.append(float(marker))
        except ValueError:
            continue
    return np.array(values, dtype=np.float64 if column.is_integer else column.values.dtype)
