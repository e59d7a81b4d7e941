"""Spotting a picture that occurs twice, and so could be both trained and tested on."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from freqface._support.pixels import resize
from freqface.data.faces import Faces, is_published
from freqface.data.readers.levels import to_8_bits

# The largest difference between thumbnails of one picture, as a share of its contrast. Saving an
# ORL face again as JPEG, or at half the size, stays below it; two ORL photos differ by over 0.3.
TOLERANCE = 0.08
# A much smaller copy is blurred. If one picture has under this share of the other's fine detail,
# they are compared on coarser thumbnails, where two ORL photos still differ by over 0.2.
BLURRED, BLURRED_TOLERANCE = 0.85, 0.17
# These sets were shot in bursts with a fixed camera, so distinct photos can look like copies.
SHOT_IN_BURSTS = ("cmu", "ar")


class Fingerprint(NamedTuple):
    digest: bytes
    thumbnail: np.ndarray
    coarse: np.ndarray
    detail: float


def find_copies(faces: Faces) -> pd.DataFrame:
    """List the images that repeat an earlier one, and so could be both trained and tested on.

    Parameters
    ----------
    faces : Faces
        Loaded with ``keep_copies=True``, or built by hand.

    Returns
    -------
    DataFrame
        A row for each copy: its position ``image``, its ``label`` and its ``path``, and the same
        for the image that it repeats, as ``original``, ``original_label`` and ``original_path``.
        Identical pixels are found anywhere in the set, and a resized or recompressed copy among
        one person's images.

    Examples
    --------
    >>> from freqface.data import find_copies
    >>> find_copies(ff.load_faces("orl")[[0, 1, 0]])[["image", "original", "path"]]
       image  original      path
    0      2         0  s1/1.pgm
    """
    prints = [fingerprint(image) for image in to_8_bits(faces.images)] if len(faces) else []
    # Giving every image a label of its own leaves only the search for identical pixels.
    in_bursts = is_published(faces) and faces.name in SHOT_IN_BURSTS
    groups = np.arange(len(faces)) if in_bursts else faces.labels
    copies = match_copies(prints, groups)
    rows, originals = np.array(list(copies.items()), int).reshape(-1, 2).T
    paths = np.full(len(faces), None) if faces.paths is None else faces.paths
    return pd.DataFrame(
        {
            "image": rows,
            "label": faces.labels[rows],
            "path": paths[rows],
            "original": originals,
            "original_label": faces.labels[originals],
            "original_path": paths[originals],
        }
    )


def fingerprint(picture: np.ndarray) -> Fingerprint:
    """Return what is needed to recognise a `uint8` picture again, at any size."""
    digest = hashlib.sha256(picture.tobytes()).digest()
    small = resize(picture, (64, 64))
    detail = np.abs(np.diff(small.astype(np.int16), 2)).mean()
    return Fingerprint(digest, resize(small, (16, 16)), resize(small, (8, 8)), detail)


def look_alike(one: Fingerprint, other: Fingerprint) -> bool:
    """Return whether two pictures are the same but for their size or compression."""
    if min(one.detail, other.detail) < BLURRED * max(one.detail, other.detail):
        a, b, tolerance = one.coarse, other.coarse, BLURRED_TOLERANCE
    else:
        a, b, tolerance = one.thumbnail, other.thumbnail, TOLERANCE
    # Strictly less, since a featureless thumbnail says nothing about the picture.
    return bool(np.abs(a.astype(int) - b).max() < tolerance * a.std())


def match_copies(
    prints: Sequence[Fingerprint], labels: np.ndarray, first: np.ndarray | None = None
) -> dict[int, int]:
    """Map each copy to an earlier picture: any with its pixels, or its person's that looks it.

    The pictures that the mask `first` marks count as earlier than the others.
    """
    from scipy.spatial import KDTree

    order = np.arange(len(prints)) if first is None else np.argsort(~first, kind="stable")
    copies: dict[int, int] = {}
    seen: dict[bytes, int] = {}
    people: dict[object, list[int]] = {}
    for i in order.tolist():
        if seen.setdefault(prints[i].digest, i) != i:
            copies[i] = seen[prints[i].digest]
        else:
            people.setdefault(labels[i], []).append(i)
    for rows in people.values():
        # A tree over the coarse thumbnails finds the few pairs that are worth comparing.
        points = np.array([prints[i].coarse.ravel() for i in rows], float)
        tree, radii = KDTree(points), BLURRED_TOLERANCE * points.std(axis=1)
        for k, row in enumerate(rows):
            near = tree.query_ball_point(points[k], radii[k], np.inf, return_sorted=True)
            alike = (rows[j] for j in near if j < k and look_alike(prints[row], prints[rows[j]]))
            if (original := next(alike, None)) is not None:
                copies[row] = original
    return dict(sorted(copies.items()))
