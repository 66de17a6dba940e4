"""Random tables, to try the reader's guesses from both sides. benchmarks/fuzz_totals.py tries more."""

import csv
from collections import Counter

import numpy as np
import polars as pl

import lsrl

NAMES = ["All", "Total", "Average", "All Saints", "Total Wine", "Mean", "Max", "Overall", "N", "Sum Yi"]
CONDITIONS = ["Poor", "Average", "Good", "Excellent"]
COLUMNS = {
    "counts": lambda random, n: random.integers(0, 6, n),
    "ranks": lambda random, n: random.permutation(n) + 1,
    "row numbers": lambda random, n: np.arange(n) + 1,
    "marks": lambda random, n: random.integers(10, 100, n),
    "measures": lambda random, n: random.normal(50, 12, n).round(1),
    "skewed": lambda random, n: random.lognormal(5, 0.8, n).round(),
}
FEET = ["total", "count", "late total", "subtotals"]
SUMMARIES = ["total", "total on top", "average", "subtotals", "statistics", "no label", "total for each"]


def ordinary(random):
    """Rows of an id, a label, x and y. Some labels look like those of summaries, and none is one."""
    n = int(random.integers(6, 31))
    x, y = (COLUMNS[name](random, n).tolist() for name in random.choice(list(COLUMNS), 2))
    if random.random() < 0.4:
        labels = random.choice(CONDITIONS, n).tolist()
    else:
        labels = [f"case {at}" for at in range(n)]
        for at, name in zip(
            random.permutation(n), random.choice(NAMES, random.integers(1, 3), replace=False)
        ):
            labels[at] = str(name)
    return [[at + 1, *row] for at, row in enumerate(zip(labels, x, y))]


def summary(label, rows, measure=np.sum):
    return [None, label, *(round(float(measure([row[at] for row in rows])), 2) for at in (2, 3))]


def with_summaries(rows, form):
    halves = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    return {
        "total": [*rows, summary("Total", rows)],
        "total on top": [summary("All regions", rows), *rows],
        "average": [*rows, summary("Total", rows), summary("Average", rows, np.mean)],
        "subtotals": [
            *(row for at, half in enumerate(halves) for row in (*half, summary(f"Part {at} total", half))),
            summary("Grand Total", rows),
        ],
        "statistics": [*rows, summary("Mean", rows, np.mean), summary("Std. Dev.", rows, np.std)],
        "no label": [*rows, summary(None, rows)],
        "total for each": [*rows, summary("Total", rows[::2]), summary("Total", rows[1::2])],
    }[form]


def outcome(rows, real, path):
    with open(path, "w", newline="") as file:  # noqa: PTH123
        csv.writer(file).writerows([["id", "label", "x", "y"], *rows])
    try:
        fit = lsrl.fit(path, x="x", y="y")
    except lsrl.DataError as error:
        return "asked" if "keep_totals" in str(error) else "unfittable"
    lost = {row for each in fit.left_out for row in each["rows"]}
    unreal = {at + 2 for at, row in enumerate(rows) if row[0] is None}
    assert len(rows) - len(unreal) == real
    return "dropped a real row" if lost - unreal else "fitted a summary" if unreal - lost else "right"


def sweep(count, seed, path, form=None):
    random = np.random.default_rng(seed)
    tables = (ordinary(random) for _ in range(count))
    return Counter(outcome(with_summaries(rows, form) if form else rows, len(rows), path) for rows in tables)


def long_table(n, foot):
    random = np.random.default_rng(n)
    frame = pl.DataFrame({"id": np.arange(n), "state": random.choice(["Poor", "Average", "Good"], n)})
    frame = frame.with_columns(
        grade=pl.lit("3"), x=random.integers(10, 99, n), y=random.integers(100, 999, n)
    )
    part = pl.col("id") // 5
    sums = frame.group_by(part.alias("part"), maintain_order=True).agg(
        pl.col("id").max(), pl.col("x", "y").sum()
    )
    extra = {
        "total": frame.select(pl.col("x", "y").sum(), id=n, state=pl.lit("Total")),
        "count": frame.select(x=n, y=n, id=n, state=pl.lit("Count")),
        "late total": frame.select(pl.col("x", "y").sum(), id=n, grade=pl.lit("Total")),
        "subtotals": sums.select("id", "x", "y", state=pl.format("Part {} total", "part")),
    }[foot]
    return frame, pl.concat([frame, extra], how="diagonal_relaxed").sort("id", maintain_order=True)
