"""What a pass learns about a source. Like the sums, it merges, so blocks can be read anywhere."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from lsrl.advice import Message
from lsrl.data.rows.bad_cells import BadCells
from lsrl.data.rows.codes import LowValues
from lsrl.data.rows.ledger import Ledger
from lsrl.data.values.formats import Setting

MOST_ROWS_LISTED = 100
FileColumn = tuple[int, int]
"""A file's number and a slot. The partitions of a frame are all one file."""


@dataclass(frozen=True, slots=True)
class Tally:
    count: int
    rows: tuple[int, ...]
    """The first of them."""

    def merge(self, other: Tally) -> Tally:
        return Tally(self.count + other.count, tuple(sorted(self.rows + other.rows)[:MOST_ROWS_LISTED]))


@dataclass(frozen=True, slots=True)
class Plan:
    """Readings that a whole pass has settled. Without one, each block goes by what it can see."""

    readings: Mapping[FileColumn, Mapping[str, str]]
    codes: Mapping[int, frozenset[float]]
    totals: frozenset[int]
    spellings: Mapping[int, Mapping[str, str]]
    """For each column of labels, the spellings that stand for another."""
    exact: frozenset[tuple[int, str]]
    """The values of `where` that name one level, and come near to naming another."""
    lookalikes: Mapping[int, Mapping[str, str]]
    """For each column of labels, the rare levels that may be slips for another."""
    stray_units: Mapping[FileColumn, frozenset[str]]
    """Those of a few cells among plain numbers."""


@dataclass(slots=True)
class Evidence:
    """Columns go by their slot: the predictors, y, then the weights."""

    counts: dict[int, int] = field(default_factory=dict)
    """The rows read from each part."""
    left_out: dict[str, Tally] = field(default_factory=dict)
    signs: dict[FileColumn, dict[tuple[str, str], str]] = field(default_factory=dict)
    settings: dict[FileColumn, Setting] = field(default_factory=dict)
    spans: dict[int, LowValues] = field(default_factory=dict)
    verdicts: set[tuple[int, float, bool]] = field(default_factory=set)
    """The suspect values that a block met, and whether it took them for codes."""
    suspects: dict[tuple[int, float], str] = field(default_factory=dict)
    """Where each was first met."""
    group_codes: set[tuple[int, float]] = field(default_factory=set)
    ledgers: dict[int, Ledger] = field(default_factory=dict)
    """One for each part."""
    taken_for_totals: set[int] = field(default_factory=set)
    words_for_values: dict[int, Message | None] = field(default_factory=dict)
    """By row: the error, should it prove to be no total."""
    bad_cells: BadCells | None = None
    units: dict[FileColumn, Counter[str]] = field(default_factory=dict)
    """How many cells of text have each unit, or none."""
    values_seen: dict[str, None] = field(default_factory=dict)
    """A few from the columns that `where` filters, for when nothing matches."""
    values_found: set[str] = field(default_factory=set)
    """Those that `where` asks for and some row has."""
    spellings: dict[int, Counter[str]] = field(default_factory=dict)
    """The labels in each column of `where`, of the categories and of `by`, in that order."""
    matched: dict[tuple[int, str], set[str]] = field(default_factory=dict)
    """For each column and value of `where`, the labels that it could mean."""
    last_data: dict[int, int] = field(default_factory=dict)
    headings: dict[int, tuple[int, str]] = field(default_factory=dict)
    """In each part, the last row of words where values belong: an error if data lies on both sides."""

    def leave_out(self, reason: str, tally: Tally) -> None:
        self.left_out[reason] = self.left_out[reason].merge(tally) if reason in self.left_out else tally

    def absorb(self, later: Evidence) -> Evidence:
        for part, count in later.counts.items():
            self.counts[part] = self.counts.get(part, 0) + count
        for reason, tally in later.left_out.items():
            self.leave_out(reason, tally)
        for column, signs in later.signs.items():
            mine = self.signs.setdefault(column, {})
            mine |= {key: example for key, example in signs.items() if key not in mine}
        for slot, span in later.spans.items():
            self.spans[slot] = self.spans[slot].merge(span) if slot in self.spans else span
        for part, ledger in later.ledgers.items():
            self.ledgers[part] = self.ledgers[part].merge(ledger) if part in self.ledgers else ledger
        for at, seen in later.spellings.items():
            self.spellings[at] = self.spellings.get(at, Counter()) + seen
        for column, units in later.units.items():
            self.units[column] = self.units.get(column, Counter()) + units
        for key, labels in later.matched.items():
            self.matched[key] = self.matched.get(key, set()) | labels
        self.settings |= later.settings
        self.suspects = later.suspects | self.suspects
        self.group_codes |= later.group_codes
        self.words_for_values |= later.words_for_values
        self.verdicts |= later.verdicts
        self.taken_for_totals |= later.taken_for_totals
        if later.bad_cells:
            self.bad_cells = self.bad_cells.merge(later.bad_cells) if self.bad_cells else later.bad_cells
        self.values_seen = self.values_seen or later.values_seen
        self.values_found |= later.values_found
        self.last_data |= later.last_data
        self.headings = later.headings | self.headings
        return self
