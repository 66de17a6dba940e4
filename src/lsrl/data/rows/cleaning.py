"""Turns one block into numbers, and gives every row that is not used its reason."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from lsrl.advice import RowSpan
from lsrl.core.column import Column, Floats, Ints, Mask
from lsrl.core.rows import Rows
from lsrl.data.batch import PART_BITS, Batch
from lsrl.data.naming import quote
from lsrl.data.request import Request
from lsrl.data.rows.bad_cells import MOST_QUOTED, BadCell, BadCells, block_below
from lsrl.data.rows.codes import codes_of_a_group, span_of
from lsrl.data.rows.evidence import MOST_ROWS_LISTED, Evidence, Plan
from lsrl.data.rows.filtering import unselected
from lsrl.data.rows.ledger import UNNAMED, block_ledger
from lsrl.data.rows.questions import hidden_rows, never_calculated, ragged_row
from lsrl.data.rows.summary_labels import blank_rows, labelled_rows
from lsrl.data.rows.totals import judge, pivot_rows
from lsrl.data.selection import MOST_CATEGORIES, Selection
from lsrl.data.table import Block
from lsrl.data.values.block_reader import BlockReader, setting_of
from lsrl.data.values.cells import Numbers, is_text, subset
from lsrl.data.values.labels import labels_of
from lsrl.data.values.same_level import MOST_SPELLINGS
from lsrl.data.weights import weights_by_rule
lazy from lsrl.data.layout.notes import find_notes
lazy from lsrl.data.values.categories import category_of, label_counts, marked_rows

_MOST_COLUMNS_SEARCHED = 60
_NO_VALUE = ("missing", "code", "marker", "unreadable")
_TEXT_TYPES = ("String", "Categorical", "Enum")


def _has_few_values(cells: Sequence[Any]) -> bool:
    return len(set(map(str, cells))) <= min(MOST_CATEGORIES, len(cells) / 3)


class Cleaning:
    """The rules run in order, and a row keeps the first reason that it is given."""

    def __init__(
        self, block: Block, selection: Selection, request: Request, plan: Plan | None, part: int
    ) -> None:
        self.block, self.selection, self.request, self.plan, self.part = block, selection, request, plan, part
        self.table = selection.table
        self._file = part if self.table.is_file else 0
        self._reader = BlockReader(block, selection, request, plan, self._file)
        self.evidence = Evidence(counts={part: block.count})
        self.reasons: dict[str, Mask] = {}
        self.dropped: Mask | None = None
        self._first_id = block.first_row + (part << PART_BITS)

        self._categories: dict[int, Numbers] = {}
        if plan:
            self._respell(plan)
        self._drop_ids("excluded", request.exclude)
        unwanted = [
            unselected(self.block.columns[index], at, wanted, plan, self.evidence)
            for at, (index, wanted) in enumerate(selection.where.items())
        ]
        self._unwanted = np.any(unwanted, axis=0) if unwanted else None
        if self.table.hidden:
            self._drop_hidden()
        heeded = None if self.dropped is None else self.kept
        used = None if heeded is None and not unwanted else self._used
        if not plan:
            self._count_spellings(used)
        self.numbers = [self._reader.read(slot, heeded, used) for slot in range(len(selection.measured))]
        if self.table.is_printed:
            self._refuse_formulas()
            self._find_notes()
        if self.table.may_hold_totals and self.numbers:
            self._find_totals()
        self._drop("where", self._unwanted)
        if self._reader.texts or block.ragged is not None:
            self._find_bad_cells()
        for slot in range(len(self.numbers)) if self.table.is_file else self._reader.signs:
            self.evidence.signs[self._file, slot] = self._reader.signs.get(slot, {})
            self.evidence.settings[self._file, slot] = setting_of(selection, slot, request)
        if self.table.is_file and not request.options.keep_codes:
            self._find_codes()

    def batch(self) -> Batch:
        """The rows that are used. NaN is left for the screening."""
        for numbers in self.fitted:
            self._drop("missing", numbers.missing)
        for index in self.selection.categories:
            if not self.request.options.keep_markers and self.table.declared_levels(index) is None:
                self._drop("marker", marked_rows(self._category(index)))
        rows = self._rows()
        whole = Batch(rows, range(self.block.count), self.block, self.selection, self.part)
        if self.dropped is None:
            return whole
        for reason, mask in self.reasons.items():
            if reason:
                self.evidence.leave_out(reason, whole.tally(mask))
        dropped = tuple((reason, mask) for reason, mask in self.reasons.items() if reason in _NO_VALUE)
        return Batch(rows, whole.places, self.block, self.selection, self.part, self.dropped, dropped)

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
        if index not in self._categories:
            self._categories[index] = category_of(self.block.columns[index], self.request.options.missing)
        return self._categories[index]

    def _respell(self, plan: Plan) -> None:
        columns = dict(self.block.columns)
        for at, index in enumerate(self.selection.labelled):
            if respelt := plan.spellings.get(at):
                columns[index] = labels_of(columns[index]).cast(str).replace(respelt)
        self.block = replace(self.block, columns=columns)

    def _count_spellings(self, used: Mask | None) -> None:
        for at, index in enumerate(self.selection.labelled):
            raw = self.block.columns[index]
            if not is_text(raw) or self.table.declared_levels(index) is not None:
                continue
            # That there are too many to pool often shows in the first rows, which saves counting the rest.
            first = category_of(subset(raw, slice(4 * MOST_SPELLINGS))).column.levels or ()
            if len(first) > MOST_SPELLINGS:
                counts = Counter(first)
            else:
                counts = label_counts(self._category(index), None if index in self.selection.where else used)
            self.evidence.spellings[at] = Counter(dict(counts.most_common(MOST_SPELLINGS + 1)))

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

    @property
    def _used(self) -> Mask:
        return self.kept if self._unwanted is None else self.kept & ~self._unwanted

    def _among(self, rows: Collection[int]) -> Mask:
        return self._mask(np.fromiter(rows, np.int64) - self.block.first_row) & self._used

    def _drop_hidden(self) -> None:
        hidden, choice = self._among(self.table.hidden), self.request.options.hidden
        if choice is None and self.request.needs_y and hidden.any():
            raise hidden_rows(int(hidden.sum()), self._first(hidden))
        self._drop("hidden", hidden if choice == "skip" else None)

    def _refuse_formulas(self) -> None:
        for index in self.table.uncalculated.keys() & {*self.selection.fitted, *self.selection.by}:
            if (rows := self._among(self.table.uncalculated[index])).any():
                raise never_calculated(self.table.headers[index], self._first(rows))

    def _first(self, rows: Mask) -> str:
        return self._reader.place(int(rows.argmax()))

    def _drop_ids(self, reason: str, ids: Collection[int]) -> None:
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
            # Where the first column's labels start so, as in # 7, it marks no comment.
            and sum(cell[:1] == "#" for cell in self.table.head(0)) * 2 <= len(self.table.head(0))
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
        # A row among the data that has some of its values, and no words for the rest, only has a gap.
        has_only_gaps = complete[-1] and not self._reader.texts and np.any(has_value, axis=0).all()
        if (complete.all() or has_only_gaps) and (self.block.ragged is None or not self.block.ragged.any()):
            return
        notes = find_notes(self.block, self.selection, self._reader.texts, has_value)
        is_first = self.block.first_row == self.table.first_row
        for position in notes.headings.tolist():
            if self.kept[position] and (not is_first or complete[:position].any()):
                example = quote(self.block.columns[self.selection.measured[0]][position])
                example += f" ({self._reader.place(position)})"
                self.evidence.headings[self.part] = (self.block.first_row + position, example)
                break
        self._drop("", notes.blank & (np.arange(self.block.count) > last))
        self._drop("blank", notes.blank)
        self._drop("note", notes.note)

    def _find_totals(self) -> None:
        if self.plan:
            self._drop_ids("total", self.plan.totals)
            return
        # A total adds up excluded and unselected rows too.
        notes, nothing = self.reasons.get("note"), np.broadcast_to(np.nan, self.block.count)
        figures = [each if notes is None else each.without(notes) for each in self.numbers]
        columns = [nothing if each.kind == "date" else each.floats() for each in figures]
        words = labelled_rows(
            [text.words for text in self._reader.texts.values() if text.unreadable.any()], []
        )
        seeks = not self.request.options.keep_totals
        labels = self._labels(columns) | words if seeks else words
        ledger = self.evidence.ledgers[self.part] = block_ledger(
            columns, labels, self._first_id, finds_unnamed=seeks
        )
        if not len(claims := ledger.claims):
            return
        positions = claims["row"] - self._first_id
        claims["is_text"] = np.isin(positions, list(words))
        is_complete = ~np.any([each.gaps[positions] for each in self.numbers], axis=0)
        claims["is_used"] = self._used[positions] & (is_complete | claims["is_text"])
        if not self.table.is_large and len(sums := positions[np.char.endswith(claims["word"], "total")]):
            ledger.known.update(self._first_id + at for at in pivot_rows(columns, int(sums[-1])))
        # What is in doubt will be either asked about or, given the other blocks, borne out.
        totals, doubts = judge(ledger)
        for row in doubts["row"][doubts["is_text"]].tolist()[:MOST_ROWS_LISTED]:
            cells = BadCells(1, self._bad_cells_at(row - self._first_id)[:1])
            self.evidence.words_for_values[row] = cells.message(can_exclude=self.request.needs_y)
        self.evidence.taken_for_totals = {*totals, *doubts["row"][doubts["word"] != UNNAMED].tolist()}
        self._drop_ids("total", self.evidence.taken_for_totals)

    def _labels(self, figures: list[Floats]) -> dict[int, str]:
        chosen = self.selection
        columns = {
            at: raw for at, raw in self.block.columns.items() if str(raw.dtype).startswith(_TEXT_TYPES)
        }
        usual = [columns[at].cast(str) for at in chosen.total_labels if at in columns]
        rest = sorted(columns.keys() - {*chosen.measured, *chosen.where, *chosen.total_labels})
        found = labelled_rows(usual, [columns[at].cast(str) for at in rest[:_MOST_COLUMNS_SEARCHED]])
        return dict.fromkeys(blank_rows(usual[0], figures) if usual else (), "") | found

    def _find_bad_cells(self) -> None:
        kept = self.kept
        if self.block.ragged is not None and (ragged := self.block.ragged & kept).any():
            raise ragged_row(self._first(ragged), len(self.table.headers), can_exclude=self.request.needs_y)
        if self._reader.texts and not self.request.is_lenient:
            self._drop_bad_cells(kept & np.any([each.bad for each in self._reader.texts.values()], axis=0))
        kept = self.kept
        for slot, text in self._reader.texts.items():
            units = self.evidence.units[self._file, slot] = Counter[str]()
            for (topic, value), mask in text.row_signs.items():
                if example := text.cells.example(mask & kept):
                    self._reader.signs[slot][topic, value] = example
                    if topic == "unit":
                        units[value] = int(np.count_nonzero(mask & kept))

    def _drop_bad_cells(self, bad: Mask) -> None:
        if not bad.any():
            return
        sound = self.kept & ~np.any([numbers.gaps for numbers in self.numbers], axis=0)
        blank = self.reasons.get("blank", np.zeros_like(bad)) | self.reasons.get("", False)
        ends = None if self.table.is_large or not self.request.needs_y else block_below(bad, blank, sound)
        workings = RowSpan(*(self.block.first_row + end for end in ends)) if ends else None
        self._drop("unreadable", bad)
        # To skip the bad cells of workings would leave their other figures in the fit.
        leaves_workings = ends is not None and sound[ends[0] :].any()
        if leaves_workings or not self.request.options.skip_bad_cells:
            first = [self._bad_cells_at(at)[0] for at in np.flatnonzero(bad)[:MOST_QUOTED].tolist()]
            self.evidence.bad_cells = BadCells(int(bad.sum()), tuple(first), workings)

    def _bad_cells_at(self, position: int) -> tuple[BadCell, ...]:
        found = []
        for slot, text in self._reader.texts.items():
            if not text.bad[position]:
                continue
            index = self.selection.measured[slot]
            wanted = text.numbers.kind if text.unreadable[position] else "plain number, as the others are"
            may_be_category = index in self.selection.xs and _has_few_values(self.table.head(index))
            example = text.cells.quoted(position)
            found.append(BadCell(self.table.headers[index], example, wanted, may_be_category))
        return tuple(found)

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

    def _ends(self, slot: int) -> Floats | None:
        """A column's least and greatest values, if the search for totals has found them."""
        ledger = self.evidence.ledgers.get(self.part)
        return ledger.runs[3:, 0, slot] if ledger and not len(ledger.claims) else None

    def _guess_codes(self, slot: int) -> frozenset[float]:
        numbers = self.numbers[slot]
        if numbers.kind != "number":
            return frozenset()
        values = numbers.column.values
        unused = [mask for mask in (self.dropped, numbers.missing) if mask is not None]
        used = ~np.any(unused, axis=0) if unused else slice(None)
        span = self.evidence.spans[slot] = span_of(values[used], None if unused else self._ends(slot))
        codes, suspects = span.codes(), set(span.suspects)
        if self.selection.by and min([span.low, *suspects - codes]) <= -99:
            keys = [labels_of(self.block.columns[at]) for at in self.selection.by]
            hidden = codes_of_a_group(np.where(self.kept & ~numbers.gaps, values, np.nan), keys)
            self.evidence.group_codes |= {(slot, value) for value in hidden}
            suspects |= hidden
        for value in suspects | span.lowest.keys():
            self.evidence.suspects[slot, value] = self._first(self.kept & (values == value))
        self.evidence.verdicts |= {(slot, value, value in codes) for value in span.suspects}
        return codes
