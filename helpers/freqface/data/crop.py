"""Cutting faces out of a photo. Explained in :doc:`/book/own-faces`."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from freqface.data.detect import Square, find_squares, view
from freqface.data.limits import Size, check_size
from freqface.data.readers.files import File
from freqface.data.readers.images import decode_reduced
from freqface.data.readers.levels import to_8_bits

SIZE = (112, 92)
HEIGHT = 1.25  # of the crop, in sides of the detector's square: from hairline to chin
DECODED_SIDE = 640  # a large JPEG is decoded at twice this or more: enough for a small face
DOMINANCE = 1.3  # a portrait's subject is at least this many times as wide as any other face


class FoundFace(NamedTuple):
    """A face in a photo.

    Attributes
    ----------
    box : (left, top, right, bottom)
        A square around the face, cut off at the photo's edges. It is in the pixels of the whole
        photo, turned upright as its EXIF tag says, and in the order that Pillow takes.
    crop : ndarray of uint8
        The face, level and framed as `crop_folder` frames it.
    tilt : float
        How far the head leans anticlockwise, in degrees. It is 0 for a head that is nearly level.
    """

    box: tuple[int, int, int, int]
    crop: np.ndarray
    tilt: float


def find_faces(photo: str | Path | np.ndarray, size: Size = SIZE) -> list[FoundFace]:
    """Find every roughly frontal face in a photo. It needs the ``photos`` extra.

    Parameters
    ----------
    photo : path, or ndarray of uint8, shape (height, width) or (height, width, 3)
    size : (height, width)
        Of the crops.

    Returns
    -------
    list of FoundFace
        The largest first. It is empty if no face is found.

    Examples
    --------
    >>> from skimage.data import astronaut
    >>> from freqface.data import find_faces
    >>> (face,) = find_faces(astronaut())
    >>> left, top, right, bottom = face.box
    >>> left < 225 < right and top < 120 < bottom, face.crop.shape
    (True, (112, 92))
    """
    size = check_size(size)
    image, shape = read_photo(photo)
    return [
        FoundFace(square.box(image.shape, shape), cut(image, square, size), square.tilt)
        for square in find_squares(image)
    ]


def crop_face(photo: str | Path | np.ndarray, size: Size = SIZE) -> np.ndarray:
    """Cut the face out of a portrait, as `crop_folder` does. It needs the ``photos`` extra.

    Parameters
    ----------
    photo : path, or ndarray of uint8, shape (height, width) or (height, width, 3)
    size : (height, width)

    Returns
    -------
    ndarray of uint8, shape ``size``

    Raises
    ------
    ValueError
        If the photo shows no frontal face, or several of which none is clearly the largest.

    Examples
    --------
    >>> from skimage.data import astronaut
    >>> from freqface.data import crop_face
    >>> crop_face(astronaut()).shape
    (112, 92)
    """
    size = check_size(size)
    image, _ = read_photo(photo)
    squares = find_squares(image)
    subject = dominant(squares, image.shape)
    if subject is None:
        name = "the photo" if isinstance(photo, np.ndarray) else photo
        raise ValueError(
            f"Found {'several faces' if squares else 'no face'} in {name}. "
            "Use a photo of one person, seen from the front."
        )
    return cut(image, subject, size)


def dominant(squares: list[Square], shape: tuple[int, ...]) -> Square | None:
    """Return the face that a photo is clearly of, if any. Only what is in the frame counts."""

    def width_shown(square: Square) -> float:
        edges = np.add.outer([-square.side / 2, square.side / 2], square[:2]).clip(0, shape)
        return float(np.min(edges[1] - edges[0]))

    ranked = sorted(squares, key=width_shown, reverse=True)
    if len(ranked) > 1 and width_shown(ranked[0]) < DOMINANCE * width_shown(ranked[1]):
        return None
    return ranked[0] if ranked else None


def cut(image: np.ndarray, square: Square, size: Size) -> np.ndarray:
    """Return the face in this square, level and at this size."""
    return view(image, square, size[0] / HEIGHT, size)


def read_photo(photo: str | Path | np.ndarray) -> tuple[np.ndarray, tuple[int, ...]]:
    """Return a photo in grey, perhaps reduced, and its full height and width."""
    if not isinstance(photo, np.ndarray):
        levels, shape = decode_reduced(File.on_disk(Path(photo).expanduser()), DECODED_SIDE)
        return to_8_bits(levels), shape
    is_picture = photo.ndim > 1 and photo.size > 0 and photo.shape[2:] in [(), (3,), (4,)]
    if photo.dtype != np.uint8 or not is_picture:
        raise ValueError(f"Expected one grey or RGB uint8 photo; got {photo.dtype} {photo.shape}.")
    return np.asarray(Image.fromarray(photo).convert("L")), photo.shape[:2]
