"""Kernel discriminant analysis by one ridge solve. Derived in :doc:`/book/kda`."""

from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from freqface._support.bases import Projection
from freqface._support.checks import (
    as_floats,
    check_count,
    check_flag,
    check_positive,
    encode_labels,
)
from freqface._support.threads import limit_threads
from freqface.kernels.gram import Kernel
from freqface.kernels.ridge import (
    MIN_RIDGE,
    Solver,
    absolute_ridge,
    cholesky_solve,
    kernel_ridge,
    ridge_solve,
)
from freqface.subspace.solvers import choose_solver, exact_kernel, explicit_features, positive_peaks


def kda_axes(
    K: ArrayLike,
    codes: ArrayLike,
    ridge: float = 1e-3,
    *,
    solve: Solver = ridge_solve,
    overwrite: bool = False,
    full_output: bool = False,
) -> Any:
    """Return KDA's axes as weights a on the training samples, one column each, the best first.

    They maximise Eq. 9 of Ma (2024), with a ridge. A sample x projects to aᵀ(k(x) − K1 / n).
    The steps are numbered as in :doc:`/book/kda`.

    Parameters
    ----------
    K : array of shape (n, n)
        The training samples' kernel matrix.
    codes : array of shape (n,)
        Each sample's person.
    ridge : float
        λ, as a share of the centred kernel matrix's mean diagonal.
    solve, overwrite
        A faster routine for (K̃ + λI)⁻¹ M, and whether the memory of `K` may be reused.
    full_output : bool
        Return the weights, each axis's criterion ρ, the training samples' projections, and λ.

    Returns
    -------
    ndarray of shape (n, c − 1), or with fewer columns if the class means span fewer directions

    Examples
    --------
    >>> X = np.array([[0.0], [1], [5], [6]])
    >>> a = ff.kda_axes(X @ X.T, [0, 0, 1, 1])
    >>> abs(X.T @ a).round(6)  # the axis itself, of length 1
    array([[1.]])
    """
    K = as_floats(K)
    M = class_contrasts(encode_labels(codes, len(K))[1], K.dtype)
    rounding = np.finfo(float).eps * float(K.trace()) / len(K) ** 0.5  # of K's eigenvalues
    A, lam = kernel_ridge(K, M, ridge, solve, overwrite)  # step 3: A = (K̃ + λI)⁻¹ M
    KA = M - lam * A  # this is K̃A, since (K̃ + λI) A = M
    rho, b = best_mixtures(M.T @ KA, A.T @ KA, len(K), rounding / lam)  # steps 4 to 6
    a = A @ b
    signs = positive_peaks(a)
    return (a * signs, rho, KA @ (b * signs), lam) if full_output else a * signs


def class_contrasts(codes: np.ndarray, dtype: Any = float) -> np.ndarray:
    """Return the (n, c) matrix M for which Mᵀ X is each class's mean less the overall mean."""
    counts = np.bincount(codes)
    M = np.full((len(codes), len(counts)), -1 / len(codes), dtype)
    M[np.arange(len(codes)), codes] += 1 / counts[codes]
    return M


