"""The pixels themselves: laid out as rows, or brought to one working size."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from freqface._support.bases import ImageTransformer
from freqface._support.checks import check_count, check_dtype
from freqface._support.pixels import in_proportion, resize

MAX_SIDE = 256  # a face has no detail that these methods use beyond this


@dataclass(eq=False, repr=False)
class Flatten(ImageTransformer):
    """Lay each image's pixels out as one row. See :doc:`/book/faces-as-data`.

    Parameters
    ----------
    dtype : {"float64", "float32", None}
        None copies nothing, and suits a next step that converts a batch at a time.

    Examples
    --------
    >>> ff.Flatten().fit_transform(np.zeros((5, 4, 3))).shape
    (5, 12)
    """

    _stateless = True

    dtype: str | None = "float64"

    def _batch_size(self, images: np.ndarray) -> int:
        return len(images)  # batches would have to be copied together again

    def _transform(self, images: np.ndarray) -> np.ndarray:
        rows = images.reshape(len(images), -1)
        return rows if self.dtype is None else rows.astype(check_dtype(self.dtype))


@dataclass(eq=False, repr=False)
class Rescale(ImageTransformer):
    """Resize images to about `side` × `side` pixels in all, keeping their proportions.

    A patch then covers the same share of a face, whatever camera took it.

    Parameters
    ----------
    side : int or None
        The geometric mean of the new height and width. None keeps the size.

    Examples
    --------
    >>> ff.Rescale(side=72).fit_transform(np.zeros((5, 112, 92))).shape
    (5, 79, 65)
    """

    _stateless = True

    side: int | None = 72

    def _fit(self, images: np.ndarray, y: ArrayLike | None) -> None:
        self.size_ = self.image_shape_
        if self.side is not None:
            self.size_ = in_proportion(self.size_, check_count("side", self.side, most=MAX_SIDE))

    def _transform(self, images: np.ndarray) -> np.ndarray:
        return np.array([resize(image.astype(np.float32), self.size_) for image in images])
