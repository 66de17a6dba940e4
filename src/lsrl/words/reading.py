"""How the fitted columns were read, wherever that was a choice, and which files were passed over."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from lsrl.advice import READER, option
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
# For each topic that lists cells: how a pair is worded, and what surrounds the list.
_LISTS = {
    "pooled": ("{!r} as {!r}", "with {}"),
    "lookalike": ("{!r} apart from {!r}", "with {}, which may be a slip"),
    "labelled": ("{} ({})", "by its numbers, though they have labels: {}"),
}


def reading_record(source: Provenance | None) -> dict[str, Any]:
    choices = source.choices if source else {}
    ways = {header: _ways(made) for header, made in choices.items()}
    return {
        "read_as": {header: joined(phrases) for header, phrases in ways.items() if phrases},
        "skipped_files": list(source.skipped_files) if source else [],
    }


def _ways(made: Sequence[tuple[str, str]]) -> list[str]:
    phrases = [_WAYS[way] for way in _WAYS if way in made]
    for topic, way in dict.fromkeys(made):
        if topic == "letter":
            phrases.append(f"as numbers, with {way} as their unit")
    for listed, (pair, frame) in _LISTS.items():
        pairs = [pair.format(*way.split("\0")) for topic, way in dict.fromkeys(made) if topic == listed]
        if pairs:
            phrases.append(frame.format(_first_few(pairs)))
    return phrases


def _first_few(items: list[str]) -> str:
    if len(items) > _MOST_NAMED:
        items = [*items[:_MOST_NAMED], f"{len(items) - _MOST_NAMED:,} more"]
    return joined(items)


def reading_sentences(source: Provenance) -> str:
    """Each after a space, to follow the sentence that names the source."""
    record, text = reading_record(source), ""
    if record["read_as"]:
        text += " Read " + "; ".join(f"{header} {way}" for header, way in record["read_as"].items()) + "."
    if any(topic == "pooled" for made in source.choices.values() for topic, _ in made):
        text += READER(t" If those are different levels, use {option('keep_spellings')}.")
    if skipped := [PurePath(name).name for name in record["skipped_files"]]:
        text += f" Skipped {_first_few(skipped)} in the folder."
    return text
