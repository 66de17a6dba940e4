"""Bytes from a browser become a file that the reader may open, for the length of one request."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from lsrl.data.sources.markup import check_span
from lsrl.data.sources.opening import PACKAGES, File, form_of
from lsrl.data.sources.xlsx import column_number
from lsrl.exceptions import DataError
from lsrl.web import limits
from lsrl.web.form import Upload
from lsrl.web.parquet import unpacked_size

_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile)
# Whatever the order of its attributes. A cell that is only formatted closes its own tag, and is not loaded.
_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]{0,200}\s)?r=["']([A-Z]{1,3})([0-9]{1,9})[^<>/]{0,200}>""")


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
        measure = {"zipped workbook": _unzipped_size, "parquet": unpacked_size}.get(form_of(content))
        size = measure(content, upload.name) if measure else len(content)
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
    # Nothing short of reading one of these tells how far it unpacks.
    if form_of(content) in ("arrow", "arrow stream", *PACKAGES):
        raise DataError(
            "The page does not read Arrow, Stata, SPSS or SAS files. Save it as Parquet or CSV, or use "
            "lsrl fit in a terminal."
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
            cells = _FILLED_CELL.findall(part) or [(b"A", b"1")]
            width = max(column_number(letters.decode()) for letters in {letters for letters, _ in cells})
            check_span(max(int(row) for _, row in cells), width, f"a sheet of {name}", limits.SHEET_CELLS)
    return size
