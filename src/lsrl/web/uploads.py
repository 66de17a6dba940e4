"""Bytes from a browser become a file that the reader may open, for the length of one request."""

from __future__ import annotations

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from lsrl.data.opening import File
from lsrl.errors import DataError
from lsrl.web import limits
from lsrl.web.form import Upload

_GZIP, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_COLUMNAR = (b"PAR1\x15", b"ARROW1\0", b"\xff\xff\xff\xff")
_CELL = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,9})"')
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile)


@contextmanager
def held(upload: Upload) -> Iterator[File]:
    owner = File.holding(io.BytesIO(_vetted(upload)), upload.name)
    try:
        # The copy on disk lasts as long as its owner. Others get a twin, which a stray reference may keep.
        yield replace(owner)
    finally:
        del owner


def sheets_of(file: File) -> list[str]:
    content = file.path.read_bytes()
    if not content.startswith((_ZIP, _OLD_EXCEL)):
        return []
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            return [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    except BaseException as error:
        if not isinstance(error, CalamineError | OSError) and type(error).__name__ != "PanicException":
            raise
        return []  # the reader will say what is wrong with it


def _vetted(upload: Upload) -> bytes:
    content = upload.content
    if len(content) > limits.UPLOAD_BYTES:
        raise DataError(limits.TOO_LARGE)
    try:
        if content.startswith(_GZIP):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.UNPACKED_BYTES + 1)
        size = max(len(content), _unzipped_size(content, upload.name) if content.startswith(_ZIP) else 0)
    except DataError:
        raise
    except _DAMAGE:
        raise DataError(f"Cannot unpack {upload.name}: it is cut short or damaged.") from None
    if size > limits.UNPACKED_BYTES:
        raise DataError(
            f"{upload.name} unpacks to more than the limit of {limits.UNPACKED_BYTES >> 20} MB. "
            "Use lsrl fit in a terminal."
        )
    if content.startswith(_GZIP):
        raise DataError(f"{upload.name} was compressed twice. Unpack it first.")
    if content.startswith(_COLUMNAR):  # nothing short of reading one tells how far it unpacks
        raise DataError(
            "The page reads text and workbooks. For Parquet or Arrow, use lsrl fit in a terminal."
        )
    return content


def _unzipped_size(content: bytes, name: str) -> int:
    """Measured, since the sizes that an archive states need not be true. It stops once past the limit."""
    size = 0
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("no workbook is packed that way")
            member.file_size = 2 * limits.UNPACKED_BYTES  # or zipfile would stop at the stated size
            with archive.open(member) as stream:
                part = stream.read(limits.UNPACKED_BYTES + 1 - size)
            if (size := size + len(part)) > limits.UNPACKED_BYTES:
                break
            _check_span(part, name)
    return size


def _check_span(part: bytes, name: str) -> None:
    """One stray cell far from the rest makes a small sheet vast, since reading fills in the gap."""
    columns, height = {b"A"}, 0
    for cell in _CELL.finditer(part):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    width = max(sum((code - 64) * 26**at for at, code in enumerate(reversed(each))) for each in columns)
    if width * height > limits.SHEET_CELLS:
        raise DataError(
            f"A sheet of {name} spans {width * height:,} cells, and the limit is {limits.SHEET_CELLS:,}. "
            "Delete any stray cells far from the table, or paste the table itself."
        )
