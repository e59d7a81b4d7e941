"""Gabor wavelets: how strong the stripes of each width and direction are, at each place."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from freqface._support.checks import check_count
from freqface._support.estimators import ImageTransformer

WAVENUMBERS = np.pi / 2 / np.sqrt(2) ** np.arange(5)  # radians a pixel
ANGLES = np.pi * np.arange(8) / 8
SIGMA = 2 * np.pi  # so the envelope's deviation is one wavelength
REACH = 4  # deviations of the envelope at which a wavelet is cut off


@lru_cache(maxsize=8)
def _filter_bank(size: int, step: int, *, across: bool) -> np.ndarray:
    """Return the matrices that apply each wavelet along one axis, of shape (40, points, size)."""
    from scipy.ndimage import convolve1d

    bank, points = [], slice((size - 1) % step // 2, None, step)
    for k in WAVENUMBERS:
        radius = np.ceil(REACH * SIGMA / k)
        x = np.arange(-radius, radius + 1)
        envelope = np.exp(-((k * x / SIGMA) ** 2) / 2)
        for part in np.cos(ANGLES) if across else np.sin(ANGLES):
            wavelet = envelope / envelope.sum() * np.exp(1j * k * part * x)
            bank.append(convolve1d(np.eye(size), wavelet, axis=0, mode="reflect")[points].copy())
    return np.array(bank, np.complex64)


def gabor_magnitudes(images: np.ndarray, step: int = 1) -> np.ndarray:
    """Return the strength of 5 scales and 8 directions of wavelet, at every `step` pixels.

    A wavelet is a plane wave of wavenumber k under a round Gaussian of deviation σ / k. Both are
    separable, so filtering is one matrix product down and one across, at the wanted points only.
    Each image's mean is taken out first, and its borders are mirrored.
    The result has shape (n, 40, ⌈height / step⌉, ⌈width / step⌉), finest scale first.

    Examples
    --------
    >>> from freqface.baselines import gabor_magnitudes
    >>> stripes = np.cos(np.pi / 2 * np.arange(32)) * np.ones((1, 32, 1))
    >>> int(gabor_magnitudes(stripes)[0, :, 16, 16].argmax())
    0
    """
    _, height, width = images.shape
    down = _filter_bank(height, step, across=False)
    across = _filter_bank(width, step, across=True)
    centred = (images - images.mean(axis=(1, 2), keepdims=True)).astype(np.float32)
    # Pixels are real, so real and imaginary parts side by side halve the larger product.
    halfway = (centred[:, None] @ across.mT.copy().view(np.float32)).view(np.complex64)
    return np.abs(down @ halfway)


@dataclass(eq=False, repr=False)
class GaborFeatures(ImageTransformer):
    """Liu and Wechsler's (2002) Gabor vector: 40 sampled maps, each of mean 0 and variance 1.

    Maps a stack of shape (n, height, width) to rows.

    Parameters
    ----------
    step : int
        Pixels between the points sampled.

    Examples
    --------
    >>> from freqface.baselines import GaborFeatures
    >>> GaborFeatures(step=4).fit_transform(np.zeros((3, 16, 12))).shape
    (3, 480)
    """

    _stateless = True

    step: int = 8

    def _fit(self, images: np.ndarray, y: ArrayLike | None) -> None:
        check_count("step", self.step)

    def _transform(self, images: np.ndarray) -> np.ndarray:
        maps = gabor_magnitudes(images, self.step)
        maps -= maps.mean(axis=(2, 3), keepdims=True)
        spreads = maps.std(axis=(2, 3), keepdims=True)
        return (maps / np.where(spreads > 0, spreads, 1)).reshape(len(images), -1)
