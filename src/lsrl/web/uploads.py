"""Bytes from a browser become a file that the reader may open, for the length of one request."""

from __future__ import annotations

import gzip
import io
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
        size = max(len(content), _unzipped_size(content) if content.startswith(_ZIP) else 0)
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


def _unzipped_size(content: bytes) -> int:
    """Measured, since the sizes that an archive states need not be true. It stops once past the limit."""
    size = 0
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("no workbook is packed that way")
            member.file_size = 2 * limits.UNPACKED_BYTES  # or zipfile would stop at the stated size
            with archive.open(member) as stream:
                while size <= limits.UNPACKED_BYTES and (piece := stream.read(1 << 20)):
                    size += len(piece)
    return size
