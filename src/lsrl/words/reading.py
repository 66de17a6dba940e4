"""How the fitted columns were read, wherever that was a choice, and which files were passed over."""

from pathlib import PurePath
from typing import Any

from lsrl.analysis.analysis import Provenance
from lsrl.words.numbers import joined

_MOST_NAMED = 8
_WAYS = {
    ("decimal", "comma"): "with a decimal comma",
    ("decimal", "point"): "with a decimal point",
    ("grouping", ","): "with commas between thousands",
    ("grouping", "."): "with points between thousands",
    ("order", "dmy"): "day first",
    ("order", "mdy"): "month first",
    ("order", "ymd"): "year first",
    ("century", ""): "with two-digit years from 1950 to 2049",
    ("compact", ""): "as dates",
    ("clock", "hh:mm"): "as hours:minutes",
    ("clock", "mm:ss"): "as minutes:seconds",
    ("scale", "multiples"): "with K, M and B as thousands, millions and billions",
    ("unit", "%"): "as percentages (13% is 13)",
    ("category", ""): "as a category",
    ("zone", ""): "by the clock of its own time zone",
}


def reading_record(source: Provenance | None) -> dict[str, Any]:
    choices = source.choices if source else {}
    ways = {header: [_WAYS[way] for way in _WAYS if way in made] for header, made in choices.items()}
    return {
        "read_as": {header: joined(phrases) for header, phrases in ways.items() if phrases},
        "skipped_files": list(source.skipped_files) if source else [],
    }


def reading_sentences(source: Provenance) -> str:
    """Each after a space, to follow the sentence that names the source."""
    record, text = reading_record(source), ""
    if record["read_as"]:
        text += " Read " + "; ".join(f"{header} {way}" for header, way in record["read_as"].items()) + "."
    if skipped := [PurePath(name).name for name in record["skipped_files"]]:
        more = [f"{len(skipped) - _MOST_NAMED:,} more"] * (len(skipped) > _MOST_NAMED)
        text += f" Skipped {joined(skipped[:_MOST_NAMED] + more)} in the folder."
    return text
