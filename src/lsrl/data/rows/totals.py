"""Which rows are totals, by the evidence of the fitted columns alone, and which must be asked about."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Floats, Mask
from lsrl.data.rows.ledger import UNNAMED, Ledger, pooled
from lsrl.data.rows.summing_up import SUMS, agreement, joint_chance

# The chances, for an ordinary row, below which one is left out and below which it is asked about.
_SURE, _SUSPECT = 2e-5, 2e-3
# That a row is the first or last. It is no less in a long table, which may be sorted by name.
_AT_AN_END = 0.15
_NEAR_BY_CHANCE = 0.25
_MOST_IN_A_FOOT = 12
_MANY_TOTALS = 500
_MOST_PIVOT_ROWS = 5000


@np.errstate(all="ignore")
def judge(ledger: Ledger) -> tuple[frozenset[int], NDArray[Any]]:
    """The totals; and the claims of rows that would be fitted, which the figures neither prove nor clear."""
    totals: set[int] = set()
    found = doubts = np.zeros(len(ledger.claims), bool)
    known = -1
    while len(totals) > known and not found.all():  # each total that is found may let another add up
        known, found, doubts = len(totals), found.copy(), ledger.claims["is_text"].copy()
        for chosen in _trials(ledger, found):
            sure, unsure = _try(ledger, chosen, found[chosen])
            found[chosen] |= sure
            doubts[chosen] |= unsure
            if sure.sum() > _MANY_TOTALS and len(totals) < _MANY_TOTALS:
                break
        totals.update(ledger.claims["row"][found].tolist())
        if len(totals) > _MANY_TOTALS:  # only those beside an open claim still matter
            matters = np.convolve(~found, np.ones(7))[3:-3] > 0
            ledger, found, doubts = ledger.without(~matters), found[matters], doubts[matters]
    if ledger.known and not totals & ledger.known:
        return frozenset(ledger.known), ledger.claims[:0]
    return frozenset(totals), ledger.claims[doubts & ~found & ledger.claims["is_used"]]


def _trials(ledger: Ledger, found: Mask) -> Iterator[Mask]:
    """Sets of claims to take for summaries, since the rest may be data that those add up."""
    words, places, tried = ledger.claims["word"], np.arange(len(found)), set()
    last, kinds = places[-_MOST_IN_A_FOOT:], _kinds(ledger.claims)
    sets = [~np.isin(words, (UNNAMED, "blank")), *(kinds == kind for kind in np.unique(kinds))]
    sets += [places >= at for at in last if not ledger.runs[0, at + 1 :].any()]
    for chosen in [*sets, *(places == at for at in sorted({0, *last}))]:
        if (chosen & ~found).any() and (key := (chosen | found).tobytes()) not in tried:
            tried.add(key)
            yield chosen | found


def _kinds(claims: NDArray[Any]) -> NDArray[Any]:
    """Rows are judged together if they have one word, and are alike in whether it is all that they say."""
    return np.char.add(claims["word"], np.where(claims["is_plain"], "", " and more"))


def _try(full: Ledger, chosen: Mask, known: Mask) -> tuple[Mask, Mask]:
    """Of the chosen claims, those that are totals and those in doubt."""
    ledger, all_kinds = full.only(chosen), _kinds(full.claims)
    claims, figures, kinds = ledger.claims, agreement(ledger), all_kinds[chosen]
    words, is_plain, whole = claims["word"], claims["is_plain"], pooled(ledger.runs, [0])[:, 0]
    rows_above = ledger.runs[0].max(axis=1).cumsum()
    is_foot, agrees = rows_above[:-1] == rows_above[-1], figures.chance < 1
    at_end = is_foot | (rows_above[:-1] == 0)
    says_total = is_plain & np.isin(words, ("total", "grand total"))
    is_no_name = is_foot & is_plain & agrees & np.isin(words, ("count", "median", "variance"))
    chance, is_only, is_last = figures.chance.copy(), np.zeros_like(at_end), np.zeros_like(at_end)
    for kind in np.unique(kinds):
        mine, every = kinds == kind, full.claims["row"][all_kinds == kind]
        is_only |= mine & (len(every) == 1)
        is_last |= claims["row"] == every[-1]
        is_outermost = at_end & np.isin(claims["row"], every[[0, -1]])
        rarity = 1 if len(every) > 1 else np.where(is_no_name, _SURE, _AT_AN_END)
        chance[mine] *= np.where(is_outermost, rarity, 3 * len(every))[mine]
        if len(every) > 1:  # a label that repeats is mostly a category, so only strong evidence counts
            chance[mine & ~is_outermost & (chance > _SURE)] = 1
        if mine.sum() > 1 and (mine.sum() == len(every) or is_foot[mine].all()):
            together = _together(ledger, mine, figures.copy_chance, figures.is_near & says_total)
            chance = np.minimum(chance, np.where(is_plain | (together < _SURE), together, 1))
    chance[words == UNNAMED] = _unnamed_chance(ledger, chance, at_end, whole)[words == UNNAMED]

    # The rows of a foot vouch for each other, and two for any below, whose formulas may differ from these.
    foot = is_foot & is_last & is_plain
    if (statistics := foot & agrees & ~np.isin(words, SUMS)).sum() > 1:
        chance[statistics] = np.minimum(chance[statistics], figures.chance[statistics].prod() * _AT_AN_END)
    sure = chance < _SURE
    vouchers = np.cumsum(is_foot & (sure | known))
    sure |= foot & (vouchers + agrees > 1)
    # A row with a word for a value cannot be fitted, so all that is at stake is an error.
    sure |= claims["is_text"] & ((chance < _SUSPECT) | (is_foot & (says_total | is_plain & agrees)))

    towers = (np.abs(ledger.values) > 2 * np.maximum(whole[4], -whole[3])) & (whole[0] > 2)
    is_half = np.isclose(2 * ledger.values, whole[1], rtol=1e-3, atol=0).all(axis=1) & (whole[0].max() > 4)
    is_large = np.where(at_end, towers.any(axis=1) | is_half, towers.all(axis=1))
    unsure = is_large & np.isin(words, SUMS) & (says_total | at_end & is_plain & is_only)
    unsure |= at_end & is_only & towers.all(axis=1) & np.isin(words, ("total", "grand total", "all"))
    unsure |= foot & is_only & (says_total | (words == "median")) & figures.is_near
    unsure |= foot & ((vouchers > 0) | (words == "mean") & (figures.chance < _AT_AN_END))
    return sure, unsure | (chance < _SUSPECT)


def _together(ledger: Ledger, mine: Mask, chances: Floats, is_near: Mask) -> Floats:
    """The chance that the rows of one kind would agree as they do, for those that share in it."""
    count, word = int(mine.sum()), ledger.claims["word"][mine][0]
    sizes = ledger.runs[0, :-1].max(axis=1)[mine]
    # Rates agree only roughly, which counts where groups of several sizes each end with their total.
    is_tiled = count >= 8 and not ledger.runs[0, -1].any() and (sizes == 0).sum() < 2
    if is_rough := is_tiled and len(np.unique(sizes)) > 3:
        chances = np.where(is_near, np.minimum(chances, _NEAR_BY_CHANCE / 3), chances)
    agreeing = mine & (chances < 1)
    misses = count - int(agreeing.sum())
    ways = np.log(np.arange(count - misses, count) + 1).sum() - np.log(np.arange(misses) + 1).sum()
    each = np.exp(np.log(np.minimum(3 * chances[agreeing], 1)).sum() + ways) if misses <= count / 4 else 1
    is_block = not sizes[1:].any() and not ledger.runs[0, -1].any()
    if (word in SUMS or (word == "mean" and is_block)) and chances[mine].min() > _SURE:
        joint, is_exact = joint_chance(ledger, mine, of_means=word == "mean")
        if joint < min(each, _SUSPECT):
            return np.where(mine, joint if is_exact else max(joint, _SURE), 1)
    # One that disagrees among many that agree is asked about.
    others = each if is_rough else max(each, _SURE) if each < _SURE else 1
    return np.where(agreeing, each, np.where(mine & ledger.claims["is_plain"], others, 1))


def _unnamed_chance(ledger: Ledger, chance: Floats, at_end: Mask, whole: Floats) -> Floats:
    """With no label it takes more: 1, 2, 3, 4, 10 is a fair design, and y may be in proportion to it."""
    adds_up = np.isclose(ledger.values, whole[1], rtol=0.002, atol=0)
    everywhere, rows = (adds_up | np.isnan(ledger.values)).all(axis=1), whole[0].max()
    rows = rows + ((np.abs(ledger.values) > 2.5 * np.maximum(whole[4], -whole[3])).all(axis=1) & everywhere)
    is_sure = everywhere & (adds_up.sum(axis=1) > 1) & (rows >= 6)
    is_suspect = adds_up.any(axis=1) & (rows >= np.where(everywhere, 5, 8)) & (chance < _SURE)
    return np.where(at_end & is_sure, chance, np.where(at_end & is_suspect, _SURE, 1))


def pivot_rows(columns: list[Floats], total: int) -> list[int]:
    """The grand total and the subtotals, where each group is headed by its sum with no such label."""
    if total > _MOST_PIVOT_ROWS:
        return []
    values = np.nan_to_num([column[: total + 1] for column in columns])
    values, grand = values[:, :total], values[:, total]
    if not grand.any() or not np.allclose(values.sum(axis=1), 2 * grand, 1e-3, 0):
        return []
    heads, at = [], 0
    while at < total:
        ends = np.isclose(values[:, at + 1 :].cumsum(axis=1), values[:, at, None], 1e-3, 0).all(axis=0)
        if not ends.any():
            return []
        heads.append(at)
        at += int(np.flatnonzero(ends)[-1]) + 2
    # Rows that merely come in pairs are no pivot table.
    return [*heads, total] if total > 2 * len(heads) else []
