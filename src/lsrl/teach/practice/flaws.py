"""The questions that ask whether a line suits the data: from their plot, their residuals or a far point."""

from statistics import linear_regression

from lsrl.analysis.checks.finding import UnusualRows
from lsrl.teach.practice.contexts import Context
from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.invention import flawed_sample, levered_sample
from lsrl.teach.practice.question import Exhibit, Question
from lsrl.teach.practice.sample import Sample, point_text
from lsrl.teach.practice.supply import INVENTED, Supply
from lsrl.teach.practice.written import CURVED, Idea, Ideas, suitability
from lsrl.words.numbers import correlation, significant

_FLAWS = ("curvature", "curvature", "outlier", "outlier", None)
_EVEN = ("random*", "no|not ~3 pattern*", "no|not ~2 curve*", "even|evenly|scattered")
_SEEN = {
    "curvature": (CURVED,),
    "outlier": ("outlier*", "unusual|stands_out|sticks_out"),
    None: ("neither", "no curve*|outlier* or|and no? curve*|outlier*"),
}
_TURNS = {
    "steeper": ("steeper|steepen*|more_steep|less_flat|more_negative|more_positive",),
    "flatter": ("flatter|flatten*|less_steep|shallower|more_flat|less_negative|less_positive",),
}
_SLOPE_MOVES = {
    True: "increase|increases|rise|rises|up|bigger|larger|greater|higher",
    False: "decrease|decreases|fall|falls|drop|drops|down|smaller|lower",
}
_LOW_LEVERAGE = (
    *("low|little|small|weak leverage", "has|have no leverage", "not have|a|any|much|high?3 leverage"),
    *("leverage is low|small", "not very|an|that? influential", "X is close|near to? the mean|others|middle"),
)


def flaw_questions(supply: Supply, dice: Dice) -> list[Question]:
    context = supply.context_for_flaws(dice)
    sample = flawed_sample(context, dice, dice.one_of(_FLAWS))
    prompt = (
        f"For these data, r = {correlation(sample.model.r)}. Does the plot show a curve, an outlier or "
        "neither? Say what that means for a least-squares line."
    )
    exhibit, answer = Exhibit(_story(context, sample), sample.table, sample=sample), _answer(sample)
    gist, flaw = answer.partition(":")[0].lower(), next(iter(sample.flagged), None)
    others = [pattern for kind, patterns in _SEEN.items() if kind != flaw for pattern in patterns[:1]]
    consequence = (
        Idea(
            "what the outlier does to the line",
            ["pull*|drag*|slope|r|correlation|influen*|affect*|check|skew*"],
        )
        if flaw == "outlier"
        else suitability(not flaw, is_asked=False)
    )
    scheme = Ideas([Idea("what the plot shows", _SEEN[flaw], others), consequence])
    return [Question("flaw", prompt, answer, sample.model, scheme, gist, exhibit)]


def residual_plot_questions(supply: Supply, dice: Dice) -> list[Question]:
    context, flaw = supply.context_for_flaws(dice), dice.one_of(["curvature", None])
    sample = flawed_sample(context, dice, flaw)
    story = f"{_story(context, sample)} The plot shows the residuals from their least-squares line."
    prompt = "Is a line a suitable model for these data? Explain, from the residual plot."
    if flaw:
        answer = "No. The residuals follow a curve, with one sign at both ends and the other in the middle."
        seen = Idea("the curve in the residuals", [CURVED, "pattern", "not random*"], _EVEN[:2])
    else:
        answer = "Yes. The residuals scatter randomly about 0, with no pattern left over."
        seen = Idea("the lack of a pattern", _EVEN, [CURVED])
    scheme = Ideas([suitability(not flaw, is_asked=True), seen])
    gist = "no: curved" if flaw else "yes: no pattern"
    exhibit = Exhibit(story, sample=sample, shows_residuals=True)
    return [Question("residual_plot", prompt, answer, sample.model, scheme, gist, exhibit)]


def influence_questions(supply: Supply, dice: Dice) -> list[Question]:
    context = supply.context_for_flaws(dice)
    sample = levered_sample(context, dice)
    model, without = sample.model, linear_regression(sample.xs[:-1], sample.ys[:-1]).slope
    prompt = (
        f"Without the case with {point_text(model, sample.xs[-1], sample.ys[-1])}, would the least-squares "
        "line be steeper or flatter? Why does that one case matter so much?"
    )
    ways = ["steeper", "flatter"] if abs(without) > abs(model.solution.slope) else ["flatter", "steeper"]
    answer = (
        f"{ways[0].capitalize()}: the slope goes from {significant(model.solution.slope)} to "
        f"{significant(without)}. The case is influential because its {model.xs[0].name} is far from the "
        "others (high leverage), and it does not follow their pattern."
    )
    leverage = [
        "leverage|extreme|to_the_right|far_right|way_out|X_axis",
        "far ~4 right|x|X|horizontal*|out",
        "X ~4 far|larger|higher|bigger|outlier",
    ]
    ideas = [
        _turn(ways, model.solution.slope, without),
        Idea("how far out in x the case lies", leverage, _LOW_LEVERAGE),
    ]
    exhibit = Exhibit(_story(context, sample), sample.table, sample=sample)
    return [Question("influence", prompt, answer, model, Ideas(ideas), f"{ways[0]}: high leverage", exhibit)]


def _turn(ways: list[str], before: float, after: float) -> Idea:
    """A negative slope that "increases" may be meant as steeper, so that is never called wrong."""
    right, other = (_SLOPE_MOVES[(after > before) == is_right] for is_right in (True, False))
    shown = [*_TURNS[ways[0]], f"slope would|will|should? go|goes|get|gets|be|become*? much? @{right}"]
    against = [f"slope would|will go|get|be|become? much? @{other}"] * (min(before, after) > 0)
    return Idea(
        "which way the line turns", shown, [*_TURNS[ways[1]], *against], unclear=[f"slope ~3 {other}"]
    )


def _story(context: Context, sample: Sample) -> str:
    return f"Here is a new set of data. {context.opening.format(n=len(sample.xs))} {INVENTED}"


def _answer(sample: Sample) -> str:
    model, outlier = sample.model, sample.flagged.get("outlier")
    if isinstance(outlier, UnusualRows) and outlier.without:
        at, without = int(outlier.indices[0]), outlier.without
        return (
            f"An outlier: the case with {point_text(model, sample.xs[at], sample.ys[at])} lies far "
            f"{'above' if outlier.side > 0 else 'below'} the pattern. Without it, r goes from "
            f"{correlation(model.r)} to {correlation(without.r)}, and the slope from "
            f"{significant(model.solution.slope)} to {significant(without.slope)}. "
            "Check that case before using the line."
        )
    if sample.flagged:
        return (
            "A curve: the points lie on one side of the line at both ends, and on the other in the middle. "
            "So a line is not suitable, however close r is to 1 or -1."
        )
    return "Neither: the points scatter evenly about a straight line, so a least-squares line is suitable."
