import numpy as np
import pytest

import freqface as ff
from freqface.kernels.ridge import cholesky_solve, kernel_ridge, ridge_solve


@pytest.mark.parametrize("solve", [ridge_solve, cholesky_solve])
@pytest.mark.parametrize(("dtype", "error"), [(np.float64, 1e-10), (np.float32, 1e-3)])
def test_without_targets_the_solve_gives_the_centred_inverse(solve, dtype, error):
    K, P = ff.kernel_matrix(np.random.default_rng(0).normal(size=(30, 5))), np.eye(30) - 1 / 30
    G, lam = kernel_ridge(K.astype(dtype), None, 0.05, solve)
    np.testing.assert_allclose(G, np.linalg.inv(P @ K @ P + lam * np.eye(30)) @ P, atol=error)
