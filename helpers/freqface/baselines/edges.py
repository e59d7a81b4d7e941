"""Edge maps, compared by the modified Hausdorff distance."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from freqface._support.checks import check_positive
from freqface._support.estimators import ImageTransformer, Matcher
from freqface.baselines.contrast import stretch

THRESHOLDS = (0.7, 0.8)  # Canny's two, as quantiles of each image's own gradient


@dataclass(eq=False, repr=False)
class EdgeDistances(ImageTransformer):
    """Find Canny's edges, and give each pixel its distance to the nearest one.

    The edges are those of log(I + 1), so that one in shadow counts as much as one in the light.
    Maps a stack of shape (n, height, width) to one of the same shape, which is 0 on the edges.

    Parameters
    ----------
    sigma : float
        Deviation of the blur before the gradient is taken, in pixels.
    reach : float
        No distance counts for more than this, so that one stray edge cannot decide a match.

    Examples
    --------
    >>> from freqface.baselines import EdgeDistances
    >>> square = np.pad(np.full((1, 8, 8), 200.0), [(0, 0), (4, 4), (4, 4)])
    >>> edges = EdgeDistances().fit_transform(square)[0] == 0
    >>> bool(edges[3:5, 8].any()), bool(edges[8, 8])
    (True, False)
    """

    _stateless = True

    sigma: float = 1.0
    reach: float = 4.0

    def _fit(self, images: np.ndarray, y: ArrayLike | None) -> None:
        check_positive("sigma", self.sigma, or_zero=True)
        check_positive("reach", self.reach)

    def _transform(self, images: np.ndarray) -> np.ndarray:
        from scipy.ndimage import distance_transform_edt
        from skimage.feature import canny

        distances = np.full(images.shape, self.reach, np.float32)
        for image, out in zip(np.log1p(stretch(images), dtype=float), distances, strict=True):
            edges = canny(image, self.sigma, *THRESHOLDS, use_quantiles=True, mode="nearest")
            if edges.any():
                np.minimum(distance_transform_edt(~edges), self.reach, out=out)
        return distances


class HausdorffMatcher(Matcher):
    """The nearest neighbour among the outputs of `EdgeDistances` (Dubuisson and Jain 1994).

    The modified Hausdorff distance is the mean distance from one image's edge pixels to the
    other's nearest, taken in the direction in which it is larger.

    Examples
    --------
    >>> from freqface.baselines import HausdorffMatcher
    >>> HausdorffMatcher().distances(np.array([[[0.0, 1, 2]]]), np.array([[[2.0, 1, 0]]]))
    array([[2.]])
    """

    _takes_stacks, _batch_rows = True, 64  # each probe is compared with every part of every sample

    def distances(self, probes: np.ndarray, gallery: np.ndarray) -> np.ndarray:
        a, b = probes.reshape(len(probes), -1), gallery.reshape(len(gallery), -1)
        return np.maximum(_mean_over_edges(a, b), _mean_over_edges(b, a).T)


def _mean_over_edges(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    edges = sources == 0
    return edges.astype(float) @ targets.T / np.maximum(edges.sum(axis=1, keepdims=True), 1)
