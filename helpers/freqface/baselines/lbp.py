"""Histograms of local binary patterns, of the image (LBP) or of its Gabor maps (LGBP)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import additive_chi2_kernel

from freqface._support.checks import check_choice, check_count
from freqface._support.estimators import ImageTransformer, Matcher
from freqface.baselines.contrast import stretch
from freqface.baselines.gabor import gabor_magnitudes

UNIFORM_PATTERNS = 59  # of 8 bits: 58 that change at most twice around the circle, and the rest
MAX_GRID = 16  # finer cells hold too few pixels for a histogram


def grid_histograms(codes: np.ndarray, n_codes: int, grid: int) -> np.ndarray:
    """Return the share of each code in each cell of a `grid` × `grid` division of each map.

    `codes` has shape (n, height, width), and the result (n, cells, n_codes).

    Examples
    --------
    >>> from freqface.baselines.lbp import grid_histograms
    >>> grid_histograms(np.array([[[0, 1], [1, 1]]]), n_codes=2, grid=1)
    array([[[0.25, 0.75]]], dtype=float32)
    """
    rows, columns = (np.arange(size) * min(grid, size) // size for size in codes.shape[1:])
    cells = rows[:, None] * (columns[-1] + 1) + columns
    areas = np.bincount(cells.ravel())
    bins = (cells * n_codes + codes).reshape(len(codes), -1)
    counts = np.stack([np.bincount(row, minlength=len(areas) * n_codes) for row in bins])
    return (counts.reshape(len(codes), -1, n_codes) / areas[:, None]).astype(np.float32)


@dataclass(eq=False, repr=False)
class LBPHistograms(ImageTransformer):
    """Local binary patterns (Ahonen, Hadid and Pietikäinen 2006), by scikit-image.

    Each pixel is coded by which of 8 points on a circle around it are at least as bright.
    Maps a stack of shape (n, height, width) to histograms of shape (n, cells, 59).

    Parameters
    ----------
    radius : int
        Of the circle, in pixels.
    grid : int
        Cells down and across.

    Examples
    --------
    >>> from freqface.baselines import LBPHistograms
    >>> LBPHistograms(grid=3).fit_transform(np.zeros((2, 16, 12))).shape
    (2, 9, 59)
    """

    _stateless = True

    radius: int = 2
    grid: int = 7

    def _fit(self, images: np.ndarray, y: ArrayLike | None) -> None:
        check_count("radius", self.radius)
        check_count("grid", self.grid, most=MAX_GRID)

    def codes(self, images: np.ndarray) -> np.ndarray:
        """Return the pattern at each pixel, from 0 to 58, in the shape of `images`."""
        from skimage.feature import local_binary_pattern

        codes = [local_binary_pattern(x, 8, self.radius, "nri_uniform") for x in stretch(images)]
        return np.array(codes, int)

    def _transform(self, images: np.ndarray) -> np.ndarray:
        return grid_histograms(self.codes(images), UNIFORM_PATTERNS, self.grid)


@dataclass(eq=False, repr=False)
class LGBPHistograms(ImageTransformer):
    """Local Gabor binary patterns (Zhang, Shan, Gao, Chen and Zhang 2005).

    Each of the 40 Gabor maps is coded by which of a point's neighbours are stronger. The paper
    compares 8; these maps are smooth, so we compare 4, which keeps the histograms short.
    Maps a stack of shape (n, height, width) to histograms of shape (n, 40 × cells, 16).

    Parameters
    ----------
    grid : int
        Cells down and across.
    step : int
        Pixels between a point and its neighbours.

    Examples
    --------
    >>> from freqface.baselines import LGBPHistograms
    >>> LGBPHistograms(grid=3).fit_transform(np.zeros((2, 16, 12))).shape
    (2, 360, 16)
    """

    _stateless = True

    grid: int = 6
    step: int = 3

    def _fit(self, images: np.ndarray, y: ArrayLike | None) -> None:
        check_count("grid", self.grid, most=MAX_GRID)
        check_count("step", self.step)

    def codes(self, images: np.ndarray) -> np.ndarray:
        """Return the patterns, from 0 to 15, in the shape that `gabor_magnitudes` gives."""
        maps = gabor_magnitudes(images, self.step)
        codes = np.zeros(maps.shape, np.uint8)
        down, across = np.diff(maps, axis=2), np.diff(maps, axis=3)
        codes[:, :, 1:] += down < 0
        codes[:, :, :, :-1] += (across > 0) * np.uint8(2)
        codes[:, :, :-1] += (down > 0) * np.uint8(4)
        codes[:, :, :, 1:] += (across < 0) * np.uint8(8)
        return codes

    def _transform(self, images: np.ndarray) -> np.ndarray:
        codes = np.concatenate(self.codes(images))
        return grid_histograms(codes, 16, self.grid).reshape(len(images), -1, 16)


@dataclass(eq=False, repr=False)
class HistogramMatcher(Matcher):
    """The nearest neighbour among stacks of histograms, of shape (n, cells, bins).

    Parameters
    ----------
    metric : {"chi2", "intersection"}
        Σ (a − b)² / (a + b), or the mass that two histograms do not share, `Σ |a − b| / 2`.

    Examples
    --------
    >>> from freqface.baselines import HistogramMatcher
    >>> a, b = np.array([[[0.25, 0.75]]]), np.array([[[0.75, 0.25]]])
    >>> HistogramMatcher("intersection").distances(a, b)
    array([[0.5]])
    """

    _takes_stacks, _batch_rows = True, 64  # each probe is compared with every part of every sample

    metric: str = "chi2"

    def _fit(self, X: np.ndarray, codes: np.ndarray) -> None:
        check_choice("metric", self.metric, ("chi2", "intersection"))
        super()._fit(X, codes)

    def distances(self, probes: np.ndarray, gallery: np.ndarray) -> np.ndarray:
        a, b = probes.reshape(len(probes), -1), gallery.reshape(len(gallery), -1)
        if self.metric == "chi2":
            return -additive_chi2_kernel(a, b)
        return cdist(b, a, "cityblock").T / 2
