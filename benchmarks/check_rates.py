"""python benchmarks/check_rates.py [TRIALS]: the checks' rates of false alarm and of detection."""

import sys
from collections import Counter

import numpy as np

import lsrl

GENERATOR = np.random.default_rng(2027)
DESIGNS = {
    "normal": lambda n: GENERATOR.normal(50, 10, n),
    "uniform": lambda n: GENERATOR.uniform(30, 70, n),
    "even": lambda n: np.linspace(30, 70, n),
    "dates": lambda n: np.arange(n),
    "replicates": lambda n: np.arange(n) % (4 if n < 12 else 6) * 8.0,
}


def flags(data, x="x"):
    return {finding.kind for finding in lsrl.fit(data, x=x, y="y").check() if finding.status == "flagged"}


def clean(design, n):
    """A line with normal errors, of any strength, rounded, beside columns that have nothing to do with it."""
    x = DESIGNS[design](n)
    y = GENERATOR.choice([-3, -0.5, 0, 1, 10]) * (x - x.mean()) / x.std() + GENERATOR.normal(20, 1, n)
    y = y.round(GENERATOR.choice([0, 1, 3]))
    x = x.astype("M8[D]") if design == "dates" else x
    return {"x": x, "y": y, "coin": GENERATOR.choice(["h", "t"], n), "site": GENERATOR.integers(0, 4, n)}


def faulty(fault, n):
    u, noise = np.linspace(0, 1, n), GENERATOR.normal(size=n)
    data = {"x": u, "y": 5 * u + noise}
    if fault == "curvature":
        data["y"] += (u - 0.5) ** 2 / ((u - 0.5) ** 2).std()
    elif fault == "outlier":
        at = GENERATOR.integers(n)
        data["y"][at] = 5 * u[at] + 5
    elif fault == "spread":
        data["y"] = 5 * u + noise * (1 + 3 * u)
    elif fault == "influence":
        data = {"x": np.append(u[1:], 5), "y": np.append(noise[1:], 15)}
    elif fault == "reversal":
        group = np.arange(n) % 2
        data = {"x": u + 2 * group, "y": 15 * group - 4 * u + noise, "group": group}
    elif fault == "serial":
        for at in range(1, n):
            noise[at] += 0.7 * noise[at - 1]
        data = {"x": np.arange(n).astype("M8[D]"), "y": 5 * u + noise}
    return data


FAULTS = {
    "curvature": "a bend as large as the noise",
    "outlier": "one point 5 sds off the line",
    "spread": "a fourfold fan",
    "influence": "one far-out point that makes the trend",
    "reversal": "two groups, each with the opposite slope",
    "serial": "errors with a lag-1 correlation of 0.7",
}


def main():
    trials = int(sys.argv[1]) if sys.argv[1:] else 1000
    print(
        f"| Clean data sets with any flag | {' | '.join(DESIGNS)} | commonest "
        f"|\n|---|{'--:|' * len(DESIGNS)}---|"
    )
    for n in (8, 30, 100, 1000, 100_000):
        count = trials // (1 if n < 1000 else 2 if n == 1000 else 10)
        found = [[flags(clean(design, n)) for _ in range(count)] for design in DESIGNS]
        kinds = Counter(kind for each in found for kinds in each for kind in kinds)
        commonest = ", ".join(
            f"{kind} {times / count / len(DESIGNS):.1%}" for kind, times in kinds.most_common(3)
        )
        print(
            f"| n = {n:,} | {' | '.join(f'{np.mean(list(map(bool, each))):.1%}' for each in found)} | "
            f"{commonest} |",
            flush=True,
        )
    sizes = (12, 30, 100)
    print(f"\n| Faults caught | {' | '.join(f'n = {n}' for n in sizes)} |\n|---|{'--:|' * len(sizes)}")
    for fault, description in FAULTS.items():
        rates = [np.mean([fault in flags(faulty(fault, n)) for _ in range(trials // 4)]) for n in sizes]
        print(f"| {description} | {' | '.join(f'{rate:.0%}' for rate in rates)} |", flush=True)


if __name__ == "__main__":
    main()
