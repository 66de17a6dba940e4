"""python benchmarks/selection.py [SECTION ...]: the choice of predictors beside R's leaps, and scoring."""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from timing import command, peak_megabytes, race, script

import lsrl

# It prints the seconds of one search, those of the same work as lsrl's, and each size's terms.
LEAPS = """
suppressMessages(library(leaps)); a <- commandArgs(TRUE); p <- as.integer(a[1])
d <- matrix(readBin("table.bin", "double", file.size("table.bin") / 8), ncol = p + 1)
x <- d[, 1:p]; y <- d[, p + 1]; colnames(x) <- paste0("x", 1:p - 1)
cpu <- function(work) sum(system.time(work)[1:2])
search <- function(rows) regsubsets(x[rows, ], y[rows], nvmax = p, really.big = TRUE)
one <- cpu(all <- search(TRUE)); fold <- seq_along(y) %% 10
rest <- cpu(for (k in 0:9) {
  found <- search(fold != k); new <- cbind("(Intercept)" = 1, x[fold == k, ])
  for (b in coef(found, 1:p)) sum((y[fold == k] - new[, names(b)] %*% b)^2)
})
cat(one, one + rest, "\\n")
cat(apply(summary(all)$which[, -1], 1, function(row) paste(names(which(row)), collapse = " ")), sep = "\\n")
"""


def table(rows, predictors, real, seed=1):
    """Correlated predictors, of which the first `real` have slopes that dwindle."""
    generator = np.random.default_rng(seed)
    xs = generator.normal(size=(predictors, rows))
    if real:
        xs += 0.7 * generator.normal(size=rows)
    y = (1 / np.arange(1, real + 1)) @ xs[:real] + generator.normal(size=rows)
    return pl.DataFrame({f"x{at}": x for at, x in enumerate(xs)} | {"y": y})


def selected(frame):
    return lsrl.select(frame, x=frame.columns[:-1], y="y")


def leaps():
    print("| Rows × predictors | lsrl, CPU | Search | leaps with folds | leaps, once | Same subsets |")
    print("|---|--:|---|--:|--:|--:|")
    selected(table(50, 5, 2))
    cases = [(50, 15, 5), (50, 30, 0), (500, 30, 10), (500, 40, 10), (100_000, 20, 10), (1_000_000, 20, 10)]
    for rows, predictors, real in cases:
        frame = table(rows, predictors, real)
        start = time.process_time()
        selection = selected(frame)
        ours = time.process_time() - start
        frame.to_numpy().T.tofile("table.bin")
        Path("leaps.R").write_text(LEAPS)
        arguments = ["Rscript", "leaps.R", str(predictors)]
        times, *subsets = subprocess.check_output(arguments, text=True).splitlines()
        once, with_folds = map(float, times.split())
        same = sum(a.split() == b for a, b in zip(subsets, selection.table["terms"].to_list()))
        print(
            f"| {rows:,} × {predictors}{'' if real else ', noise'} | {ours:.2f} s | {selection.method} | "
            f"{with_folds / ours:.2f}× | {once / ours:.2f}× | {same} of {predictors} |",
            flush=True,
        )


def noise(trials=100):
    found = [selected(table(50, 30, 0, seed)) for seed in range(trials)]
    honest = np.array([each.predicted_r_squared for each in found])
    print(f"Pure noise, 50 rows × 30 predictors, {trials} data sets:")
    print(f"  mean predicted R² {honest.mean():.3f} ± {honest.std() / trials**0.5:.3f}")
    print(f"  mean R² of the chosen model {np.mean([each.best.r_squared for each in found]):.3f}")
    print(f"  said to beat the mean in {np.mean([each.beats_mean for each in found]):.0%}")


def sizes():
    print("| `lsrl compare --best`, CSV | Seconds | Peak MB |\n|---|--:|--:|")
    for rows, predictors in [(200_000, 20), (2_000_000, 20), (2000, 20), (2000, 200)]:
        frame = table(rows, predictors, 10)
        frame.write_csv("table.csv", float_precision=4)
        formula = "y ~ " + " + ".join(frame.columns[:-1])
        start = time.perf_counter()
        peak = peak_megabytes("compare", "table.csv", "--best", "--formula", formula)
        print(f"| {rows:,} × {predictors} | {time.perf_counter() - start:.1f} | {peak:,.0f} |", flush=True)


# The same nine columns, with the quantile of t as a constant.
POLARS = """
import polars as pl
fitted, lever = 3.0001 + 2.0001 * pl.col("x"), 5e-7 + (pl.col("x") - 60) ** 2 / 2.4e9
mean, case = 9.8 * lever.sqrt(), 9.8 * (1 + lever).sqrt()
status = pl.when(pl.col("x").is_between(0, 999)).then(pl.lit("ok")).otherwise(pl.lit("refused"))
pl.scan_csv("new.csv").with_columns(
    status=status, predicted=fitted, mean_low=fitted - mean, mean_high=fitted + mean, low=fitted - case,
    high=fitted + case, residual=pl.col("y") - fitted,
).sink_csv("theirs.csv")
"""


def scoring(rows=2_000_000):
    generator = np.random.default_rng(1)
    x = generator.gamma(3, 20, rows).round(3)
    pl.DataFrame({"x": x, "y": (3 + 2 * x + generator.normal(0, 5, rows)).round(3)}).write_csv("new.csv")
    lsrl.fit("new.csv").save("model.json")
    arguments = ["predict", "model.json", "new.csv", "-o", "ours.csv"]
    race(f"`lsrl predict`, {rows:,} rows, CSV to CSV", command(*arguments), {"Polars": script(POLARS)}, 3)
    print(f"Peak memory: {peak_megabytes(*arguments):,.0f} MB")


SECTIONS = {section.__name__: section for section in (leaps, noise, sizes, scoring)}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name in sys.argv[1:] or SECTIONS:
            SECTIONS[name]()
