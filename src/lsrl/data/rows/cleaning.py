"""Turns one block into numbers, and gives every row that is not used its reason."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from lsrl.advice import option
from lsrl.core.column import Column, Ints, Mask
from lsrl.core.rows import Rows
from lsrl.data.batch import PART_BITS, Batch
from lsrl.data.naming import quote
from lsrl.data.request import Request
from lsrl.data.rows.codes import span_of
from lsrl.data.rows.evidence import Evidence, Plan
from lsrl.data.rows.filtering import matches
from lsrl.data.rows.summary_rows import summary_rows
from lsrl.data.rows.totals import block_ledger
from lsrl.data.selection import Selection
from lsrl.data.table import Block
from lsrl.data.values.block_reader import BlockReader
from lsrl.data.values.cells import Numbers
from lsrl.data.values.labels import labels_of
from lsrl.data.values.same_level import MOST_SPELLINGS
from lsrl.data.weights import weights_by_rule
from lsrl.errors import DataError


class Cleaning:
    """The rules run in order, and a row keeps the first reason that it is given."""

    def __init__(
        self, block: Block, selection: Selection, request: Request, plan: Plan | None, part: int
    ) -> None:
        self.block, self.selection, self.request, self.plan, self.part = block, selection, request, plan, part
        self.table = selection.table
        self._reader = BlockReader(block, selection, request, plan)
        self.evidence = Evidence(counts={part: block.count}, signs=self._reader.signs)
        self.reasons: dict[str, Mask] = {}
        self.dropped: Mask | None = None
        self._first_id = block.first_row + (part << PART_BITS)

        if self.table.is_printed:
            self._unify_spellings()
        self._drop_ids("excluded", request.exclude)
        heeded = None if self.dropped is None else self.kept
        self.numbers = [self._reader.read(slot, heeded) for slot in range(len(selection.measured))]
        if self.table.is_printed:
            self._find_notes()
        if self.table.may_hold_totals and not request.options.keep_totals and selection.total_labels:
            self._find_totals()
        for at, (index, wanted) in enumerate(selection.where.items()):
            self._filter(at, index, wanted)
        if self._reader.texts or block.ragged is not None:
            self._refuse_bad_cells()
        if self.table.is_file and not request.options.keep_codes:
            self._find_codes()

    def batch(self) -> Batch:
        """The rows that are used. NaN is left for the screening."""
        for numbers in self.fitted:
            self._drop("missing", numbers.missing)
        rows = self._rows()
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

    @cached_property
    def fitted(self) -> list[Numbers]:
        """The predictors, y and the weights. `numbers` has these without the categories."""
        selection, numbers = self.selection, iter(self.numbers)
        return [
            self._category(index)
            if at < len(selection.xs) and index in selection.categories
            else next(numbers)
            for at, index in enumerate(selection.fitted)
        ]

    def _category(self, index: int) -> Numbers:
        from lsrl.data.values.categories import category_of

        head = self.table.head(index) if self.table.is_printed else None
        return category_of(self.block.columns[index], self.request.options.missing, head)

    def _unify_spellings(self) -> None:
        selection, columns = self.selection, dict(self.block.columns)
        for at, index in enumerate([*selection.where, *selection.categories, *selection.by]):
            if self.plan:
                if respelt := self.plan.spellings.get(at):
                    columns[index] = labels_of(columns[index]).cast(str).replace(respelt)
            elif (raw := columns[index]).dtype.to_python() is str:
                is_few = raw.head(4 * MOST_SPELLINGS).n_unique() <= MOST_SPELLINGS
                seen = (raw if is_few else raw.head(4 * MOST_SPELLINGS)).unique(maintain_order=True)
                self.evidence.spellings[at] = dict.fromkeys(
                    labels_of(seen).drop_nulls().head(MOST_SPELLINGS + 1)
                )
        self.block = replace(self.block, columns=columns)

    def _rows(self) -> Rows:
        columns, count = [numbers.column for numbers in self.fitted], len(self.selection.xs)
        weights = None if self.selection.weights is None else columns[-1]
        if power := self.selection.weight_power:
            weights = weights_by_rule(columns[0] if weights is None else weights, power)
        y = Column(np.full(self.block.count, np.nan)) if self.selection.y is None else columns[count]
        return Rows(columns[:count], y, weights)

    def _drop(self, reason: str, mask: Mask | None) -> None:
        """An empty reason is for what is not a row of the table at all."""
        if mask is not None and (mask := mask if self.dropped is None else mask & ~self.dropped).any():
            self.reasons[reason] = self.reasons[reason] | mask if reason in self.reasons else mask
            self.dropped = mask if self.dropped is None else self.dropped | mask

    @property
    def kept(self) -> Mask:
        return np.ones(self.block.count, bool) if self.dropped is None else ~self.dropped

    def _drop_ids(self, reason: str, ids: frozenset[int]) -> None:
        if ids:
            self._drop(reason, self._mask(np.fromiter(ids, np.int64) - self._first_id))

    def _mask(self, positions: Ints) -> Mask:
        mask = np.zeros(self.block.count, bool)
        mask[positions[(positions >= 0) & (positions < self.block.count)]] = True
        return mask

    def _find_notes(self) -> None:
        first = self.block.columns.get(0)
        if (
            first is not None
            and first.dtype.to_python() is str
            and (is_comment := first.str.starts_with("# ")).any()
        ):
            self._drop("note", is_comment.fill_null(False).to_numpy())
        has_gaps = any(self.block.columns[index].has_nulls() for index in self.selection.measured)
        if not (has_gaps or self._reader.texts or self.block.ragged is not None):
            self.evidence.last_data[self.part] = self.block.first_row + self.block.count - 1
            return
        if not self.numbers:  # new cases of a model that has only categories
            return
        has_value = [~numbers.gaps for numbers in self.numbers]
        complete = np.all(has_value, axis=0) & self.kept
        if complete.any():
            last = self.block.count - 1 - int(complete[::-1].argmax())
            self.evidence.last_data[self.part] = self.block.first_row + last
        else:
            last = -1
        if complete.all() and (self.block.ragged is None or not self.block.ragged.any()):
            return
        from lsrl.data.layout.notes import find_notes

        notes = find_notes(self.block, self.selection, self._reader.texts, has_value)
        is_first = self.block.first_row == self.table.first_row
        for position in notes.headings.tolist():
            if self.kept[position] and (not is_first or complete[:position].any()):
                example = self._reader.texts[0].cells.example(np.arange(self.block.count) == position)
                self.evidence.headings[self.part] = (self.block.first_row + position, str(example))
                break
        self._drop("", notes.blank & (np.arange(self.block.count) > last))
        self._drop("blank", notes.blank)
        self._drop("note", notes.note)
        self._drop("total", notes.summary)

    def _find_totals(self) -> None:
        columns = (self.block.columns[index] for index in self.selection.total_labels)
        labels = [column.cast(str) for column in columns if not column.dtype.is_numeric()]
        if summaries := summary_rows(labels, self._figures(), is_whole=not self.table.is_large):
            self._drop("total", self._mask(np.array(summaries)))
        if self.plan:
            self._drop_ids("total", self.plan.totals)
            return
        ledger = block_ledger(
            labels, self._figures(), lambda: self._reader.witnesses(self.kept), self._first_id
        )
        self.evidence.ledgers[self.part] = ledger
        # A long file's total is not borne out by its last block alone.
        taken = frozenset(claim.row for claim in ledger.claims) if self.table.is_large else ledger.borne_out()
        self.evidence.taken_for_totals = set(taken)
        self._drop_ids("total", taken)

    def _figures(self) -> list[Numbers]:
        """What a total would add up: excluded rows too, but not notes or other summaries."""
        others = [self.reasons[reason] for reason in ("note", "total") if reason in self.reasons]
        return [each.without(np.any(others, axis=0)) for each in self.numbers] if others else self.numbers

    def _filter(self, at: int, index: int, wanted: Sequence[str]) -> None:
        labels = labels_of(self.block.columns[index])
        found = {value: matches(labels, value) for value in wanted}
        for value, mask in found.items() if labels.dtype.to_python() is str else ():
            if self.plan and (at, value) in self.plan.exact:
                found[value] = (
                    (labels == self.plan.spellings.get(at, {}).get(value, value)).fill_null(False).to_numpy()
                )
            self.evidence.matched[at, value] = set(labels.filter(mask).drop_nulls().unique().cast(str))
        self._drop("where", ~np.any(list(found.values()), axis=0))
        self.evidence.values_found |= {value for value, mask in found.items() if mask.any()}
        seen = labels.head(1000).drop_nulls().unique(maintain_order=True).head(20)
        self.evidence.values_seen |= dict.fromkeys(map(str, seen))

    def _refuse_bad_cells(self) -> None:
        kept = self.kept
        if self.block.ragged is not None and (ragged := self.block.ragged & kept).any():
            raise DataError(
                f"The fields in {self._reader.place(int(ragged.argmax()))} do not match the "
                f"{len(self.table.headers)} columns, so its values cannot be told apart. A cell that "
                "contains the separator needs quotation marks. Correct the "
                "row" + (", or leave it out with " + option("exclude") if self.request.needs_y else "") + "."
            )
        for slot, text in self._reader.texts.items():
            if not self.request.is_lenient and (example := text.cells.example(text.unreadable & kept)):
                header = self.table.headers[self.selection.measured[slot]]
                fault = _bad_cell(header, example, text.numbers.kind, can_exclude=self.request.needs_y)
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
                self.numbers[slot] = self.numbers[slot].without(coded)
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


def _bad_cell(header: str, example: str, kind: str, *, can_exclude: bool) -> str:
    is_censored = example[1] in "<>≤≥"
    bias = " It lies beyond a limit of measurement, and leaving such rows out can bias the line."
    exclusion = " leave its row out with " + option("exclude") + "," if can_exclude else ""
    return (
        f"In {quote(header)}, {example} is not a {kind}.{bias * (is_censored and can_exclude)} "
        f"Correct it," + exclusion + " or declare it missing with " + option("missing") + "."
    )
