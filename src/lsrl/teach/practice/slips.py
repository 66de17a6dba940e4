"""The known ways in which a calculation goes wrong."""

from typing import NamedTuple


class Slip(NamedTuple):
    title: str
    """For the teacher."""
    advice: str
    """For the student."""


SLIPS = {
    "residual_reversed": Slip(
        "Predicted minus actual",
        "That is predicted minus actual. A residual is actual minus predicted: y - ŷ.",
    ),
    "residual_subtracted": Slip(
        "Subtracts the residual", "That is predicted minus the residual. Actual = predicted + residual."
    ),
    "residual_left_out": Slip("Leaves out the residual", "That is the prediction. Add the residual to it."),
    "sds_upside_down": Slip(
        "Standard deviations upside down",
        "The standard deviations are upside down. The sd of what is predicted goes on top.",
    ),
    "r_for_r_squared": Slip("r for r²", "That is r. Square it to get r²."),
    "r_squared_for_r": Slip("r² for r", "That is r². Take its square root, and give it the slope's sign."),
    "lost_sign": Slip("Wrong sign", "The size is right, but the sign is not."),
    "reciprocal_slope": Slip(
        "1 / slope", "That is 1 / slope. Regressing x on y gives another line, with slope r × sx / sy."
    ),
    "same_slope": Slip(
        "The first slope again", "That is the slope for predicting y. Regressing x on y gives another line."
    ),
    "coefficients_swapped": Slip(
        "Slope and intercept swapped",
        "The slope and the intercept have changed places. The slope multiplies x.",
    ),
    "added_for_intercept": Slip(
        "Adds for the intercept", "That is ȳ + slope × x̄. The intercept is ȳ - slope × x̄."
    ),
    "intercept_left_out": Slip("Leaves out the intercept", "That is slope × x alone. Add the intercept."),
    "adjusted_r_squared": Slip("Adjusted r²", "That comes from the adjusted r². Use the plain one."),
    "log_not_undone": Slip("Log not undone", "That is the log of the prediction. Raise e to that power."),
    "wrong_base": Slip("Log to base 10", "That undoes a log to base 10. ln is undone with e."),
    "one_standard_error": Slip(
        "Leaves out t*", "That is the slope ± one standard error. Multiply the standard error by t*."
    ),
    "hat_left_out": Slip(
        "Leaves out the hat",
        'The numbers are right, but the line gives a predicted value: write "predicted", or a hat.',
    ),
    "names_left_out": Slip(
        "Leaves out the names", "The numbers are right. Name both variables, or say what x and y stand for."
    ),
    "wrong_unit": Slip("Wrong unit", "The digits are right, but the unit is not."),
    "too_rough": Slip("Too few digits", "That is near, but rounded too far. Give more digits."),
}
