"""python benchmarks/accuracy.py: correct digits on NIST's regressions, from LSRL_REFERENCE_DATA."""

import json
import math
import os
import warnings
from pathlib import Path

import numpy as np
import polars as pl
import statsmodels.api as sm

import lsrl

FOLDER = Path(os.environ.get("LSRL_REFERENCE_DATA", "../shared/data")) / "nist"


def fewest_digits(values, certified):
    errors = [abs(value - float(truth)) / (abs(float(truth)) or 1) for value, truth in zip(values, certified)]
    return f"{max(-math.log10(max(*errors, 1e-15)), 0):.1f}"


def main():
    warnings.simplefilter("ignore")
    print("| Set | lsrl | statsmodels | statsmodels, QR |\n|---|--:|--:|--:|")
    for name, case in json.loads((FOLDER / "certified.json").read_text()).items():
        certified = [
            *case["coefficients"],
            *case["coefficient_standard_deviations"],
            case["residual_standard_deviation"],
        ]
        degree, frame = (
            case["polynomial_degree"] or 1,
            pl.read_csv(FOLDER / case["csv"], infer_schema=False).cast(float),
        )
        fit = lsrl.fit(
            FOLDER / case["csv"],
            x=case["predictors"],
            y="y",
            degree=degree,
            through_origin=not case["has_intercept"],
        )
        found = [
            [*fit.coefficients()["estimate"], *fit.coefficients()["classical_std_error"], fit.residual_sd]
        ]
        design = np.column_stack(
            [frame[x].to_numpy() ** power for x in case["predictors"] for power in range(1, degree + 1)]
        )
        for method in ("pinv", "qr"):
            peer = sm.OLS(
                frame["y"].to_numpy(), sm.add_constant(design) if case["has_intercept"] else design
            ).fit(method=method)
            found.append([*peer.params, *peer.bse, peer.scale**0.5])
        print(f"| {name} | {' | '.join(fewest_digits(values, certified) for values in found)} |")


if __name__ == "__main__":
    main()
