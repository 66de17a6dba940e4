"""python benchmarks/intervals.py [TRIALS [WORD]]: how often 95% intervals hold the true slope.

With a word, only the designs whose names match it are run.
"""

import re
import sys
import zlib
from functools import partial

import numpy as np
import statsmodels.api as sm
from scipy.linalg import toeplitz
from scipy.signal import lfilter

import lsrl

BURN_IN = 300


def autoregressive(rng, n, *lags):
    return lfilter([1], [1, *(-lag for lag in lags)], rng.normal(size=n + BURN_IN))[BURN_IN:]


def clean(rng, n):
    return {"x": rng.normal(size=n), "e": rng.normal(size=n)}


def clean_series(rng, n):
    return {"year": np.arange(n), "x": np.arange(n), "e": rng.normal(size=n)}


def fan(rng, n, skewed):
    x = rng.lognormal(size=n) if skewed else np.linspace(1, 10, n)
    return {"x": x, "e": x * rng.normal(size=n)}


def bow_tie(rng, n):
    x = rng.normal(size=n)
    return {"x": x, "e": np.abs(x) * rng.normal(size=n)}


def two_groups(rng, n):
    x = (np.arange(n) % 4 == 0) * 1.0
    return {"x": x, "e": (1 + 2 * x) * rng.normal(size=n)}


def trend(rng, n, lags, noise=0):
    errors = autoregressive(rng, n, *lags)
    return {"year": np.arange(n), "x": np.arange(n), "e": errors + noise * errors.std() * rng.normal(size=n)}


def shuffled_with_gaps(rng, n):
    kept = rng.permutation(2 * n)[:n]
    return {name: values[kept] for name, values in trend(rng, 2 * n, [0.8]).items()}


def smoothed(rng, n):
    return clean_series(rng, n) | {"e": np.convolve(rng.normal(size=n + 4), np.ones(5), "valid")}


def two_series(rng, n, lag):
    return {"year": np.arange(n), "x": autoregressive(rng, n, lag), "e": autoregressive(rng, n, lag)}


def fan_in_time(rng, n):
    return {"year": np.arange(n), "x": np.arange(n), "e": autoregressive(rng, n, 0.6) * np.linspace(1, 6, n)}


