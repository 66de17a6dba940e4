"""Questions on the worksheet's own table, in the order of the method."""

from lsrl.model.reversing import reverse
from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.figures import (
    equation_question,
    intercept_question,
    prediction_question,
    reciprocal_of,
    slope_question,
)
from lsrl.teach.practice.honest import Routes, any_of, by_hand, exactly, worked
from lsrl.teach.practice.marking import Target
from lsrl.teach.practice.question import Question
from lsrl.teach.practice.sample import Sample, point_text, prediction_at
from lsrl.teach.practice.written import Rubric
from lsrl.words.equation import equation, printed_coefficients
from lsrl.words.numbers import correlation, fixed, percent
from lsrl.words.predictions import residual_sentence
from lsrl.words.sentences import sentences_of, strength
from lsrl.words.values import case_text, change_text, fitted_places, range_text, readable_step, y_text


class Checklist:
    """Each method is one topic."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.model = sample, sample.model
        self.said, self.routes = sentences_of(self.model), Routes(self.model)
        self.x, self.y = self.model.xs[0].name, self.model.y.name

    def plot(self, _: Dice) -> list[Question]:
        prompt = (
            f"Describe the association between {self.x} and {self.y} in context: its form, direction and "
            "strength, and any unusual points."
        )
        sample, flagged = self.sample, self.sample.flagged
        rows = sorted({int(at) for result in flagged.values() for at in result.indices})
        unusual = f"Unusual: {sample.cases_text(rows)}." if rows else sample.remark or "No point stands out."
        form = self.said.r
        direction = "positive" if self.model.r > 0 else "negative"
        gist = f"{strength(self.model.r, self.model.is_perfect)}, {direction}, linear"
        if "curvature" in flagged:
            gist = f"{direction}, curved"
            form = (
                f"The association between {self.x} and {self.y} is {direction} but curved. "
                "No r can describe its strength."
            )
        return [Question("description", prompt, f"{form} {unusual}", self.model, Rubric("association"), gist)]

    def correlation(self, _: Dice) -> list[Question]:
        model, routes = self.model, self.routes
        squared = worked(lambda r: r * r, routes.rounded_r)
        target = Target(model.r, routes.r, 3, {"r_squared_for_r": squared}, figure="r")
        answer = f"r = {correlation(model.r, model.is_perfect)}"
        return [Question("r", "Find the correlation, r.", answer, model, target)]

    def line(self, _: Dice) -> list[Question]:
        return [slope_question(self.routes), intercept_question(self.routes)]

    def equation(self, _: Dice) -> list[Question]:
        return [equation_question(self.routes)]

    def meaning(self, _: Dice) -> list[Question]:
        model, slope = self.model, self.model.solution.slope
        step = readable_step(model, 0, slope)
        rate = f"predicted change of {change_text(model.y, slope * step.size)} per {step.text}"
        start = f"predicted {y_text(model, model.solution.intercept)} at {self.x} = 0"
        prompt = "Interpret the intercept in context, and say whether that is an extrapolation."
        low, high = model.x_range() or (0, 0)
        inside = f" That is no extrapolation, because {self.x} = 0 is inside the data." * (low <= 0 <= high)
        return [
            self._meaning("slope", "Interpret the slope in context.", self.said.slope, rate),
            self._meaning(
                "intercept", prompt, self.said.intercept + inside, start + "; extrapolated" * (not inside)
            ),
        ]

    def prediction(self, dice: Dice) -> list[Question]:
        sd = change_text(self.model.y, 0 if self.model.is_perfect else self.model.residual_sd)
        typical = f"The standard deviation of the residuals is {sd}. What does that say about predictions?"
        return [
            prediction_question(self.model, self.sample.x_inside(dice), self.routes),
            self._residual(dice),
            self._meaning(
                "residual_sd", typical, self.said.residual_sd, f"predictions typically miss by {sd}"
            ),
        ]

    def r_squared(self, _: Dice) -> list[Question]:
        model, routes = self.model, self.routes
        honest = worked(lambda r: r * r, routes.r | routes.rounded_r) | exactly(model.r_squared)
        target = Target(model.r_squared, honest, 3, {"r_for_r_squared": routes.r}, figure="r2")
        share = correlation(model.r_squared, model.is_perfect), percent(model.r_squared, model.is_perfect)
        return [
            Question("r_squared", "Find r².", f"r² = {share[0]}, or {share[1]}", model, target),
            self._meaning(
                "r_squared",
                "Interpret r² in context.",
                self.said.r_squared,
                f"{share[1]} of the variation in {self.y} is explained",
            ),
        ]

    def range(self, dice: Dice) -> list[Question]:
        model, case = self.model, [self.sample.x_far_outside(dice)]
        far = case_text(model, case)
        beyond = f"Should the line be used to predict {self.y} for {far}? Explain."
        refusal = (
            f"No. In the data, {self.x} runs only from {range_text(model)}, so that would be an "
            "extrapolation: the pattern may not hold there."
        )
        cause = f"Do these data show that a change in {self.x} causes a change in {self.y}? Explain."
        denial = (
            f"Not by themselves. They show an association, and another variable could lie behind both. "
            f"To show cause, {self.x} would have to be assigned at random in an experiment."
        )
        return [
            Question(
                "extrapolation", beyond, refusal, model, Rubric("extrapolation", case), "no: extrapolation"
            ),
            Question("causation", cause, denial, model, Rubric("cause"), "no: not an experiment"),
        ]

    def reverse(self, _: Dice) -> list[Question]:
        routes, other = self.routes, reverse(self.model, self.sample.rows)[0]
        slope, places = printed_coefficients(other)[1]
        honest = routes.rescaled(routes.sd_x, routes.sd_y) | exactly(other.solution.slope)
        slips = {**reciprocal_of(routes.slope, "reciprocal_slope"), "same_slope": routes.slope}
        prompt = f"Now predict {self.x} from {self.y}. Find the slope of that least-squares line."
        answer = (
            f"slope = r × sx / sy = {fixed(slope, places)}, and {equation(other)}. "
            "The two slopes multiply to r², so only a perfect fit gives the same line both ways."
        )
        return [
            Question(
                "reverse_slope",
                prompt,
                answer,
                other,
                Target(other.solution.slope, honest, places, slips, figure="slope"),
            )
        ]

    def _residual(self, dice: Dice) -> Question:
        model, solution = self.model, self.model.solution
        points = list(zip(self.sample.xs, self.sample.ys))
        # A point well off the line, so that rounding leaves no doubt about the sign.
        points.sort(key=lambda point: -abs(point[1] - solution.intercept - solution.slope * point[0]))
        x, y = dice.one_of(points[: len(points) // 3 + 1])
        made = prediction_at(model, x)
        predicted = float(made.predicted[0])
        pieces, most = self.routes.prediction(x, predicted).pieces, solution.sd(2) / 20
        # The prediction may itself be rounded before it is subtracted.
        rough = [by_hand(each).within(each.low - most, each.high + most) for each in pieces]
        honest = any_of((worked(lambda p: y - p, each) for each in rough), model)
        backwards = any_of((worked(lambda p: p - y, each) for each in rough), model)
        return Question(
            "residual",
            f"Find the residual for the case with {point_text(model, x, y)}.",
            residual_sentence(model, made, 0, y, y - predicted),
            model,
            Target(
                y - predicted,
                honest,
                fitted_places(model),
                {"residual_reversed": backwards},
                figure="residual",
                givens=[x, y],
            ),
        )

    def _meaning(self, about: str, prompt: str, answer: str, gist: str) -> Question:
        rubric = Rubric(about, asks_range=about == "intercept")
        return Question(f"{about}_meaning", prompt, answer, self.model, rubric, gist)
