"""A ``path,label`` list, as OpenCV's tutorials and spreadsheets write it."""

import csv
import io
import os
import unicodedata
from contextlib import suppress
from pathlib import Path

import pandas as pd

from freqface.data.parts import part_named
from freqface.data.readers.files import File
from freqface.data.readers.images import named_like_image

DELIMITERS = ",;\t| "
LABEL_HEADINGS = ["label", "person", "subject", "identity", "class", "name", "id"]

Rows = list[tuple[int, list[str]]]


def read_list(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return each picture's ``file`` and ``person``, in order, and the other named columns."""
    rows, start = _split(path)
    line, first = rows[start]
    files = [_is_picture(cell, path) for cell in first].index(True)
    header = rows[start - 1][1] if start else []
    # A title is no header: it does not reach across the columns.
    headings = dict(enumerate(header)) if len(header) >= len(first) else {}
    others = [i for i, cell in enumerate(first) if i != files and headings.get(i, cell)]
    labels = _label_column(others, headings, f"{path}, line {line}")
    conditions = {headings[i]: i for i in headings if headings[i] and i not in (files, labels)}

    body = [(line, cells) for line, cells in rows[start:] if cells != header]
    people = {cells[labels] for _, cells in body if len(cells) > labels}
    # A line above the first entry is a title, unless it is half an entry itself.
    body[:0] = [
        (line, cells)
        for line, cells in rows[:start]
        if people.intersection(cells[labels : labels + 1]) or _is_picture(cells[0], path)
    ]

    pictures, records = [], []
    for line, cells in body:
        row = dict(enumerate(cells))
        if len(cells) > max(len(first), len(headings)) or not (row.get(files) and row.get(labels)):
            raise ValueError(
                f"{path}, line {line}: expected a path and a label, and found {cells}. "
                "Mend or remove the line; put quotes around a name that holds the separator."
            )
        location = _locate(row[files], path)
        if not os.path.isfile(location):
            raise FileNotFoundError(
                f"{path}, line {line}: there is no file {location}. Paths are relative to the list."
            )
        # A doubled or non-breaking space looks like a plain one, and must not split a person.
        person = " ".join(unicodedata.normalize("NFC", row[labels]).split())
        records.append({name: row.get(i, "") for name, i in conditions.items()})
        pictures.append({"file": File.on_disk(location), "person": person})
    if {part_named(person) for person in people} >= {"train", "test"}:
        raise ValueError(
            f"{path} has train and test where the people should be. Add a column called label."
        )
    return pd.DataFrame(pictures), pd.DataFrame(records)


def _locate(cell: str, path: Path) -> Path:
    return path.parent / os.path.expanduser(cell.replace("\\", "/"))


def _is_picture(cell: str, path: Path) -> bool:
    return named_like_image(cell) or os.path.isfile(_locate(cell, path))


def _split(path: Path) -> tuple[Rows, int]:
    """The numbered rows that hold anything, and the place among them of the first picture.

    The separator is the one that first sets an existing file beside another cell.
    """
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None
    readings = []
    for rank, delimiter in enumerate(DELIMITERS):
        with suppress(csv.Error, StopIteration):
            rows = _rows(text, delimiter)
            start, cell = next(
                (i, cell)
                for i, (_, cells) in enumerate(rows)
                for cell in cells
                if len(cells) > 1 and _is_picture(cell, path)
            )
            missing = not os.path.isfile(_locate(cell, path))
            if not (missing and delimiter == " "):  # that space may be part of a name
                readings.append((rows[start][0], missing, rank, rows, start))
    if not readings:
        raise ValueError(
            f"{path} has no line with an image's path and a label, such as ann/1.jpg,ann. "
            "Paths are relative to the list."
        )
    *_, rows, start = min(readings)
    return rows, start


def _rows(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = []
    for row in reader:
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (cells[0].startswith("#") and len(cells) == 1):
            rows.append((reader.line_num, cells))
    return rows


def _label_column(others: list[int], headings: dict[int, str], where: str) -> int:
    named = {heading.lower(): i for i, heading in headings.items()}
    for heading in LABEL_HEADINGS:
        if heading in named and (named[heading] in others or not others):
            return named[heading]
    if len(others) != 1:
        raise ValueError(
            f"{where}: cannot tell which column names the person. Add a header that calls it label."
        )
    return others[0]
