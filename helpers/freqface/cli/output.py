"""What the subcommands print."""

import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def say(message: object) -> None:
    """Print a note or an error, apart from the results."""
    print(f"freqface: {message}", file=sys.stderr)


def as_text(cell: Any) -> Any:
    """Keep a spreadsheet from running a cell of text as a formula."""
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula else cell


def as_csv(table: pd.DataFrame) -> str:
    """Write a table as CSV in which text stays text."""
    table = table.astype(object).map(as_text).rename(columns=as_text)
    return table.to_csv(index=False, lineterminator="\n")


def print_csv(table: pd.DataFrame) -> None:
    """Print a table as `as_csv` writes it."""
    print(as_csv(table), end="")
