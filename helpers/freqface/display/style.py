"""One look for every figure of the book. Matplotlib's own defaults are left as they are."""

from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

PALETTE: list[str] = sns.color_palette("colorblind").as_hex()
GREY = "#767676"
_METHOD_COLORS = {
    "dct-kda": PALETTE[0],
    "kda": PALETTE[9],
    "dct-lda": PALETTE[1],
    "entropy-keca": PALETTE[3],
    "keca": PALETTE[4],
    "dct": PALETTE[5],
    "log-dct": "#5d3a9b",  # the palette's pale pink and yellow are faint on white
    "local-dct-kda": PALETTE[2],
}

FONT_SIZE = 10.5
_STYLE = sns.axes_style("ticks") | {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.dpi": 150,
    "font.family": "DejaVu Sans",
    "font.size": FONT_SIZE,
    "image.cmap": "gray",
    "legend.fontsize": 9.5,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "lines.markersize": 4.5,
}
_styled = mpl.rc_context(_STYLE)  # a decorator: the style holds for the length of one call


class BookAxes(Axes):
    """Axes in the book's style. These methods look up matplotlib's defaults as they are called."""

    annotate = _styled(Axes.annotate)
    errorbar = _styled(Axes.errorbar)
    imshow = _styled(Axes.imshow)
    legend = _styled(Axes.legend)
    plot = _styled(Axes.plot)
    set_title = _styled(Axes.set_title)
    text = _styled(Axes.text)


class BookFigure(Figure):
    """A figure in the book's style."""

    draw = _styled(Figure.draw)
    legend = _styled(Figure.legend)


def color(method: str) -> str:
    """Return the colour that a method has in every chapter. Baselines are grey.

    Examples
    --------
    >>> from freqface.display import GREY, color
    >>> color("dct-kda"), color("eigenfaces") == GREY
    ('#0173b2', True)
    """
    return _METHOD_COLORS.get(method, GREY)


def plain(text: object) -> str:
    """Return a label that matplotlib will draw as it is, and not read as a formula.

    Examples
    --------
    >>> from freqface.display import plain
    >>> print(plain("$x$"))
    \\$x\\$
    """
    return str(text).replace("$", r"\$")


@_styled
def subplots(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (4.8, 3.0), **options: Any
) -> tuple[Figure, Any]:
    """Like `pyplot.subplots`, but the figure appears only when passed to `show` or `explore`.

    `size` is the width and height in inches. Up to about 5 inches reads well on a phone.

    Examples
    --------
    >>> from freqface.display import subplots
    >>> figure, axes = subplots(1, 2)
    >>> len(axes)
    2
    """
    figure = BookFigure(figsize=size, layout="constrained")
    keywords = {"axes_class": BookAxes} | options.pop("subplot_kw", {})
    axes = figure.subplots(rows, columns, subplot_kw=keywords, **options)
    for ax in figure.axes:
        ax.tick_params(labelsize=FONT_SIZE, grid_color="#e6e6e6")
    return figure, axes
