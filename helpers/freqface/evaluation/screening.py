"""What is checked of a face set before it is measured: faults that would give a false figure."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from freqface._support.checks import check_choice
from freqface.data import Faces, find_copies, looks_uncropped
from freqface.data.faces import is_published
from freqface.data.readers.files import some


def without_copies(faces: Faces, training: np.ndarray | None) -> np.ndarray:
    """Return the positions of the images that repeat no other, and warn of the rest.

    Of two images that are alike, the one that the mask `training` marks stays, or else the first.
    A published set keeps all of its images, so that results compare with the literature's.
    """
    each_file_once = faces.paths is not None and pd.Index(faces.paths).is_unique
    if is_published(faces) and each_file_once:
        return np.arange(len(faces))
    order = np.arange(len(faces)) if training is None else np.argsort(~training, kind="stable")
    found = find_copies(faces if training is None else faces[order])
    copies, originals = order[found["image"]], order[found["original"]]
    if len(copies):
        pairs = [f"image {i} repeats image {j}" for i, j in zip(copies, originals, strict=True)]
        warnings.warn(
            f"Left out copies, which would leak from training to test: {some(pairs)}. "
            "freqface.data.find_copies lists them all, and keep_copies=True here keeps them.",
            stacklevel=4,
        )
    return np.delete(np.arange(len(faces)), copies)


def warn_if_uncropped(faces: Faces) -> None:
    """Say so if the methods would compare backgrounds and clothes in place of faces."""
    if looks_uncropped(faces):
        warnings.warn(
            "These photos look uncropped: the face is a small part of each, so the accuracy will "
            "mostly measure backgrounds and clothes. Crop them first, with "
            "`freqface crop PHOTOS OUT`, and evaluate the folder OUT.",
            stacklevel=3,
        )


def warn_of_people(people: np.ndarray, message: str) -> None:
    """Warn about some people, if there are any. The message has a {} for them."""
    if len(people):
        names = some([str(person) for person in people])
        warnings.warn(message.format(f"{len(people)} of the people ({names})"), stacklevel=4)


def check_conditions(faces: Faces, conditions: Sequence[Any]) -> None:
    """Refuse a condition that the set does not record."""
    for condition in conditions:
        if faces.conditions.columns.empty:
            raise ValueError(f"These faces record no conditions, so none is {condition!r}.")
        check_choice("condition", condition, faces.conditions.columns)
