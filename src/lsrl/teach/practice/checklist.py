"""Questions on the worksheet's own table, in the order of the method."""

from __future__ import annotations

from lsrl.inference.comparison import reverse
from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.figures import intercept_question, prediction_question, reciprocal_of, slope_question
from lsrl.teach.practice.honest import Routes, by_hand, exactly, worked
from lsrl.teach.practice.marking import Target
from lsrl.teach.practice.question import Question
from lsrl.teach.practice.sample import Sample, point_text, prediction_at
from lsrl.words.equation import equation, printed_coefficients
from lsrl.words.numbers import correlation, fixed, percent
from lsrl.words.predictions import residual_sentence
from lsrl.words.sentences import sentences_of
from lsrl.words.values import case_text, change_text, fitted_places, range_text
from lsrl.words.verdict import pattern


class Checklist:
    """Each method is one topic."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.model = sample, sample.model
        self.said, self.routes = sentences_of(self.model), Routes(self.model)
        self.x, self.y = self.model.xs[0].name, self.model.y.name

    def plot(self, _: Dice) -> list[Question]:
        prompt = (
            f"Describe the association between {self.x} and {self.y}: its form, direction and strength, "
            "and any unusual points."
        )
        sample, flagged = self.sample, self.sample.flagged
        rows = sorted({int(at) for result in flagged.values() for at in result.indices})
        points = [f"the case with {point_text(self.model, sample.xs[at], sample.ys[at])}" for at in rows[:3]]
        unusual = f"Unusual: {'; '.join(points)}." if points else "No point stands out."
        form = self.said.r
        if "curvature" in flagged:
            form = f"{pattern(self.model, sample.results)} So r does not describe its strength."
        return [self._written("description", prompt, f"{form} {unusual}")]

    def correlation(self, _: Dice) -> list[Question]:
        model, routes = self.model, self.routes
        squared = worked(lambda r: r * r, routes.rounded_r)
        target = Target(model.r, routes.r, 3, {"r_squared_for_r": squared})
        answer = f"r = {correlation(model.r, model.is_perfect)}"
        return [Question("r", "Find the correlation, r.", answer, model, target)]

    def line(self, _: Dice) -> list[Question]:
        return [slope_question(self.routes), intercept_question(self.routes)]

    def meaning(self, _: Dice) -> list[Question]:
        intercept = "Interpret the intercept in context, and say whether it has a meaning here."
        low, high = self.model.x_range() or (0, 0)
        inside = f" That has a meaning here, because {self.x} = 0 is inside the data." * (low <= 0 <= high)
        return [
            self._written("slope_meaning", "Interpret the slope in context.", self.said.slope),
            self._written("intercept_meaning", intercept, self.said.intercept + inside),
        ]

    def prediction(self, dice: Dice) -> list[Question]:
        sd = change_text(self.model.y, 0 if self.model.is_perfect else self.model.residual_sd)
        typical = f"The standard deviation of the residuals is {sd}. What does that say about predictions?"
        return [
            prediction_question(self.model, self.sample.x_inside(dice), self.routes),
            self._residual(dice),
            self._written("residual_sd_meaning", typical, self.said.residual_sd),
        ]

    def r_squared(self, _: Dice) -> list[Question]:
        model, routes = self.model, self.routes
        honest = worked(lambda r: r * r, routes.r | routes.rounded_r) | exactly(model.r_squared)
        target = Target(model.r_squared, honest, 3, {"r_for_r_squared": routes.r}, is_share=True)
        share = correlation(model.r_squared, model.is_perfect), percent(model.r_squared, model.is_perfect)
        return [
            Question("r_squared", "Find r².", f"r² = {share[0]}, or {share[1]}", model, target),
            self._written("r_squared_meaning", "Interpret r² in context.", self.said.r_squared),
        ]

    def range(self, dice: Dice) -> list[Question]:
        model, far = self.model, case_text(self.model, [self.sample.x_far_outside(dice)])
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
            Question("extrapolation", beyond, refusal, model),
            Question("causation", cause, denial, model),
        ]

    def reverse(self, _: Dice) -> list[Question]:
        routes, other = self.routes, reverse(self.model)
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
                "reverse_slope", prompt, answer, other, Target(other.solution.slope, honest, places, slips)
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
        rough = self.routes.prediction(x, predicted)
        # The prediction may itself be rounded before it is subtracted.
        rough |= by_hand(rough).within(rough.low - solution.sd(2) / 20, rough.high + solution.sd(2) / 20)
        honest, backwards = worked(lambda p: y - p, rough), worked(lambda p: p - y, rough)
        return Question(
            "residual",
            f"Find the residual for the case with {point_text(model, x, y)}.",
            residual_sentence(model, made, 0, y, y - predicted),
            model,
            Target(y - predicted, honest, fitted_places(model), {"residual_reversed": backwards}),
        )

    def _written(self, kind: str, prompt: str, answer: str) -> Question:
        return Question(kind, prompt, answer, self.model, is_written=True)
