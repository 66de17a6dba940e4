"""How well each claim's figures sum up other rows, as the chance that an ordinary row would do as well."""

from dataclasses import dataclass

import numpy as np

from lsrl.core.column import Floats, Mask
from lsrl.data.rows.ledger import UNNAMED, Ledger, pooled

SUMS = ("total", "grand total", "all", "blank", UNNAMED)
# A total of figures that were themselves rounded may be out by this share.
_LEEWAY = 0.002
# One that plainly says so, and is as large as this many rows together, may be out by more.
_MANY_ROWS, _WIDE_LEEWAY = 30, 0.1
# One over the height of a normal curve, in sds.
_SPREAD = 2.5
_NEAR = 0.5


@dataclass(frozen=True, slots=True)
class Agreement:
    chance: Floats
    """1 where the figures do not agree."""
    copy_chance: Floats
    """Also allowing for the total of a single row, which only its fellow subtotals can bear out."""
    is_near: Mask
    """Each figure is a sum or lies near the mean, as the rates in a row of totals do."""


def agreement(ledger: Ledger) -> Agreement:
    runs, count = ledger.runs, len(ledger.claims)
    whole = np.repeat(pooled(runs, [0]), count, axis=1)
    filled = np.flatnonzero(runs[0].any(axis=1))
    if not len(filled):
        return Agreement(np.ones(count), np.ones(count), np.zeros(count, bool))
    after = np.searchsorted(filled, np.arange(count), side="right")
    above, below = filled[np.maximum(after - 1, 0)], filled[np.minimum(after, len(filled) - 1)]
    # A total that follows another may be a level higher: a state's, below that of its last district.
    wider, depth = runs[:, above], np.arange(count) - above
    for level in (1, 2):
        ends = np.flatnonzero(depth >= level)
        wider[:, ends] = pooled(runs, np.r_[0, ends + 1])[:, :-1]
    found = [_against(ledger, scope, _sd(whole)) for scope in (whole, runs[:, above], runs[:, below], wider)]
    chances, copies, near = map(np.array, zip(*found))
    return Agreement(chances.min(axis=0), copies.min(axis=0), near[0] | near[1])


def joint_chance(ledger: Ledger, chosen: Mask, *, of_means: bool) -> tuple[float, bool]:
    """Totals for each year or sex need not follow their rows, but between them they hold every row.

    It is not exact if a column just misses, as it does when one of these rows is no total.
    """
    whole, values = pooled(ledger.runs, [0])[:, 0], ledger.values[chosen]
    count, mean, sd = len(values), whole[1] / whole[0], _sd(whole)
    if count < 2 or whole[0].max() < 1.8 * count:
        return 1, False
    gap = np.abs(np.nansum(values, axis=0) - (mean * count if of_means else whole[1]))
    step = _last_place(values).min(axis=0)
    agrees = gap <= (step * count / 2 if of_means else np.maximum(step / 2, np.abs(whole[1]) * _LEEWAY))
    z = 0 if of_means else (whole[1] - mean * count) / (sd * count**0.5)
    chances = np.where(agrees, _chance(np.maximum(step, 2 * gap), sd * count**0.5, z), 3)
    is_sound = agrees.all() if of_means else agrees.any()
    return float(chances.prod()) if is_sound else 1, not (~agrees & (gap < np.abs(whole[1]) / 4)).any()


def _against(ledger: Ledger, scope: Floats, overall_sd: Floats) -> tuple[Floats, Floats, Mask]:
    values, words = ledger.values, ledger.claims["word"][:, None]
    (count, total, _, low, high), sd = scope, _sd(scope)
    mean, plain_sd, adds = total / count, sd * np.sqrt(1 - 1 / count), np.isin(words, SUMS)
    statistics = {
        "count": (count, count), "min": (low, low), "max": (high, high), "range": (high - low, high - low),
        "median": (ledger.medians, ledger.medians), "sd": (sd, plain_sd), "variance": (sd**2, plain_sd**2),
        "se": (sd / np.sqrt(count), sd / np.sqrt(count)), UNNAMED: (total, total),
    }  # fmt: skip
    first, second = np.where(adds, total, mean), mean
    for word in statistics.keys() & set(np.unique(words)):
        first, second = (np.where(words == word, *each) for each in zip(statistics[word], (first, second)))
    shown = _last_place(values)
    slack = shown / 2 + np.abs(values) * 1e-9
    leeway = np.where(ledger.claims["is_plain"][:, None] & (count >= _MANY_ROWS), _WIDE_LEEWAY, _LEEWAY)
    is_sum = adds & (values != 0) & (np.abs(values - total) <= np.maximum(slack, np.abs(total) * leeway))
    gap = np.fmin(np.abs(values - first), np.abs(values - second))
    agrees, counts = is_sum | (gap <= slack), np.isfinite(values) & (count > 0)

    step = np.minimum(shown, np.minimum(_last_place(low), _last_place(high)))
    spread = np.fmax(np.where(count > 1, sd, overall_sd), step / _SPREAD)
    z = (values - mean) / np.maximum(spread, step)
    chances = _chance(np.maximum(step, 2 * gap), spread, z)
    # No ordinary row has a fraction in a column of whole numbers.
    chances *= np.where((scope % 1 == 0).all(axis=0) & (shown < 1), 0.01, 1)
    # A column that disagrees may hold rates or years, but it is also another try at agreeing.
    chance = np.where(counts, np.where(agrees, chances, 3), 1).prod(axis=1)
    is_many = count.max(axis=1) > 1
    is_sound = counts.any(axis=1) & ((agrees | ~counts).all(axis=1) | (is_sum.any(axis=1) & is_many))
    chance = np.where(is_sound, np.minimum(chance, 0.99), 1)
    is_near = counts.any(axis=1) & (is_sum | (np.abs(values - mean) <= _NEAR * sd) | ~counts).all(axis=1)
    return np.where(is_many, chance, 1), np.where(is_many | adds[:, 0], chance, 1), is_near


def _chance(width: Floats, sd: Floats, z: Floats | int) -> Floats:
    """Of falling in so narrow a window, `z` sds out. The tails are long, as those of real columns are."""
    chance: Floats = np.fmin(width / (_SPREAD * sd), 1) / (1 + np.nan_to_num(z) ** 2 / 2) ** 2
    return chance


def _sd(runs: Floats) -> Floats:
    sd: Floats = np.sqrt(np.maximum(runs[2] - runs[1] ** 2 / runs[0], 0) / (runs[0] - 1))
    return sd


def _last_place(values: Floats) -> Floats:
    """0.1 for 20.3, and 1 for a whole number."""
    place, is_rough = np.ones(values.shape), np.ones(values.shape, bool)
    for power in range(1, 10):
        scaled = np.abs(values) * 10.0 ** (power - 1)
        if not (is_rough := is_rough & (np.abs(scaled - np.rint(scaled)) > scaled * 1e-12)).any():
            break
        place[is_rough] = 10.0**-power
    return place
