"""Residuals in the order of time, and the covariance that allows for their runs.

The cosine transform makes the errors of a stationary series, or of a random walk, nearly independent, each
with the variance that the spectrum has at its frequency. So a model of the errors is only a set of weights,
and many can be tried at once: AR(1), AR(2), AR(1) plus noise, and moving averages.
Each gives the
least-squares estimates a covariance, and has a share by its restricted likelihood.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from lsrl.core.column import Floats, Ints
from lsrl.core.covariance import Covariance
from lsrl.core.label_sums import sums_by_code

LEAST_TIMES = 12
_MOST_BINS = 8192
_FREQUENCIES = 120
_MOST_MODELS = 160


@dataclass(frozen=True, slots=True)
class Series:
    """Sums over the rows at each time, in order or, of a long table, in each of a few thousand periods."""

    times: Floats
    sums: Floats
    """A row for each time: the count, the residual, each column z, and each z times the residual."""
    period: float = 0
    """A power of two, so that periods from different parts of a table nest. Zero for the times themselves."""

    @staticmethod
    def of(times: Floats, z: Floats, residuals: Floats, *, binned: bool = False) -> Series:
        """`z` has a column for each row. Rows without a time are left out."""
        known = np.isfinite(times)
        if not known.all():
            times, z, residuals = times[known], z[:, known], residuals[known]
        return _gathered(times, [None, residuals, *z, *(z * residuals)], 0, binned=binned)

    def merge(self, other: Series) -> Series:
        times, columns = np.concatenate([self.times, other.times]), list(np.vstack([self.sums, other.sums]).T)
        return _gathered(times, columns, max(self.period, other.period), binned=True)

    @property
    def squares(self) -> float:
        """The residuals' sum of squares between the times."""
        return float(np.square(self.sums[:, 1]) @ (1 / self.sums[:, 0]))

    def with_term(self, values: Floats) -> Series:
        """As if the model had one more term, which has this value at each time. It comes last in z."""
        counts, residuals = self.sums[:, 0], self.sums[:, 1]
        z, scores = np.hsplit(self.sums[:, 2:], 2)
        overlap = values @ z
        length = float(counts @ values**2 - overlap @ overlap)
        if length <= 1e-9 * (counts @ values**2):
            return self
        added = (counts * values - z @ overlap) / math.sqrt(length)
        left = residuals - added * (values @ residuals) / math.sqrt(length)
        # What differs among the rows at one time is left as it was.
        scores = scores + z * ((left - residuals) / counts)[:, None]
        return replace(self, sums=np.column_stack([counts, left, z, added, scores, added * left / counts]))

    def lag_correlation(self) -> float:
        means = self.sums[:, 1] / np.sqrt(self.sums[:, 0])
        return float(means[1:] @ means[:-1] / (means @ means or 1))


@dataclass(frozen=True, slots=True)
class Runs:
    covariance: Covariance
    evidence: float
    """The log of the Bayes factor, against independent errors."""
    evidence_of_runs: float
    """The same, apart from the likeness of rows at one time."""
    within: Floats
    """The part of each matrix that comes from rows at one time. It assumes nothing of their spread."""


def runs_in(series: Series, sd: float, dof: int) -> Runs:
    """The series has orthonormal z, and residuals in units of `sd`, with `dof` degrees of freedom."""
    counts, residuals = series.sums[:, 0], series.sums[:, 1]
    z, scores = np.hsplit(series.sums[:, 2:], 2)
    count, width = z.shape
    roots = np.sqrt(counts)[:, None]
    waves = _cosines(np.column_stack([z, residuals]) / roots)
    edges = np.unique(np.rint(np.append(0, np.geomspace(1, count, _FREQUENCIES))).astype(int))
    products = np.array([waves[a:b].T @ waves[a:b] for a, b in pairwise(edges)])
    # The mean of a short series feels only so much of a long memory: it is given a frequency above zero.
    angles = np.maximum(np.pi * (edges[:-1] + edges[1:] - 1) / 2, math.sqrt(2)) / count
    spectra, priors = _spectra(angles)
    # Rows at one time differ in z, which pins the estimates as well: by this much, in white noise.
    within = np.eye(width) - products[:, :width, :width].sum(axis=0)
    shared = scores - z * (residuals / counts)[:, None]
    weighted = np.tensordot(1 / spectra, products, 1)
    weighted[:, :width, :width] += (within + 1e-12 * np.eye(width)) / spectra.min(axis=1)[:, None, None]
    log_design = np.linalg.slogdet(weighted[:, :width, :width])[1]
    log_error = np.linalg.slogdet(weighted)[1] - log_design
    free = max(count - (width - np.trace(within)), 1)
    # What is pinned within the times says nothing of runs, and must not favour one spectrum by its scale.
    log_design += np.trace(within) * np.log(spectra.min(axis=1))
    likelihood = -(np.log(spectra) @ np.diff(edges) + log_design + free * log_error) / 2
    odds = np.nan_to_num(np.exp(likelihood[1:] - likelihood[1:].max()) * priors)
    evidence = math.log(odds.sum() or 1e-300) + likelihood[1:].max() - likelihood[0]
    evidence_of_runs = float(evidence)
    if (rest := dof - free) >= 1:  # or the rows at one time may be alike, with no run from time to time
        evidence = max(evidence, _log_odds_of_ties(math.exp(log_error[0]), free, dof, rest))
    if free < 2:  # the terms take up whatever the rows at one time share
        evidence = evidence_of_runs = -math.inf
    kept = _representatives(odds)
    scales = np.exp(log_error[1:][kept[0]]) / free
    matrices = np.tensordot(spectra[1:][kept[0]] * scales[:, None], products[:, :width, :width], 1)
    observed = shared.T @ shared * count / max(count - 1, 1)
    return Runs(
        Covariance(kind="serial", sd=sd, dof=free, matrices=matrices + observed, shares=kept[1]),
        float(evidence),
        evidence_of_runs,
        observed,
    )


