"""Kernel entropy component analysis. Derived in :doc:`/book/keca`."""

from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from freqface._support.bases import Projection
from freqface._support.checks import as_rows, check_count
from freqface._support.threads import limit_threads
from freqface.kernels.functions import squared_norms
from freqface.kernels.gram import Kernel
from freqface.subspace.lanczos import lanczos_pairs
from freqface.subspace.solvers import choose_solver, exact_kernel, explicit_features, positive_peaks


def keca_axes(
    K: ArrayLike, n_components: int, *, eigenpairs: tuple[np.ndarray, np.ndarray] | None = None
) -> np.ndarray:
    """Return the axes of most entropy as weights eᵢ / √λᵢ on the training samples, the best first.

    These give Eq. 11 and 12 of Kar et al. (2013). A sample x projects to k(x) @ weights.
    Derived in :doc:`/book/keca`.

    Parameters
    ----------
    K : array of shape (n, n)
        The training samples' kernel matrix, not centred.
    n_components : int
    eigenpairs : (eigenvalues, eigenvectors), optional
        Those of `K`, if a faster routine has found them.

    Returns
    -------
    ndarray of shape (n, n_components), or with fewer columns if `K` has a lower rank

    Examples
    --------
    >>> K = [[2, -1, 0], [-1, 2, 0], [0, 0, 1.5]]  # the smallest eigenvalue holds most entropy
    >>> ff.keca_axes(K, 1).round(3).ravel() + 0
    array([0.707, 0.707, 0.   ])
    """
    values, E = eigenpairs or np.linalg.eigh(as_rows(K))
    sums = E.sum(axis=0)  # eᵀ1
    kept = rank_by_entropy(values, E, sums, check_count("n_components", n_components))
    if len(kept.terms) == 0:  # K is zero: every sample projects to the origin
        return np.zeros((len(E), 1))
    return kept.eigenvectors / np.sqrt(kept.eigenvalues)


class Spectrum(NamedTuple):
    """Eigenpairs of a kernel matrix, in falling order of their entropy terms λ (eᵀ1)²."""

    eigenvalues: np.ndarray
    eigenvectors: np.ndarray
    terms: np.ndarray


def rank_by_entropy(
    values: np.ndarray, E: np.ndarray, sums: np.ndarray, most: int | None = None
) -> Spectrum:
    """Keep at most `most` eigenpairs, by their terms λ · sums², each turned to a positive sum."""
    rounding = len(E) * np.finfo(float).eps
    terms = values * sums**2
    terms[terms <= rounding**2 * len(E) * values.max()] = 0  # so that eigenvalues break these ties
    real = np.flatnonzero(values > rounding * values.max())
    kept = real[np.lexsort((-values[real], -terms[real]))][:most]
    E = E[:, kept]
    E *= np.where(terms[kept] > 0, np.sign(sums[kept]), positive_peaks(E))
    return Spectrum(values[kept], E, terms[kept])


def entropy_spectrum(K: ArrayLike, most: int | None = None) -> Spectrum:
    """Return the `eigenvalues`, `eigenvectors` and `terms` λ (eᵀ1)² of `K`, largest term first.

    Examples
    --------
    >>> spectrum = ff.entropy_spectrum([[2, -1, 0], [-1, 2, 0], [0, 0, 1.5]])
    >>> spectrum.eigenvalues.round(6), spectrum.terms.round(6)
    (array([1. , 1.5, 3. ]), array([2. , 1.5, 0. ]))
    """
    values, E = np.linalg.eigh(as_rows(K))
    return rank_by_entropy(values, E, E.sum(axis=0), most)


MAX_DEFAULT_AXES = 1000  # the classifier's covariance grows with the square of this
MATRICES = 4  # of n × n that the exact solver holds: K, its eigenvectors, and LAPACK's workspace


