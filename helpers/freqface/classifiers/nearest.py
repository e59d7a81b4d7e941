"""Recognising the person: by the nearest training image, or by the nearest class mean."""

from dataclasses import dataclass

import numpy as np

from freqface._support.bases import Matcher
from freqface._support.checks import check_choice
from freqface._support.labels import class_means
from freqface.classifiers.covariance import ShrunkCovariance
from freqface.classifiers.distances import cosine_similarities, euclidean_distances
from freqface.kernels.functions import squared_norms


@dataclass(eq=False, repr=False)
class NearestNeighbor(Matcher):
    """Predict the person in the nearest training sample. Derived in :doc:`/book/faces-as-data`.

    Parameters
    ----------
    metric : {"cosine", "l2"}
        Similarity is the cosine, or minus the distance. With one feature, as KDA gives for two
        people, every cosine is ±1, so distance is used.

    Examples
    --------
    >>> ff.NearestNeighbor().fit([[1, 0], [0, 1]], ["a", "b"]).predict([[9, 2]]).tolist()
    ['a']
    """

    metric: str = "cosine"

    def held_out_scores(self, X: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """Return each sample's (n, c) `similarity` to the people, had it been left out."""
        fitted, order = NearestNeighbor(self.metric), np.argsort(codes, kind="stable")
        fitted._fit(X, codes)
        closeness = fitted._closeness(X)
        closeness[order, np.arange(len(X))] = -np.inf
        return np.maximum.reduceat(closeness, fitted._starts, axis=1)

    def _fit(self, X: np.ndarray, codes: np.ndarray) -> None:
        check_choice("metric", self.metric, ("cosine", "l2"))
        self._by_angle = self.metric == "cosine" and X.shape[1] > 1
        super()._fit(X if self._by_angle else X.astype(float, copy=False), codes)

    def _closeness(self, X: np.ndarray) -> np.ndarray:
        if self._by_angle:
            return cosine_similarities(X, self.gallery_)
        return -euclidean_distances(X, self.gallery_)

    def _similarity(self, X: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(self._closeness(X), self._starts, axis=1)

    def _best(self, X: np.ndarray) -> np.ndarray:
        # Only the nearest sample matters, so the other people need no score.
        return np.searchsorted(self._starts, self._closeness(X).argmax(axis=1), side="right") - 1


@dataclass(eq=False, repr=False)
class NearestMean(Matcher):
    """Predict the person whose mean sample is nearest. Derived in :doc:`/book/entropy-keca`.

    Parameters
    ----------
    metric : {"mahalanobis", "l2", "cosine", "mahalanobis-literal"}
        Mahalanobis distance is √((x − m)ᵀ Σ⁻¹ (x − m)), where Σ is the within-class covariance,
        shrunk by Ledoit and Wolf's rule. With one image a person it is L2 distance.
        "mahalanobis-literal" has Σ in place of Σ⁻¹, which shows what the inverse is worth.

    Attributes
    ----------
    means_ : ndarray of shape (c, d)
    shrinkage_ : float
        For the Mahalanobis distances: the weight of the identity in Σ.

    Examples
    --------
    >>> X, y = [[0, 0], [2, 0], [5, 1], [7, 1]], ["a", "a", "b", "b"]
    >>> ff.NearestMean("l2").fit(X, y).similarity([[1, 0]]).round(2)
    array([[-0. , -5.1]])
    """

    metric: str = "mahalanobis"

    def _fit(self, X: np.ndarray, codes: np.ndarray) -> None:
        check_choice("metric", self.metric, ("mahalanobis", "l2", "cosine", "mahalanobis-literal"))
        X = X.astype(float, copy=False)
        self.means_ = class_means(X, codes)
        self._whitener = None
        if self.metric.startswith("mahalanobis"):
            self._whitener = ShrunkCovariance(X - self.means_[codes], squared_norms(X).mean())
            self.shrinkage_ = self._whitener.shrinkage
        self._nearest = NearestNeighbor("cosine" if self.metric == "cosine" else "l2")
        self._nearest.fit(self._whiten(self.means_), np.arange(len(self.means_)))

    def _whiten(self, X: np.ndarray) -> np.ndarray:
        if self._whitener is None:
            return X
        return self._whitener.root(X, inverse=self.metric == "mahalanobis")

    def _similarity(self, X: np.ndarray) -> np.ndarray:
        return self._nearest._similarity(self._whiten(X))
