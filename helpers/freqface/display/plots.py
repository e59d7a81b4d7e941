"""Plots in one call each. Every one returns its axes, to be drawn on further or shown."""

from collections.abc import Collection, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator
from numpy.typing import ArrayLike

from freqface import METHODS
from freqface.display.style import GREY, PALETTE, color, plain, subplots
from freqface.evaluation.comparisons import ACCURACY

# Series differ in dash or marker as well as in colour, for readers who cannot tell the colours.
DASHES, MARKERS = ["-", "--", ":", "-."], "os^Dv<>P"
MAX_MARKERS = 16  # on a curve with more points, markers would hide the line


def chart(
    xlabel: str = "", ylabel: str = "", size: tuple[float, float] = (4.8, 3.0), **settings: Any
) -> Axes:
    """Return empty axes in the book's style, for `show` or `explore`.

    `size` is in inches. Other arguments, such as `ylim`, `xticks` and `title`, go to `Axes.set`.
    A logarithmic axis is marked with plain numbers. Whatever is drawn with a label gets a legend.

    Examples
    --------
    >>> from freqface.display import chart
    >>> ax = chart("ring k", "energy", yscale="log")
    >>> lines = ax.plot([1, 2, 3], [100, 10, 1], label="ORL")
    """
    _, ax = subplots(size=size)
    for axis in (ax.xaxis, ax.yaxis):
        scale = f"{axis.axis_name}scale"
        ax.set(**{scale: settings.pop(scale, "linear")})  # first, since a scale resets the ticks
        if axis.get_scale() == "log":
            axis.set_major_locator(_RoundLogLocator())
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
            axis.set_minor_locator(NullLocator())
    ax.set(xlabel=xlabel, ylabel=ylabel, **settings)
    return ax


class _RoundLogLocator(LogLocator):
    """Ticks at powers of ten, and at twice and five times those where the range is short."""

    def tick_values(self, vmin: float, vmax: float) -> Any:
        self.set_params(subs=(1, 2, 5) if max(vmin, vmax) < 300 * min(vmin, vmax) else (1,))
        return super().tick_values(vmin, vmax)


def _tick_whole_numbers(ax: Axes, x: np.ndarray, settings: Mapping[str, Any]) -> None:
    """Put no tick between two counts, unless the caller chose the ticks or the scale."""
    if x.dtype.kind in "iu" and not settings.keys() & {"xticks", "xscale"}:
        ax.locator_params(axis="x", integer=True)


def _colors(names: Sequence[Any]) -> list[str]:
    """Give the book's methods their colours, the first baseline grey, and others what is free."""
    keys = [str(name).lower() for name in names]
    inks = {key: color(key) for key in keys if color(key) != GREY}
    if baselines := [key for key in keys if key in METHODS and key not in inks]:
        inks[baselines[0]] = GREY
    free = cycle([ink for ink in PALETTE if ink not in inks.values()])
    return [inks.get(key) or next(free) for key in keys]


