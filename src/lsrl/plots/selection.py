"""The error at each size of model, on the fitted rows and on new ones."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lsrl.model.shortlist import Shortlist
from lsrl.plots.axis import Axis
from lsrl.plots.canvas import BLUE, GREY, ORANGE, add_legend, dress, figure_of, panels
from lsrl.words.values import fitted_name, labelled


def plot_sizes(shortlist: Shortlist, given: Any = None) -> Figure:
    (ax,) = panels(given)
    sizes, chosen = [0, *shortlist.sizes], shortlist.size
    ax.plot(sizes, list(map(shortlist.error_at, sizes)), "o-", color=BLUE, markersize=4, label="on new cases")
    ax.plot(sizes, list(map(shortlist.fitted_error_at, sizes)), "--", color=GREY, label="on the fitted rows")
    ring: dict[str, Any] = {"markersize": 12, "fillstyle": "none", "markeredgewidth": 1.8}
    ax.plot([chosen], [shortlist.error_at(chosen)], "o", color=ORANGE, label="chosen", **ring)
    name = labelled(shortlist.y)
    if shortlist.terms.response:
        name = fitted_name(shortlist.y, shortlist.terms.response)
    dress(ax, Axis("number of terms"), Axis(f"typical error in {name}"), "The error at each size")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    add_legend(ax, columns=3)
    return figure_of(ax)
