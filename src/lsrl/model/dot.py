"""The dot of a formula, which stands for every column that has no other part in the fit."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from lsrl.data.naming import matching, unknown
from lsrl.data.request import Request
from lsrl.data.selection import saved_row_numbers
from lsrl.data.sources.opening import files_of, listed_if_files, table_of, tables_among
from lsrl.data.table import Table
from lsrl.data.values.cells import library_of
from lsrl.model.formula import formula_text, names_in, parse


def spelt_out(formula: str, data: Any, request: Request, taken: Collection[str]) -> tuple[str, Any]:
    """The formula with its columns named; and the data, in a form that can be opened once more."""
    written = names_in(formula)
    y = written[0]
    data, table = _opened(data, replace(request, y=y))
    spellings = {}
    for name in written:
        if not (found := matching(name, table.headers)):
            raise unknown("column", name, table.headers, table.name)
        spellings[found[0]] = name
    idle = {at for name in (y, *taken) for at in matching(name, table.headers)}
    idle |= {*table.spare, *saved_row_numbers(table)}
    columns = [
        spellings.get(at, header if matching(header, table.headers) == [at] else f"@{at + 1}")
        for at, header in enumerate(table.headers)
        if at not in idle and table.kind(at) != "empty"
    ]
    parsed = parse(formula, columns)
    return formula_text(parsed.terms, [*parsed.xs, parsed.y]), data


def _opened(data: Any, request: Request) -> tuple[Any, Table]:
    if library_of(data).startswith("dask"):
        return data, table_of(data.head())
    data = listed_if_files(data)
    if files := files_of(data):
        files = tables_among(files, request)[0]
        return files, files[0].open(request)
    table = table_of(data)
    return table if is_stream(data) else data, table


def is_stream(data: Any) -> bool:
    """Whether opening it uses it up."""
    has_stream = isinstance(data, Iterator) or hasattr(data, "__arrow_c_stream__")
    return has_stream and library_of(data) not in ("pandas", "polars")
