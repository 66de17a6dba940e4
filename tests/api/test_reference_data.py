import json

import pytest
from exact import digits
from pytest import approx

import lsrl

NIST = [
    "Norris",
    "Pontius",
    "NoInt1",
    "NoInt2",
    "Filip",
    "Longley",
    *(f"Wampler{number}" for number in range(1, 6)),
]


def cases(reference, folder):
    return json.loads((reference / folder / "cases.json").read_text())["cases"]


def classic_fit(reference, case):
    where = case["filter"] and {case["filter"]["column"]: case["filter"]["equals"]}
    return lsrl.fit(
        reference / "classic" / case["file"], x=case["x"], y=case["y"], where=where, errors="classical"
    )


@pytest.mark.parametrize("name", NIST)
def test_thirteen_digits_of_nists_certified_values(reference, name):
    case = json.loads((reference / "nist" / "certified.json").read_text())[name]
    fit = lsrl.fit(
        reference / "nist" / case["csv"],
        x=case["predictors"],
        y="y",
        degree=case["polynomial_degree"] or 1,
        through_origin=not case["has_intercept"],
    )
    table = fit.coefficients()
    found = [*table["estimate"], *table["classical_std_error"], fit.residual_sd, fit.r_squared]
    certified = [
        *case["coefficients"],
        *case["coefficient_standard_deviations"],
        case["residual_standard_deviation"],
        case["r_squared"],
    ]
    assert min(digits(value, float(truth)) for value, truth in zip(found, certified, strict=True)) >= 13


def test_agreement_with_r_on_the_classic_sets(reference):
    for case in cases(reference, "classic"):
        fit, r = classic_fit(reference, case), case["r_lm"]
        table, new = fit.coefficients(), fit.predictions(r["prediction"]["x"]).row(0, named=True)
        found = [
            fit.n,
            fit.r,
            fit.r_squared,
            fit.residual_sd,
            *table["estimate"],
            *table["std_error"],
            *table["t"],
            *table["p_value"],
        ]
        found += [
            table["low"][1],
            table["high"][1],
            *(new[key] for key in ("predicted", "mean_low", "mean_high", "low", "high")),
        ]
        keys = (
            "n",
            "r",
            "r2",
            "s",
            "intercept",
            "slope",
            "se_intercept",
            "se_slope",
            "t_intercept",
            "t_slope",
            "p_intercept",
            "p_slope",
        )
        expected = [
            *(r[key] for key in keys),
            *r["slope_ci95"],
            r["prediction"]["fit"],
            *r["prediction"]["ci95"],
            *r["prediction"]["pi95"],
        ]
        assert found == approx(expected, rel=1e-10, abs=0), case["id"]
        assert fit.observations()["influence"].max() == approx(r["max_cooks_d"], rel=1e-10), case["id"]


def test_the_literatures_verdicts(reference):
    for case in cases(reference, "classic"):
        flagged = [finding for finding in classic_fit(reference, case).check() if finding.status == "flagged"]
        if case["must"] == "quiet":
            assert not flagged, case["id"]
        elif case["must"] and "kind" in case["must"]["flag"]:
            assert case["must"]["flag"]["kind"] in [finding.kind for finding in flagged], case["id"]
        elif case["must"]:
            named = {
                row - 1
                for finding in flagged
                if finding.kind in ("outlier", "influence")
                for row in finding.rows
            }
            assert named >= set(case["must"]["flag"]["rows"]), case["id"]


def test_real_files_are_fitted_right_or_refused(reference, cli):
    for case in cases(reference, "messy"):
        ran = cli("fit", reference / "messy" / case["file"], *case["args"], "--json", "--no-checks")
        if ran.status:
            assert case["may_refuse"] and "by position" in ran.err, (case["id"], ran.err)
            continue
        record = json.loads(ran.out)
        sound = [
            case,
            *(other for other in case.get("other_readings", []) if "WRONG" not in other["reading"]),
        ]
        expected = [
            approx((each["n"], each["slope"], each["intercept"], each["r2"]), rel=1e-12) for each in sound
        ]
        assert (record["n"], record["slope"], record["intercept"], record["r_squared"]) in expected, case[
            "id"
        ]
