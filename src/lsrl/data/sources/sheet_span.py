"""How far an xlsx sheet reaches, found without loading it.

One stray cell far from the rest makes a small sheet vast, since loading fills in the gap.
"""

from __future__ import annotations

import re
import zipfile
from collections.abc import Iterable
from functools import partial
from itertools import chain

from lsrl.data.sources.xlsx import column_number
from lsrl.errors import DataError

_CHUNK_BYTES = 16 << 20
_STATED_END = re.compile(rb'dimension ref="[^":]*:([A-Z]{1,3})([0-9]{1,9})"')
# A cell that is only formatted closes its own tag, and is not loaded.
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,9})"[^<>/]*>')


def check_span(height: int, width: int, most: int, name: str) -> None:
    if height * width > most:
        raise DataError(
            f"The cells of {name} span {height:,} rows and {width:,} columns, and the limit is {most:,} "
            "cells. Delete any stray cells far from the table, or copy the table to a new sheet."
        )


def span_of_xml(chunks: Iterable[bytes]) -> tuple[int, int]:
    columns, height = {b"A"}, 0
    for chunk in chunks:
        for cell in _FILLED_CELL.finditer(chunk):
            columns.add(cell[1])
            height = max(height, int(cell[2]))
    return height, max(map(column_number, columns))


def check_stated_span(archive: zipfile.ZipFile, part: str, most: int, name: str) -> None:
    """The span that a sheet states counts formatted cells too, so it can only clear the sheet."""
    with archive.open(part) as stream:
        stated = _STATED_END.search(start := stream.read(4096))
        if stated and int(stated[2]) * column_number(stated[1]) > most:
            rest = iter(partial(stream.read, _CHUNK_BYTES), b"")
            check_span(*span_of_xml(chain([start], rest)), most, name)
