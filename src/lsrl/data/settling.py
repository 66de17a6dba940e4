"""What the evidence of a whole pass settles, and what it leaves to be asked."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from lsrl.advice import RowSpan, option
from lsrl.data.request import Request
from lsrl.data.rows.evidence import Evidence, FileColumn, Plan
from lsrl.data.rows.filtering import exactly_spelt, require_matches
from lsrl.data.rows.questions import maybe_code, maybe_total
from lsrl.data.rows.totals import judge
from lsrl.data.selection import Selection
from lsrl.data.sources.opening import File
from lsrl.data.values import formats
from lsrl.data.values.same_level import lookalikes, respellings
from lsrl.exceptions import DataError


class Opened(NamedTuple):
    """What settling needs to know of a source."""

    selection: Selection
    request: Request
    files: Sequence[File]
    row_number: Callable[[int], int]


def settle(source: Opened, evidence: Evidence) -> tuple[Plan, bool]:
    """And whether every block guessed right."""
    strays = {} if source.request.is_lenient else _stray_units(evidence)
    readings = {}
    for column, signs in evidence.signs.items():
        for unit in strays.get(column, ()):
            del signs["unit", unit]
        readings[column] = formats.settle(signs, evidence.settings[column])
    for slot in range(len(source.selection.measured)) if len(source.files) > 1 else ():
        columns = [(file.name, (at, slot)) for at, file in enumerate(source.files) if (at, slot) in readings]
        formats.require_alike({name: (evidence.signs[at], evidence.settings[at]) for name, at in columns})
    codes, totals = _codes(source, evidence), _totals(source, evidence)
    pooled = {} if source.request.options.keep_spellings else evidence.spellings
    spellings = {at: respellings(counts) for at, counts in pooled.items()}
    slips = {at: lookalikes(counts, spellings[at]) for at, counts in pooled.items()}
    exact = exactly_spelt(evidence.matched, spellings)
    guessed_right = (
        not exact
        and not any(strays.values())
        and not any(spellings.values())
        and totals == evidence.taken_for_totals
        and all((value in codes[slot]) == taken for slot, value, taken in evidence.verdicts)
        and all(
            set(formats.seen(evidence.signs[column], "guessed " + topic)) <= {reading}
            for column, chosen in readings.items()
            for topic, reading in chosen.items()
        )
    )
    return Plan(readings, codes, totals, spellings, exact, slips, strays), guessed_right


def _stray_units(evidence: Evidence) -> dict[FileColumn, frozenset[str]]:
    return {at: formats.stray_units(evidence.signs[at], counts) for at, counts in evidence.units.items()}


def _codes(source: Opened, evidence: Evidence) -> dict[int, frozenset[float]]:
    codes = {slot: span.codes() for slot, span in evidence.spans.items()}
    for (slot, value), place in sorted(evidence.suspects.items()) if source.request.needs_y else ():
        span = evidence.spans[slot]
        if value in codes[slot]:
            is_open = value in span.prices
        else:
            is_open = (slot, value) in evidence.group_codes or value == span.unfamiliar_code()
        if is_open:
            raise maybe_code(source.selection.table.headers[source.selection.measured[slot]], value, place)
    return codes


def _totals(source: Opened, evidence: Evidence) -> frozenset[int]:
    found: frozenset[int] = frozenset()
    for part, ledger in evidence.ledgers.items():
        totals, doubts = judge(ledger)
        found |= totals
        if len(doubts) and not source.request.is_lenient:
            row = int(doubts["row"][0])
            if fault := evidence.words_for_values.get(row):
                raise DataError(fault)
            table = source.files[part].open(source.request) if part else source.selection.table
            raise maybe_total(table.place(source.row_number(row)), doubts["label"][0], len(doubts) - 1)
    return found


def require_sound(source: Opened, evidence: Evidence) -> None:
    if evidence.bad_cells:
        raise DataError(evidence.bad_cells.message(can_exclude=source.request.needs_y))
    for part, (row, example) in evidence.headings.items():
        if evidence.last_data.get(part, -1) > row:
            below = option("exclude", RowSpan(row, evidence.last_data[part]))
            raise DataError(
                t"{example} is not a number, nor is the rest of its row: another table may start there. "
                t"Leave out every row of one table, as with {below}, or, to fit them all together, that row "
                t"alone."
            )
    counts = (
        {reason: tally.count for reason, tally in evidence.left_out.items()}
        if source.request.exclude or source.request.where
        else {}
    )
    name = source.selection.table.name
    if counts.get("excluded", 0) < len(source.request.exclude):
        first = source.selection.table.first_row
        last = first + sum(evidence.counts.values()) - 1
        raise DataError(
            f"Cannot exclude a row that is not there: the rows of {name} run from {first} to {last}."
        )
    if source.request.where:
        is_empty = sum(counts.values()) >= sum(evidence.counts.values())
        require_matches(source.request.where, evidence, name, is_empty=is_empty)
