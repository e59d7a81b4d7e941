"""Telling whole photos from cropped faces, with the small detector that scikit-image bundles."""

import numpy as np

from freqface._support.pixels import in_proportion, resize
from freqface.data.faces import Faces, is_published
from freqface.data.readers.levels import to_8_bits

SAMPLES = 9
# Each sample is searched at these sides: a near face is found quickly, and a far one needs pixels.
SEARCH_SIDES = (100, 280)
WINDOW = 24  # the detector's smallest
MIN_VOTES = 8  # windows that must fire together; fewer do so on noise
# A face's square covers over half of an ORL image, and under a quarter of a passport photo.
SMALL_SHARE = 0.3


def looks_uncropped(faces: Faces) -> bool:
    """Return whether the images seem to be whole photos, in which the face is a small part.

    A few images are searched for a face. The published sets that `load_faces` knows are used as
    they are framed, and give False.

    Examples
    --------
    >>> from freqface.data import looks_uncropped
    >>> faces = ff.load_faces("orl")[::20]
    >>> on_a_wall = np.pad(faces.images, ((0, 0), (60, 60), (60, 60)))
    >>> looks_uncropped(faces), looks_uncropped(ff.Faces(on_a_wall, faces.labels))
    (False, True)
    """
    if is_published(faces) or not len(faces):
        return False
    rows = np.unique(np.linspace(0, len(faces) - 1, SAMPLES).astype(int))
    shares = np.array([_face_share(image) for image in to_8_bits(faces.images[rows])])
    small, large = np.sum((shares > 0) & (shares < SMALL_SHARE)), np.sum(shares >= SMALL_SHARE)
    return bool(small > large and 3 * small > len(rows))


def _face_share(image: np.ndarray) -> float:
    """Return the share of the image that its largest face covers, or 0 if none is found."""
    from skimage import data, feature

    cascade = feature.Cascade(data.lbp_frontal_face_cascade_filename())
    for side in SEARCH_SIDES:
        if side > SEARCH_SIDES[0] and side > 2 * max(image.shape):
            break  # enlarging adds no detail
        small = resize(image, in_proportion(image.shape, side))
        padded = np.pad(small, side // 8, mode="edge")  # room around a face that fills the frame
        found = cascade.detect_multi_scale(
            padded, 1.15, 1, (WINDOW, WINDOW), padded.shape, MIN_VOTES
        )
        if found:
            return max(face["width"] * face["height"] for face in found) / small.size
    return 0
