"""The guesses about totals, from both sides, and one table at several sizes and in several kinds of file.

    python benchmarks/fuzz_totals.py [--tables 2000] [--seed 1] [--rows 10 1000 30000 1000000]

The exit status is 1 if a real row is dropped, a summary is fitted, 1% of ordinary tables are asked about, or
a size or a kind of file changes the result.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import openpyxl

import lsrl

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from tables import FEET, SUMMARIES, long_table, sweep

OUTCOMES = ("right", "asked", "dropped a real row", "fitted a summary")


def guesses_hold(count, seed):
    print(f"| Added | Tables | {' | '.join(OUTCOMES)} |\n|---|--:|--:|--:|--:|--:|")
    sound = True
    for form in (None, *SUMMARIES):
        found = sweep(count // 4 if form else count, seed, "t.csv", form)
        print(
            f"| {form or 'nothing'} | {found.total()} | {' | '.join(str(found[each]) for each in OUTCOMES)} |"
        )
        sound &= not any(found[each] for each in OUTCOMES[2:]) and bool(form or found["asked"] < count / 100)
    return sound


def sources(clean, table, *, with_workbook):
    table.write_csv("t.csv")
    table.write_parquet("t.parquet")
    yield from ("t.csv", "t.parquet")
    yield dd.from_pandas(clean.to_pandas(), npartitions=3)  # totals are not looked for in a caller's frame
    if with_workbook:
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in (table.columns, *table.iter_rows()):
            sheet.append(row)
        book.save("t.xlsx")
        yield "t.xlsx"


def sizes_agree(sizes):
    sound = True
    for n in sizes:
        for foot in FEET:
            clean, table = long_table(n, foot)
            slope = np.polyfit(clean["x"], clean["y"], 1)[0]
            # Writing a workbook of a million rows takes a minute.
            each = sources(clean, table, with_workbook=n < 100_000 or foot == "total")
            fits = (lsrl.fit(source, x="x", y="y") for source in each)
            agreed = [fit.n == n and bool(np.isclose(fit.slope, slope, rtol=1e-8)) for fit in fits]
            print(
                f"{n:,} rows, {foot}: {sum(agreed)} of {len(agreed)} sources give NumPy's slope", flush=True
            )
            sound &= all(agreed)
    return sound


def main():
    options = argparse.ArgumentParser()
    options.add_argument("--tables", type=int, default=2000)
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--rows", type=int, nargs="*", default=[10, 1000, 30_000, 1_000_000])
    given = options.parse_args()
    return not (guesses_hold(given.tables, given.seed) & sizes_agree(given.rows))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main())
