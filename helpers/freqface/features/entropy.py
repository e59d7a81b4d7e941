"""Keeping each block's coefficients of highest entropy. Derived in :doc:`/book/entropy`."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from freqface._support.bases import ImageTransformer
from freqface._support.batches import CACHE_VALUES, parallel_map
from freqface._support.checks import (
    as_floats,
    check_choice,
    check_count,
    check_flag,
    check_positive,
)
from freqface.features.blocks import (
    block_dct,
    by_block,
    jpeg_table,
    quantize,
    spread_block_dct,
    zigzag,
)
from freqface.kernels.functions import squared_norms


def renyi_entropy(p: ArrayLike, order: float = 2) -> np.ndarray:
    """Return log₂(Σ p^α) / (1 − α), in bits, for distributions along the last axis of `p`.

    Order α = 1 is the limit, Shannon's entropy −Σ p log₂ p; order ∞ is −log₂ max p.
    Kar et al. (2013) give the two as Eq. 6 and Eq. 5. Derived in :doc:`/book/entropy`.

    Examples
    --------
    >>> [float(ff.renyi_entropy([0.5, 0.25, 0.25], order).round(3)) for order in (0, 1, 2)]
    [1.585, 1.5, 1.415]
    """
    p = np.asarray(p, dtype=float)
    if not ((p >= 0).all() and np.allclose(p.sum(axis=-1), 1)):
        raise ValueError("Expected probabilities: 0 or more, and summing to 1.")
    largest = p.max(axis=-1, keepdims=True)
    if order == np.inf:
        return -np.log2(largest[..., 0])
    if check_positive("order", order, or_zero=True) == 1:
        return -np.sum(p * np.log2(np.where(p > 0, p, 1)), axis=-1)
    # Dividing by the largest keeps a high order from underflowing to log 0.
    total = np.sum((p / largest) ** order, axis=-1, where=p > 0)
    return (np.log2(total) + order * np.log2(largest[..., 0])) / (1 - order)


def position_entropies(levels: ArrayLike, order: float = 2) -> np.ndarray:
    """Return the entropy of the values that each position takes over n images.

    `levels` has shape (n, ...) and holds quantised values. The result has shape (...).

    Examples
    --------
    >>> ff.position_entropies([[7, 0, 1], [7, 0, 2], [7, 1, 3], [7, 1, 4]]) + 0
    array([0., 1., 2.])
    """
    levels = np.asarray(levels)
    ordered = levels.reshape(len(levels), -1).T.copy()
    ordered.sort(axis=1)  # now equal values lie in runs, whose lengths are the histogram
    is_new = np.ones(ordered.shape, bool)
    is_new[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    starts = np.flatnonzero(is_new)
    position = starts // len(levels)
    run = np.arange(len(starts)) - np.searchsorted(position, position)
    counts = np.zeros((len(ordered), run.max() + 1))
    counts[position, run] = np.diff(starts, append=ordered.size)
    return renyi_entropy(counts / len(levels), order).reshape(levels.shape[1:])


def standardize(images: ArrayLike, contrast: float = 50) -> np.ndarray:
    """Scale each image of a stack to mean 0 and standard deviation `contrast`; a flat one to 0.

    Examples
    --------
    >>> ff.standardize([[[1, 3]], [[5, 5]]], contrast=50).ravel()
    array([-50.,  50.,   0.,   0.])
    """
    images = as_floats(images)
    rows = images.reshape(len(images), -1)
    mean = rows.mean(axis=1, keepdims=True)
    rows = rows - mean
    deviation = np.sqrt(squared_norms(rows) / rows.shape[1])[:, None]
    flat = deviation <= 100 * np.finfo(rows.dtype).eps * np.abs(mean)  # all is rounding error
    rows *= contrast / np.where(flat, np.inf, deviation)
    return rows.reshape(images.shape)


JPEG_BLOCK = 8
MIN_BLOCKS = 100  # one coefficient from each of fewer blocks says too little; picked on ORL


def suited_block_size(shape: tuple[int, ...]) -> int:
    """Return JPEG's block size, or the largest that cuts a small image into 100 blocks."""
    return int(np.clip(np.sqrt(shape[0] * shape[1] / MIN_BLOCKS), 1, JPEG_BLOCK))


