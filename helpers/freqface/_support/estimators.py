"""The edge of every estimator: it checks the input, cuts it into batches and limits the threads."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from freqface._support.batches import PRODUCT_ROWS, batch_size, parallel_map
from freqface._support.checks import as_images, check_finite, encode_labels, unpack
from freqface._support.pixels import is_photo, on_scale, white_level
from freqface._support.threads import limit_threads


class ImageTransformer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """A step that takes image stacks of shape (n, height, width).

    It remembers the training images' size and scale, and brings later photos to that scale.
    A subclass writes `_transform`, for one batch, and `_fit` if it checks or learns anything.
    """

    @property
    def learns(self) -> bool:
        """Whether `fit` takes anything but their size and scale from the images.

        If not, an evaluation may transform each image once for all its splits. A class says so
        with `_stateless`, which is not inherited: a subclass may learn what its parent does not.
        """
        return not ("_stateless" in vars(type(self)) and self._stateless)

    @limit_threads()
    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn from images `X` of shape (n, height, width) and their labels `y`."""
        X, y = unpack(X, y)
        images = as_images(X)
        self.image_shape_, self.white_ = images.shape[1:], white_level(images)
        self._photo_type = images.dtype if is_photo(images) else None
        self._fit(images, y)
        return self

    @limit_threads(np.inf)
    def transform(self, X: ArrayLike) -> np.ndarray:
        """Transform images `X` of shape (n, height, width), each on its own."""
        images = self._check(X)
        return parallel_map(self._transform, images, self._batch_size(images))

    def _check(self, X: ArrayLike) -> np.ndarray:
        if not hasattr(self, "image_shape_"):
            raise NotFittedError(f"Call fit before using this {type(self).__name__}.")
        images = as_images(X, self.image_shape_)
        if self._photo_type is None:
            return images
        return on_scale(images, self.white_, self._photo_type)

    def _batch_size(self, images: np.ndarray) -> int:
        return batch_size(images)

    def _fit(self, images: np.ndarray, y: ArrayLike | None) -> None:
        pass

    def _transform(self, images: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags


class Projection(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A step that maps rows of shape (n, d) to coordinates on some axes.

    A subclass writes `_project`, for one batch, and `fit`. That sets `n_components_`, and
    `embedding_` to the training samples' coordinates, or to None if they would cost extra.
    """

    n_components_: int
    embedding_: np.ndarray | None
    _needs_labels = False

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None) -> np.ndarray:
        """Find the axes, and project the training samples onto them."""
        self.fit(X, y)
        return self.transform(X) if self.embedding_ is None else self.embedding_

    @limit_threads(np.inf)
    def transform(self, X: ArrayLike) -> np.ndarray:
        """Project samples of shape (m, d), or precomputed kernel rows, onto the axes."""
        check_is_fitted(self, "n_components_")
        return parallel_map(self._project, self._check(X, reset=False), PRODUCT_ROWS)

    def _check(self, X: ArrayLike, *, reset: bool) -> np.ndarray:
        # 8-bit pixels stay as they are, since floats would take eight times the memory.
        return _check_rows(self, X, reset, [np.float64, np.float32, np.uint8])

    def _project(self, rows: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = getattr(self, "kernel", None) == "precomputed"
        tags.target_tags.required = self._needs_labels
        return tags


class Matcher(ClassifierMixin, BaseEstimator):
    """A classifier that scores how like each person a sample is, and predicts the best.

    A person's score is that of their nearest training sample, and a subclass writes `distances`.
    For any other rule, it writes `_fit` and `_similarity`.
    """

    _takes_stacks = False  # whether a sample is a matrix, and not a row
    _batch_rows = PRODUCT_ROWS

    @limit_threads()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Enrol samples `X` with labels `y`."""
        samples = self._check(X, reset=True)
        self.classes_, codes = encode_labels(y, len(samples))
        self._fit(samples, codes)
        return self

    def similarity(self, X: ArrayLike) -> np.ndarray:
        """Return an (m, c) array: how like each person of `classes_` each sample is."""
        return self._in_batches(X, self._similarity)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the most similar person for each sample."""
        best = self._in_batches(X, self._best)
        return self.classes_[best]

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return `similarity`, or for two people the second's less the first's."""
        scores = self.similarity(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    @limit_threads(np.inf)
    def _in_batches(self, X: ArrayLike, function: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        check_is_fitted(self, "classes_")
        return parallel_map(function, self._check(X, reset=False), self._batch_rows)

    def _check(self, X: ArrayLike, *, reset: bool) -> np.ndarray:
        if not self._takes_stacks:
            return _check_rows(self, X, reset, [np.float64, np.float32])
        if reset:
            self.image_shape_ = as_images(X).shape[1:]
        return as_images(X, self.image_shape_)

    def _fit(self, X: np.ndarray, codes: np.ndarray) -> None:
        order = np.argsort(codes, kind="stable")
        self.gallery_ = X[order] if X.dtype.kind == "f" else X[order].astype(float)
        self._starts = np.searchsorted(codes[order], np.arange(codes.max() + 1))

    def _similarity(self, X: np.ndarray) -> np.ndarray:
        distances = self.distances(X.astype(float), self.gallery_)
        return -np.minimum.reduceat(distances, self._starts, axis=1)

    def _best(self, X: np.ndarray) -> np.ndarray:
        return self._similarity(X).argmax(axis=1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = not self._takes_stacks
        tags.input_tags.three_d_array = self._takes_stacks
        return tags


def _check_rows(estimator: BaseEstimator, X: Any, reset: bool, dtypes: list[type]) -> np.ndarray:
    """Return samples as an (n, d) array; record d if `reset`, and otherwise compare it."""
    if getattr(X, "ndim", 2) > 2 or hasattr(X, "images"):
        raise ValueError(
            f"{type(estimator).__name__} expects one row of features a sample, and got images. "
            "Put RingDCT or Flatten before it."
        )
    X = np.asarray(X) if isinstance(X, np.matrix) else X
    return check_finite(
        validate_data(estimator, X, reset=reset, dtype=dtypes, ensure_all_finite=False)
    )
