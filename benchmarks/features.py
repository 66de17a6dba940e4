"""Each feature as a command and on the page, beside the default analysis of the same table."""

import io
import shlex
from pathlib import Path
from urllib.request import Request

import numpy as np
import polars as pl
from timing import command, seconds
from web import OPENER, serving
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

SEVERAL = "y ~ a + b + region"
CROSSED = "log(y) ~ a * region + poly(b, 2)"
SEASONAL = "y ~ a + day + season(day)"
LINE = "-x a -y y"
# The command's arguments, with {} for the table, and the page's fields.
FEATURES = {
    "A line, with checks and remedies": (f"fit {{}} {LINE}", {}),
    "Two numbers and 7 levels": (f"fit {{}} --formula '{SEVERAL}' --save model.json", {"formula": SEVERAL}),
    "A log, a curve and an interaction": (f"fit {{}} --formula '{CROSSED}'", {"formula": CROSSED}),
    "A trend and a season": (f"fit {{}} --formula '{SEASONAL}'", {"formula": SEASONAL}),
    "Serial errors": (f"fit {{}} {LINE} --errors serial", {"errors": "serial"}),
    "Clustered errors": (f"fit {{}} {LINE} --cluster shop", {"cluster": "@6"}),
    "Known uncertainties": (f"fit {{}} {LINE} --sigma sd", {"sigma": "@7"}),
    "7 groups, each checked": (f"fit {{}} {LINE} --by region", {"by": "@5"}),
    "Calibration": (f"calibrate {{}} {LINE} --reading 120", {"readings": "120"}),
    "A report": (f"fit {{}} {LINE} --report report.html", None),
    "Scoring, to CSV": ("predict model.json {} -o scored.csv", None),
    "Two predictors compared": ("compare {} -y y -x a -x b", None),
}


def write_table(rows):
    """With dates, names, repeats, a season, a fan and 1% gaps, so that the checks have remedies to try."""
    generator = np.random.default_rng(rows)
    a, b = generator.gamma(3, 20, rows), generator.normal(50, 9, rows)
    region, shop = generator.integers(0, 7, rows), generator.integers(0, max(rows // 200, 20), rows)
    day, sd = np.sort(generator.integers(0, 1400, rows)), 1 + a / 20
    y = 20 + 0.8 * a + b * (1 + region / 20) + 5 * np.sin(day / 58.1) + sd * generator.normal(size=rows)
    columns = {
        "a": a.round(3),
        "y": (y + generator.normal(0, 3, shop.max() + 1)[shop]).round(3),
        "b": np.where(generator.random(rows) < 0.01, np.nan, b.round(2)),
        "day": pl.Series(19_000 + day).cast(pl.Date),
        "region": "zone " + pl.Series(list("ABCDEFG")).gather(region),
        "shop": shop,
        "sd": sd.round(3),
    }
    pl.DataFrame(columns, nan_to_null=True).write_csv(path := Path(f"{rows}.csv"))
    return path


def upload(url, path, fields):
    def run():
        table = FileStorage(io.BytesIO(path.read_bytes()), path.name)
        boundary, body = encode_multipart({"source": "file", "file": table, "x": "@1", "y": "@2", **fields})
        request = Request(url, body, {"Content-Type": f"multipart/form-data; boundary={boundary}"})
        with OPENER.open(request) as response:
            if b'id="e-' in (page := response.read()) or b"predicted" not in page:
                raise RuntimeError(f"The page did not analyse {fields}.")

    return run


def interfaces():
    small, middling, large = map(write_table, (300, 20_000, 2_000_000))
    print(
        "\n| Seconds | Command: 300 rows | 20,000 | 2M | Page: 300 rows | 20,000 |\n|---|--:|--:|--:|--:|--:|"
    )
    with serving() as url:
        upload(url, small, {})()
        for name, (arguments, fields) in FEATURES.items():
            runs = [command(*shlex.split(arguments.format(path))) for path in (small, middling, large)]
            runs += [upload(url, path, fields) for path in (small, middling) if fields is not None]
            cells = [f"{min(seconds(run) for _ in range(2)):.2f}" for run in runs]
            print(f"| {name} | {' | '.join([*cells, '', ''][:5])} |", flush=True)
