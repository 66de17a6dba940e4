"""A text file as chunks of whole lines in UTF-8, whatever its encoding, compression and line ending."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

lazy import chardet

from lsrl.advice import option
from lsrl.data import limits
from lsrl.exceptions import DataError, UsageError

CHUNK_BYTES = 8 << 20
_PREFIX_BYTES = 1 << 20
_FIRST_LINES = 4000
_MOST_LINES_IN_A_CELL = 1000
WESTERN = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_ENCODINGS = (*WESTERN, "mac_roman", "cp932", "gb18030", "cp1251")


class TextStream:
    def __init__(self, path: Path, name: str, encoding: str | None, *, is_gzip: bool) -> None:
        self.name, self._path, self._is_gzip = name, path, is_gzip
        self.encoding = encoding or "utf-8"
        self._content: bytes | None = None
        with self._open() as raw:
            prefix = raw.read(_PREFIX_BYTES)
            if len(prefix) == _PREFIX_BYTES and b"\n" not in prefix and b"\r" not in prefix:
                prefix += raw.read(limits.LINE_BYTES)
            self.is_whole = not raw.read(1)
            packing = raw.fileobj.tell() / (len(prefix) + 1) if is_gzip else 1
            self.chunk_share = min(CHUNK_BYTES * packing / (path.stat().st_size or 1), 1)
            if not (encoding := encoding or encoding_of(prefix)):
                raise DataError(f"Cannot read {name}: it is not text, a workbook, JSON, Parquet or Arrow.")
            self.encoding = known_encoding(encoding)
            text = codecs.getincrementaldecoder(self.encoding)().decode(prefix, final=self.is_whole)
        if self.is_whole:
            self._content = prefix
        has_bare_returns = "\r" in text and text.count("\r", 0, -1) > text.count("\r\n")
        self._is_ready = self.encoding in ("utf-8", "utf-8-sig") and "\0" not in text and not has_bare_returns
        lines = io.StringIO(_tidy(text).removeprefix("\ufeff"), newline=None)
        self.first_lines = list(islice(lines, _FIRST_LINES))
        if not self.is_whole:
            self.first_lines.pop()
            if not self.first_lines:
                raise self._long_line()

    def chunk_starts(self, skip_lines: int) -> list[int]:
        """In bytes, and then the file's end; provided that no chunk would end inside a quoted cell."""
        if self._is_gzip or not self._is_ready:
            return []
        with self._open() as raw:
            for _ in range(skip_lines):
                raw.readline(limits.LINE_BYTES)
            starts, end = [raw.tell()], self._path.stat().st_size
            while starts[-1] < end:
                raw.seek(starts[-1] + CHUNK_BYTES)
                raw.readline(limits.LINE_BYTES)
                starts.append(min(raw.tell(), end))
        return starts

    def lines_in(self, span: range) -> int | None:
        """None if its last chunk runs on past its end."""
        lines = size = 0
        for chunk in self.chunks(0, span):
            lines += chunk.count(b"\n") + (not chunk.endswith(b"\n"))
            size += len(chunk)
        return lines if size == len(span) else None

    def chunks(self, skip_lines: int, span: range | None = None) -> Iterator[bytes]:
        """Of the whole file or, in place of `skip_lines`, of the bytes between two `chunk_starts`."""
        with self._open() as raw:
            stream: IO[Any] = raw if self._is_ready else io.TextIOWrapper(raw, self.encoding)

            def utf8(text: Any) -> bytes:
                return text if isinstance(text, bytes) else _tidy(text).encode()

            def rest_of_line() -> bytes:
                line = stream.readline(limits.LINE_BYTES)
                if len(line) == limits.LINE_BYTES:
                    raise self._long_line()
                return utf8(line)

            def whole_lines() -> list[bytes]:
                if self._is_gzip or not self._is_ready:
                    return [utf8(text), rest_of_line()] if (text := stream.read(CHUNK_BYTES)) else []
                # Looking ahead for the end of the last line saves copying the chunk to add it.
                start = stream.tell()
                stream.seek(start + CHUNK_BYTES)
                size = CHUNK_BYTES + len(rest_of_line())
                stream.seek(start)
                return [chunk] if (chunk := stream.read(size)) else []

            if span:
                raw.seek(span.start)
            for _ in range(0 if span else skip_lines):
                rest_of_line()
            is_first = not (span.start if span else skip_lines)
            while (not span or raw.tell() < span.stop) and (pieces := whole_lines()):
                quotes = sum(piece.count(b'"') for piece in pieces if b'"' in piece)
                while quotes % 2 and len(pieces) < _MOST_LINES_IN_A_CELL and (line := rest_of_line()):
                    pieces.append(line)
                    quotes += line.count(b'"')
                yield b"".join(pieces).removeprefix(codecs.BOM_UTF8 if is_first else b"")
                is_first = False

    @contextmanager
    def _open(self) -> Iterator[Any]:
        try:
            if self._content is not None:
                yield io.BytesIO(self._content)
                return
            with gzip.open(self._path) if self._is_gzip else self._path.open("rb") as raw:
                yield raw
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise DataError(f"Cannot unpack {self.name}: it is cut short or damaged ({error}).") from error
        except UnicodeError as error:
            raise self.wrong_encoding() from error

    def wrong_encoding(self) -> DataError:
        return DataError(
            t"Some of {self.name} is not {self.encoding} text. It may be cut short; if not, name its "
            t"encoding with {option('encoding', 'cp1252')}."
        )

    def _long_line(self) -> DataError:
        return DataError(f"A line of {self.name} is longer than the limit of {limits.LINE_BYTES >> 20} MB.")


def encoding_of(prefix: bytes, candidates: Sequence[str] = _ENCODINGS) -> str | None:
    """None for what is not text."""
    if prefix.isascii() and b"\0" not in prefix:
        return "utf-8"  # nothing to detect, and loading the detector takes longer than a small analysis
    # Each word once: a £ before every number, repeated down the file, would be taken for a Cyrillic letter.
    words = prefix if b"\0" in prefix else b" ".join(dict.fromkeys(re.findall(rb"[@-\xff]+", prefix)))
    return chardet.detect(words, max_bytes=len(prefix), include_encodings=candidates)["encoding"]


def known_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError, ValueError:
        raise UsageError(f"There is no encoding called {encoding!r}. Try utf-8, utf-16 or cp1252.") from None
    return codecs.lookup(encoding).name


def _tidy(text: str) -> str:
    return text.replace("\0", "")  # some data loggers pad their lines with NULs
