"""Arrow allows a time zone such as +05:30. Polars opens no table with one, unless a variable tells it to."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_VARIABLE = "POLARS_IGNORE_TIMEZONE_PARSE_ERROR"
_lock = threading.Lock()
_readers: set[object] = set()


@contextmanager
def offsets_as_zones() -> Iterator[None]:
    """Polars takes the setting from nowhere else, so it stands only while lsrl is reading."""
    reader = object()
    with _lock:
        if _readers or _VARIABLE not in os.environ:
            _readers.add(reader)
            os.environ[_VARIABLE] = "1"
    try:
        yield
    finally:
        with _lock:
            if _readers == {reader}:
                del os.environ[_VARIABLE]
            _readers.discard(reader)
