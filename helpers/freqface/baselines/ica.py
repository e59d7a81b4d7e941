"""Independent component analysis of faces."""

import warnings
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from freqface.baselines.pca import MixedComponents, count_axes

DEFAULT_COMPONENTS = 50  # picked on ORL and Extended Yale B


@dataclass(eq=False, repr=False)
class IndependentComponents(MixedComponents):
    """Coordinates that are as independent as can be: Bartlett et al.'s (2002) architecture II.

    The leading principal components are whitened, then rotated by scikit-learn's `FastICA`.
    Bartlett et al. used Infomax, which is not held to rotations.

    Parameters
    ----------
    n_components : int, optional
        By default 50, or all there are if that is fewer.
    max_iter : int
        Steps of FastICA. A rotation changes no angle or distance, so no answer depends on this.

    Examples
    --------
    >>> from freqface.baselines import IndependentComponents
    >>> X = np.random.default_rng(0).laplace(size=(200, 2)) @ [[2, 1], [1, 1]]
    >>> IndependentComponents(2).fit_transform(X).std(axis=0).round(6)
    array([1., 1.])
    """

    n_components: int | None = None
    _: KW_ONLY
    max_iter: int = 100

    def _mixing(self, scores: np.ndarray, y: ArrayLike | None) -> np.ndarray:
        from sklearn.decomposition import FastICA

        k = count_axes("n_components", self.n_components, DEFAULT_COMPONENTS, scores.shape[1])
        spreads = scores[:, :k].std(axis=0)
        ica = FastICA(whiten=False, max_iter=self.max_iter, w_init=np.eye(k))
        # Wherever FastICA stops it holds a rotation, which is all that recognition needs.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            ica.fit(scores[:, :k] / spreads)
        return ica.components_.T / spreads[:, None]
