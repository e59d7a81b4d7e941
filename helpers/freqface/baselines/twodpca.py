"""Two-dimensional PCA, and the distance that goes with it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from freqface._support.batches import batch_size, batches
from freqface._support.estimators import ImageTransformer, Matcher
from freqface.baselines.pca import count_axes
from freqface.classifiers.distances import euclidean_distances

DEFAULT_COMPONENTS = 8  # picked on ORL and Extended Yale B


@dataclass(eq=False, repr=False)
class TwoDPCA(ImageTransformer):
    """2DPCA (Yang, Zhang, Frangi and Yang 2004): PCA of the images' rows.

    Maps a stack of shape (n, height, width) to (n, n_components, height): for each axis, the
    coordinate of every row.

    Parameters
    ----------
    n_components : int, optional
        By default 8, or the width if that is less.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, width)

    Examples
    --------
    >>> from freqface.baselines import TwoDPCA
    >>> TwoDPCA(3).fit_transform(np.random.default_rng(0).random((5, 12, 10))).shape
    (5, 3, 12)
    """

    n_components: int | None = None

    def _fit(self, images: np.ndarray, y: ArrayLike | None) -> None:
        width = images.shape[2]
        k = count_axes("n_components", self.n_components, DEFAULT_COMPONENTS, width)
        mean, scatter = images.mean(axis=0, dtype=float), np.zeros((width, width))
        for batch in batches(len(images), batch_size(images)):
            rows = (images[batch] - mean).reshape(-1, width)
            scatter += rows.T @ rows
        self.components_ = np.linalg.eigh(scatter)[1].T[::-1][:k].copy()

    def _transform(self, images: np.ndarray) -> np.ndarray:
        return self.components_ @ images.astype(float).mT


class SummedDistanceMatcher(Matcher):
    """2DPCA's nearest neighbour: the Euclidean distances along each axis are added up.

    Examples
    --------
    >>> from freqface.baselines import SummedDistanceMatcher
    >>> SummedDistanceMatcher().distances(np.zeros((1, 2, 2)), np.array([[[3.0, 4], [0, 1]]]))
    array([[6.]])
    """

    _takes_stacks, _batch_rows = True, 64  # each probe is compared with every part of every sample

    def distances(self, probes: np.ndarray, gallery: np.ndarray) -> np.ndarray:
        axes = range(probes.shape[1])
        return np.sum([euclidean_distances(probes[:, k], gallery[:, k]) for k in axes], axis=0)
