"""Times lsrl and its peers by turns, so that a noisy machine treats them alike."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple


class SelfTimed(NamedTuple):
    """A peer in another process, which reports its own time."""

    seconds: Callable[[], float]


def race(title, ours, peers, rounds=7):
    """Prints lsrl's median time, and how many times longer each peer takes."""
    runners = {"lsrl": ours, **peers}
    times = {name: [] for name in runners}
    for _ in range(rounds):
        for name, run in runners.items():
            # BLAS threads spin for a while after a call, and would slow whoever runs next.
            time.sleep(0.12)
            times[name].append(run.seconds() if isinstance(run, SelfTimed) else seconds(run))
    medians = {name: statistics.median(each) for name, each in times.items()}
    ratios = ", ".join(f"{name} {medians[name] / medians['lsrl']:.2f}×" for name in peers)
    print(f"| {title} | {medians['lsrl'] * 1000:,.2f} ms | {ratios} |", flush=True)


def seconds(run):
    """Quick work is repeated for a while, since the machine takes some 50 ms to come up to speed."""
    calls = []
    while sum(calls) < 0.25:
        start = time.perf_counter()
        run()
        calls.append(time.perf_counter() - start)
    return statistics.median(calls)


def script(source):
    return lambda: _python("-c", source)


def command(*arguments):
    return lambda: _python("-m", "lsrl", *arguments)


def peak_megabytes(*arguments):
    """By way of a small process, because a child's peak starts at its parent's size."""
    watcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True, check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(_python("-c", watcher, sys.executable, "-m", "lsrl", *arguments))
    return peak / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def _python(*arguments):
    ran = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, check=False)
    if ran.returncode not in (0, 3):
        raise RuntimeError(ran.stderr.decode())
    return ran.stdout
