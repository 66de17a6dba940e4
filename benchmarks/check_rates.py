"""python benchmarks/check_rates.py [TRIALS [TABLE ...]]: rates of false alarm and of detection."""

import sys
from collections import Counter
from functools import partial

import numpy as np
from scipy.signal import lfilter

import lsrl

GENERATOR = np.random.default_rng(2027)
DESIGNS = {
    "normal": lambda n: GENERATOR.normal(50, 10, n),
    "uniform": lambda n: GENERATOR.uniform(30, 70, n),
    "even": lambda n: np.linspace(30, 70, n),
    "dates": lambda n: np.arange(n),
    "replicates": lambda n: np.arange(n) % (4 if n < 12 else 6) * 8.0,
}


def flags(data, formula="y ~ x"):
    return {
        finding.kind for finding in lsrl.fit(data, formula=formula).check() if finding.status == "flagged"
    }


def clean(design, n):
    """A line with normal errors, of any strength, rounded, beside columns that have nothing to do with it."""
    x = DESIGNS[design](n)
    y = GENERATOR.choice([-3, -0.5, 0, 1, 10]) * (x - x.mean()) / x.std() + GENERATOR.normal(20, 1, n)
    y = y.round(GENERATOR.choice([0, 1, 3]))
    x = (x * GENERATOR.choice([1, 30 if n < 1000 else 1])).astype("M8[D]") if design == "dates" else x
    return {"x": x, "y": y, "coin": GENERATOR.choice(["h", "t"], n), "site": GENERATOR.integers(0, 4, n)}


def clean_with_categories(right, n):
    a, b = GENERATOR.normal(size=(2, n))
    order = GENERATOR.permutation(n)
    g = np.array(list("pppqqr"))[order % 6]
    y = a + 0.5 * b * (GENERATOR.random() < 0.5) + (g == "q") * ("g" in right) + GENERATOR.normal(size=n)
    others = {"coin": GENERATOR.choice(["h", "t"], n), "id": np.arange(n) // 3}
    return {"a": a, "b": b + 0.5 * a, "g": g, "h": order // 6 % 2 == 0, "y": y, **others}


def no_bend(cause, n):
    noise = GENERATOR.normal(size=n + 50)
    if cause == "a cloud with one far point":
        return {
            "x": np.append(GENERATOR.normal(10, 2, n - 1), 30),
            "y": np.append(10 + 2 * noise[: n - 1], 40),
        }
    if cause == "a straight trend with AR(1) 0.7 noise":
        return {
            "x": (365 * np.arange(n)).astype("M8[D]"),
            "y": np.arange(n) / 10 + lfilter([1], [1, -0.7], noise)[50:],
        }
    return {"x": np.arange(n), "y": np.arange(n) + noise[:n] + 7 * (np.arange(n) >= n - 3)}


def seasonal(shape, n):
    """Its sd is that of the noise, or for a wave, also its amplitude."""
    month = np.arange(n) % 12
    heights = (
        GENERATOR.normal(size=12)
        if "any" in shape
        else np.sin(np.arange(12) * np.pi / 6 + GENERATOR.uniform(0, 7))
    )
    heights = heights if "amplitude" in shape else heights / heights.std()
    return {
        "x": np.arange(600, 600 + n).astype("M8[M]").astype("M8[D]"),
        "y": heights[month] + GENERATOR.normal(size=n),
    }


def rate(make, kind, trials, formula="y ~ x"):
    found = [flags(make(), formula) for _ in range(trials)]
    return f"{np.mean([kind in each if kind else bool(each) for each in found]):.1%}"


def richer_models(trials):
    sizes = (30, 100, 1000)
    print(
        f"\n| Clean data sets with any flag | {' | '.join(f'n = {n:,}' for n in sizes)} |\n|---|--:|--:|--:|"
    )
    for right in ("a + b", "a + b + g", "a * g + b", "a + b + g * h"):
        rates = (
            rate(partial(clean_with_categories, right, n), None, trials // (1 + (n > 100)), f"y ~ {right}")
            for n in sizes
        )
        print(f"| `y ~ {right}` | {' | '.join(rates)} |", flush=True)


def causes(trials):
    print("\n| Called a bend | n | |\n|---|--:|--:|")
    for cause, n in (
        ("a cloud with one far point", 15),
        ("a straight trend with AR(1) 0.7 noise", 100),
        ("the last three points 7 sds off the line", 30),
    ):
        print(f"| {cause} | {n} | {rate(partial(no_bend, cause, n), 'curvature', trials)} |", flush=True)
    print("\n| A season in four years of months | Found |\n|---|--:|")
    for shape in (
        "a wave with the noise's sd",
        "any shape with the noise's sd",
        "a wave with that as its amplitude",
    ):
        print(f"| {shape} | {rate(partial(seasonal, shape, 48), 'season', trials)} |", flush=True)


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


def one_predictor(trials):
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


def power(trials):
    sizes = (12, 30, 100)
    print(f"\n| Faults caught | {' | '.join(f'n = {n}' for n in sizes)} |\n|---|{'--:|' * len(sizes)}")
    for fault, description in FAULTS.items():
        rates = [np.mean([fault in flags(faulty(fault, n)) for _ in range(trials // 4)]) for n in sizes]
        print(f"| {description} | {' | '.join(f'{rate:.0%}' for rate in rates)} |", flush=True)


if __name__ == "__main__":
    for table in (one_predictor, richer_models, power, causes):
        if table.__name__ in (sys.argv[2:] or [table.__name__]):
            table(int(sys.argv[1]) if sys.argv[1:] else 1000)
