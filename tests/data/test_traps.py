"""Files and printouts that were once misread: each is read right, or refused with its cause."""

import json

from pytest import approx

import lsrl


def cases(reference, folder):
    return json.loads((reference / folder / "cases.json").read_text())["cases"]


def is_right(record, case):
    right = case.get("right", {"n": None, "slopes": []})
    slopes = [approx(slope, rel=case.get("tolerance", 1e-9)) for slope in right["slopes"]]
    return record["n"] == right["n"] and record["slope"] in slopes


def test_each_trap_is_fitted_right_or_stops_with_its_cause(reference, cli):
    wrong = {}
    for case in cases(reference, "traps"):
        ran = cli("fit", reference / "traps" / case["file"], *case["args"], "--json", "--no-checks")
        if ran.status:
            message = ran.err.replace(case["file"], "")
            if ran.status != 1 or not any(word in message for word in case.get("may_stop_naming", ())):
                wrong[case["file"]] = ran.err
        elif not is_right(record := json.loads(ran.out), case):
            wrong[case["file"]] = record["n"], record["slope"]
    assert wrong == {}


def test_each_printout_is_read_right_or_refused_as_another_model(reference):
    for case in cases(reference, "outputs"):
        text = (reference / "outputs" / case["file"]).read_text()
        try:
            fit = lsrl.from_output(text)
        except lsrl.DataError as error:
            assert case["right"] is None and "not of an ordinary" in str(error), (case["file"], error)
        else:
            assert case["right"], case["file"]
            assert {name: getattr(fit, name) for name in case["right"]} == approx(case["right"]), case["file"]
