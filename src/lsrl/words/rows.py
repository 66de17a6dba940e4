"""Which rows: those that were used, and those that were not."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePath

from lsrl.advice import option
from lsrl.data.rows.filtering import filter_text
from lsrl.data.source import RowList, Source
from lsrl.model.model import Model
from lsrl.words.numbers import counted, joined
from lsrl.words.reading import reading_sentences
from lsrl.words.values import labelled

_MOST_NAMED = 8
_REASONS = {
    "missing": "a value is missing",
    "code": "a code such as -999 stands for a missing value",
    "total": "a total, average or other summary of rows",
    "note": "a note or heading, not data",
    "blank": "blank",
    "excluded": "excluded as asked",
    "hidden": "hidden by a filter in the workbook",
    "where": "not selected by the filter",
    "zero weight": "the weight is 0",
    "unusable": "a value is infinite or has no log, or a weight is negative",
}


def rows_phrase(rows: RowList, names: Sequence[str | None] = ()) -> str:
    """Such as "row 4 (Utah)", or "rows 2, 5 and 17 more"."""
    shown = rows.rows[: _MOST_NAMED if rows.count > _MOST_NAMED + 1 else rows.count]
    items = []
    for at, row in enumerate(shown):
        name = names[at] if at < len(names) else None
        name = name[:37] + "..." if name and len(name) > 40 else name
        items.append(f"{row}{f' of {rows.files[at]}' if rows.files else ''}{f' ({name})' if name else ''}")
    if rows.count > len(shown):
        items.append(f"{rows.count - len(shown):,} more")
    return f"{rows.word}{'' if rows.count == 1 else 's'} {joined(items)}"


def row_word(model: Model) -> str:
    return model.source.selection.table.row_word if model.source else "row"


def left_out_sentence(reason: str, rows: RowList) -> str:
    where = f": {rows_phrase(rows)}" if rows.rows else ""
    text = f"Left out {counted(rows.count, rows.word)} ({_REASONS.get(reason, reason)}){where}."
    if reason in ("code", "total"):
        return text + " If they are data, use " + option(f"keep_{reason}s", True) + "."
    return text


def title(model: Model) -> str:
    xs = joined([labelled(x) for x in model.xs]) if len(model.xs) < 5 else f"{len(model.xs)} predictors"
    return f"{labelled(model.y)} against {xs}"


def provenance(model: Model) -> str:
    source, n = model.source, model.n
    if source is None:
        basis = {
            "summary": "summary numbers",
            "equation": "a given equation",
            "saved": "a saved model",
            "merged": "merged fits",
        }
        return f"From {basis.get(model.origin, 'a stream')}; " + (f"n = {n:,}." if n else "n was not given.")
    name = f"{len(source.files):,} files" if len(source.files) > 1 else source.selection.table.name
    if len(source.files) == 1:  # a report is sent to others, who need not know the sender's folders
        name = name.replace(source.files[0].name, PurePath(source.files[0].name).name, 1)
    text = (
        f"{counted(n or 0, row_word(model))}{f' of {name}' if source.files else ''}{_filter(model, source)}."
    )
    if source.chose_columns and source.selection.fitted[0] < source.selection.fitted[1]:
        text += (
            f" No columns were named, so x is the first ({model.xs[0].name}) and y the second "
            f"({model.y.name})."
        )
    return text + reading_sentences(source)


def _filter(model: Model, source: Source) -> str:
    selection = source.selection
    where = {selection.table.headers[index]: values for index, values in selection.where.items()}
    if model.group is not None:
        keys = ("" if key is None else str(key) for key in model.group.row(0))
        where |= {selection.table.headers[index]: (key,) for index, key in zip(selection.by, keys)}
    return f", where {filter_text(where)}" if where else ""
