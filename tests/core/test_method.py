"""The facts of a least-squares line, on any data."""

import math

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

import lsrl

numbers = st.integers(-10_000, 10_000).map(lambda whole: whole / 16)


@st.composite
def clouds(draw, least=3):
    x, y = np.array(draw(st.lists(st.tuples(numbers, numbers), min_size=least, max_size=40))).T
    assume(np.ptp(x) and np.ptp(y))
    return x, y


@given(clouds())
def test_one_sd_of_x_goes_with_r_sds_of_y(cloud):
    x, y = cloud
    fit = lsrl.fit(x=x, y=y)
    assert fit.slope * x.std() == approx(fit.r * y.std(), abs=1e-9)
    assert fit.r == approx(np.corrcoef(x, y)[0, 1], abs=1e-12)
    assert np.sign(fit.slope) == np.sign(fit.r) and abs(fit.r) <= 1


@given(clouds())
def test_the_line_passes_through_the_means(cloud):
    x, y = cloud
    assert lsrl.fit(x=x, y=y).predict(x.mean()) == approx(y.mean(), abs=1e-9)


@given(clouds(), numbers, numbers)
def test_any_other_line_has_a_larger_sum_of_squares(cloud, lift, tilt):
    assume(lift or tilt)
    x, y = cloud
    residuals = lsrl.fit(x=x, y=y).observations()["residual"].to_numpy()
    assert np.square(residuals - lift - tilt * x).sum() > np.square(residuals).sum()


@given(clouds())
def test_slopes_of_the_two_regressions_multiply_to_r_squared(cloud):
    x, y = cloud
    forward, backward = lsrl.fit(x=x, y=y), lsrl.fit(x=y, y=x)
    assert forward.slope * backward.slope == approx(forward.r_squared, abs=1e-14)
    assert forward.r == backward.r


@given(clouds())
def test_r_squared_is_the_share_of_variation_explained(cloud):
    x, y = cloud
    fit = lsrl.fit(x=x, y=y)
    assert fit.r_squared == approx(
        np.square(fit.predict(x) - y.mean()).sum() / np.square(y - y.mean()).sum(), abs=1e-9
    )


@given(clouds())
def test_five_summary_numbers_give_the_same_line(cloud):
    x, y = cloud
    fit = lsrl.fit(x=x, y=y)
    summary = lsrl.from_summary(
        r=fit.r, mean_x=x.mean(), sd_x=x.std(ddof=1), mean_y=y.mean(), sd_y=y.std(ddof=1)
    )
    assert (summary.slope, summary.intercept) == approx((fit.slope, fit.intercept), abs=1e-7)


@given(
    st.lists(clouds(), min_size=2, max_size=5), st.randoms(use_true_random=False), st.sampled_from([0, 1e12])
)
def test_merged_equals_whole_in_any_order(shards, random, offset):
    fits = [lsrl.fit(x=x + offset, y=y) for x, y in shards]
    while len(fits) > 1:
        random.shuffle(fits)
        fits.append(lsrl.merge(fits.pop(), fits.pop()))
    x, y = np.concatenate(shards, axis=1)
    whole = lsrl.fit(x=x + offset, y=y)
    assert (fits[0].n, fits[0].slope, fits[0].intercept, fits[0].residual_sd) == (
        whole.n,
        whole.slope,
        whole.intercept,
        whole.residual_sd,
    )
    assert math.isfinite(fits[0].predict(x.max() + offset))


def test_on_linear_data_the_line_runs_close_to_the_conditional_means():
    generator = np.random.default_rng(0)
    x = np.repeat(np.arange(5), 2000)
    y = 1 + 2 * x + generator.normal(size=len(x))
    assert lsrl.fit(x=x, y=y).predict(np.arange(5)) == approx(y.reshape(5, -1).mean(axis=1), abs=0.07)
