"""Removing slow changes of light in the logarithm's DCT. Derived in :doc:`/book/light`."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from freqface._support.bases import ImageTransformer
from freqface._support.checks import as_floats, check_choice, check_count, check_dtype, check_flag
from freqface.features.dct import dct_matrix, low_dct

PAPER_BLACK = 1e-4  # what the paper puts in place of 0 before the logarithm


def log_dct(
    images: ArrayLike,
    cutoff: int = 16,
    *,
    log: bool | str = True,
    equalize: bool = False,
    reset_dc: bool = True,
) -> np.ndarray:
    """Take the logarithm of grey levels from 0 to 255, and subtract its low frequencies.

    This is the first step of Kar et al. (2013). `images` has shape (..., height, width), and the
    other arguments are those of `LogDCT`. Derived in :doc:`/book/light`.

    Examples
    --------
    >>> ff.log_dct(np.exp([[1.0, 3.0]]) - 1, cutoff=1, reset_dc=False).round(6)
    array([[-1.,  1.]])
    """
    X = as_floats(images)
    check_count("cutoff", cutoff, least=0, most=sum(X.shape[-2:]) - 2)
    check_choice("log", log, (True, "paper", False))
    if log and X.min() < 0:
        raise ValueError("The logarithm needs pixel values of 0 or more, got negative ones.")
    if log == "paper":
        X = np.log(np.maximum(X, PAPER_BLACK))
    elif log:
        X = np.log(X + 1)
    else:
        X = X.copy()
    if equalize:
        X = equalize_variance(X.reshape(-1, *X.shape[-2:])).reshape(X.shape)
    mean = X.mean(axis=(-2, -1), keepdims=True)
    if cutoff or reset_dc:
        X -= mean
    if cutoff > 1:
        X -= low_frequencies(X, cutoff)
    if reset_dc:  # a DC coefficient of μ is a mean of μ / √(height × width)
        X += mean / (X.shape[-2] * X.shape[-1]) ** 0.5
    return X


def equalize_variance(images: np.ndarray) -> np.ndarray:
    """The paper's "variance equalization" of a stack of shape (n, height, width).

    Each pixel becomes the number of pixels no brighter, over the image's standard deviation.

    Examples
    --------
    >>> ff.equalize_variance(np.array([[[0.0, 0.0, 4.0, 4.0]]]))
    array([[[1., 1., 2., 2.]]])
    """
    counts = np.stack([np.searchsorted(np.sort(x, axis=None), x, side="right") for x in images])
    flat = np.ptp(images, axis=(1, 2), keepdims=True) == 0
    return (counts / np.where(flat, 1, images.std(axis=(1, 2), keepdims=True))).astype(images.dtype)


def low_frequencies(images: np.ndarray, cutoff: int) -> np.ndarray:
    """Return the part of each float image that the coefficients with u + v < `cutoff` make."""
    down, across = (dct_matrix(size, cutoff, images.dtype) for size in images.shape[-2:])
    triangle = np.add.outer(np.arange(len(down)), np.arange(len(across))) < cutoff
    return down.T @ (low_dct(images, cutoff) * triangle) @ across


@dataclass(eq=False, repr=False)
class LogDCT(ImageTransformer):
    """Take the logarithm, so that light adds, then subtract its low frequencies.

    Maps a stack of shape (n, height, width) to one of the same shape.
    Derived in :doc:`/book/light`.

    Parameters
    ----------
    cutoff : int or "auto"
        D: coefficients with u + v < D are set to zero, and 0 removes none. The paper gives no
        value. The default was picked on Extended Yale B; evenly lit faces do better with less.
        "auto" is 16, or two thirds of a tiny image's shorter side, which has few frequencies.
    log : {True, "paper", False}
        True is log(I + 1), with I in grey levels from 0 to 255. "paper" is log I, with 0
        replaced by 1e-4.
    equalize : bool
        Apply `equalize_variance` after the logarithm, as the paper does.
    reset_dc : bool
        Set the DC coefficient to the image's mean, as the paper does. If False, the cutoff
        alone decides whether it stays.
    dtype : {"float64", "float32"}

    Attributes
    ----------
    white_ : int
        The value of white in the training images: 1, 255, 1023, 4095 or 65535.

    Examples
    --------
    >>> face = np.random.default_rng(0).uniform(100, 200, (1, 32, 32))
    >>> lit = face * np.linspace(0.4, 1.2, 32)
    >>> a, b = ff.LogDCT(cutoff=8).fit_transform(np.concatenate([face, lit]))
    >>> bool(np.corrcoef(a.ravel(), b.ravel())[0, 1] > 0.99)
    True
    """

    cutoff: int | str = 16
    _: KW_ONLY
    log: bool | str = True
    equalize: bool = False
    reset_dc: bool = True
    dtype: str = "float64"

    def _fit(self, images: np.ndarray, y: ArrayLike | None) -> None:
        self._cutoff()
        check_choice("log", self.log, (True, "paper", False))
        check_flag("equalize", self.equalize)
        check_flag("reset_dc", self.reset_dc)
        check_dtype(self.dtype)

    def _cutoff(self) -> int:
        if self.cutoff == "auto":
            return min(16, 2 * min(self.image_shape_) // 3)
        return check_count("cutoff", self.cutoff, least=0, most=sum(self.image_shape_) - 2)

    def _transform(self, images: np.ndarray) -> np.ndarray:
        levels = images if self.white_ == 255 else images * (255 / self.white_)
        return log_dct(
            levels.astype(self.dtype, copy=False),
            self._cutoff(),
            log=self.log,
            equalize=self.equalize,
            reset_dc=self.reset_dc,
        )
