"""For each question, the parts that a full answer needs, and what would contradict them."""

from lsrl.teach.review.rubrics.association import mark_association
from lsrl.teach.review.rubrics.cases import mark_intercept, mark_prediction
from lsrl.teach.review.rubrics.closeness import mark_r_squared, mark_residual_sd
from lsrl.teach.review.rubrics.residual import mark_residual
from lsrl.teach.review.rubrics.slope import mark_slope, mark_slope_interval
from lsrl.teach.review.rubrics.verdicts import mark_cause, mark_extrapolation

RUBRICS = {
    "association": mark_association,
    "slope": mark_slope,
    "intercept": mark_intercept,
    "r_squared": mark_r_squared,
    "residual_sd": mark_residual_sd,
    "prediction": mark_prediction,
    "residual": mark_residual,
    "extrapolation": mark_extrapolation,
    "cause": mark_cause,
    "slope_interval": mark_slope_interval,
}
