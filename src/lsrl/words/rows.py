"""Which rows: those that were used, and those that were not."""

from collections.abc import Sequence

from lsrl.advice import Message, option
from lsrl.analysis.analysis import Analysis
from lsrl.data.row_list import RowList
from lsrl.data.rows.filtering import filter_text
from lsrl.model.model import Model
from lsrl.words.numbers import counted, joined
from lsrl.words.reading import reading_sentences
from lsrl.words.values import labelled

_MOST_NAMED = 8
_REASONS = {
    "missing": "a value is missing",
    "code": "a code such as -999 stands for a missing value",
    "marker": "a category has a marker of a missing value, such as NA",
    "unreadable": "a cell cannot be read",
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


def left_out_sentence(reason: str, rows: RowList) -> Message:
    where = f": {rows_phrase(rows)}" if rows.rows else ""
    text = f"Left out {counted(rows.count, rows.word)} ({_REASONS.get(reason, reason)}){where}."
    if reason in ("code", "total"):
        return t"{text} If they are data, use {option(f'keep_{reason}s', True)}."
    if reason == "marker":
        return t"{text} If it is a level, as where NA means none, use {option('keep_markers', True)}."
    return text


def title(model: Model) -> str:
    xs = joined([labelled(x) for x in model.xs]) if len(model.xs) < 5 else f"{len(model.xs)} predictors"
    return f"{labelled(model.y)} against {xs}"


def provenance(analysis: Analysis) -> str:
    model, source, n = analysis.model, analysis.provenance, analysis.model.n
    if source is None:
        basis = {
            "summary": "summary numbers",
            "equation": "a given equation",
            "saved": "a saved model",
            "merged": "merged fits",
        }
        return f"From {basis[model.origin]}; " + (f"n = {n:,}." if n else "n was not given.")
    text = counted(n or 0, source.row_word)
    if source.name:
        text += f" of {source.name}"
    if source.where:
        text += f", where {filter_text(source.where)}"
    text += "."
    if source.chose_columns:
        text += (
            f" No columns were named, so x is the first ({model.xs[0].name}) and y the second "
            f"({model.y.name})."
        )
    return text + reading_sentences(source)
