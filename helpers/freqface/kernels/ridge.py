"""The ridge solve that KDA, the held-out scores and the templates share. See :doc:`/book/kda`."""

from collections.abc import Callable

import numpy as np

from freqface._support.checks import check_positive
from freqface.kernels.gram import center_kernel

Solver = Callable[[np.ndarray, np.ndarray | None, float], np.ndarray]

# This stands for no ridge. Where K is singular, an axis's length is off by about ε / ridge².
MIN_RIDGE = 1e-6
# Centring gives the vector of ones an eigenvalue of 0, which rounding can make negative. Adding
# this share of K's diagonal to every entry lifts it, and changes no solution for centred targets.
LIFT = 1e-4


def ridge_solve(S: np.ndarray, B: np.ndarray | None, lam: float) -> np.ndarray:
    """Return (S + λI)⁻¹ B for a symmetric positive semi-definite S, or without B, the inverse."""
    identity = np.eye(len(S))
    return np.linalg.solve(S + lam * identity, identity if B is None else B)


def cholesky_solve(S: np.ndarray, B: np.ndarray | None, lam: float) -> np.ndarray:
    """The same by SciPy's Cholesky factorisation, which halves the work and overwrites `S`."""
    from scipy.linalg import LinAlgError, cho_factor, cho_solve, get_lapack_funcs

    S.flat[:: len(S) + 1] += lam
    try:
        L, _ = cho_factor(S.T, lower=True, overwrite_a=True, check_finite=False)
    except LinAlgError:
        raise ValueError("The ridge is lost in the kernel's rounding error; raise it.") from None
    if B is not None:
        return cho_solve((L, True), B, check_finite=False)
    # LAPACK inverts in a third of the work of solving for I, but fills only the lower triangle.
    lower, _ = get_lapack_funcs("potri", [L])(L, lower=True, overwrite_c=True)
    return np.where(np.tri(len(L), dtype=bool), lower, lower.T)


def absolute_ridge(ridge: float, scatter: float, mean_square: float, n: int) -> float:
    """Return λ: `ridge` times the samples' variance in feature space, which is `scatter` / n."""
    # Identical samples have no variance but rounding error, which is relative to ‖φ(x)‖².
    return max(ridge * float(scatter) / n, 1e-13 * n * float(mean_square)) or 1.0


def kernel_ridge(
    K: np.ndarray,
    T: np.ndarray | None,
    ridge: float,
    solve: Solver = ridge_solve,
    overwrite: bool = False,
) -> tuple[np.ndarray, float]:
    """Return (K̃ + λI)⁻¹ T and λ = ridge · tr K̃ / n, for targets T whose columns sum to 0.

    Without T, return G = (K̃ + λI)⁻¹ P, which gives the solution G T for any targets.
    """
    n, mean_square = len(K), float(K.trace()) / len(K)
    ridge = max(check_positive("ridge", ridge, or_zero=True), MIN_RIDGE)
    centred = center_kernel(K, overwrite)
    lam = absolute_ridge(ridge, centred.trace(), mean_square, n)
    centred += LIFT * mean_square
    A = solve(centred, T, lam)
    return A - A.mean(axis=0), lam  # this applies P, or removes rounding error that λ magnifies
