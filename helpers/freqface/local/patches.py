"""Describing a face by the DCTs of its small patches. Derived in :doc:`/book/beyond`."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from freqface._support.batches import batches
from freqface._support.pixels import in_proportion
from freqface.features.dct import dct_matrix

RINGS = 5  # of a patch's DCT that are kept
TONES = np.linspace(-2, 2, 9, dtype=np.float32)  # in standard deviations from the mean brightness


def patch_spectra(
    image: np.ndarray,
    emphasis: float = 1.5,
    patch: int = 9,
    faint: float = 1.0,
    rings: int = RINGS,
    step: int = 1,
) -> np.ndarray:
    """Return the low AC coefficients of the patch around each pixel, scaled to length 1 or less.

    Parameters
    ----------
    image : ndarray of shape (..., height, width)
        The logarithm of a photo, or a stack of them.
    emphasis : float
        Coefficient (u, v) is first multiplied by its frequency √(u² + v²) to this power.
    patch : int
        Pixels along a patch's side.
    faint : float
        The coefficients b become b / √(‖b‖² + faint²). A spectrum much shorter than this is
        mostly noise, and is not stretched to length 1.
    rings : int
        Of each patch's DCT, to keep. Five rings hold 24 AC coefficients.
    step : int
        Take only every `step`-th row and column of the pixels.

    Returns
    -------
    ndarray of shape (..., 24, height, width)

    Examples
    --------
    >>> image = np.random.default_rng(0).normal(size=(20, 30))
    >>> np.allclose(ff.patch_spectra(image), ff.patch_spectra(image + 2), atol=1e-4)
    True
    """
    *stack, height, width = image.shape
    margins = [(0, 0)] * len(stack) + [(patch // 2, (patch - 1) // 2)] * 2
    padded = np.pad(image.astype(np.float32), margins, mode="symmetric")
    patches = sliding_window_view(padded, (height, width), (-2, -1))[..., ::step, ::step]
    spectra = _patch_basis(emphasis, patch, rings) @ patches.reshape(*stack, patch**2, -1)
    spectra /= np.sqrt(np.einsum("...ij,...ij->...j", spectra, spectra) + faint**2)[..., None, :]
    return spectra.reshape(*stack, -1, *patches.shape[-2:])


@lru_cache
def _patch_basis(emphasis: float, patch: int, rings: int) -> np.ndarray:
    C = dct_matrix(patch, rings)
    frequency = np.hypot(*np.indices((rings, rings))).reshape(-1, 1)
    return (np.kron(C, C) * frequency**emphasis)[1:].astype(np.float32)


def random_directions(n: int, seed: int | None = 0, rings: int = RINGS) -> np.ndarray:
    """Return `n` unit vectors among the patch spectra, as rows of random orthonormal bases.

    Examples
    --------
    >>> from freqface.local.patches import random_directions
    >>> random_directions(100).shape
    (100, 24)
    """
    d = rings**2 - 1
    bases, _ = np.linalg.qr(np.random.default_rng(seed).standard_normal((n // d + 1, d, d)))
    return bases.reshape(-1, d)[:n].astype(np.float32)


def cell_windows(length: int, cells: int) -> np.ndarray:
    """Return one Gaussian window a row, with a deviation of half a cell and a sum of 1.

    Examples
    --------
    >>> from freqface.local.patches import cell_windows
    >>> print(cell_windows(4, 2).round(2))
    [[0.41 0.41 0.15 0.02]
     [0.02 0.15 0.41 0.41]]
    """
    offsets = (np.arange(length) + 0.5) * cells / length - (np.arange(cells)[:, None] + 0.5)
    windows = _bell(offsets)
    return (windows / windows.sum(axis=1, keepdims=True)).astype(np.float32)


def cell_features(
    spectra: np.ndarray,
    directions: np.ndarray,
    cells: int = 11,
    threshold: float = 0.4,
    signed: bool = False,
) -> np.ndarray:
    """Return how strongly the patches in each cell of a grid lie along each direction.

    A spectrum s answers a direction w with `max(|w·s| − threshold, 0)`. A feature is the
    square root of a cell's mean answer.

    Parameters
    ----------
    spectra : ndarray of shape (..., 24, height, width)
    directions : ndarray of shape (m, 24)
    cells : int
        The grid has about `cells` × `cells` square cells.
    threshold : float
    signed : bool
        Use w·s in place of `|w·s|`, so that a patch differs from its negative.

    Returns
    -------
    ndarray of shape (..., rows, columns, m)

    Examples
    --------
    >>> from freqface.local.patches import random_directions
    >>> ff.cell_features(ff.patch_spectra(np.zeros((79, 65))), random_directions(192)).shape
    (12, 10, 192)
    """
    *stack, d, height, width = spectra.shape
    down, across = _grid_windows(height, width, cells)
    means = np.empty((*stack, len(directions), len(down), len(across)), np.float32)
    for batch in batches(len(directions), 32):  # few enough to stay in the processor's cache
        answers = directions[batch] @ spectra.reshape(*stack, d, -1)
        if not signed:
            np.abs(answers, out=answers)
        answers -= threshold
        answers.clip(0, np.inf, out=answers)
        means[..., batch, :, :] = down @ answers.reshape(*stack, -1, height, width) @ across.T
    return np.moveaxis(np.sqrt(means), -3, -1)


def tone_features(image: np.ndarray, cells: int = 11) -> np.ndarray:
    """Return how much of each cell has each of nine tones, from dark to bright.

    This is a soft histogram for each cell, under a square root. It holds the coarse shape of the
    hair and the skin, which `patch_spectra` removes with the light. `image` is the logarithm of a
    photo, and the result has shape (rows, columns, 9).

    Examples
    --------
    >>> from freqface.local.patches import tone_features
    >>> dark_then_bright = np.repeat([[0.0, 1.0]], 20, axis=1).repeat(40, axis=0)
    >>> tone_features(dark_then_bright, cells=2).argmax(axis=2)
    array([[2, 6],
           [2, 6]])
    """
    brightness = np.exp(image - image.max(), dtype=np.float32)
    z = (brightness - brightness.mean()) / (brightness.std() + 1e-4)  # a flat image has no spread
    down, across = _grid_windows(*image.shape, cells)
    return np.moveaxis(np.sqrt(down @ _bell(z - TONES[:, None, None]) @ across.T), 0, -1)


@lru_cache
def _grid_windows(height: int, width: int, cells: int) -> tuple[np.ndarray, np.ndarray]:
    rows, columns = in_proportion((height, width), cells)
    return cell_windows(height, rows), cell_windows(width, columns)


def _bell(offsets: np.ndarray) -> np.ndarray:
    """Return a Gaussian with a deviation of ½, floored above the slow subnormal numbers."""
    return np.exp(np.maximum(-2 * offsets**2, -30))