def _log_odds_of_ties(between: float, free: float, total: float, rest: float) -> float:
    """By the likelihood ratio of a variance between times above the one within them, less a price for it."""
    if not free < between < total:
        return -math.inf if between <= free else math.inf
    return -(free * math.log(between / free) + rest * math.log((total - between) / rest)) / 2 - 2.5


def _representatives(odds: Floats) -> tuple[Ints, Floats]:
    """The likeliest models, and their shares."""
    kept = np.argsort(-odds, kind="stable")[
        : max(min(_MOST_MODELS, np.count_nonzero(odds > odds.max() * 1e-3)), 2)
    ]
    return kept, (odds[kept] + 1e-300) / (odds[kept] + 1e-300).sum()


def _cosines(columns: Floats) -> Floats:
    """The orthonormal DCT-II of each."""
    count = len(columns)
    turned = (
        np.fft.rfft(columns, 2 * count, axis=0)[:count]
        * np.exp(-0.5j * np.pi * np.arange(count) / count)[:, None]
    )
    waves: Floats = turned.real * math.sqrt(2 / count)
    waves[0] /= math.sqrt(2)
    return waves


def _spectra(angles: Floats) -> tuple[Floats, Floats]:
    """White noise first, then each model; and the prior of each model."""
    first, second, noise, spans, priors = _models()
    lag = np.exp(-1j * angles)
    gains = np.abs(1 - np.outer(first * (1 - second), lag) - np.outer(second, lag**2)) ** -2
    gains *= (np.sin(np.outer(spans, angles / 2)) / np.sin(angles / 2)) ** 2 / spans[:, None]
    return np.vstack([np.ones(len(angles)), gains + noise[:, None]]), priors


@cache
def _models() -> Floats:
    """Two partial autocorrelations, the variance of added noise, the span of an average, and a prior."""
    steps = np.concatenate([np.linspace(-0.8, -0.1, 8), np.arange(0.0, 2.9, 0.06), np.arange(3.0, 7.5, 0.5)])
    lags = np.where(steps < 0, steps, np.tanh(steps))
    # The prior was chosen for its coverage in simulations. A short series cannot rule out a random walk.
    widths = np.gradient(np.arcsin(lags)) * (1 - lags**2) ** 0.15 * np.where(lags < 0, 0.15, 1)
    plain = [(lag, 0, 0, 1, width) for lag, width in zip(lags, widths)]
    coarse = list(zip(lags[::3], 3 * widths[::3]))
    second = [
        (lag, other, 0, 1, width * 0.02)
        for lag, width in coarse
        for other in np.arange(-0.9, 0.8, 0.1)
        if abs(other) > 0.05
    ]
    noisy = [
        (lag, 0, ratio, 1, width * 0.12)
        for lag, width in coarse
        if lag > 0.3
        for ratio in 2.0 ** np.arange(-1, 9)
    ]
    smoothed = [(lag, 0, 0.05, span, 0.005) for lag in (0, 0.3, 0.6, 0.8) for span in (2, 3, 4, 5, 6, 7, 12)]
    table = np.array(plain + second + noisy + smoothed).T
    table[-1] /= table[-1].sum()
    return table


def _gathered(times: Floats, columns: Sequence[Floats | None], period: float, *, binned: bool) -> Series:
    """In the shortest periods, no shorter than `period`, of which few enough have rows."""
    distinct, codes = np.unique(times, return_inverse=True)
    if binned and not period and len(distinct) > _MOST_BINS:
        # No shorter period can do: so many of the gaps between times are at least twice as long.
        period = 2.0 ** math.floor(math.log2(np.partition(np.diff(distinct), -_MOST_BINS)[-_MOST_BINS]) - 1)
    while period:
        distinct, places = np.unique(np.floor(distinct / period) * period, return_inverse=True)
        codes = places[codes]
        if len(distinct) <= _MOST_BINS:
            break
        period *= 2
    return Series(distinct, sums_by_code(columns, codes, len(distinct)), period)