def curves(
    x: ArrayLike | str,
    series: Any,
    xlabel: str = "",
    ylabel: str = "",
    *,
    by: str | None = None,
    colors: Sequence[str] | None = None,
    mark: float | None = None,
    levels: Mapping[str, float] | None = None,
    **settings: Any,
) -> Axes:
    """Plot curves against `x`. Accuracies are drawn in percent, in the bands of their intervals.

    Parameters
    ----------
    x : array, or the name of a column of the tables
    series : array, table, or a dict from a label to either
        A table has the columns accuracy, ci_low and ci_high, and one row for each `x`.
    xlabel, ylabel : str
    by : str, optional
        A column that splits one table into a curve for each of its values.
    colors : list of str, optional
        By default, a curve named after one of the book's methods has that method's colour.
    mark : float, optional
        Where to put a dot on each curve, such as a slider's value.
    levels : dict from a label to a height on the axis, optional
        Horizontal lines to compare with.
    **settings
        As for `chart`.

    Examples
    --------
    >>> from freqface.display import curves
    >>> k = np.arange(1, 9)
    >>> ax = curves(k, {"in the ring": 2 * k - 1, "in all": k**2}, "ring", "coefficients", mark=4)
    """
    if by is not None:
        series = dict(list(series.groupby(by, sort=False)))
    elif not isinstance(series, Mapping):
        series = {"": series}
    ax = chart(xlabel, ylabel, **settings)
    looks = zip(cycle(colors or _colors(list(series))), cycle(DASHES), cycle(MARKERS))
    for (name, values), (ink, dash, marker) in zip(series.items(), looks, strict=False):
        across = np.asarray(values[x] if isinstance(x, str) else x)
        line: dict[str, Any] = {"color": ink, "linestyle": dash, "label": plain(name)}
        if len(across) <= MAX_MARKERS:
            line["marker"] = marker
        if isinstance(values, pd.DataFrame):
            plot_curve(ax, across, values, **line)
            ax.set_ylabel(ylabel or ax.get_ylabel())
        else:
            ax.plot(across, values, **line)
        _tick_whole_numbers(ax, across, settings)
        if mark is not None:
            xs, ys = np.asarray(ax.lines[-1].get_xydata()).T
            height = np.interp(mark, np.sort(xs), ys[np.argsort(xs)])
            ax.plot(mark, height, "o", color="black", markersize=7, clip_on=False)
    for (name, level), dash in zip((levels or {}).items(), cycle(DASHES[1:]), strict=False):
        ax.axhline(level, color=GREY, linestyle=dash, linewidth=1.2, label=plain(name))
    return ax


def dots(
    table: pd.DataFrame,
    names: str | None = None,
    by: str | None = None,
    differences: bool = False,
    **settings: Any,
) -> Axes:
    """Plot each row of a table as a dot with its interval.

    Parameters
    ----------
    table : DataFrame
        With the columns accuracy, ci_low and ci_high.
    names : str, optional
        The column that names the lines. By default, method if there is one, or else the index.
    by : str, optional
        A column whose values share each line, each with a marker of its own.
    differences : bool
        Plot the columns difference, diff_low and diff_high instead, beside a line at 0.
    **settings
        As for `chart`.

    Examples
    --------
    >>> from freqface.display import dots
    >>> ax = dots(ff.evaluate(["pixels", "dct-kda"], "orl", "first:5"), xlim=(80, 100))
    """
    column = names or ("method" if "method" in table else None)
    labels = pd.Index(table[column] if column else table.index)
    groups = pd.Index(table[by] if by else [""] * len(table))
    if pd.MultiIndex.from_arrays([labels, groups]).has_duplicates:
        raise ValueError(
            "Several rows have the same name. Choose rows, or tell them apart by `by`."
        )
    lines, kinds = labels.unique(), groups.unique()
    columns = ["difference", "diff_low", "diff_high"] if differences else ACCURACY
    height = 0.9 + len(lines) * (0.12 + 0.12 * len(kinds))  # inches: the axis, and then each line
    label = "difference in accuracy (points)" if differences else "accuracy (%)"
    ax = chart(**{"xlabel": label, "size": (4.8, height), **settings})
    for i, (kind, ink) in enumerate(zip(kinds, _colors(list(kinds)), strict=True)):
        rows = groups == kind
        places = lines.get_indexer(labels[rows]) + 0.7 * ((i + 0.5) / len(kinds) - 0.5)
        inks = ink if by else [color(str(name).lower()) for name in labels[rows]]
        marker = MARKERS[i % len(MARKERS)]
        _draw_dots(ax, places, table.loc[rows, columns], inks, marker=marker, label=plain(kind))
    if differences:
        ax.axvline(0, color="black", linewidth=0.8)
    _name_lines(ax, lines)
    return ax


def _draw_dots(ax: Axes, places: ArrayLike, shares: pd.DataFrame, inks: Any, **dot: Any) -> None:
    """Draw, in percent, a table whose columns are an estimate and the ends of its interval."""
    middle, low, high = 100 * shares.to_numpy(float).T
    ax.hlines(places, low, high, colors=inks)
    ax.scatter(middle, places, 30, inks, zorder=3, **dot)


