"""What a remedy changes, and what that does."""

from string.templatelib import Template

from lsrl.advice import aside
from lsrl.analysis.checks.catalogue import SUBJECTS
from lsrl.analysis.checks.finding import Remedy
from lsrl.core.transforms import TRANSFORMS
from lsrl.model.model import Model
from lsrl.words.numbers import joined, percent
from lsrl.words.values import scale_name

_CLEARED = {
    "curvature": "leaves no bend",
    "spread": "evens it out",
    "season": "takes it out",
    "reversal": "gives the slope within the groups",
    "outlier": "leaves no outlier, and keeps every row",
    "influence": "leaves no such row, and keeps them all",
    "lack_of_fit": "leaves no lack of fit",
    "chi_squared": "takes the errors from the scatter itself",
    "collinearity": "removes most of that",
    "repeats": "allows for that",
}


def remedy_sentence(model: Model, kind: str, remedy: Remedy) -> Template:
    text = t"Fitting {what_to_fit(model, remedy)}{aside(**remedy.change)} {_CLEARED[kind]}"
    if remedy.cut is not None and remedy.cut >= 0.005 and kind in ("curvature", "season", "lack_of_fit"):
        cut = round(remedy.cut, 2) if remedy.cut < 0.99 else remedy.cut
        text += t", and cuts the squared error by {percent(cut, remedy.model.is_perfect)}"
    for each in remedy.brings:
        text += t", though the checks then find {SUBJECTS[each]}"
    return t"{text}."


def what_to_fit(model: Model, remedy: Remedy) -> str:
    better, parts = remedy.model, []
    old, new = model.terms, better.terms
    scales = [(better.y.name, old.response, new.response)]
    before = {model.xs[at].name: old.transform_of(at) for at in old.numbers}
    scales[:0] = [
        (name, before[name], new.transform_of(at))
        for at in new.numbers
        if (name := better.xs[at].name) in before
    ]
    for transform, each in TRANSFORMS.items():
        if names := [name for name, was, now in scales if now == transform != was]:
            parts.append(
                f"the {each.noun}{'s' * (len(names) > 1)} of {joined(names)}"
                if transform
                else f"{joined(names)} untransformed"
            )
    degrees = {model.xs[each.variable].name: max(each.powers) for each in old.factors if not each.is_category}
    for factor in new.factors:
        name, degree = better.xs[factor.variable].name, max(factor.powers)
        if not factor.is_category and degree > degrees[name]:
            parts.append(f"a curve of degree {degree}" + f" in {name}" * (len(better.xs) > 1))
    added = [
        each
        for each in new.categories
        if scale_name(each, better.xs) not in (scale_name(own, model.xs) for own in old.categories)
    ]
    parts += [f"a level for each {scale_name(each, better.xs)}" for each in added]
    if sum(len(term) > 1 for term in new.terms) > sum(len(term) > 1 for term in old.terms):
        term = [term for term in new.terms if len(term) == 2][-1]
        parts.append(f"an interaction of {joined([scale_name(each.scale, better.xs) for each in term])}")
    parts += ["an intercept"] * (new.intercept > old.intercept)
    parts += [f"without {x.name}" for x in model.xs if x.name not in (each.name for each in better.xs)]
    return joined(parts + _of_the_rows(model, remedy))


def _of_the_rows(model: Model, remedy: Remedy) -> list[str]:
    better, change = remedy.model, remedy.change
    if "sigma" in change:
        return [
            "with the uncertainties as relative weights only"
            if better.weighting
            else "without the stated uncertainty"
        ]
    if "weights" in change and better.weighting and len(better.xs) == len(model.xs):
        blanks = f", without the rows where {better.weighting.column or model.xs[0].name} is 0" * (
            "exclude" in change
        )
        return [f"with weights of {better.weighting.rule}{blanks}"]
    return (
        [f"with a cluster for each {change['cluster']}"]
        if "cluster" in change
        else ["without those rows"] * ("exclude" in change)
    )
