"""Each region of a face as a subspace that holds its slightly misaligned copies."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from freqface._support.batches import batches
from freqface._support.checks import check_count, check_positive
from freqface._support.estimators import ImageTransformer, Matcher

SPAN = 7  # the image, and its changes under the six parameters of an affine map


def affine_tangents(images: np.ndarray, sigma: float = 1.0) -> np.ndarray:
    """Return each blurred image, and how it changes when shifted, stretched or sheared.

    `images` has shape (n, height, width), and the result (n, 7, height, width).

    Examples
    --------
    >>> from freqface.baselines import affine_tangents
    >>> ramp = np.arange(20.0) * np.ones((1, 20, 1))
    >>> affine_tangents(ramp)[0, 1:3, 10, 10].round(2)  # its slopes down and across
    array([0., 1.])
    """
    from scipy.ndimage import gaussian_filter

    face, down, across = (
        gaussian_filter(images.astype(float), sigma, order, axes=(1, 2))
        for order in [(0, 0), (1, 0), (0, 1)]
    )
    y, x = np.meshgrid(*(np.linspace(-1, 1, size) for size in images.shape[1:]), indexing="ij")
    return np.stack([face, down, across, x * down, y * down, x * across, y * across], axis=1)


@dataclass(eq=False, repr=False)
class TangentSpaces(ImageTransformer):
    """A simple form of Grassmann registration manifolds (Lui and Beveridge).

    Lui and Beveridge fit tangent spaces to many warped copies of an image. Ours are spanned by
    `affine_tangents`, less their means. The first region is the whole face, shrunk to the size of
    a cell; the others are the cells of a grid.
    Maps a stack of shape (n, height, width) to orthonormal bases of shape (n, regions × 7, pixels).
    Where a region spans fewer than 7 directions, the other rows are zero.

    Parameters
    ----------
    grid : int
        Cells down and across. Pixels left over at the borders are dropped.
    sigma : float
        Deviation of the blur, in pixels. More blur forgives larger movements.

    Examples
    --------
    >>> from freqface.baselines import TangentSpaces
    >>> TangentSpaces(grid=2).fit_transform(np.zeros((3, 10, 8))).shape
    (3, 35, 20)
    """

    _stateless = True

    grid: int = 4
    sigma: float = 1.0

    def _fit(self, images: np.ndarray, y: ArrayLike | None) -> None:
        grid, (height, width) = check_count("grid", self.grid), self.image_shape_
        check_positive("sigma", self.sigma)
        if (height // grid) * (width // grid) < 2 * SPAN:
            raise ValueError(
                f"A grid of {grid} on {height}x{width} pixels leaves cells of under {2 * SPAN} "
                "pixels. Lower grid, or raise side."
            )

    def _transform(self, images: np.ndarray) -> np.ndarray:
        (n, height, width), grid = images.shape, self.grid
        tall, wide = height // grid, width // grid
        images = images[:, : grid * tall, : grid * wide]
        cells = affine_tangents(images, self.sigma).reshape(n, SPAN, grid, tall, grid, wide)
        cells = cells.transpose(0, 2, 4, 1, 3, 5).reshape(n, grid**2, SPAN, -1)
        thumbnails = images.reshape(n, tall, grid, wide, grid).mean(axis=(2, 4))
        whole = affine_tangents(thumbnails, self.sigma).reshape(n, 1, SPAN, -1)
        spans = np.concatenate([whole, cells], axis=1)
        _, values, bases = np.linalg.svd(spans - spans.mean(axis=3, keepdims=True), False)
        bases[values <= 1e-6 * np.abs(spans).max(axis=(2, 3))[..., None]] = 0
        return bases.reshape(n, -1, tall * wide)


class GrassmannMatcher(Matcher):
    """The nearest neighbour among the outputs of `TangentSpaces`.

    The chordal distance between two subspaces is √Σ sin²θ over their principal angles θ.
    The whole face's distance is added to the mean of the cells'.

    Examples
    --------
    >>> from freqface.baselines import GrassmannMatcher
    >>> a, b = np.eye(9)[None, :7], np.eye(9)[None, 1:8]  # they differ in one direction
    >>> GrassmannMatcher().distances(a, b)
    array([[1.]])
    """

    _takes_stacks, _batch_rows = True, 64  # each probe is compared with every part of every sample

    def distances(self, probes: np.ndarray, gallery: np.ndarray) -> np.ndarray:
        regions = batches(probes.shape[1], SPAN)
        whole, *cells = (_chordal(probes[:, rows], gallery[:, rows]) for rows in regions)
        return whole + sum(cells) / max(len(cells), 1)


def _chordal(bases: np.ndarray, others: np.ndarray) -> np.ndarray:
    products = np.tensordot(bases, others, axes=(2, 2))
    squared_cosines = np.einsum("iajb,iajb->ij", products, products)
    return np.sqrt(np.maximum(SPAN - squared_cosines, 0))
