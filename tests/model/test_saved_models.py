import datetime as dt
import hashlib
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import lsrl

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "model_format_1.json"
VALUES = np.random.default_rng(0).uniform(1, 9, (4, 500))
DATA = pl.DataFrame(
    dict(zip(["a", "b", "w", "y"], VALUES))
    | {
        "label": ["secret"] * 500,
        "day": [dt.datetime(2024, 1, 1) + dt.timedelta(hours=7 * at) for at in range(500)],
    }
)


@pytest.mark.parametrize(
    "model",
    [
        {"x": "a"},
        {"x": "day", "degree": 2},
        {"x": ["a", "b"], "weights": "w", "log_y": True},
        {"x": "a", "weights": "1/x", "through_origin": True},
    ],
)
def test_a_loaded_model_predicts_bit_for_bit_the_same(model):
    fit = lsrl.fit(DATA, y="y", **model)
    fit.save("model.json")
    loaded, new = (
        lsrl.load("model.json"),
        DATA.with_columns(pl.col("a", "b") * 1.02, pl.col("day") + dt.timedelta(days=2)),
    )
    assert (
        loaded.predictions(new).equals(fit.predictions(new))
        and "refused" in loaded.predictions(new)["status"]
    )
    assert loaded.sentences == fit.sentences
    kept = {each.kind: "flagged" for each in fit.check() if each.status == "flagged"}
    assert {each.kind: each.status for each in loaded.check() if each.status != "not_checked"} == kept
    assert "secret" not in Path("model.json").read_text()


def test_format_1_still_loads():
    fit = lsrl.load(FORMAT_1)
    assert (fit.slope, fit.intercept, fit.n, fit.to_dict()["units"]) == (
        1480 / 903,
        48628 / 903,
        8,
        {"height": "inches"},
    )
    assert fit.predictions([9, 20])["status"].to_list() == ["ok", "refused"]


@pytest.mark.parametrize("version", [2, 3])
def test_later_formats_still_load(version):
    """Each is of `price ~ area * type` on the homes, with robust errors."""
    fit = lsrl.load(FORMAT_1.with_name(f"model_format_{version}.json"))
    homes = pd.read_csv(Path(__file__).parents[2] / "examples" / "homes.csv")
    homes.columns = [name.split()[0] for name in homes]
    peer = smf.ols("price ~ area * type", homes).fit(cov_type="HC2")
    for ours, theirs in (("estimate", peer.params), ("std_error", peer.bse)):
        assert sorted(fit.coefficients()[ours]) == pytest.approx(sorted(theirs), rel=1e-9)
    new = {"area": [90, 160, 90], "type": ["Flat", "Flat", "Barn"]}
    assert fit.predictions(new)["status"].to_list() == ["ok", "refused", "refused"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: text.replace('"n": 8', '"n": 9'), "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 99'), "newer"),
        (lambda text: "[" * 100_000, "not a saved model"),
        (lambda text: '{"slope": 2}', "not a model"),
    ],
)
def test_a_damaged_or_newer_file_gets_a_clear_error(damage, cause):
    Path("model.json").write_text(damage(FORMAT_1.read_text()))
    with pytest.raises(lsrl.DataError, match=cause):
        lsrl.load("model.json")


@given(
    key=st.sampled_from(list(json.loads(FORMAT_1.read_text()))),
    value=st.sampled_from([None, -1, 2.5, "x", [], {}, [{}], {"name": 3}, True]),
)
def test_no_field_can_cause_a_traceback_or_another_line(tmp_path_factory, key, value):
    path = tmp_path_factory.getbasetemp() / "odd.json"
    path.write_text(json.dumps(json.loads(FORMAT_1.read_text()) | {key: value}))
    try:
        assert "1.639" in str(lsrl.load(path))
    except lsrl.DataError as error:
        assert "odd.json" in str(error)


def test_summary_and_equation_fits_survive_saving():
    for fit in (
        lsrl.from_summary(r=0.5, mean_x=6, sd_x=4, mean_y=70, sd_y=10),
        lsrl.from_equation(slope=-2, intercept=9, r=-0.8),
    ):
        fit.save("model.json")
        assert lsrl.load("model.json").to_dict() == fit.to_dict()


