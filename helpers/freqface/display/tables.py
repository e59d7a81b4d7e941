"""Accuracies and differences with their intervals, as text and as tables."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from freqface import accuracy_row, compare
from freqface._support.checks import check_choice


def percent(share: float, digits: int = 1) -> str:
    """Write a share as a percentage.

    Examples
    --------
    >>> from freqface.display import percent
    >>> percent(0.9)
    '90.0%'
    """
    return f"{share:.{digits}%}"


def with_interval(row: Any) -> str:
    """Write one row of `evaluate`'s table, or a table of one row, with its 95% interval.

    Examples
    --------
    >>> import pandas as pd
    >>> from freqface.display import with_interval
    >>> with_interval(pd.Series({"accuracy": 0.9, "ci_low": 0.84, "ci_high": 0.95}))
    '90.0% (84.0–95.0)'
    """
    row = _one_row(row)
    return f"{row.accuracy:.1%} ({100 * row.ci_low:.1f}–{100 * row.ci_high:.1f})"


def points(row: Any) -> str:
    """Write a paired difference, as `compare` gives it, in percentage points with its interval.

    Examples
    --------
    >>> import pandas as pd
    >>> from freqface.display import points
    >>> points(pd.Series({"difference": 0.02, "diff_low": -0.005, "diff_high": 0.045}))
    '+2.0 (−0.5 to +4.5)'
    """
    row = _one_row(row)
    middle, low, high = (100 * share for share in (row.difference, row.diff_low, row.diff_high))
    return f"{middle:+.1f} ({low:+.1f} to {high:+.1f})".replace("-", "−")


def _one_row(row: Any) -> Any:
    if not isinstance(row, pd.DataFrame):
        return row
    if len(row) != 1:
        raise ValueError(f"Expected one row, but the table has {len(row)}.")
    return row.iloc[0]


def accuracy_table(
    table: pd.DataFrame,
    rows: str = "method",
    columns: str = "protocol",
    cell: Callable[[Any], str] = with_interval,
) -> pd.DataFrame:
    """Lay `evaluate`'s table out for reading, with an accuracy and its interval in each cell.

    `cell` writes a row as text. With `cell=points`, the cells hold paired differences.

    Examples
    --------
    >>> from freqface.display import accuracy_table
    >>> accuracy_table(ff.evaluate("pixels", "orl", "first:5")).columns.tolist()
    ['method', 'first:5']
    """
    cells = table.assign(cell=[cell(row) for row in table.itertuples()])
    wide = cells.pivot(index=rows, columns=columns, values="cell")
    wide = wide.reindex(index=table[rows].unique(), columns=table[columns].unique())
    return wide.rename_axis(index=rows, columns=None).reset_index()


def score_table(
    correct: Mapping[Any, ArrayLike],
    people: ArrayLike,
    name: str = "method",
    baseline: Any = None,
    n_images: int | None = None,
) -> pd.DataFrame:
    """Lay out, for reading, the accuracies of several methods on the same tests.

    Parameters
    ----------
    correct : dict from a method's name to whether it was right on each test
    people, n_images
        As for `accuracy_row`.
    name : str
        The heading of the first column.
    baseline : optional
        A key of `correct`. A further column gives each method's paired gain over that one.

    Examples
    --------
    >>> from freqface.display import score_table
    >>> people = np.arange(200) // 5
    >>> correct = {"old": people >= 4, "new": people >= 0}
    >>> score_table(correct, people, baseline="old").columns.tolist()
    ['method', 'accuracy', 'gain, in points']
    """
    if baseline is not None:
        check_choice("baseline", baseline, list(correct))
    rows = []
    for key, right in correct.items():
        row = {name: key, "accuracy": with_interval(accuracy_row(right, people, n_images))}
        if baseline is not None:
            gain = points(compare(right, correct[baseline], people))
            row["gain, in points"] = "–" if key == baseline else gain
        rows.append(row)
    return pd.DataFrame(rows)