@dataclass(eq=False, repr=False)
class EntropyDCT(ImageTransformer):
    """From each block of an image, the quantised DCT coefficients of highest entropy.

    Each feature is a coefficient rounded to a multiple of its JPEG step. Ties in entropy go to
    the larger magnitude, then to the earlier place in zigzag order.
    Derived in :doc:`/book/blocks` and :doc:`/book/entropy`.

    Parameters
    ----------
    n_coefficients : int
        How many to keep from each block.
    reading : {"position", "image"}
        "position" ranks by the entropy of each position's values over the training set, so
        that features line up across images. "image" is the paper's literal reading: each image
        ranks by the binary entropy of each coefficient's share of the block's total magnitude.
        That order is the order of magnitude, whichever the entropy.
    entropy : {"renyi", "shannon"}
    order : float
        Of Rényi's entropy. The paper gives none.
    block_size : int or "auto"
        "auto" is JPEG's 8, or less where that would leave a small image under 100 blocks.
    quality : int
        As in `jpeg_table`.
    include_dc : bool
        Whether a block's mean may be chosen.
    contrast : float or None
        Each image is first scaled to mean 0 and this deviation, since JPEG's steps would round
        a logarithm to nothing. None leaves it as it is.

    Attributes
    ----------
    entropies_ : ndarray of shape (block rows, block columns, block_size, block_size)
        In bits, for the "position" reading.
    positions_ : ndarray of shape (block rows, block columns, n_coefficients)
        What that reading chose, as u × block_size + v, best first. `chosen` serves both.
    table_ : ndarray of shape (block_size, block_size)

    Examples
    --------
    >>> images = np.random.default_rng(0).uniform(0, 255, (6, 16, 24))
    >>> step = ff.EntropyDCT(n_coefficients=2).fit(images)
    >>> step.transform(images).shape, step.chosen(images).shape
    ((6, 12), (6, 2, 3, 2))
    """

    n_coefficients: int = 1
    _: KW_ONLY
    reading: str = "position"
    entropy: str = "renyi"
    order: float = 2
    block_size: int | str = JPEG_BLOCK
    quality: int = 50
    include_dc: bool = True
    contrast: float | None = 50

    @property
    def _stateless(self) -> bool:
        return self.reading == "image"

    def chosen(self, X: ArrayLike) -> np.ndarray:
        """Return the positions u × block_size + v that each image's features come from.

        The shape is (n, block rows, block columns, n_coefficients).
        """
        return self._choose(self._coefficients(self._check(X))).copy()

    def _fit(self, images: np.ndarray, y: ArrayLike | None) -> None:
        check_choice("reading", self.reading, ("position", "image"))
        check_choice("entropy", self.entropy, ("renyi", "shannon"))
        check_flag("include_dc", self.include_dc)
        if self.order != np.inf:
            check_positive("order", self.order, or_zero=True)
        if self.contrast is not None:
            check_positive("contrast", self.contrast)
        count = check_count("n_coefficients", self.n_coefficients)
        least = 1 if self.include_dc else 2
        if self.block_size == "auto":  # and large enough to hold the coefficients that are wanted
            holds_them = min(int(np.ceil(np.sqrt(count + least - 1))), JPEG_BLOCK)
            size = max(suited_block_size(self.image_shape_), holds_them)
        else:
            most = max(JPEG_BLOCK, *self.image_shape_)
            size = check_count("block_size", self.block_size, least, most)
        self.table_ = jpeg_table(self.quality, size)
        check_count("n_coefficients", count, most=len(self._candidates()))
        if self.reading == "position":
            self._rank_positions(images)

    def _rank_positions(self, images: np.ndarray) -> None:
        size, order = len(self.table_), self.order if self.entropy == "renyi" else 1
        # Each block stays at its place in the image, so that the work runs along whole rows.
        steps = np.tile(self.table_, [-(-length // size) for length in self.image_shape_])

        def levels_of(batch: np.ndarray) -> np.ndarray:
            levels = quantize(spread_block_dct(self._scaled(batch), size), steps)
            return levels.reshape(len(batch), -1).astype(np.float32, copy=False)

        levels = parallel_map(levels_of, images)
        entropies, magnitudes = np.zeros((2, steps.size))
        varying = np.flatnonzero(levels.min(axis=0) < levels.max(axis=0))  # most are always 0
        if len(varying):
            entropies[varying] = parallel_map(
                lambda columns: position_entropies(levels.take(columns, axis=1), order),
                varying,
                size=max(1, CACHE_VALUES // 2 // len(levels)),
            )
        magnitudes[:] = np.abs(levels, out=levels).sum(axis=0)
        keys = by_block(np.reshape([magnitudes, entropies], (2, *steps.shape)), size)
        self.entropies_, candidates = keys[1].copy(), self._candidates()
        keys = keys.reshape(*keys.shape[:3], -1)[..., candidates].round(12)  # so that ties tie
        self.positions_ = candidates[np.lexsort(-keys)[..., : self.n_coefficients]]

    def _candidates(self) -> np.ndarray:
        return zigzag(len(self.table_))[0 if self.include_dc else 1 :]

    def _scaled(self, images: np.ndarray) -> np.ndarray:
        return as_floats(images) if self.contrast is None else standardize(images, self.contrast)

    def _coefficients(self, images: np.ndarray) -> np.ndarray:
        return block_dct(self._scaled(images), len(self.table_))

    def _choose(self, coefficients: np.ndarray) -> np.ndarray:
        if self.reading == "position":
            return np.broadcast_to(self.positions_, (len(coefficients), *self.positions_.shape))
        levels, candidates = quantize(coefficients, self.table_), self._candidates()
        magnitudes = np.abs(levels.reshape(*levels.shape[:3], -1)[..., candidates])
        if self.n_coefficients == 1:  # the largest alone needs no sort
            return candidates[magnitudes.argmax(axis=-1, keepdims=True)]
        return candidates[np.argsort(-magnitudes, kind="stable")[..., : self.n_coefficients]]

    def _transform(self, images: np.ndarray) -> np.ndarray:
        coefficients = self._coefficients(images)
        u, v = np.divmod(self._choose(coefficients), len(self.table_))
        image, row, column = np.ogrid[tuple(map(slice, u.shape))][:3]
        steps = self.table_[u, v]
        levels = quantize(coefficients[image, row, column, u, v], steps)
        return (levels * steps).reshape(len(images), -1)
