"""Options in pairs: each pair is right, or is refused in one line."""

import json
import shlex
import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import lsrl

EXAMPLES = Path(__file__).parents[2] / "examples"
HOMES = pd.read_csv(EXAMPLES / "homes.csv").rename(columns=lambda name: name.split(" (")[0])
HOMES = HOMES.assign(day=HOMES.index * 17 % 48, street=HOMES.index % 12, w=1 + HOMES.index % 3)
HOMES["sd"] = 20_000 + HOMES.index % 5 * 4000
LINE = "homes.csv -x area -y price"

# Each option, as lsrl.fit takes it and as it changes the work of statsmodels.
MODELS = {
    "baseline": (
        {"x": ["area", "type"], "baseline": {"type": "House"}},
        {"more": " + C(type, Treatment('House'))"},
    ),
    "robust": ({"errors": "robust"}, {"cov_type": "HC2"}),
    "cluster": ({"cluster": "street", "errors": "auto"}, {"cov_type": None}),
    "serial": ({"errors": "serial", "time": "day"}, {"cov_type": None}),
    "sigma": ({"sigma": "sd"}, {"weights": HOMES["sd"] ** -2.0, "cov_type": "fixed scale"}),
}
CHANGES = {
    "where": ({"where": {"insulated": "yes"}}, {"rows": HOMES["insulated"] == "yes"}),
    "exclude": ({"exclude": [4]}, {"rows": HOMES.index != 4}),
    "weights": ({"weights": "w"}, {"weights": HOMES["w"]}),
    "degree": ({"degree": 2}, {"x": "area + I(area**2)"}),
    "log_x": ({"log_x": True}, {"x": "np.log(area)"}),
    "log_y": ({"log_y": True}, {"y": "np.log(price)"}),
    "through_origin": ({"through_origin": True}, {"x": "0 + area"}),
}


@pytest.fixture(autouse=True)
def _tables(_in_a_scratch_folder):
    HOMES.to_csv("homes.csv", index=False)
    shutil.copy(EXAMPLES / "sales.csv", ".")


def peer(
    x="area", y="price", more="", rows=HOMES.index >= 0, weights=HOMES["w"] * 0 + 1, cov_type="nonrobust"
):
    """The estimates and, where statsmodels has the same errors, their standard errors."""
    model = smf.wls(f"{y} ~ {x}{more}", HOMES[rows], weights=np.asarray(weights[rows]))
    result = model.fit(cov_type=cov_type or "nonrobust")
    order = np.argsort(result.params.to_numpy())
    return result.params.to_numpy()[order], result.bse.to_numpy()[order] if cov_type else None


@pytest.mark.parametrize(("model", "change"), list(product(MODELS, CHANGES)))
def test_a_pair_agrees_with_statsmodels_and_survives_saving(model, change):
    ours, theirs = (first | second for first, second in zip(MODELS[model], CHANGES[change]))
    ours = {"x": "area", "y": "price", "errors": "classical"} | ours
    if model == "sigma" and change in ("weights", "log_y"):
        with pytest.raises(lsrl.UsageError):
            lsrl.fit(HOMES, **ours)
        return
    fit, (estimates, errors) = lsrl.fit(HOMES, **ours), peer(**theirs)
    table = fit.coefficients().sort("estimate")
    assert table["estimate"].to_list() == approx(estimates, rel=1e-8)
    if errors is None:
        assert fit.to_dict()["errors"]["kind"] == {"cluster": "clustered", "serial": "serial"}[model]
    else:
        assert table["std_error"].to_list() == approx(errors, rel=1e-7)
    fit.save("model.json")
    assert lsrl.load("model.json").predictions(HOMES)["low"].to_list() == approx(
        fit.predictions(HOMES)["low"].to_list()
    )


@pytest.mark.parametrize("model", MODELS)
def test_a_group_is_the_fit_of_its_rows(model):
    asked = {"x": "area", "y": "price"} | MODELS[model][0]
    group = lsrl.analyse_groups(HOMES, by="insulated", **asked)["yes"].coefficients()
    alone = lsrl.fit(HOMES[HOMES["insulated"] == "yes"], **asked).coefficients()
    assert group.drop("term").to_numpy() == approx(alone.drop("term").to_numpy())


@pytest.mark.parametrize(
    "model",
    [
        "--formula 'log(Sales) ~ `Ad spend` * Region'",
        "-x Region -y Sales --baseline Region=South",
        "-x 'Ad spend' -y Sales --cluster Region",
        "-x 'Ad spend' -y Sales --errors serial --time Month",
        "-x 'Ad spend' -y Sales --sigma 2000",
    ],
)
def test_every_command_answers_or_refuses_in_one_line(cli, model):
    uses = [
        "fit --by Region --inference",
        "fit --steps --latex working.tex",
        "fit --no-checks --json --save model.json",
        "test --null 1",
        "compare --against 'Sales ~ `Store visits`'",
        "compare --reverse",
        "calibrate --reading 25000",
        "review --text 'Sales go up.'",
    ]
    for use in uses:
        command, *options = shlex.split(f"{use} {model}")
        ran = cli(command, "sales.csv", *options)
        assert ran.out if ran.status == 0 else (ran.err.startswith("lsrl: ") and ran.err.count("\n") == 1), (
            use
        )


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("fit homes.csv -x type -y price --degree 2", "--degree needs a predictor that is a number"),
        ("fit homes.csv -x type -y price --log-x", "--log-x needs a predictor that is a number"),
        (f"fit {LINE} --x-name size --x-name cost", "predictor 2, but no such predictor"),
        (f"fit {LINE} --errors robust", "add --inference"),
        (f"fit {LINE} --time day --no-checks", "--time serves the checks"),
        (f"fit {LINE} --by type --cluster type", "In the group 'Flat'"),
        (f"compare {LINE} -x age --baseline type=House", "no predictor 'type'"),
    ],
)
def test_an_option_that_cannot_act_is_pointed_out(cli, command, said):
    assert said in cli(*command.split()).err


@pytest.mark.parametrize("command", ["test", "compare"])
def test_rows_that_are_left_out_are_reported(cli, command):
    assert "Left out 1 row (excluded as asked): row 6." in cli(command, *LINE.split(), "--exclude", 6).text


@pytest.mark.parametrize("models", ["-x area -x type -y price", "--formula price~area --against price~type"])
def test_in_a_comparison_a_name_or_baseline_stays_with_its_column(cli, models):
    labels = "--x-name size --x-name kind --baseline type=House --json"
    ran = cli("compare", "homes.csv", *models.split(), *labels.split())
    first, second = (each["equation"] for each in json.loads(ran.out)["fits"])
    assert first.startswith("predicted price") and first.endswith("size")
    assert "[kind = Flat]" in second and "House" not in second


def test_clusters_enter_the_test_of_the_slopes_without_the_checks(cli):
    def test_of(*options):
        return json.loads(cli("fit", *LINE.split(), "--by", "insulated", "--json", *options).out)[
            "slopes_differ"
        ]

    assert (
        test_of("--cluster", "street", "--no-checks")
        == test_of("--cluster", "street")
        != test_of("--no-checks")
    )


@pytest.mark.parametrize(("more", "is_textbook"), [([], False), (["-x", "age"], True)])
def test_a_test_of_the_slopes_that_cannot_use_the_clusters_says_so(cli, more, is_textbook):
    ran = cli("fit", *LINE.split(), *more, "--by", "insulated", "--cluster", "street")
    assert ("The textbook's test gives" in ran.text) == is_textbook
