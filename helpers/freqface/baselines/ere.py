"""Eigenfeature regularization and extraction."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from freqface._support.checks import check_positive, encode_labels
from freqface._support.labels import class_means
from freqface.baselines.pca import NOISE, MixedComponents, count_axes


def regularize_spectrum(values: np.ndarray, mu: float = 1.0) -> np.ndarray:
    """Keep the m reliable eigenvalues, and continue them by a curve α / (k + β).

    `values` fall, and end in zeros past the rank r. The curve passes through the first and the
    m-th, and is level from r + 1. Reliable values are at least λ_median + μ (λ_median − λ_r).

    Examples
    --------
    >>> from freqface.baselines import regularize_spectrum
    >>> regularize_spectrum(np.array([12.0, 6, 2, 1, 0.5, 0, 0])).round(2)
    array([12. ,  6. ,  4. ,  3. ,  2.4,  2. ,  2. ])
    """
    r = np.count_nonzero(values)
    if r < 2:  # no curve can be fitted
        return np.ones(len(values))
    median = np.median(values[:r])
    m = max(2, int(np.sum(values[:r] >= median + mu * (median - values[r - 1]))))
    k = np.arange(1, len(values) + 1)
    # The reciprocal of α / (k + β) is a straight line in k.
    slope = (1 / values[m - 1] - 1 / values[0]) / (m - 1)
    return np.where(k < m, values, 1 / (1 / values[0] + slope * (np.minimum(k, r + 1) - 1)))


@dataclass(eq=False, repr=False)
class ERE(MixedComponents):
    """Eigenfeature regularization and extraction (Jiang, Mandal and Kot 2008).

    Whitens by the within-class scatter, with its spectrum mended by `regularize_spectrum`, then
    keeps the axes of most total scatter. Every person weighs the same. Those axes lie in the span
    of the training samples, so working there gives the result for the whole pixel space.

    Parameters
    ----------
    n_components : int, optional
        By default one fewer than the people.
    mu : float
        μ: the larger, the fewer eigenvalues are trusted.

    Examples
    --------
    >>> from freqface.baselines import ERE
    >>> X = np.random.default_rng(0).normal(size=(12, 100))
    >>> ERE().fit_transform(X, np.arange(12) % 3).shape
    (12, 2)
    """

    n_components: int | None = None
    _: KW_ONLY
    mu: float = 1.0

    def _mixing(self, scores: np.ndarray, y: ArrayLike | None) -> np.ndarray:
        people, codes = encode_labels(y, len(scores))
        mu = check_positive("mu", self.mu, or_zero=True)
        # At least two axes: a cosine on one is only a sign.
        k = count_axes("n_components", self.n_components, max(len(people) - 1, 2), scores.shape[1])
        weights = (len(people) * np.bincount(codes)[codes, None]) ** -0.5
        means = class_means(scores, codes)
        values, axes = _scatter_axes(weights * (scores - means[codes]))
        values[values < NOISE * scores[:, 0].var()] = 0
        whitening = axes / np.sqrt(regularize_spectrum(values, mu))
        _, axes = _scatter_axes(weights * (scores - means.mean(axis=0)) @ whitening)
        return whitening @ axes[:, :k]


def _scatter_axes(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values, axes = np.linalg.eigh(rows.T @ rows)
    return values[::-1], axes[:, ::-1]