def test_saved_shards_merge_and_different_models_do_not(cli):
    for name, shard in (("first.json", DATA[:200]), ("second.json", DATA[200:])):
        lsrl.fit(shard, x="a", y="y").save(name)
    assert json.loads(cli("merge", "first.json", "second.json", "--json").out)["slope"] == approx(
        np.polyfit(VALUES[0], VALUES[3], 1)[0], rel=1e-11
    )
    first = lsrl.fit(DATA, x="a", y="y", units={"a": "cm"})
    for other in (
        {"x": "b"},
        {"x": "a", "log_y": True},
        {"x": "a", "weights": "w"},
        {"x": "a", "units": {"a": "mm"}},
    ):
        with pytest.raises(lsrl.DataError, match="different models"):
            lsrl.merge(first, lsrl.fit(DATA, y="y", **other))


NEW = 'id,Height (in),SHOE SIZE,=note\n007,70,9,=1+1\n008,,20,-5\n009,66,,"@a, b"\n'


def test_scoring_writes_every_row_back_and_no_formula(cli):
    Path("new.csv").write_text(NEW)
    ran = cli("predict", FORMAT_1, "new.csv")
    table = pl.read_csv(io.StringIO(ran.out), infer_schema=False)
    assert ran.status == 3 and "1 refused" in ran.err
    assert table.select("id", "'=note", "status").rows() == [
        ("007", "'=1+1", "ok"),
        ("008", "-5", "refused"),
        ("009", "'@a, b", "missing"),
    ]
    assert float(table["residual"][0]) == approx(1.3976, abs=5e-5)
    cli("predict", FORMAT_1, "new.csv", "-o", "out.parquet", "--extrapolate")
    assert pl.read_parquet("out.parquet")["predicted"].to_list()[:2] == approx([68.6024, 86.6312], abs=5e-5)
    assert len(json.loads(cli("predict", FORMAT_1, "new.csv", "--json").out)["predictions"]) == 3
    assert lsrl.load(FORMAT_1).predictions("new.csv")["status"].to_list() == ["ok", "refused", "missing"]


def test_scoring_refuses_another_unit(cli):
    Path("new.csv").write_text(NEW.replace("(in)", "(cm)"))
    assert "in inches, but new.csv has it in cm" in cli("predict", FORMAT_1, "new.csv").err


def test_no_output_overwrites_an_input_and_a_failure_leaves_the_old_file(cli):
    Path("new.csv").write_text(NEW)
    Path("link.csv").symlink_to("new.csv")
    assert cli("predict", FORMAT_1, "new.csv", "-o", "link.csv").status == 2
    assert cli("fit", "new.csv", "--report", "./new.csv").status == 2
    Path("bad.csv").write_text(NEW + "010,60,nine,\n")
    assert cli("predict", FORMAT_1, "bad.csv", "-o", "new.csv").status == 1
    with pytest.raises(lsrl.UsageError, match="overwritten"):
        lsrl.fit("new.csv", x="@1", y="@3").save("new.csv")
    assert Path("new.csv").read_text() == NEW
    assert sorted(path.name for path in Path().iterdir()) == ["bad.csv", "link.csv", "new.csv"]


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("stated", "r"),
        ("stated", {"r": 2.0}),
        ("rounding", []),
        ("n", -1),
        ("weight", "0x0/0x1"),
        ("ranges", []),
    ],
)
def test_impossible_numbers_are_refused_though_the_checksum_is_right(key, value):
    lsrl.fit(x=[1, 2, 3], y=[2, 4, 5]).save(path := Path("model.json"))
    record = json.loads(path.read_text())
    record["numbers"][key] = value
    record["checksum"] = hashlib.sha256(json.dumps(record["numbers"], sort_keys=True).encode()).hexdigest()
    path.write_text(json.dumps(record))
    with pytest.raises(lsrl.DataError, match="damaged"):
        lsrl.load(path)
