"""Face sets saved as arrays, by NumPy (.npz) or MATLAB (.mat)."""

import itertools
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from freqface.data.faces import Faces
from freqface.data.limits import LIMITS, Size
from freqface.data.readers.files import File, check_unpacked
from freqface.data.readers.images import MALFORMED
from freqface.data.readers.levels import grey_range, to_8_bits
from freqface.data.readers.matlab import read_matlab
from freqface.data.stack import stack

IMAGE_NAMES = ["images", "fea", "x", "faces", "data", "arr_0"]
LABEL_NAMES = ["labels", "gnd", "y", "target", "label", "arr_1"]
# From image to image, ORL changes about three times as much as from pixel to pixel.
CLEARLY_ROUGHER = 1.5


def read_arrays(path: Path, size: Size | None, keep_copies: bool) -> Faces:
    """Read a stack, a cell array, or one flattened image a row or column, with a label for each."""
    matlab = path.suffix.lower() == ".mat"
    values, labels = _variables(path, matlab)
    labels = _as_labels(labels, path)
    n = len(labels)
    cells = values.dtype == object
    for block in values.flat if cells else [values]:
        if not isinstance(block, np.ndarray) or block.dtype.kind not in "buif" or block.ndim < 2:
            raise ValueError(f"The images in {path} must be arrays of numbers.")
        if not block.size or not np.isfinite([block.min(), block.max()]).all():
            raise ValueError(f"Images in {path} are empty or hold NaN or infinity. Remove them.")
    counts = [values.size] if cells else [values.shape[0], values.shape[-1]]
    if n not in counts:
        raise ValueError(f"{path} has {n} labels, which do not match images of {values.shape}.")

    if cells:
        images = values.ravel(order="F")  # as MATLAB counts them
        scale = grey_range(image for image in images if image.dtype != np.uint8)
    else:
        images, scale = _images_first(values, n, size, matlab, path), grey_range([values])
    table = pd.DataFrame({"person": labels, "file": range(n)})
    return stack(table, size, path.stem, keep_copies, read=lambda i: _grey(images[i], scale, path))


def _variables(path: Path, matlab: bool) -> list[np.ndarray]:
    """Return the images and the labels, as they were saved."""
    from scipy.io.matlab import MatReadError

    try:
        if matlab:
            return read_matlab(path, _pick)
        with zipfile.ZipFile(path) as zipped:
            check_unpacked(sum(entry.file_size for entry in zipped.infolist()), File.on_disk(path))
        with np.load(path, allow_pickle=False) as saved:
            return [saved[name] for name in _pick(list(saved))]
    except (*MALFORMED, LookupError, AttributeError, MemoryError, MatReadError) as error:
        cause = str(error)
        if "allow_pickle" in cause:
            cause = "it holds Python objects, which are unsafe to load; use labels.astype(str)"
        raise ValueError(
            f"Cannot read {path}: {cause.rstrip('.')}. "
            "Save it with arrays named images and labels, fea and gnd, or X and Y."
        ) from error


def _pick(saved: list[str]) -> list[str]:
    """Return the names under which the images and the labels were saved."""
    keys = {key.lower(): key for key in saved}
    found = [[keys[name] for name in names if name in keys] for names in (IMAGE_NAMES, LABEL_NAMES)]
    if not all(found):
        raise ValueError(f"its arrays are named {saved}")
    return [names[0] for names in found]


def _images_first(
    values: np.ndarray, n: int, size: Size | None, matlab: bool, path: Path
) -> np.ndarray:
    """Return the images along the first axis, whether they were saved along the first or last."""
    ends = [axis for axis in (0, -1) if values.shape[axis] == n]
    axis = ends[0] if len(ends) == 1 else _counting_axis(values, path)
    images = np.moveaxis(values, axis, 0)
    return _unflatten(images, size, matlab, path) if images.ndim == 2 else images