def best_mixtures(
    between: np.ndarray, inner: np.ndarray, n: int, least_rho: float = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Return each axis's criterion ρ, and how to mix the c solved directions into that axis.

    `between` is the directions' c × c eigenproblem, and `inner` holds their inner products.
    An axis whose criterion is below `least_rho` is taken for rounding error.
    """
    c = len(between)
    values, b = np.linalg.eigh((between + between.T).astype(float) / 2)  # step 4
    values, b = values[:0:-1], b[:, :0:-1]  # step 5: c class means span c − 1 directions
    squares = np.einsum("ij,ij->j", b, inner @ b)
    # The solve loses about a third of the digits, so a smaller eigenvalue is rounding error.
    noise = max(np.finfo(between.dtype).eps ** 0.65 * values[0], least_rho * c / n, 1e-13)
    real = (values > noise) & (squares > 0)
    if not real.any():  # the class means coincide
        return np.zeros(1), np.zeros((c, 1), between.dtype)
    b = b[:, real] / np.sqrt(squares[real])  # step 6: each axis has length 1
    return values[real] * n / c, b.astype(between.dtype)


MAX_PRIMAL_FEATURES = 3000  # up to here, a linear kernel's d × d scatter matrix is quick to solve
# Fewer samples gain little from single precision. Fewer features leave some axes so weak that
# rounding would turn them.
SINGLE_SAMPLES, SINGLE_FEATURES = 300, 100


@dataclass(eq=False, repr=False)
class KDA(Projection):
    """Kernel discriminant analysis: the axes in feature space that best separate the classes.

    Each axis w has unit length and maximises wᵀ S_B w / wᵀ (S_T + λI / n) w, which is Eq. 9 of
    Ma (2024) with a ridge. Derived in :doc:`/book/kda`.

    Parameters
    ----------
    n_components : int, optional
        Axes to keep. By default all there are: at most one fewer than the classes.
    kernel : {"rbf", "arccos", "linear", "poly", "precomputed"} or callable
    width, degree
        As in `kernel_matrix`.
    ridge : float
        λ, as a share of the centred kernel matrix's mean diagonal. The paper has none;
        0 gives the least that rounding allows, 1e-6 on a kernel matrix.
        The default was picked on ORL.
    center : bool
        Measure projections from the training mean. The paper's Eq. 10 does not.
    solver : {"auto", "exact", "nystrom"}
        "auto" is exact while the kernel matrix fits in scikit-learn's `working_memory`.
    n_landmarks : int
        Points that span the Nyström solver's feature space: class means, and random samples.
    random_state : int or None
        Seeds the choice of landmarks.

    Attributes
    ----------
    classes_ : ndarray of shape (c,)
    eigenvalues_ : ndarray of shape (n_components,)
        The criterion along each axis, largest first.
    dual_coef_ : ndarray of shape (n, n_components)
        Each axis as weights on the training samples or on the landmarks. Under the linear kernel
        with fewer features than samples, the weights are on the features.
    ridge_ : float
        λ itself.
    solver_ : {"exact", "nystrom"}
    precision_ : {"float64", "float32"}
        Single precision is used only for `float32` samples, and only where it is safe.

    Examples
    --------
    >>> X, y = [[0, 0], [1, 1], [0, 1], [1, 0]], ["same", "same", "differ", "differ"]
    >>> z = ff.KDA().fit_transform(X, y)[:, 0]
    >>> bool(z[0] * z[1] > 0 > z[0] * z[2])  # no straight line separates these classes
    True
    """

    _needs_labels = True

    n_components: int | None = None
    kernel: Kernel = "rbf"
    _: KW_ONLY
    width: float | str = 1.0
    degree: int = 2
    ridge: float = 1e-3
    center: bool = True
    solver: str = "auto"
    n_landmarks: int = 3000
    random_state: int | None = 0

    @limit_threads(in_scipy=True)
    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Find the axes from samples `X` of shape (n, d), or from their kernel matrix."""
        X = self._check(X, reset=True)
        n, d = X.shape
        self.classes_, codes = encode_labels(y, n)
        check_positive("ridge", self.ridge, or_zero=True)
        check_flag("center", self.center)

        self.solver_ = choose_solver(self, n, matrices=1)
        self.precision_ = "float32" if self._single_precision_is_safe(X) else "float64"
        primal = self.kernel == "linear" and d < min(n, MAX_PRIMAL_FEATURES)

        if self.solver_ == "nystrom" or primal:
            a, rho, origin = self._solve_on_features(X, codes)
            z = None
        else:
            self.kernel_map_, K = exact_kernel(self, X.astype(self.precision_, copy=False))
            means = np.full(n, 1 / n, K.dtype) @ K
            a, rho, z, self.ridge_ = kda_axes(
                K, codes, self.ridge, solve=cholesky_solve, overwrite=K is not X, full_output=True
            )
            origin = means @ a  # where the training mean projects, by the paper's Eq. 10

        m = len(rho)
        if self.n_components is not None:
            m = check_count("n_components", self.n_components, most=m)
        self.n_components_, self.eigenvalues_, self.dual_coef_ = m, rho[:m], a[:, :m].copy()
        self.offset_ = origin[:m] * self.center
        self.embedding_ = None if z is None else z[:, :m] + (origin[:m] - self.offset_)
        return self

    def _project(self, rows: np.ndarray) -> np.ndarray:
        K = rows if self.kernel_map_ is None else self.kernel_map_(rows)
        return K @ self.dual_coef_ - self.offset_

    def _single_precision_is_safe(self, X: np.ndarray) -> bool:
        """Whether single precision, which halves the cost of a large problem, keeps the axes."""
        large = len(X) >= SINGLE_SAMPLES and X.shape[1] >= SINGLE_FEATURES
        if X.dtype != np.float32 or not large or self.kernel != "rbf" or self.solver_ != "exact":
            return False
        # The Gaussian kernel's entries are at most 1, so its rounding errors add up to about
        # ε √n. At widths near δ the ridge is on the same scale, and must dwarf them.
        usual_width = isinstance(self.width, Real) and 0.7 <= float(self.width) <= 1.5
        return usual_width and self.ridge > 50 * np.finfo(np.float32).eps * len(X) ** 0.5

    def _solve_on_features(self, X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, ...]:
        """Take the same steps with the scatter matrix of explicit features in place of K̃."""
        n, features = len(X), explicit_features(self, X, codes)
        gram, class_sums = features.moments(X, codes)
        mean = class_sums.sum(axis=0) / n
        scatter = gram - n * np.outer(mean, mean)
        ridge = max(self.ridge, MIN_RIDGE / 1000)  # this route does not square the rounding error
        self.kernel_map_ = features.kernel_map
        self.ridge_ = absolute_ridge(ridge, scatter.trace(), gram.trace() / n, n)
        B = (class_sums / np.bincount(codes)[:, None] - mean).T
        W = cholesky_solve(scatter, B, self.ridge_)
        rho, b = best_mixtures(B.T @ W, W.T @ W, n)
        w = W @ b
        w *= positive_peaks(w)
        return features.coefficients(w), rho, mean @ w