def subjects(rng, n):
    subject, visit = np.repeat(np.arange(n // 8), 8), np.tile(np.arange(8), n // 8)
    levels, slopes = rng.normal(size=(2, n // 8))
    return {
        "subject": subject,
        "x": visit,
        "e": levels[subject] + 0.3 * slopes[subject] * visit + rng.normal(size=n),
    }


def idle_columns(rng, n):
    labels = {f"label {count}": rng.integers(count, size=n) for count in (8, 12, 20, 30, 45)}
    return clean(rng, n) | labels


def fan_beside_labels(rng, n):
    return fan(rng, n, skewed=True) | {"label": rng.integers(20, size=n)}


def pupils_in_schools(rng, n, schools):
    """Four tests of each pupil. The school sets x."""
    pupil = np.arange(n) // 4
    school = pupil % schools
    errors = 0.7 * rng.normal(size=schools)[school] + rng.normal(size=n // 4)[pupil] + rng.normal(size=n)
    return {"pupil": pupil, "school": school, "x": rng.normal(size=schools)[school], "e": errors}


def crossed(rng, n, firms):
    firm, wave = np.divmod(np.arange(n), n // firms)
    x, errors = rng.normal(size=(2, firms))[:, firm] + rng.normal(size=(2, n // firms))[:, wave]
    return {"firm": firm, "wave": wave, "x": x + rng.normal(size=n), "e": errors + rng.normal(size=n)}


def unequal_groups(rng, n):
    group = rng.choice(40, n, p=(shares := rng.lognormal(0, 0.7, 40)) / shares.sum())
    x = rng.normal(size=40)[group] + 0.5 * rng.normal(size=n)
    return {"group": group, "x": x, "e": 0.5 * rng.normal(size=40)[group] + rng.standard_t(5, size=n)}


def pairs(rng, n):
    pair = np.arange(n) // 2
    return {
        "pair": pair,
        "x": rng.normal(size=n // 2)[pair],
        "e": rng.normal(size=n // 2)[pair] + rng.normal(size=n),
    }


def wards_in_hospitals(rng, n):
    """Of unequal size, with an x that differs at every level."""
    ward = rng.integers(120, size=n)
    hospital = rng.integers(25, size=120)[ward]
    x, errors = rng.normal(size=(2, 25))[:, hospital] + rng.normal(size=(2, 120))[:, ward]
    return {
        "ward": ward,
        "hospital": hospital,
        "x": x + rng.normal(size=n),
        "e": errors + 2 * rng.normal(size=n),
    }


def raters_and_items(rng, n):
    """Crossed at random, and x belongs to the item."""
    rater, item = rng.integers(30, size=n), rng.integers(50, size=n)
    x = rng.normal(size=50)[item]
    errors = rng.normal(size=50)[item] + (1 + x) * rng.normal(size=30)[rater] + rng.normal(size=n)
    return {"rater": rater, "item": item, "x": x, "e": errors}


def runs_beside_x(rng, n, lag):
    return {"year": np.arange(n), "x": rng.normal(size=n), "e": autoregressive(rng, n, lag)}


DESIGNS = {
    "clean": (clean, (30, 100, 500)),
    "clean, in time": (clean_series, (30, 100, 500)),
    "fan, even x": (partial(fan, skewed=False), (30, 100)),
    "fan, skewed x": (partial(fan, skewed=True), (30, 100)),
    "wide at both ends": (bow_tie, (30, 100)),
    "a small group with 3 times the sd": (two_groups, (30, 100)),
    **{f"AR(1) {lag}": (partial(trend, lags=[lag]), (30, 100, 500)) for lag in (0.3, 0.5, 0.8, 0.9)},
    "AR(1) -0.5": (partial(trend, lags=[-0.5]), (100,)),
    "AR(1) 0.8, shuffled, half missing": (shuffled_with_gaps, (100,)),
    "AR(1) 0.6 in a fan": (fan_in_time, (100,)),
    "one AR(1) 0.8 series against another": (partial(two_series, lag=0.8), (30, 100)),
    "AR(2) 0.5, 0.3": (partial(trend, lags=[0.5, 0.3]), (100,)),
    "AR(2) 1.0, -0.3": (partial(trend, lags=[1.0, -0.3]), (100,)),
    "AR(1) 0.9 plus as much noise": (partial(trend, lags=[0.9], noise=1), (100,)),
    "a moving average of 5": (smoothed, (100,)),
    "two random walks": (partial(two_series, lag=1), (100,)),
    "subjects × 8 visits, own slopes": (subjects, (240,)),
    "clean, with five idle columns of labels": (idle_columns, (200,)),
    "fan, skewed x, with an idle column": (fan_beside_labels, (100,)),
    "pupils within 20 schools": (partial(pupils_in_schools, schools=20), (800,)),
    "30 firms crossed with 20 waves": (partial(crossed, firms=30), (600,)),
    "intercept, AR(1) 0.6 and an x with no runs": (partial(runs_beside_x, lag=0.6), (60, 200)),
    "40 groups of unequal size": (unequal_groups, (400,)),
    # The rules were not tuned on these.
    "† pairs": (pairs, (120,)),
    "† wards within 25 hospitals": (wards_in_hospitals, (900,)),
    "† 30 raters crossed with 50 items": (raters_and_items, (700,)),
    "† intercept, AR(1) 0.85 and an x with no runs": (partial(runs_beside_x, lag=0.85), (150,)),
}


def usual_remedy(data):
    """Clustered, Newey-West or HC3, as someone would choose who knew the design."""
    for names in (
        ["firm", "wave"],
        ["rater", "item"],
        ["school"],
        ["hospital"],
        ["subject"],
        ["group"],
        ["pair"],
    ):
        if names[0] in data:
            groups = np.column_stack([data[name] for name in names]).squeeze()
            return {"cov_type": "cluster", "cov_kwds": {"groups": groups}}
    if "year" in data:
        return {"cov_type": "HAC", "cov_kwds": {"maxlags": int(4 * (len(data["x"]) / 100) ** (2 / 9))}}
    return {"cov_type": "HC3"}


def trial(data, term):
    """Whether each interval holds the true 0; whether lsrl kept the textbook's; and its half width."""
    fit = lsrl.fit(data, x="x", y="e")
    ours = fit.coefficients().row(term, named=True)
    order = np.argsort(data.get("year", np.arange(len(data["x"]))))
    peer = sm.OLS(data["e"][order], sm.add_constant(data["x"][order].astype(float)))
    ends = [
        (ours["low"] or 0, ours["high"] or 0),  # where there is no interval, it has not held
        *(peer.fit(use_t=True, **how).conf_int()[term] for how in ({}, usual_remedy(data))),
    ]
    is_textbook = ours["std_error"] == ours["classical_std_error"]
    return *(low < 0 < high for low, high in ends), is_textbook, (ends[0][1] - ends[0][0]) / 2


def true_half_width(n, lag):
    x = np.arange(n) - (n - 1) / 2
    return 1.96 * np.sqrt(x @ toeplitz(lag ** np.arange(n)) @ x / (1 - lag**2)) / (x @ x)


def new_cases(trials):
    """By fifths of x, under a fan."""
    rng, x = np.random.default_rng(5), np.linspace(1, 10, 200)
    held = {"auto": [], "classical": []}
    for _ in range(trials):
        y, new = x * rng.normal(size=(2, 200))
        for errors, each in held.items():
            made = lsrl.fit(x=x, y=y, errors=errors).predictions(x)
            each.append((made["low"].to_numpy() < new) & (new < made["high"].to_numpy()))
    print("\n| New cases held, by fifth of x | 1 | 2 | 3 | 4 | 5 |\n|---|--:|--:|--:|--:|--:|")
    for name, each in zip(("lsrl", "textbook"), held.values()):
        print(
            f"| {name} | "
            f"{' | '.join(f'{share:.1%}' for share in np.reshape(each, (-1, 5, 40)).mean(axis=(0, 2)))} |"
        )


def main():
    trials, word = int(sys.argv[1]) if sys.argv[1:] else 1000, "".join(sys.argv[2:])
    print(
        "| Errors | n | lsrl | Textbook | Usual remedy | lsrl kept the textbook's | Width over the true "
        "model's |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, (make, sizes) in DESIGNS.items():
        for n in sizes if re.search(word, name) else ():
            rng = np.random.default_rng([zlib.crc32(name.encode()), n])
            *shares, widths = np.array(
                [trial(make(rng, n), 0 if "intercept" in name else 1) for _ in range(trials)]
            ).T
            lags = (
                make.keywords["lags"] if getattr(make, "func", None) is trend and "plus" not in name else []
            )
            width = f"{np.median(widths) / true_half_width(n, lags[0]):.2f}" if len(lags) == 1 else ""
            print(
                f"| {name} | {n} | {' | '.join(f'{each.mean():.1%}' for each in shares)} | {width} |",
                flush=True,
            )
    if word in "fan":
        new_cases(trials)


if __name__ == "__main__":
    main()
