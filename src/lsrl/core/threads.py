"""Shares blocks of NumPy work among the cores."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache

# Memory bandwidth, not the number of cores, is the limit beyond this.
WORKERS = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool per process, because threads do not survive a fork."""
    return ThreadPoolExecutor(WORKERS, thread_name_prefix="lsrl")


def share(work: Callable[[Iterator[int]], None], count: int, *, threaded: bool = True) -> None:
    """Run `work` on several threads, which between them draw each of 0 to `count` - 1 once."""
    indices = iter(range(count))
    threads = min(WORKERS, count) if threaded else 1
    helpers = [_pool(os.getpid()).submit(work, indices) for _ in range(threads - 1)]
    try:
        work(indices)
    finally:
        for _ in indices:  # after an error or Ctrl-C, leave the helpers nothing to start
            pass
    for helper in helpers:
        if not helper.cancel():
            helper.result()
