"""R's fixest as a peer. It needs an Rscript with fixest and data.table: on the PATH, or named by RSCRIPT."""

import os
import subprocess
import tempfile
from pathlib import Path

from timing import SelfTimed

PROGRAM = """
library(fixest)
setFixest_nthreads(0)
rows <- data.table::fread("{path}", stringsAsFactors = {factors})
took <- replicate(4, system.time(se(feols({formula}, rows, vcov = {vcov})))[["elapsed"]])
cat(median(took[-1]))
"""


def feols(frame, formula, vcov='"iid"', factors=True):
    """It is timed inside R, once the table is in memory."""

    def seconds():
        with tempfile.TemporaryDirectory() as folder:
            frame.to_csv(path := Path(folder, "rows.csv"), index=False)
            program = PROGRAM.format(
                path=path.as_posix(), factors=str(factors).upper(), formula=formula, vcov=vcov
            )
            command = [os.environ.get("RSCRIPT", "Rscript"), "-e", program]
            return float(subprocess.run(command, capture_output=True, text=True, check=True).stdout)

    return SelfTimed(seconds)
