"""The data files of Stata, SPSS and SAS."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl
import pyreadstat

from lsrl.advice import option
from lsrl.data.sources.lazy import FrameFile
from lsrl.data.sources.text_stream import known_encoding
from lsrl.data.table import Block
from lsrl.data.values.cells import level_name
from lsrl.exceptions import DataError

_READERS: dict[str, Any] = {
    "Stata": pyreadstat.read_dta,
    "SPSS": pyreadstat.read_sav,
    "SAS": pyreadstat.read_sas7bdat,
    "SAS transport": pyreadstat.read_xport,
}


class PackageFile(FrameFile):
    """A column whose every value has a label is a category. Where numbers are needed, it gives its codes."""

    def __init__(self, path: Path, name: str, form: str, encoding: str | None) -> None:
        frame, about = _read(path, name, form, encoding)
        self._codes = frame
        self.value_labels = {}
        columns = frame.get_columns()
        for index, column in enumerate(columns):
            labels = about.variable_value_labels.get(column.name)
            values = sorted(column.drop_nulls().unique()) if labels else []
            present = {value: level_name(labels[value]) for value in values if value in labels}
            self.value_labels[index] = {level_name(value): label for value, label in present.items()}
            if present and len(present) == len(values):
                columns[index] = _as_levels(column, present)
        super().__init__(pl.DataFrame(columns).lazy(), name, is_held=True)

    def blocks(self, measured: Sequence[int], others: Sequence[int]) -> Iterator[Block]:
        for block in super().blocks(measured, others):
            start = block.first_row - self.first_row
            codes = {index: self._codes.to_series(index).slice(start, block.count) for index in measured}
            yield replace(block, columns={**block.columns, **codes})


def _read(path: Path, name: str, form: str, encoding: str | None) -> tuple[pl.DataFrame, Any]:
    """Values that the file declares missing come as nulls."""
    if encoding:
        known_encoding(encoding)
    try:
        frame, about = _READERS[form](path, output_format="polars", encoding=encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise DataError(
            t"Cannot read {name} as a file of {form}: it is cut short or damaged, or its text needs "
            t"{option('encoding')} ({error})."
        ) from error
    # Stata keeps most numbers in single precision, and the type tells the solver how they were rounded.
    singles = {key: pl.Float32 for key, kind in about.readstat_variable_types.items() if kind == "float"}
    columns = [
        each.cast(singles[each.name]) if each.name in singles and each.dtype.is_float() else each
        for each in frame
    ]
    return pl.DataFrame([each.fill_nan(None) if each.dtype.is_float() else each for each in columns]), about


def _as_levels(column: pl.Series, labels: Mapping[Any, str]) -> pl.Series:
    """In the order of their codes."""
    return column.replace_strict(labels, return_dtype=pl.Enum(list(dict.fromkeys(labels.values()))))
