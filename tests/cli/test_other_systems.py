"""What Windows does differently, as far as it can be staged anywhere."""

import gc
import os
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import pytest

from lsrl.advice import option
from lsrl.cli.voice import COMMAND
from lsrl.data.sources.opening import File


@pytest.mark.parametrize(
    ("value", "typed"),
    [("area", "area"), ("@3", '"@3"'), ("1/x^2", '"1/x^2"'), ("y ~ `it's`", "'y ~ `it''s`'")],
)
def test_advice_is_quoted_for_the_shells_of_windows(monkeypatch, value, typed):
    monkeypatch.setattr(sys, "platform", "win32")
    assert COMMAND(t"{option('formula', value)}") == f"--formula {typed}"


def test_a_temporary_copy_that_cannot_be_deleted_is_no_error(monkeypatch):
    def refuse(path, missing_ok=False):
        raise PermissionError(13, "It is being used by another process")

    file, complaints = File.holding(BytesIO(b"x,y\n"), "a pipe"), []
    path = file.path
    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", refuse)
        patch.setattr(sys, "unraisablehook", complaints.append)
        del file
        gc.collect()
    path.unlink()
    assert complaints == []


def test_a_narrow_code_page_loses_no_output():
    """Names outside cp1252 reach every output."""
    Path("t.csv").write_text("α,β\n1,2\n2,4\n3,5\n4,4\n")
    command = "-m lsrl fit t.csv"
    outputs = "--steps --inference --save m.json --latex w.tex"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    ran = subprocess.run(
        [sys.executable, *f"{command} {outputs}".split()], env=environment, capture_output=True
    )
    assert ran.returncode == 0 and b"Warning" not in ran.stderr
    assert b"predicted" in ran.stdout
