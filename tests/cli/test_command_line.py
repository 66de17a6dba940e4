import json
import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from lsrl.cli.main import COMMANDS


def run(*arguments, stdin=b"", **environment):
    command = [sys.executable, "-m", "lsrl", *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, capture_output=True, env=os.environ | environment, check=False
    )


def test_standard_input_on_a_console_that_is_not_utf8(students):
    ran = run(
        "fit",
        "-",
        "--steps",
        "--inference",
        stdin=students.read_bytes().replace(b"shoe", "鞋é".encode()),
        PYTHONIOENCODING="ascii",
    )
    lines = ran.stdout.decode("ascii").splitlines()
    assert (ran.returncode, ran.stderr) == (0, b"") and max(map(len, lines)) <= 80
    assert "   r^2 = 0.902" in lines and b"\x1b" not in ran.stdout


def test_a_closed_pipe_is_no_error(students):
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run(
        [sys.executable, "-m", "lsrl", "fit", students], stdout=writer, stderr=subprocess.PIPE, check=False
    )
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (0, b"")


@pytest.mark.parametrize(("no_colour", "has_colour"), [("", True), ("1", False)])
def test_colour_is_for_terminals_that_want_it(cli, students, monkeypatch, no_colour, has_colour):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_colour)
    assert ("\x1b[" in cli("fit", students).out) == has_colour


def test_long_wide_and_hostile_names_stay_text_within_80_columns(cli):
    Path("t.csv").write_text(
        f"[red]\x1b[31m{'身長' * 40},{'y' * 100}\n1e9,2e-7\n2e9,4e-7\n3e9,5e-7\n4e9,9e-7\n", encoding="utf-8"
    )
    out = cli("fit", "t.csv", "--inference", "--predict", "2e9").out
    assert "\x1b" not in out and "[red]" in out
    assert (
        max(sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) for line in out.splitlines())
        <= 80
    )


def test_json_has_the_promised_keys(cli, students):
    record = json.loads(cli("fit", students, "--json", "--predict", 9, "--exclude", 2, "--x-unit", "US").out)
    assert record.keys() >= {
        "n",
        "x",
        "y",
        "units",
        "level",
        "slope",
        "intercept",
        "r",
        "r_squared",
        "residual_sd",
        "sentences",
    }
    assert list(record["coefficients"][0])[:7] == [
        "term",
        "estimate",
        "std_error",
        "t",
        "p_value",
        "low",
        "high",
    ]
    assert record["predictions"][0].keys() >= {
        "x",
        "status",
        "predicted",
        "mean_low",
        "mean_high",
        "low",
        "high",
    }
    assert record["findings"][0].keys() >= {"kind", "status", "count", "rows", "message"}
    assert (record["left_out"][0]["rows"], record["units"]) == ([2], {"shoe size": "US", "height": "inches"})


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["--predict", "-1e3"], 3),
        (["--predict", "nine"], 1),
        (["-x", "age"], 1),
        (["--exclude", "99"], 1),
        (["--level", "95"], 2),
        (["--observed", "70"], 2),
        (["--plot", "a.bmp"], 2),
        (["--wieghts", "w"], 2),
        (["--report", "no/such/folder.html"], 1),
    ],
)
def test_exit_status(cli, students, arguments, status):
    ran = cli("fit", students, *arguments)
    assert ran.status == status and bool(ran.out) == (status == 3) != bool(ran.err)


@pytest.mark.parametrize("case", [["a=2,b=3"], ["b=3", "A=2"], ["2,3"]])
def test_several_predictors_are_given_by_name(cli, case):
    Path("t.csv").write_text("a,b,y\n1,1,5\n2,3,13\n3,2,12\n4,5,23\n")
    flags = [part for each in case for part in ("--predict", each)]
    (made,) = json.loads(cli("fit", "t.csv", "-x", "a", "-x", "b", "-y", "y", "--json", *flags).out)[
        "predictions"
    ]
    assert (made["x"], made["predicted"]) == ({"a": 2, "b": 3}, pytest.approx(13))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, command):
    assert f"lsrl {command}" in cli(command, "--help").out


def test_importing_help_and_a_fit_of_arrays_load_nothing_heavier_than_numpy():
    program = """
import contextlib, sys, lsrl
from lsrl.cli.main import COMMANDS, main
for arguments in [["--help"], *([name, "--help"] for name in COMMANDS)]:
    with contextlib.suppress(SystemExit), contextlib.redirect_stdout(None):
        main(arguments)
lsrl.fit(x=[1, 2, 3], y=[2, 4, 5]).predict(2)
print(sorted(sys.modules.keys() & {"polars", "scipy", "matplotlib", "jinja2", "flask", "pandas", "chardet"}))
"""
    assert (
        subprocess.check_output([sys.executable, "-c", program], text=True, stderr=subprocess.DEVNULL).strip()
        == "[]"
    )
