"""Damaged and odd input for each parser that lsrl has of its own, under caps on time and memory.

    python benchmarks/fuzz.py [--cases 2000] [--seed 1] [PARSER ...]

A case passes if it is read rightly, or refused with one of lsrl's own errors. The exit status is 1 if any
case is misread, raises anything else, or passes a cap.
"""

import argparse
import os
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter

from fuzz_cases import PARSERS, MisreadError

import lsrl

MOST_SECONDS = 5
MOST_MEGABYTES = 500
# Polars may reserve, and never touch, 2 GB for a damaged length in an Arrow file.
MOST_BYTES_RESERVED = 12 << 30


def interrupt(*_):
    raise TimeoutError(f"over {MOST_SECONDS} s")


def outcome_of(parser, dice):
    signal.alarm(MOST_SECONDS)
    try:
        parser(dice)
    except lsrl.LsrlError:
        return "refused", ""
    except MisreadError as error:
        return "misread", str(error)
    except Exception:
        return "crashed", traceback.format_exc(-3)
    finally:
        signal.alarm(0)
    return "read", ""


def main():
    options = argparse.ArgumentParser()
    options.add_argument("parsers", nargs="*", default=list(PARSERS))
    options.add_argument("--cases", type=int, default=2000)
    options.add_argument("--seed", type=int, default=1)
    given = options.parse_args()
    signal.signal(signal.SIGALRM, interrupt)
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES_RESERVED, MOST_BYTES_RESERVED))
    faults = 0
    print("| Parser | Read | Refused | Misread | Crashed | Slowest |\n|---|--:|--:|--:|--:|--:|")
    for name in given.parsers:
        counts, slowest = Counter(), 0
        for case in range(given.cases):
            start = time.perf_counter()
            outcome, details = outcome_of(PARSERS[name], random.Random(f"{given.seed} {name} {case}"))
            slowest = max(slowest, time.perf_counter() - start)
            counts[outcome] += 1
            if details:
                faults += 1
                print(f"{name} {case} {outcome}: {details}", file=sys.stderr)
        cells = " | ".join(f"{counts[each]:,}" for each in ("read", "refused", "misread", "crashed"))
        print(f"| {name} | {cells} | {slowest:.2f} s |", flush=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"\nPeak memory: {peak} MB")
    return bool(faults) or peak > MOST_MEGABYTES


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main())
