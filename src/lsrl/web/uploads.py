"""Bytes from a browser become a file that the reader may open, for the length of one request."""

from __future__ import annotations

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from lsrl.data.sources.opening import TYPED_FILES, File, form_of
from lsrl.data.sources.sheet_span import check_span, span_of_xml
from lsrl.errors import DataError
from lsrl.web import limits
from lsrl.web.form import Upload

_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile)


@contextmanager
def held(upload: Upload) -> Iterator[File]:
    owner = File.holding(io.BytesIO(_vetted(upload)), upload.name)
    try:
        # The copy on disk lasts as long as its owner. Others get a twin, which a stray reference may keep.
        yield replace(owner)
    finally:
        del owner


def _vetted(upload: Upload) -> bytes:
    content = upload.content
    if len(content) > limits.UPLOAD_BYTES:
        raise DataError(limits.TOO_LARGE)
    try:
        if form_of(content) == "gzip":
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.UNPACKED_BYTES + 1)
        size = _unzipped_size(content, upload.name) if form_of(content) == "zipped workbook" else len(content)
    except DataError:
        raise
    except _DAMAGE:
        raise DataError(f"Cannot unpack {upload.name}: it is cut short or damaged.") from None
    if size > limits.UNPACKED_BYTES:
        raise DataError(
            f"{upload.name} unpacks to more than the limit of {limits.UNPACKED_BYTES >> 20} MB. "
            "Use lsrl fit in a terminal."
        )
    if form_of(content) == "gzip":
        raise DataError(f"{upload.name} was compressed twice. Unpack it first.")
    if form_of(content) in TYPED_FILES:  # nothing short of reading one tells how far it unpacks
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
            check_span(*span_of_xml([part]), limits.SHEET_CELLS, f"a sheet of {name}")
    return size
