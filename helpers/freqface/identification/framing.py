"""Finding the faces in a picture that may be a whole photo, or may be cropped already.

The detector needs some room around a face, and light on it, so it misses many published crops.
A picture is therefore first compared, as a whole, with the mean of the ORL faces.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageOps

from freqface._support.checks import as_images
from freqface._support.pixels import in_proportion, resize
from freqface.data.crop import SIZE, cut, dominant
from freqface.data.detect import Square, find_squares
from freqface.data.faces import Faces
from freqface.data.readers.levels import to_8_bits
from freqface.data.sets.orl import load_orl
from freqface.local.patches import patch_spectra
from freqface.local.search import VIEWS, mean_face, sketches
from freqface.local.templates import sliding_scores

# A loose crop shows the whole head, as ORL and `crop_folder` do. A tight one runs from the brows
# to the chin, as Extended Yale B does. These are its top, bottom, left and right in a loose one.
TIGHT = 34, 98, 18, 74
ORL_LOWER = 4  # ORL's faces lie lower than `crop_folder`'s, and `TIGHT` is midway between them
# A picture's fit to the mean face is a cosine. Clutter and whole photos stayed below about 0.25.
LIKELY_FIT, SURE_FIT = 0.26, 0.35
CROP_PROPORTIONS = 0.6, 1.1  # width over height; a wider picture has room for a second face
# A small figure on a plain wall can fit too, but few of a crop's patches are plain: their spectra
# are longer than `PLAIN`. Both limits were picked on ORL, Extended Yale B, London and LFW.
MAX_PLAIN_SHARE, PLAIN = 0.25, 0.4
FILLS = 0.75  # a face whose square spans this share of the width fills the picture


class Face(NamedTuple):
    """A face's square in its picture, its crop, and whether that crop is a tight one."""

    square: Square
    crop: np.ndarray
    tight: bool = False


def reframe(crop: np.ndarray, was_tight: bool, tight: bool) -> np.ndarray:
    """Cut a loose crop down to a tight one, or pad a tight one to a loose one."""
    if tight == was_tight:
        return crop
    top, bottom, left, right = TIGHT
    if tight:
        return resize(crop[top:bottom, left:right], SIZE)
    margins = (top, SIZE[0] - bottom), (left, SIZE[1] - right)
    return np.pad(resize(crop, (bottom - top, right - left)), margins, mode="edge")


def faces_in(image: np.ndarray) -> list[Face]:
    """Return the faces in a grey `uint8` picture, the largest first. A crop is its own face."""
    height, width = image.shape
    whole = fitted(image)
    loose, tight = mean_face_fits(whole)
    plain = np.mean(np.linalg.norm(patch_spectra(_small_log(whole), patch=7), axis=0) < PLAIN)
    may_be_crop = CROP_PROPORTIONS[0] < width / height < CROP_PROPORTIONS[1]
    fit = max(loose, tight) if may_be_crop and plain < MAX_PLAIN_SHARE else 0
    squares = find_squares(image) if fit < SURE_FIT else []
    if fit > LIKELY_FIT and all(square.side > FILLS * width for square in squares):
        return [Face(Square(height / 2, width / 2, max(height, width)), whole, tight > loose)]
    return [Face(square, cut(image, square, SIZE)) for square in squares]


def subject(faces: list[Face], shape: tuple[int, ...]) -> Face | None:
    """Return the face that a picture is clearly of, if any."""
    square = dominant([face.square for face in faces], shape)
    return next((face for face in faces if face.square is square), None)


def fitted(image: np.ndarray) -> np.ndarray:
    """Return the middle of a `uint8` picture at the size of a crop, without distorting it."""
    return np.asarray(ImageOps.fit(Image.fromarray(image), SIZE[::-1], Image.Resampling.BILINEAR))


def as_crops(images: ArrayLike) -> np.ndarray:
    """Return a stack of cropped faces in 8 bits, at the size of a crop."""
    stack = to_8_bits(as_images(images))
    return stack if stack.shape[1:] == SIZE else np.array([fitted(image) for image in stack])


def is_tight(faces: Faces) -> bool:
    """Return whether `load_known` framed these faces tightly."""
    return "tight" in faces.conditions and bool(faces.conditions["tight"].all())


def mean_face_fits(image: np.ndarray) -> list[float]:
    """Return how well a picture fits the loose and the tight mean face, within one cell's shift."""
    sketch = sketches(_small_log(image), VIEWS[:1])
    return sliding_scores(sketch, _mean_faces(), reach=1).max(axis=(0, 1, 2)).tolist()


@cache
def _mean_faces() -> np.ndarray:
    """Return the loose and the tight mean face, scaled so that a sketch's fit is at most 1."""
    heads = load_orl().images[::10]
    top, bottom, left, right = TIGHT
    framings = heads, heads[:, top + ORL_LOWER : bottom + ORL_LOWER, left:right]
    means = [mean_face(np.array([_small_log(fitted(x)) for x in crops])) for crops in framings]
    return np.array([mean / np.sqrt(np.sum(mean**2) * mean[..., 0].size) for mean in means])


def _small_log(image: np.ndarray) -> np.ndarray:
    return np.log1p(resize(image, in_proportion(SIZE, 72)), dtype=np.float32)
