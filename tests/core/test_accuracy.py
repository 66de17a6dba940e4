import tracemalloc

import numpy as np
import pytest
from exact import digits, exact_fit

import lsrl


def hard_cases(n):
    generator = np.random.default_rng(n)
    u, noise = generator.uniform(0, 100, n), generator.normal(size=n)
    wild = np.concatenate([[1e12], u[1:]])
    levels = np.sort(np.round(u / 50)) * 0.1 + 7
    yield "plain", u, 3 + 2 * u + noise
    yield "offset x", u + 1e15, 2 * u + noise
    yield "offset both", u + 1.7e9, 1e12 + 2 * u + noise
    yield "nanoseconds", 1_700_000_000_000_000_000 + (u * 1e15).astype(np.int64), u + noise
    yield "trend", np.arange(n), 0.001 * np.arange(n) + noise
    yield "wild first x", wild, 2 * u + noise
    yield "wild first row on the line", wild, 2 * wild + noise
    yield "few sorted levels", levels, 10 * levels + 0.6 * noise
    yield "no relation", u + 300, noise + 30
    yield "float32", u.astype(np.float32), (2 * u + 0.01 * noise).astype(np.float32)
    yield "rounding only", u, 3 + 2.1 * u
    for size in (1e-2, 1e-3, 1e-5, 1e-9):
        yield f"noise of {size}", u, 3 + 2 * u + size * noise


@pytest.mark.parametrize("n", [20, 300, 5000, 40_000])
def test_eleven_digits_at_any_size(n):
    for name, x, y in hard_cases(n):
        (_, slope), sd = exact_fit([x.tolist()], y.tolist())
        fit = lsrl.fit(x=x, y=y)
        assert min(digits(fit.slope, slope), digits(fit.residual_sd, sd)) >= 11, name


def test_eleven_digits_when_threads_share_the_rows():
    generator = np.random.default_rng(1)
    for name, x, y in hard_cases(999):
        (_, slope), sd = exact_fit([x.tolist()], y.tolist())
        order = generator.permutation(999 * 1200) % 999
        fit = lsrl.fit(x=x[order], y=y[order])
        repeated_sd = sd * (997 * 1200 / (999 * 1200 - 2)) ** 0.5
        assert min(digits(fit.slope, slope), digits(fit.residual_sd, repeated_sd)) >= 11, name


@pytest.mark.parametrize("noise", [1, 1e-4, 1e-11])
@pytest.mark.parametrize("n", [40, 3000])
def test_eleven_digits_with_weights_powers_and_near_collinearity(n, noise):
    generator = np.random.default_rng(2)
    t, errors, weights = (
        generator.integers(0, 1000, n),
        generator.normal(0, noise, n),
        generator.uniform(0.5, 2, n),
    )
    a = generator.normal(5e6, 10, n)
    b = (a - 5e6) * 1e-3 + generator.normal(0.05, 1e-5, n)
    stamps = [1_700_000_000 + value for value in t.tolist()]
    for arguments, columns, y in (
        ({"x": t, "weights": weights}, [t.tolist()], 0.3 * t + errors),
        (
            {"x": stamps, "degree": 3},
            [[s**power for s in stamps] for power in (1, 2, 3)],
            (t / 100) ** 3 + errors,
        ),
        ({"x": [a, b]}, [a.tolist(), b.tolist()], 2 * a + 1e5 * b + errors),
    ):
        coefficients, sd = exact_fit(
            columns, y.tolist(), weights.tolist() if "weights" in arguments else None
        )
        fit = lsrl.fit(y=y, **arguments)
        assert (
            min(digits(fit.coefficients()["estimate"][-1], coefficients[-1]), digits(fit.residual_sd, sd))
            >= 11
        )


@pytest.mark.parametrize("kind", ["plain", "offset", "integers", "gaps", "perfect"])
def test_a_large_input_is_not_copied(kind):
    x = np.random.default_rng(0).uniform(0, 1000, 6_000_000)
    y = 2 * x + (kind != "perfect") * 100 * np.sin(x)
    x = x.astype(np.int64) if kind == "integers" else x + 1e12 * (kind == "offset")
    y[::1000] = np.nan if kind == "gaps" else y[::1000]
    tracemalloc.start()
    lsrl.fit(x=x, y=y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < y.nbytes * 0.75
