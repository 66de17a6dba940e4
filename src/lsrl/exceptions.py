"""What a user can put right."""

lazy from lsrl.advice import PYTHON, Message


class LsrlError(ValueError):
    """The base of every error that lsrl raises on purpose.

    >>> import lsrl
    >>> try:
    ...     lsrl.from_summary(r=2, mean_x=6, sd_x=4, mean_y=70, sd_y=10)
    ... except lsrl.LsrlError as error:
    ...     print(error)
    r must lie between -1 and 1, not 2.
    """

    def __init__(self, message: Message = "") -> None:
        super().__init__(PYTHON(message))
        self.message = message
        """With its advice still as data, for a front end to word."""


class DataError(LsrlError):
    """The data or the file cannot be used as it is.

    >>> import lsrl
    >>> lsrl.fit(x=[1, 2], y=[2, float("inf")])
    Traceback (most recent call last):
    lsrl.exceptions.DataError: 'y' is infinite in row 1. ...
    """


class UsageError(LsrlError):
    """An argument is impossible, or does not go with another.

    >>> import lsrl
    >>> lsrl.fit(x=[1, 2, 3], y=[2, 4, 5], degree=0)
    Traceback (most recent call last):
    lsrl.exceptions.UsageError: degree must be a whole number from 1 to 20, not 0.
    """


class ExtrapolationError(LsrlError):
    """A prediction was asked for outside the data.

    >>> import lsrl
    >>> lsrl.fit(x=[1, 2, 3], y=[2, 4, 5]).predict(9)
    Traceback (most recent call last):
    lsrl.exceptions.ExtrapolationError: No prediction for x = 9: ...
    """
