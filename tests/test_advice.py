"""Each front end words advice in its own way."""

import ast
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import lsrl
from lsrl.advice import READING_OPTIONS, options_in

FLAG = re.compile(r"(?<![\w-])(--[a-z]{2}|-[xy]\b)")


def bent():
    Path("bent.csv").write_text("x,y\n" + "".join(f"{x},{(x - 6) ** 2 + x % 3 / 9}\n" for x in range(14)))
    return "bent.csv"


def test_only_the_command_knows_a_flag():
    package = Path(lsrl.__file__).parent
    about_the_server = {"server.py", "safety.py"}
    for path in package.rglob("*.py"):
        if path.parent.name != "cli" and path.name not in about_the_server:
            tree = ast.parse(path.read_text())
            notes = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
            texts = [n.value for n in ast.walk(tree) if isinstance(n, ast.Constant) and id(n) not in notes]
            assert [text for text in texts if isinstance(text, str) and FLAG.search(text)] == [], path


def test_one_finding_is_a_keyword_a_flag_or_neither(cli):
    fit = lsrl.fit(bent())
    assert "degree 2 (degree=2)" in fit.check()[0].message
    assert "degree 2 (--degree 2)" in cli("fit", "bent.csv").text
    assert "degree 2 (--degree 2)" in cli("fit", "bent.csv", "--json").text
    assert "degree 2" in fit.report() and "degree=2" not in fit.report()


def test_an_error_keeps_its_advice_when_it_comes_from_another_process():
    with pytest.raises(lsrl.DataError) as caught:
        lsrl.fit(x=["1,200", "2,300", "3,400"], y=[1, 2, 4])
    (advice,) = options_in(pickle.loads(pickle.dumps(caught.value)).message)
    assert (advice.name, advice.values) == ("decimal", ("point", "comma"))


def test_a_report_of_many_groups_names_no_flag():
    rng = np.random.default_rng(0)
    groups = lsrl.analyse_groups(x=rng.random(700), y=rng.random(700), by=np.arange(700) % 70)
    text = re.sub(r"<style>.*</style>|<img [^>]*>", "", groups.report(), flags=re.DOTALL)
    assert "first 60 groups" in text and not FLAG.search(text + str(groups))


def test_every_reading_option_is_worded_as_one():
    assert set(READING_OPTIONS) == set(lsrl.ReadOptions.__slots__)


def test_a_saved_model_has_every_check_of_its_fit():
    rng = np.random.default_rng(0)
    fit = lsrl.fit(x=rng.random((30, 2)), y=rng.random(30))
    fit.save("model.json")
    assert [each.kind for each in lsrl.load("model.json").check()] == [each.kind for each in fit.check()]
