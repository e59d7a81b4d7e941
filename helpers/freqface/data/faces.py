"""A face set in memory."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from freqface._support.pixels import resize
from freqface.data.limits import Size, check_memory, check_size
from freqface.data.parts import find_parts, training_mask

# A condition that each published set's reader records. ORL records none.
SIGNATURES = {"yaleb": "azimuth", "cmu": "pose", "ar": "shot", "feret": "pose"}


@dataclass(frozen=True, eq=False, repr=False)
class Faces:
    """Grey images of one size, with the person in each.

    Attributes
    ----------
    images : ndarray of shape (n, height, width)
        Every reader gives ``uint8``: 0 is black and 255 is white.
    labels : ndarray of shape (n,)
    conditions : DataFrame with n rows
        What the set records about each image, such as its light or pose.
    name : str
    paths : ndarray of shape (n,), or None
        The file of each image. Within an archive it is the archive's path, then the entry's.

    Examples
    --------
    >>> faces = ff.load_faces("orl")
    >>> faces
    Faces('orl': 400 images of 40 people, 112x92)
    >>> faces[faces.labels == "s7"].resized((56, 46))
    Faces('orl': 10 images of 1 person, 56x46)
    """

    images: np.ndarray
    labels: np.ndarray
    conditions: pd.DataFrame = field(default_factory=pd.DataFrame)
    name: str = "faces"
    paths: np.ndarray | None = None

    def __post_init__(self) -> None:
        images, labels = np.asarray(self.images), np.asarray(self.labels)
        conditions = pd.DataFrame(self.conditions).reset_index(drop=True)
        if images.ndim != 3 or images.dtype.kind not in "uif":
            raise ValueError(
                "images must be a stack of grey images, numbers of shape (n, height, width); "
                f"got {images.dtype} of shape {images.shape}."
            )
        if labels.shape != (len(images),):
            raise ValueError(
                f"{len(images)} images need labels of shape ({len(images)},); got {labels.shape}."
            )
        if conditions.columns.empty:
            conditions = pd.DataFrame(index=range(len(images)))
        if len(conditions) != len(images):
            raise ValueError(
                f"{len(images)} images need as many rows of conditions; got {len(conditions)}."
            )
        if self.paths is not None:
            if np.shape(self.paths) != (len(images),):
                raise ValueError(f"{len(images)} images need as many paths, or None.")
            object.__setattr__(self, "paths", np.array([str(p) for p in self.paths], object))
        object.__setattr__(self, "images", images)
        object.__setattr__(self, "labels", labels)
        object.__setattr__(self, "conditions", conditions)

    def __len__(self) -> int:
        return len(self.images)

    def __repr__(self) -> str:
        n, height, width = self.images.shape
        people = len(self.people)
        return (
            f"Faces({self.name!r}: {n} {'image' if n == 1 else 'images'} of "
            f"{people} {'person' if people == 1 else 'people'}, {height}x{width})"
        )

    def __getitem__(self, index: Any) -> Faces:
        """The images that a number, slice, mask or list of positions picks, as a face set."""
        rows = np.atleast_1d(np.arange(len(self))[index])
        paths = None if self.paths is None else self.paths[rows]
        conditions = self.conditions.iloc[rows]
        return Faces(self.images[rows], self.labels[rows], conditions, self.name, paths)

    @property
    def people(self) -> np.ndarray:
        """Each label once, in the order of the set."""
        return np.asarray(pd.unique(self.labels), dtype=self.labels.dtype)

    @property
    def training(self) -> np.ndarray | None:
        """Which images the set itself gives for training, or None if it has no such split.

        The others are its test images. A gallery is for training and probes are for testing.
        Validation images join the training images, unless there are no test images but them.
        """
        parts = find_parts(self.conditions)
        if parts is None:
            return None
        if (parts == "").any():
            row = int(np.argmax(parts == ""))
            image = f"image {row}" if self.paths is None else self.paths[row]
            raise ValueError(
                f"The column {parts.name!r} splits the set, but gives {image} the value "
                f"{self.conditions[parts.name].iloc[row]!r}. Write train or test there."
            )
        return training_mask(parts)

    @property
    def digest(self) -> str:
        """SHA-256 of the pixels, which identifies a set however its files were packed."""
        return hashlib.sha256(np.ascontiguousarray(self.images).data).hexdigest()

    def resized(self, size: Size) -> Faces:
        """The same set with every image at ``size``, which is (height, width)."""
        size = check_size(size)
        if size == self.images.shape[1:]:
            return self
        check_memory(len(self), size, self.images.itemsize)
        images = np.empty((len(self), *size), self.images.dtype)
        for i, image in enumerate(self.images):
            images[i] = resize(image, size)
        return replace(self, images=images)


def is_published(faces: Faces) -> bool:
    """Return whether this is a published set, and no folder that merely has the name of one."""
    return faces.name == "orl" or SIGNATURES.get(faces.name) in faces.conditions.columns
