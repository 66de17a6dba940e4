"""Lets a front end watch a long read."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar

watcher: ContextVar[Callable[[float], object] | None] = ContextVar("watcher", default=None)


def report_progress(share: float) -> None:
    if watch := watcher.get():
        watch(share)