def _name_lines(ax: Axes, names: Collection[Any]) -> None:
    """Write the names down the left side, from the top."""
    ax.set_yticks(range(len(names)), [plain(name) for name in names])
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.grid(axis="x")


def bars(
    values: ArrayLike,
    xlabel: str = "",
    ylabel: str = "",
    *,
    highlight: ArrayLike = False,
    **settings: Any,
) -> Axes:
    """Plot values as bars numbered from 1, in orange where the mask `highlight` is true.

    Other arguments are as for `chart`.

    Examples
    --------
    >>> from freqface.display import bars
    >>> ax = bars([3, 1, 2], "ring", "score", highlight=[True, False, False])
    """
    heights = np.asarray(values)
    inks = np.where(np.broadcast_to(highlight, heights.shape), PALETTE[3], PALETTE[0])
    ax = chart(xlabel, ylabel, **settings)
    numbers = np.arange(1, len(heights) + 1)
    ax.bar(numbers, heights, 0.9, color=inks, linewidth=0)
    _tick_whole_numbers(ax, numbers, settings)
    return ax


def scatter(
    points: ArrayLike,
    labels: ArrayLike,
    xlabel: str = "",
    ylabel: str = "",
    *,
    hollow: ArrayLike = False,
    **settings: Any,
) -> Axes:
    """Plot points of shape (n, 2), with a colour and a marker for each label.

    Points where the mask `hollow` is true, such as test images, are drawn in outline. Other
    arguments are as for `chart`.

    Examples
    --------
    >>> from freqface.display import scatter
    >>> ax = scatter([[0, 0], [1, 2], [2, 1]], ["A", "A", "B"], hollow=[False, True, False])
    """
    xy, labels = np.asarray(points), np.asarray(labels)
    outline = np.broadcast_to(hollow, labels.shape).astype(bool)
    ax = chart(xlabel, ylabel, **{"size": (3.2, 3.0), **settings})
    for name, ink, marker in zip(pd.unique(labels), cycle(PALETTE), cycle(MARKERS), strict=False):
        own = labels == name
        ax.plot(*xy[own & ~outline].T, marker, color=ink, markersize=5.5, label=plain(name))
        ax.plot(*xy[own & outline].T, marker, color=ink, markersize=5.5, markerfacecolor="none")
    return ax


def plot_accuracies(
    ax: Axes, table: pd.DataFrame, names: str = "method", colors: str | list[str] | None = None
) -> None:
    """Draw each row of `evaluate`'s table as a dot with its interval, named by column `names`.

    Examples
    --------
    >>> from freqface.display import plot_accuracies, subplots
    >>> figure, ax = subplots()
    >>> plot_accuracies(ax, ff.evaluate(["pixels", "dct-kda"], "orl", "first:5"))
    """
    colors = colors or [color(method) for method in table["method"]]
    _draw_dots(ax, range(len(table)), table[ACCURACY], colors, clip_on=False)
    _name_lines(ax, table[names])
    ax.set(xlabel="accuracy (%)", xlim=np.clip(ax.get_xlim(), 0, 100.5))


def plot_curve(ax: Axes, x: ArrayLike, table: pd.DataFrame, **line: Any) -> None:
    """Draw the rows of `evaluate`'s table against `x`, as a line in the band of its intervals.

    Other arguments, such as `color` and `label`, go to `Axes.plot`.

    Examples
    --------
    >>> import pandas as pd
    >>> from freqface.display import color, plot_curve, subplots
    >>> table = pd.concat(ff.evaluate("pixels", "orl", f"first:{k}") for k in (1, 2))
    >>> plot_curve(subplots()[1], [1, 2], table, color=color("pixels"))
    """
    (drawn,) = ax.plot(x, 100 * table["accuracy"], **line)
    low, high = 100 * table["ci_low"], 100 * table["ci_high"]
    ax.fill_between(x, low, high, color=drawn.get_color(), alpha=0.15, linewidth=0)
    ax.set_ylabel("accuracy (%)")
    ax.grid(True, axis="y")