def _counting_axis(values: np.ndarray, path: Path) -> int:
    """Tell which end counts the images, when both have that length.

    Neighbouring pixels differ much less than neighbouring images do.
    """
    jumps = {}
    for axis in (0, -1):
        slices = np.moveaxis(values, axis, 0)
        steps = [np.abs(a.astype(float) - b).mean() for a, b in itertools.pairwise(slices)]
        jumps[axis] = np.mean(steps or [0])
    if max(jumps.values()) <= CLEARLY_ROUGHER * min(jumps.values()):
        raise ValueError(
            f"Cannot tell which axis of {values.shape} in {path} counts the images: the first or "
            "the last? Save them as a cell array or as files, or leave one image out."
        )
    return max(jumps, key=lambda axis: jumps[axis])


def _as_labels(labels: np.ndarray, path: Path) -> np.ndarray:
    if labels.dtype == object:  # a cell array, with a name or a number in each cell
        cells = labels.ravel(order="F")
        labels = np.array([np.asarray(c).item() if np.size(c) == 1 else None for c in cells])
    labels = np.atleast_1d(labels.squeeze())
    if labels.ndim == 2 and np.isin(labels, (0, 1)).all() and (labels.sum(axis=1) == 1).all():
        return labels.argmax(axis=1)  # one column a person
    if labels.dtype.kind == "S":
        labels = np.char.decode(labels, "utf-8", "backslashreplace")
    if labels.dtype.kind == "U":
        labels = np.char.strip(labels)  # MATLAB pads names to one length
    if labels.ndim != 1 or labels.dtype.kind == "V" or pd.isna(labels).any() or "" in labels.flat:
        raise ValueError(f"{path} needs one label an image, none of them missing.")
    if labels.dtype.kind in "OU":
        return labels.astype(str)
    whole = labels.astype(np.int64)
    return whole if (whole == labels).all() else labels.astype(str)


def _unflatten(rows: np.ndarray, size: Size | None, matlab: bool, path: Path) -> np.ndarray:
    """Fold each row into an image: by columns for MATLAB, by rows for NumPy."""
    n, length = rows.shape
    stated = size is not None and size[0] * size[1] == length
    run = size[0 if matlab else 1] if size and stated else _run_length(rows, path)
    images = rows.reshape(n, length // run, run)
    images = images.transpose(0, 2, 1) if matlab else images
    if not stated and run * run != length:
        warnings.warn(
            f"{path} does not record its images' shape; they look like {images.shape[1]}x"
            f"{images.shape[2]} (height x width). If that is wrong, give the true size.",
            stacklevel=2,
        )
    return images


def _run_length(rows: np.ndarray, path: Path) -> int:
    """The length of a line of pixels: the shift that lays each line on its near twin, the next."""
    length = rows.shape[1]
    runs = [run for run in range(1, length) if length % run == 0 and 1 / 3 <= run**2 / length <= 3]
    if not runs:
        raise ValueError(
            f"Rows of {length} values in {path} fold into no face-shaped image. "
            "Give the true size, or save the images as a stack."
        )
    sample = rows[:: max(1, len(rows) // 50)].astype(float)
    jumps = {run: np.abs(sample[:, run:] - sample[:, :-run]).mean() for run in runs}
    # A square wins a near tie, as in noise.
    return min(runs, key=lambda run: jumps[run] * (0.9 if run * run == length else 1))


def _grey(image: np.ndarray, scale: tuple[float, float], path: Path) -> np.ndarray:
    if image.ndim == 3 and image.shape[2] not in (1, 3, 4):
        image = np.moveaxis(image, 0, 2)  # channels first
    if image.shape[2:] not in [(), (1,), (3,), (4,)]:
        raise ValueError(f"The images in {path} are neither grey nor RGB. Save (n, height, width).")
    if image.shape[0] * image.shape[1] > LIMITS["pixels"]:
        raise ValueError(f"An image in {path} has over {LIMITS['pixels']:,} pixels. Reduce it.")
    image = to_8_bits(image[..., 0] if image.shape[2:] == (1,) else image, scale)
    return image if image.ndim == 2 else np.asarray(Image.fromarray(image).convert("L"))
