"""A progress bar for long reads."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lsrl.data.progress import watcher


@contextmanager
def progress(files: Sequence[Any]) -> Iterator[Callable[[str], None]]:
    """A bar for each pass over large files, on a terminal. It gives a function that names the pass."""
    if not sys.stderr.isatty() or sum(file.path.stat().st_size for file in files) < 20 << 20:
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(
        desc="Reading",
        total=100,
        leave=False,
        delay=0.3,
        bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}",
    ) as bar:

        def start(name: str) -> None:
            bar.set_description_str(name, refresh=False)
            bar.reset()

        def advance(share: float) -> None:
            if bar.n + 100 * share / len(files) > 100.5:  # the source is being read again
                bar.reset()
            bar.update(min(100 * share / len(files), 100 - bar.n))

        token = watcher.set(advance)
        try:
            yield start
        finally:
            watcher.reset(token)