@dataclass(eq=False, repr=False)
class KECA(Projection):
    """Project onto the kernel axes that carry most of Rényi's quadratic entropy estimate.

    With the uncentred kernel matrix K = E Λ Eᵀ, axis i carries the term λᵢ (eᵢᵀ1)² of 1ᵀK1.
    Axes are ranked by that term over the whole spectrum, and x projects to eᵢᵀ k(x) / √λᵢ.
    Derived in :doc:`/book/keca`.

    Parameters
    ----------
    n_components : int, optional
        Axes to keep. By default three quarters of the training samples (picked on ORL and
        Extended Yale B), up to 1,000 and to the rank of K.
    kernel : {"arccos", "rbf", "linear", "poly", "precomputed"} or callable
    width, degree
        As in `kernel_matrix`.
    solver, n_landmarks, random_state
        As in `KDA`, but the landmarks are all random samples, and many axes need more of them.

    Attributes
    ----------
    entropy_terms_ : ndarray of shape (n_components,)
        Of the kept axes, largest first. `entropy_spectrum` gives those of all axes.
    eigenvalues_ : ndarray of shape (n_components,)
        Of the same axes.
    entropy_total_ : float
        1ᵀK1, the sum of the terms of all axes.
    dual_coef_ : ndarray of shape (n, n_components)
        Each axis as weights on the training samples, or on the landmarks. An axis points so
        that the training samples' mean projection is positive.
    solver_ : {"exact", "lanczos", "nystrom"}
        Lanczos's method finds the exact axes sooner when only a few of many are wanted.

    Examples
    --------
    >>> K = [[2, -1, 0], [-1, 2, 0], [0, 0, 1.5]]
    >>> ff.KECA(2, kernel="precomputed").fit(K).eigenvalues_.round(6)  # 3 is passed over
    array([1. , 1.5])
    """

    n_components: int | None = None
    kernel: Kernel = "arccos"
    _: KW_ONLY
    width: float | str = 1.0
    degree: int = 2
    solver: str = "auto"
    n_landmarks: int = 5000
    random_state: int | None = 0

    @limit_threads(below=1000, in_scipy=True)  # threads soon pay in an eigenproblem
    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Find the axes from samples `X` of shape (n, d), or from their kernel matrix."""
        from scipy.linalg import eigh

        X = self._check(X, reset=True)
        m = min(max(3 * len(X) // 4, 1), MAX_DEFAULT_AXES)
        if self.n_components is not None:
            m = check_count("n_components", self.n_components, most=len(X))

        self.solver_ = choose_solver(self, len(X), MATRICES)
        if self.solver_ == "nystrom":
            self._fit_on_features(X, m)
        else:
            self.kernel_map_, K = exact_kernel(self, X.astype(float, copy=False))
            if pairs := lanczos_pairs(K, m):
                self.solver_ = "lanczos"
            else:
                pairs = eigh(K, driver="evd", check_finite=False)
            self.dual_coef_ = keca_axes(K, m, eigenpairs=pairs)
            squares = squared_norms(self.dual_coef_.T)  # of e / √λ, so these are 1 / λ
            self.eigenvalues_ = 1 / np.where(squares > 0, squares, np.inf)
            self.embedding_ = self.dual_coef_ * self.eigenvalues_  # e √λ
            self.entropy_terms_ = self.embedding_.sum(axis=0) ** 2
            self.entropy_total_ = float(K.sum())

        self.n_components_ = len(self.eigenvalues_)
        if self.n_components is not None:
            check_count("n_components", self.n_components, most=self.n_components_)
        return self

    def _project(self, rows: np.ndarray) -> np.ndarray:
        K = rows if self.kernel_map_ is None else self.kernel_map_(rows)
        return K @ self.dual_coef_

    def _fit_on_features(self, X: np.ndarray, m: int) -> None:
        """With K ≈ F Fᵀ, the axes are the eigenvectors u of FᵀF, and eᵀ1 = uᵀFᵀ1 / √λ."""
        from scipy.linalg import eigh

        features = explicit_features(self, X)
        gram, (total,) = features.moments(X, np.zeros(len(X), int))
        values, U = eigh(gram, driver="evd", overwrite_a=True, check_finite=False)
        values = np.maximum(values, np.finfo(float).tiny)
        kept = rank_by_entropy(values, U, total @ U / np.sqrt(values), m)
        self.eigenvalues_, self.entropy_terms_ = kept.eigenvalues, kept.terms
        self.kernel_map_, self.embedding_ = features.kernel_map, None
        self.dual_coef_ = features.coefficients(kept.eigenvectors)
        self.entropy_total_ = float(total @ total)
