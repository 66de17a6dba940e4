"""Polars waits for ever in a process that was forked after its threads had started. This stops it first."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from lsrl.exceptions import UsageError

_state = {"had_threads": False, "has_lost_them": False}


def require_working_polars() -> None:
    if _state["has_lost_them"]:
        raise UsageError(
            "This process was forked from one that had used Polars, which lsrl needs here and which would "
            "wait for ever. Start the workers with multiprocessing.get_context('spawn') or 'forkserver', "
            "or use threads."
        )


def _before_fork() -> None:
    _state["had_threads"] = "polars" in sys.modules
    # Importing it starts no workers. Where threads cannot be listed, they are taken to have started.
    if _state["had_threads"] and (threads := list(Path("/proc/self/task").glob("*/comm"))):
        _state["had_threads"] = any(map(_is_polars_worker, threads))


def _is_polars_worker(thread: Path) -> bool:
    with suppress(OSError):  # it may have ended since
        name = thread.read_text(errors="replace").strip()
        return name.removeprefix("polars-").isdecimal() or name.startswith("async-executor")
    return False


def _in_child() -> None:
    _state["has_lost_them"] |= _state["had_threads"]


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)
