"""From many pictures to one stack: one size, one white, and no picture twice."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from freqface._support.pixels import resize
from freqface.data.copies import Fingerprint, fingerprint, match_copies
from freqface.data.faces import Faces
from freqface.data.limits import LIMITS, Size, check_memory, within
from freqface.data.parts import find_parts, training_mask
from freqface.data.readers.files import File, some
from freqface.data.readers.images import decode
from freqface.data.readers.levels import in_8_bits


def stack(
    table: pd.DataFrame,
    size: Size | None,
    name: str,
    keep_copies: bool,
    read: Callable[[Any], np.ndarray] | None = None,
    conditions: pd.DataFrame | None = None,
) -> Faces:
    """Read and reduce the pictures one at a time, leave out copies, and say what was done.

    ``table`` has a row for each picture: its ``person``, the ``file`` to `read`, and its
    conditions, unless those are given apart. For a set saved as arrays, ``file`` is a position.
    """
    files, labels = table["file"].tolist(), np.array(table["person"].tolist())
    if conditions is None:
        conditions = table.drop(columns=["person", "file"])
    parts = find_parts(conditions)
    if parts is not None and "part" not in conditions:
        conditions = conditions.assign(part=parts.to_numpy())

    side = LIMITS["default_side"]
    read = in_8_bits(read or partial(decode, side=max(size or [side])), files)
    images, shapes, prints, n_pixels = [], set(), [], 0
    for i, file in enumerate(files):
        picture = read(file)
        shapes.add(picture.shape)
        if not keep_copies:
            prints.append(fingerprint(picture))
        image = resize(picture, size or within(picture.shape, side))
        n_pixels += image.size
        if i == 0 or n_pixels > LIMITS["set_bytes"]:  # the first may be smaller than the rest
            check_memory(len(files), image.shape)
        # Most sets have one size and no copies. Filling their stack now halves the peak memory.
        if i == 0:
            block = np.empty((len(files), *image.shape), np.uint8)
        if image.shape == block.shape[1:]:
            block[i] = image
            image = block[i]
        images.append(image)

    on_disk = isinstance(files[0], File)
    names = [str(file) if on_disk else f"image {file + 1}" for file in files]
    copies = set() if keep_copies else _report_copies(prints, labels, parts, names)
    kept = [i for i in range(len(images)) if i not in copies]
    size = size or _common_size([image.shape for image in images], shapes)
    check_memory(len(kept), size)
    if copies or any(image.shape != size for image in images):
        block = np.stack([resize(images[i], size) for i in kept])
    paths = np.array([files[i].location for i in kept]) if on_disk else None
    faces = Faces(block, labels[kept], conditions.iloc[kept], name, paths)
    if len(faces.people) < 2:
        raise ValueError(
            f"{name} holds one person only ({faces.people[0]}). Recognition needs two or more."
        )
    return faces


def _report_copies(
    prints: list[Fingerprint], labels: np.ndarray, parts: pd.Series | None, names: list[str]
) -> set[int]:
    """Return the pictures to leave out. Of a training and a test copy, it is the test copy."""
    training = np.ones(len(labels), bool) if parts is None else training_mask(parts)
    copies = match_copies(prints, labels, first=training)
    pairs = some([f"{names[i]} repeats {names[original]}" for i, original in copies.items()])
    if not training.all() and all(i in copies for i in np.flatnonzero(~training)):
        raise ValueError(f"Every test picture repeats a training one: {pairs}. Test on new photos.")
    if copies:
        warnings.warn(
            f"Left out duplicate pictures, which would leak from training to test: {pairs}. "
            "To keep them, give --keep-copies (keep_copies=True); find_copies then lists them all.",
            stacklevel=2,
        )
    return set(copies)


def _common_size(reduced: list[Size], shapes: set[Size]) -> Size:
    """Return the shape of median area, so that the commonest size usually stays as it is."""
    common = sorted(reduced, key=lambda shape: (shape[0] * shape[1], shape))[len(reduced) // 2]
    if shapes != {common}:
        reason = "differ in size" if len(shapes) > 1 else "are large"
        warnings.warn(
            f"The images {reason}, so all were resized to {common[0]}x{common[1]} "
            "(height x width). Give a size to choose another.",
            stacklevel=2,
        )
    return common
