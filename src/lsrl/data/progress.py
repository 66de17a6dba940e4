"""Shows how far a long read has come."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

lazy from tqdm import tqdm

Watcher = Callable[[float, int], object]
watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_QUIET_SECONDS = 0.5


def report_progress(share: float, rows: int = 0) -> None:
    """A further share of one part is done or, where its length is not known, further rows."""
    if watch := watcher.get():
        watch(share, rows)


@contextmanager
def watching(watch: Watcher | None) -> Iterator[None]:
    token = watcher.set(watch)
    try:
        yield
    finally:
        watcher.reset(token)


@contextmanager
def progress_bar(parts: int, label: str) -> Iterator[None]:
    """For one pass, on a terminal or in a notebook."""
    if not (sys.stderr and (sys.stderr.isatty() or "ipykernel" in sys.modules)):
        yield
        return
    with tqdm(desc=label, total=1, leave=False, delay=_QUIET_SECONDS, miniters=0) as bar:
        bar.bar_format = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
        seen = 0

        def advance(share: float, rows: int) -> None:
            nonlocal seen
            if seen := seen + rows:
                bar.bar_format = f"{{desc}} {seen:,} rows {{elapsed}}"
            bar.update(min(share / parts, 1 - bar.n))

        with watching(advance):
            yield
