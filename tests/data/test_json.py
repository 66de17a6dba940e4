"""JSON in the shapes that programs save."""

import gzip
import json
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

import lsrl
from lsrl.data.sources import json_file

FRAME = pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [2, 4, 5, 4, 5]})
RECORDS = FRAME.to_dict("records")


def fit(content, **options):
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    Path("t.json").write_bytes(content.encode() if isinstance(content, str) else content)
    return lsrl.fit("t.json", **({"x": "x", "y": "y"} | options))


@pytest.mark.parametrize("index", [range(5), range(2001, 2006), list("edcba")])
@pytest.mark.parametrize("orient", ["split", "index", "columns", "records", "table"])
def test_each_of_pandas_forms(orient, index):
    text = FRAME.set_axis(index).to_json(orient=orient)
    assert fit(text).slope == fit(text, x=None, y=None).slope == 0.6


def test_columns_are_paired_by_label():
    assert fit('{"x":{"0":1,"1":2},"y":{"1":4,"0":2}}').slope == 2
    gapped = fit({"x": {"a": 1, "b": 2, "c": 3}, "y": {"c": 9, "a": 3}})
    assert (gapped.n, gapped.slope) == (2, 3)


def test_many_keys_keep_their_order():
    columns = {"x": {str(at): at for at in range(40)}, "y": {str(at): 2 * at for at in range(40)}}
    columns["y"]["36"] = 500
    assert fit(columns, exclude=[37]).slope == 2
    wide = [{f"c{at}": at * row for at in range(1, 41)} for row in range(3)]
    assert fit(wide, x="@5", y="@35").slope == 7


@pytest.mark.parametrize("has_lines", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_nan_in_any_encoding_or_packed(has_lines, encoding, pack):
    records = [*RECORDS, {"x": 6, "y": float("nan")}]
    text = "\n".join(map(json.dumps, records)) if has_lines else json.dumps(records)
    fitted = fit(pack(text.encode(encoding)))
    assert (fitted.slope, fitted.left_out[0]["rows"]) == (0.6, [6])


@pytest.mark.parametrize("most_bytes", [10, 10_000])
def test_true_is_no_number_in_a_file_of_any_length(most_bytes, monkeypatch):
    monkeypatch.setattr(json_file, "_MOST_BYTES_PARSED", most_bytes)
    text = FRAME.to_json(orient="records", lines=True)
    assert fit(text, x="@1", y="@2").slope == 0.6
    with pytest.raises(lsrl.DataError, match=r"'true' \(row 6 "):
        fit(text + '{"x": 6, "y": true}')


def test_true_and_false_alone_are_a_category():
    fitted = fit({"x": [True, False, None, True, False], "y": [5, 1, 0, 7, 3]})
    assert fitted.coefficients()["estimate"].to_list() == approx([2, 4])


@pytest.mark.parametrize("orient", ["records", "list"])
def test_of_several_tables_the_user_chooses(orient):
    parts = {"train": FRAME.to_dict(orient), "test": FRAME[:2].to_dict(orient)}
    with pytest.raises(lsrl.DataError, match=r"sheet.*'train', 'test'"):
        fit(parts)
    assert (fit(parts, sheet="train").slope, fit(parts, sheet="test").slope) == (0.6, 2)


def test_the_table_with_the_named_columns_is_found():
    assert (
        fit({"links": [{"to": 1}], "tags": ["a"], "about": {"by": "b"}, "result": {"rows": RECORDS}}).n == 5
    )


def test_damage_is_named_with_its_place():
    with pytest.raises(lsrl.DataError, match=r"as JSON.*line 2"):
        fit('{"x": 1, "y": 2}\n{"x": 2, "y": }')
