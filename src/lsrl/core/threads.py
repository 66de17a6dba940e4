"""Shares blocks of NumPy work among the cores."""

import os
from collections.abc import Callable, Iterator
from functools import cache
from queue import SimpleQueue
from threading import Lock, Thread

# Memory bandwidth, not the number of cores, is the limit beyond this.
WORKERS = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)


@cache
def _tasks(process: int) -> SimpleQueue[Callable[[], None]]:
    """One queue per process, because threads do not survive a fork.

    An executor's futures would add a twentieth to the time of a million rows.
    """
    tasks: SimpleQueue[Callable[[], None]] = SimpleQueue()

    def serve() -> None:
        while True:
            tasks.get()()

    for _ in range(WORKERS - 1):
        Thread(target=serve, name="lsrl", daemon=True).start()
    return tasks


def share(work: Callable[[Iterator[int]], None], count: int, *, threaded: bool = True) -> None:
    """Run `work` on several threads, which between them draw each of 0 to `count` - 1 once."""
    indices = iter(range(count))
    errors: list[BaseException] = []
    turns = [Lock() for _ in range(min(WORKERS, count) - 1 if threaded else 0)]
    for turn in turns:

        def assist(turn: Lock = turn) -> None:
            if turn.acquire(blocking=False):  # or the work was finished before this thread came to it
                try:
                    work(indices)
                except BaseException as error:
                    errors.append(error)
                finally:
                    turn.release()

        _tasks(os.getpid()).put(assist)
    try:
        work(indices)
    finally:
        for _ in indices:  # after an error or Ctrl-C, leave the helpers nothing to start
            pass
    for turn in turns:
        turn.acquire()
    if errors:
        raise errors[0]
