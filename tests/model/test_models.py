"""Weighted, transformed, polynomial and multiple fits, against statsmodels."""

import itertools

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx

import lsrl

SHAPES = [
    {},
    {"log_x": True},
    {"log_y": True},
    {"log_x": True, "log_y": True},
    {"degree": 3},
    {"through_origin": True},
]


def sample(n):
    generator = np.random.default_rng(n)
    a, b, w = generator.uniform(1, 9, (3, n))
    return {"a": a, "b": b, "w": w, "y": np.exp(generator.normal(1 + 0.2 * a - 0.1 * b, 0.2))}


@pytest.mark.parametrize("n", [25, 3000])
@pytest.mark.parametrize(
    ("shape", "xs", "weights"),
    [
        each
        for each in itertools.product(SHAPES, (["a"], ["a", "b"]), (None, "w", "1/x^2"))
        if each[1:] != (["a", "b"], "1/x^2")
    ],
)
def test_agreement_with_statsmodels(shape, xs, weights, n):
    data = sample(n)
    scale_x, (scale_y, back) = (
        np.log if "log_x" in shape else np.asarray,
        (np.log, np.exp) if "log_y" in shape else (np.asarray,) * 2,
    )
    design = np.column_stack(
        [scale_x(data[x]) ** power for x in xs for power in range(1, shape.get("degree", 1) + 1)]
    )
    design = design if "through_origin" in shape else sm.add_constant(design)
    w = {None: np.ones(n), "w": data["w"], "1/x^2": data["a"] ** -2.0}[weights]
    peer = sm.WLS(scale_y(data["y"]), design, w).fit(method="qr")
    fit = lsrl.fit(data, x=xs, y="y", weights=weights, level=0.9, errors="classical", **shape)

    def close(values):
        return approx(np.asarray(values), rel=1e-9, abs=1e-300)

    assert fit.coefficients().drop("term", "df", "classical_std_error", "errors").to_numpy() == close(
        np.column_stack([peer.params, peer.bse, peer.tvalues, peer.pvalues, peer.conf_int(0.1)])
    )
    table = fit.to_dict(checks=False)["anova"]
    assert [
        fit.r_squared,
        fit.residual_sd,
        table["f"],
        table["regression_ss"],
        table["residual_ss"],
    ] == close([peer.rsquared, peer.scale**0.5, peer.fvalue, peer.ess, peer.ssr])
    bands = peer.get_prediction(design, weights=w).summary_frame(0.1).drop(columns="mean_se")
    assert fit.predictions(data).select(
        "predicted", "mean_low", "mean_high", "low", "high"
    ).to_numpy() == approx(back(bands.to_numpy()), rel=1e-9, abs=1e-10)
    influence = sm.OLS(peer.model.wendog, peer.model.wexog).fit().get_influence()
    assert fit.observations().select("leverage", "influence").to_numpy() == approx(
        np.column_stack([influence.hat_matrix_diag, influence.cooks_distance[0]]), rel=1e-8, abs=1e-12
    )


def test_one_new_case_needs_its_weight():
    fit = lsrl.fit(sample(25), x="a", y="y", weights="w")
    without, given = fit.predictions(5).row(0, named=True), fit.predictions(5, weights=2).row(0, named=True)
    assert without["low"] is None and given["low"] < without["mean_low"] == given["mean_low"]


def test_a_negative_weight_is_an_error():
    with pytest.raises(lsrl.DataError, match="row 1"):
        lsrl.fit(x=[1, 2, 3], y=[1, 2, 4], weights=[1, -1, 1])
