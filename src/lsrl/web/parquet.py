"""How far a Parquet file unpacks, found before it is unpacked. A few kilobytes can hold a billion rows."""

import io
from typing import Any

import polars as pl

from lsrl.exceptions import DataError
from lsrl.web import limits

# Thrift's compact types, and the numbers that parquet.thrift gives to the fields in question.
_TRUE, _FALSE, _BYTE, _DOUBLE, _BINARY, _LIST, _SET, _STRUCT = 1, 2, 3, 7, 8, 9, 10, 12
_INTEGERS = (4, 5, 6)
_FILE_ROWS, _ROW_GROUPS, _COLUMNS, _GROUP_ROWS, _COLUMN_METADATA = 3, 4, 1, 3, 3
_CHUNK_BYTES, _DATA_START, _DICTIONARY_START = 7, 9, 11
_UNPACKED_BYTES, _PACKED_BYTES, _VALUES = 2, 3, 1
_PAGE_KINDS = (5, 7, 8)
_MOST_FIELDS = 1_000_000


def unpacked_size(content: bytes, name: str) -> int:
    """By the header of each page, which is what the reader goes by. The footer's totals need not be true."""
    thrift = _Thrift(content)
    try:
        size, cells = _measured(thrift)
        if cells > limits.SHEET_CELLS:
            raise DataError(
                f"{name} has more than the limit of {limits.SHEET_CELLS:,} cells. Use lsrl fit in a terminal."
            )
        if size > limits.UNPACKED_BYTES:
            return size
        # A long text is stored once, however many rows have it.
        texts = pl.read_parquet(io.BytesIO(content)).select(pl.selectors.string(include_categorical=True))
        return max(
            size, sum(int(each.cast(pl.String).str.len_bytes().cast(pl.Int64).sum()) for each in texts)
        )
    except (
        LookupError,
        TypeError,
        AttributeError,
        pl.exceptions.PolarsError,
        pl.exceptions.PanicException,
    ) as error:
        raise ValueError("this is no Parquet file") from error


def _measured(thrift: _Thrift) -> tuple[int, int]:
    """The bytes and the cells."""
    thrift.at = len(thrift.content) - 8 - int.from_bytes(thrift.content[-8:-4], "little")
    footer, size, values, cells = thrift.struct(), 0, 0, 0
    for group in footer.get(_ROW_GROUPS, []):
        cells += abs(group[_GROUP_ROWS]) * len(group[_COLUMNS])
        for chunk in (column[_COLUMN_METADATA] for column in group[_COLUMNS]):
            thrift.at = chunk.get(_DICTIONARY_START) or chunk[_DATA_START]
            end = thrift.at + chunk[_CHUNK_BYTES]
            while thrift.at < end:
                page = thrift.struct()
                thrift.at += abs(page[_PACKED_BYTES])
                size += abs(page[_UNPACKED_BYTES])
                values += sum(abs(page[kind][_VALUES]) for kind in _PAGE_KINDS if kind in page)
    # A dictionary may hold each value once more.
    return size, max(cells, values // 2, footer[_FILE_ROWS])


class _Thrift:
    """Just enough of the compact protocol to read Parquet's headers."""

    def __init__(self, content: bytes) -> None:
        self.content, self.at, self._fields = content, 0, 0

    def struct(self) -> dict[int, Any]:
        fields, number = dict[int, Any](), 0
        while header := self._byte():
            step, kind = divmod(header, 16)
            number = number + step if step else self._integer()
            fields[number] = kind == _TRUE if kind in (_TRUE, _FALSE) else self._value(kind)
        return fields

    def _value(self, kind: int) -> Any:
        self._fields += 1
        if self._fields > _MOST_FIELDS:
            raise ValueError("no file of this size has so many fields")
        if kind in _INTEGERS:
            return self._integer()
        if kind == _STRUCT:
            return self.struct()
        if kind in (_LIST, _SET):
            count, inner = divmod(self._byte(), 16)
            return [self._value(inner) for _ in range(self._unsigned() if count == 15 else count)]
        skipped = self._unsigned() if kind == _BINARY else {_TRUE: 1, _FALSE: 1, _BYTE: 1, _DOUBLE: 8}[kind]
        self.at += skipped
        return None

    def _integer(self) -> int:
        zigzag = self._unsigned()
        return (zigzag >> 1) ^ -(zigzag & 1)

    def _unsigned(self) -> int:
        value = 0
        for shift in range(0, 70, 7):
            value |= ((byte := self._byte()) & 127) << shift
            if byte < 128:
                return value
        raise ValueError("a number runs on")

    def _byte(self) -> int:
        self.at += 1
        return self.content[self.at - 1]
