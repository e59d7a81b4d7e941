"""Principal components: eigenfaces, kernel eigenfaces, and the first step of other baselines."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from freqface._support.checks import check_choice, check_count
from freqface._support.estimators import Projection
from freqface._support.threads import limit_threads
from freqface.kernels.gram import KERNELS, Kernel, KernelMap

MAX_DECOMPOSED = 10_000  # a matrix of this side takes minutes and gigabytes to decompose
NOISE = 1e-10  # a variance below this share of the largest is rounding error


def count_axes(name: str, asked: int | None, default: int, most: int) -> int:
    """Return the number of axes asked for, or else the default cut down to what there is."""
    return max(1, min(default, most)) if asked is None else check_count(name, asked, most=most)


@dataclass(eq=False, repr=False)
class PrincipalComponents(Projection):
    """Eigenfaces (Turk and Pentland 1991), or with a kernel, kernel eigenfaces (Yang 2001).

    scikit-learn does the work, through whichever of the n × n and d × d matrices is smaller.

    Parameters
    ----------
    n_components : int, optional
        Axes to keep, largest variance first. By default, all along which the samples vary.
    kernel : {"linear", "poly", "rbf", "arccos"} or callable
    width, degree
        As in `kernel_matrix`.

    Attributes
    ----------
    n_components_ : int

    Examples
    --------
    >>> from freqface.baselines import PrincipalComponents
    >>> abs(PrincipalComponents().fit_transform([[0, 0], [3, 4], [6, 8]])).round(6)
    array([[5.],
           [0.],
           [5.]])
    """

    n_components: int | None = None
    kernel: Kernel = "linear"
    _: KW_ONLY
    width: float | str = 1.0
    degree: int = 2

    @limit_threads()
    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Find the axes from samples `X` of shape (n, d)."""
        from sklearn.decomposition import PCA, KernelPCA

        X = self._check(X, reset=True)
        if not callable(self.kernel):
            check_choice("kernel", self.kernel, KERNELS)
        (n, d), linear = X.shape, self.kernel == "linear"
        if (min(n, d) if linear else n) > MAX_DECOMPOSED:
            raise ValueError(
                f"This method takes at most {MAX_DECOMPOSED:,} training images, got {n:,}. "
                "Train on fewer, or use dct-kda."
            )
        # Without a kernel a shift changes nothing, and small numbers lose less to rounding.
        self._origin = X.mean(axis=0, dtype=float) if linear else np.zeros(d)
        self._kernel_map: KernelMap | None = None
        self._pca: Any = None
        if all(np.array_equal(row, X[0]) for row in X):
            scores = np.zeros((n, 1))
        elif linear and d <= n:
            self._pca = PCA(svd_solver="covariance_eigh").set_output(transform="default")
            scores = self._pca.fit_transform(X - self._origin)
        else:
            self._kernel_map = KernelMap(X - self._origin, self.kernel, self.width, self.degree)
            self._pca = KernelPCA(kernel="precomputed", eigen_solver="dense", copy_X=False)
            scores = self._pca.set_output(transform="default").fit_transform(
                self._kernel_map.gram()
            )
        variances = scores.var(axis=0)
        rank = int(np.sum(variances >= NOISE * variances[0]))
        self.n_components_ = count_axes("n_components", self.n_components, rank, rank)
        self.embedding_ = scores[:, : self.n_components_].copy()
        return self

    def _project(self, X: np.ndarray) -> np.ndarray:
        if self._pca is None:
            return np.zeros((len(X), 1))
        rows = X - self._origin
        rows = rows if self._kernel_map is None else self._kernel_map(rows)
        return self._pca.transform(rows)[:, : self.n_components_]


class MixedComponents(Projection):
    """Axes that are mixtures of the principal ones.

    A subclass writes `_mixing`. It takes the (n, r) principal coordinates and the labels, and
    returns a matrix of at most r rows: a column for each axis, a row for each component used.
    """

    @limit_threads()
    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Find the axes from samples `X` of shape (n, d) and their labels `y`."""
        self.pca_ = PrincipalComponents().fit(self._check(X, reset=True))
        scores = np.asarray(self.pca_.embedding_)
        self.mixing_ = self._mixing(scores, y) if scores.any() else np.ones((1, 1))
        self.n_components_ = self.mixing_.shape[1]
        self.embedding_ = scores[:, : len(self.mixing_)] @ self.mixing_
        return self

    def _project(self, X: np.ndarray) -> np.ndarray:
        return self.pca_._project(X)[:, : len(self.mixing_)] @ self.mixing_

    def _mixing(self, scores: np.ndarray, y: ArrayLike | None) -> np.ndarray:
        raise NotImplementedError
