"""Who is in each picture of a folder: by its subfolder, or by its name."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from freqface.data.parts import PARTS, part_named
from freqface.data.readers.files import File, some
from freqface.data.readers.images import is_image

CONTACT_SHEET = "contact-sheet"
NOTES = (".txt", ".md", ".csv", ".json", ".xml", ".html")  # a folder of these is no person

Folders = tuple[str, ...]


def label_pictures(files: list[File], source: Path, pattern: str | None = None) -> pd.DataFrame:
    """Return a row for each picture: its ``file``, its ``person``, and its conditions.

    If folders split the set by use, the condition ``part`` says how, and training comes first.
    """
    pictures = [f for f in files if f.name and not f.name.startswith(CONTACT_SHEET) and is_image(f)]
    if not pictures:
        raise ValueError(f"Found no images in {source}. It needs a folder of images per person.")
    table = _by_folder(pictures, files, source) if pattern is None else _by_name(pictures, pattern)
    parts = table["part"].map(part_named)
    if len(set(parts) - {""}) < 2:
        return table.drop(columns="part")
    return table.iloc[parts.map([*PARTS, ""].index).argsort(kind="stable")]


def _by_folder(pictures: list[File], files: list[File], source: Path) -> pd.DataFrame:
    """The people are the first level of folders that has several names, and is no split by use."""
    depth = 0
    while len(top := _names_at(depth, pictures)) == 1:
        depth += 1  # a wrapper around the people
    parts = {part_named(name) for name in top}
    split = {"train", "test"} <= parts or (all(parts) and len(parts) > 1)

    records: list[dict] = []
    homes, loose = set(), []
    for file in pictures:
        home, part = _home(file.folders, depth, split)
        if home:
            records.append({"file": file, "person": home[-1], "part": part})
            homes.add(home)
        else:
            loose.append(file.path)
    if not records:
        raise ValueError(_no_people(source, pictures[0], top or pictures[0].folders[-1:]))
    if all(not row["part"] and row["file"].folders not in homes for row in records):
        warnings.warn(
            f"Took {some(top)} as the people, though their images lie in deeper folders. "
            "If those are the people, move them into one folder or give a path,label list.",
            stacklevel=2,
        )
    if loose:
        warnings.warn(f"Left out images in no person's folder: {some(loose)}.", stacklevel=2)
    _report_empty(files, homes)
    return pd.DataFrame(records)


def _names_at(depth: int, files: list[File]) -> list[str]:
    return list(dict.fromkeys(file.folders[depth] for file in files if len(file.folders) > depth))


def _home(folders: Folders, depth: int, split: bool) -> tuple[Folders, str]:
    """Return the folders down to the person's, or none if there is no person, and the part."""
    first, second, third = (*folders[depth:], "", "", "")[:3]
    if first and not split:  # ann/1.jpg, or ann/train/1.jpg
        return folders[: depth + 1], part_named(second)
    part = part_named(first)
    if not (part and second):
        return (), ""
    if third and (part_named(second) == part or second == "images"):  # train/train/ann/1.jpg
        return folders[: depth + 3], part
    return folders[: depth + 2], part  # train/ann/1.jpg


def _by_name(pictures: list[File], pattern: str) -> pd.DataFrame:
    """The person is one group of the pattern, and its other named groups are conditions."""
    try:
        regex = re.compile(pattern)
    except re.error as error:
        raise ValueError(
            f'The pattern "{pattern}" is no regular expression ({error}). Try one like "(.+)_".'
        ) from None
    groups = regex.groupindex
    person = groups.get("person") or groups.get("label") or min(1, regex.groups)
    records = []
    for file in pictures:
        match = regex.search(file.name)
        if not (match and (match[person] or "").strip(". ")):
            raise ValueError(
                f'The pattern "{pattern}" finds no label in {file.path}. '
                "Change the pattern, or move the file away."
            )
        part = next(filter(None, map(part_named, reversed(file.folders))), "")
        conditions = {name: match[i] for name, i in groups.items() if i != person}
        records.append({"part": part, **conditions, "file": file, "person": match[person]})
    return pd.DataFrame(records)


def _report_empty(files: list[File], homes: set[Folders]) -> None:
    """Name the folders that lie beside the people's, and hold no picture."""
    depth, parents = min(map(len, homes)), {home[:-1] for home in homes}
    used = {home[:depth] for home in homes}
    used |= {file.folders[:depth] for file in files if file.name.lower().endswith(NOTES)}
    folders = dict.fromkeys(file.folders[:depth] for file in files)
    beside = [path for path in folders if len(path) == depth and path[:-1] in parents and path[-1]]
    if empty := ["/".join(path) for path in beside if path not in used]:
        warnings.warn(f"Left out folders that hold no picture: {some(empty, 20)}.", stacklevel=2)


def _no_people(source: Path, example: File, folders: Sequence[str]) -> str:
    found = "no folders of people"
    if len(folders) == 1:
        found = f"only one folder of images ({folders[0]})"
    pattern = "(.+)_" if "_" in example.name else "[^-. ]+"
    return (
        f"{source} has {found}. Recognition needs two or more people: give each a subfolder, or "
        f"give a path,label list. If names such as {example.name} hold the person, give a pattern "
        f'that finds it, such as --pattern "{pattern}" (in Python, pattern="{pattern}").'
    )
