"""Fisherfaces: principal components, then Fisher's discriminant."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from freqface._support.checks import encode_labels
from freqface.baselines.pca import MixedComponents, count_axes
from freqface.subspace.kda import KDA


@dataclass(eq=False, repr=False)
class Fisherfaces(MixedComponents):
    """Fisherfaces (Belhumeur, Hespanha and Kriegman 1997), with the ridge that our KDA has.

    Parameters
    ----------
    n_components : int, optional
        Discriminant axes, each of unit length. By default one fewer than the people.
    n_principal : int, optional
        Principal components kept first. By default the paper's n − c, for n images of c people,
        but no fewer than the c − 1 that the people's means span.
    ridge : float
        As in `KDA`. The paper has none: 0 gives its method.

    Examples
    --------
    >>> from freqface.baselines import Fisherfaces
    >>> X = np.random.default_rng(0).normal(size=(12, 100))
    >>> Fisherfaces().fit_transform(X, np.arange(12) % 3).shape
    (12, 2)
    """

    n_components: int | None = None
    _: KW_ONLY
    n_principal: int | None = None
    ridge: float = 0.1

    def _mixing(self, scores: np.ndarray, y: ArrayLike | None) -> np.ndarray:
        n, rank = scores.shape
        c = len(encode_labels(y, n)[0])
        k = count_axes("n_principal", self.n_principal, max(n - c, c - 1), rank)
        lda = KDA(self.n_components, "linear", ridge=self.ridge).fit(scores[:, :k], y)
        return np.asarray(lda.transform(np.eye(k)))  # the scores have mean 0, so the map is linear
