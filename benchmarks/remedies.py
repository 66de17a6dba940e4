"""python benchmarks/remedies.py FILE.csv ...: carries out the advice for every pair of numeric columns.

Tables with more than six such columns are passed over.
"""

import re
import sys
from collections import Counter
from itertools import permutations

import polars as pl

import lsrl

MOST_COLUMNS = 6


def flagged(fit):
    return {each.kind: each for each in fit.check() if each.status == "flagged"}


def squared_error(fit):
    return fit.to_dict(checks=False)["anova"]["residual_ss"]


def follow(path, arguments, counts, seen=()):
    """Each remedy, then the remedies of the fit that it gives, to the end."""
    fit = lsrl.fit(path, **arguments)
    for kind, finding in flagged(fit).items():
        if not seen:
            counts[kind, "found"] += 1
            counts[kind, "with a remedy"] += finding.remedy is not None
        if finding.remedy is None:
            continue
        better, faults = lsrl.fit(path, **finding.remedy), []
        faults += ["not cleared"] * (kind in flagged(better))
        faults += ["loops"] * (finding.remedy in (arguments, *seen))
        if quoted := re.search(r"and cuts the squared error by ([\d.]+)%", finding.message):
            faults += ["misquoted"] * (
                abs(100 * (1 - squared_error(better) / squared_error(fit)) - float(quoted[1])) > 1
            )
        counts[kind, "carried out"] += 1
        counts.update((kind, fault) for fault in faults)
        if faults:
            print(path, arguments, kind, finding.remedy, faults, file=sys.stderr)
        else:
            follow(path, finding.remedy, counts, (*seen, arguments))


def main():
    counts, pairs = Counter(), Counter()
    for path in sys.argv[1:]:
        frame = pl.read_csv(path, null_values="NA", infer_schema_length=None)
        numeric = [each.name for each in frame if each.dtype.is_numeric() and each.n_unique() > 2]
        for x, y in permutations(numeric, 2) if len(numeric) <= MOST_COLUMNS else ():
            try:
                lsrl.fit(path, x=x, y=y)
            except lsrl.LsrlError:
                continue
            follow(path, {"x": x, "y": y}, counts)
            pairs[path] += 1
    columns = ("found", "with a remedy", "carried out", "not cleared", "loops", "misquoted")
    print(
        f"{pairs.total():,} pairs in {len(pairs)} tables\n\n| Finding | {' | '.join(columns)} "
        f"|\n|---|{'--:|' * 6}"
    )
    for kind in sorted({kind for kind, _ in counts}):
        print(f"| {kind} | {' | '.join(f'{counts[kind, each]:,}' for each in columns)} |")


if __name__ == "__main__":
    main()
