"""Which rings to keep. Derived in :doc:`/book/scoring-rings` and :doc:`/book/dct-kda`."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from freqface._support.bases import ImageTransformer
from freqface._support.checks import as_floats, as_images, check_count, check_dtype, encode_labels
from freqface._support.labels import class_indicators, has_classmate, sample_people
from freqface.features.dct import dct2, low_dct
from freqface.features.rings import check_rings, ring_features, ring_numbers, take_rings
from freqface.kernels.gram import Kernel, KernelMap, kernel_matrix
from freqface.kernels.ridge import Solver, cholesky_solve, kernel_ridge, ridge_solve

MAX_SCORED = 4000  # images on which rings are scored; each ring needs their kernel matrix


def fisher_ratio(K: ArrayLike, codes: ArrayLike) -> float:
    """Return tr S_B / tr S_W in feature space, from a kernel matrix and each sample's class.

    This is Eq. 6 of Ma (2024). Derived in :doc:`/book/scoring-rings`.

    Examples
    --------
    >>> X = np.array([[0.0], [2], [6], [8]])
    >>> round(ff.fisher_ratio(X @ X.T, [0, 0, 1, 1]), 6)
    9.0
    """
    K = as_floats(K)
    T = class_indicators(encode_labels(codes, len(K))[1])
    counts = T.sum(axis=0)
    with_class = K @ (T / counts)  # each sample's mean kernel value with each class
    within_class = np.sum(T * with_class, axis=0) / counts
    between = np.mean(within_class - 2 * with_class.mean(axis=0) + K.mean())
    within = (K.trace() - counts @ within_class) / len(K)
    noise = 1e-12 * K.trace() / len(K)  # the rounding error of those differences
    return float(between / max(within, noise)) if between > noise else 0.0


def ring_fisher_ratios(
    images: ArrayLike,
    labels: ArrayLike | None,
    kernel: Kernel = "rbf",
    *,
    width: float | str = 1.0,
    degree: int = 2,
) -> np.ndarray:
    """Score each ring on its own: F_k = tr S_B / tr S_W in the kernel's feature space.

    Derived in :doc:`/book/scoring-rings`.

    Parameters
    ----------
    images : array of shape (n, height, width)
        Beyond 4,000 images, a fixed sample of the people is scored.
    labels : array of shape (n,)
        At least one person needs two images.
    kernel, width, degree
        As in `kernel_matrix`. Each ring sets its own scale.

    Returns
    -------
    ndarray of shape (max(height, width),)
        Entry k − 1 is the score of ring k.

    Examples
    --------
    >>> faces = ff.load_faces("orl")
    >>> scores = ff.ring_fisher_ratios(faces.images[:50], faces.labels[:50])
    >>> bool(scores[2] > scores[100])
    True
    """
    stack = as_images(images)
    _, codes = encode_labels(labels, len(stack))
    if not has_classmate(codes).any():
        raise ValueError("Ring scores need someone with two images, and everyone here has one.")
    kept = sample_people(codes, MAX_SCORED)
    Y, numbers = dct2(stack[kept].astype(float)), ring_numbers(stack.shape[1:])
    # A ring that holds only the transform's rounding error must not score by chance.
    Y[np.abs(Y) < 1e-13 * np.abs(Y[:, :1, :1])] = 0
    rings = (Y[:, numbers == k] for k in range(1, numbers.max() + 1))
    matrices = (kernel_matrix(X, kernel=kernel, width=width, degree=degree) for X in rings)
    return np.array([fisher_ratio(K, codes[kept]) for K in matrices])


def held_out_scores(
    K: ArrayLike, codes: ArrayLike, ridge: float = 1e-3, *, solve: Solver = ridge_solve
) -> np.ndarray:
    """Return what KDA's regression would predict for each sample, had it been left out.

    Row i of the (n, c) result is sample i's score for each person: near 1 for a match, and
    otherwise near 0. One solve gives all n rows. Derived in :doc:`/book/dct-kda`.

    Examples
    --------
    >>> K = ff.kernel_matrix([[0], [1], [5], [6]])
    >>> ff.held_out_scores(K, [0, 0, 1, 1]).argmax(axis=1)
    array([0, 0, 1, 1])
    """
    K = as_floats(K)
    T = class_indicators(encode_labels(codes, len(K))[1])
    G, _ = kernel_ridge(K, None, ridge, solve)  # (K̃ + λI)⁻¹ P
    return T - G @ T / G.diagonal()[:, None]


def smoothed_error(scores: ArrayLike, codes: ArrayLike) -> float:
    """Return the error rate of held-out (n, c) `scores`, where a near miss counts as about half.

    A sample's margin is its own person's score less the best other, over the standard deviation
    of its scores. It adds (1 − tanh(margin / 2)) / 2, which is 0 for a sure hit and 1 for a sure
    miss. A person's only sample is left out. Derived in :doc:`/book/dct-kda`.

    Examples
    --------
    >>> round(ff.smoothed_error([[1, 0], [1, 0], [0, 1], [1, 1]], [0, 0, 1, 1]), 3)
    0.214
    """
    codes = encode_labels(codes, np.shape(scores)[0])[1]
    tested = has_classmate(codes)
    scores, own = as_floats(scores)[tested], class_indicators(codes)[tested]
    lead = scores[own] - np.where(own, -np.inf, scores).max(axis=1)
    margin = lead / np.maximum(scores.std(axis=1), np.finfo(scores.dtype).tiny)
    return float(np.mean(1 - np.tanh(margin / 2)) / 2)


# The ring counts that are tried. Each has about twice the coefficients of the one before.
RING_COUNTS = (4, 7, 10, 14, 20, 30)
FALLBACK_RINGS = 12  # when no image can be held out; picked on ORL
MAX_HELD_OUT = 500  # images on which settings are chosen; the work grows with the cube of this


def held_out_trials(
    model: Any, X: np.ndarray, codes: np.ndarray
) -> Iterator[tuple[dict[str, Any], np.ndarray]]:
    """Yield each choice of settings that `model` leaves open, with its held-out scores on `X`.

    `model` is a `NearestNeighbor`, or has the `kernel`, `width`, `degree` and `ridge` of a `KDA`.
    """
    if hasattr(model, "held_out_scores"):
        yield {}, model.held_out_scores(X, codes)
        return
    widths, ridges = (getattr(value, "choices", [value]) for value in (model.width, model.ridge))
    for width in widths if model.kernel == "rbf" else widths[:1]:
        K = KernelMap(X, model.kernel, width, model.degree).gram()
        for ridge in ridges:
            scores = held_out_scores(K, codes, ridge, solve=cholesky_solve)
            yield {"width": width, "ridge": ridge}, scores


def choose_rings(
    images: np.ndarray, labels: ArrayLike | None, model: Any
) -> tuple[int, dict[str, Any], np.ndarray | None]:
    """Return the ring count and settings of least `smoothed_error`, and each count's least error.

    `model` is as in `held_out_trials`. Entry k − 1 of the errors belongs to k rings, and is
    infinite if k was not tried.
    """
    last_ring = max(images.shape[1:])
    codes = np.arange(len(images)) if labels is None else encode_labels(labels, len(images))[1]
    if not has_classmate(codes).any():
        return min(FALLBACK_RINGS, last_ring), {}, None
    kept = sample_people(codes, MAX_HELD_OUT)
    codes = np.unique(codes[kept], return_inverse=True)[1]
    counts = np.unique(np.minimum(RING_COUNTS, last_ring))
    # In single precision, rounding would decide between settings that nearly tie.
    X = ring_features(images[kept].astype(float), range(1, counts[-1] + 1))
    errors, settings = np.full(counts[-1], np.inf), {}
    for k in counts:
        n_features = np.sum(ring_numbers(images.shape[1:]) <= k)
        for tried, scores in held_out_trials(model, X[:, :n_features], codes):
            error = round(smoothed_error(scores, codes), 6)  # or rounding would break the ties
            if error < errors[k - 1]:
                errors[k - 1], settings[k] = error, tried
    # With two people, the error only counts the misses, so ties are common.
    best = int(min(counts, key=lambda k: (errors[k - 1], abs(k - FALLBACK_RINGS))))
    return best, settings[best], errors


@dataclass(eq=False, repr=False)
class RingDCT(ImageTransformer):
    """The DCT coefficients on some rings, as one row of features for each image.

    Give at most one of `n_rings`, `rings` and `n_best`. With none, `fit` keeps rings 1…k for the
    k among 4, 7, 10, 14, 20 and 30 that classifies held-out training images best, by
    `smoothed_error` on at most 500 of them. A tie goes to the k nearest 12. Without labels, or with
    one image for each person, nothing can be held out, and k is 12.
    Derived in :doc:`/book/rings` and :doc:`/book/dct-kda`.

    Parameters
    ----------
    n_rings : int, optional
        Keep rings 1…n_rings.
    rings : list of int, optional
        Keep these rings.
    n_best : int, optional
        Keep this many rings, those with the highest `ring_fisher_ratios`.
    kernel, width, degree, ridge
        The `KDA` under which rings are chosen. In a `Recognizer`, the `KDA` or `NearestNeighbor`
        that follows this step takes its place.
    dtype : {"float64", "float32"}
        Precision of the transform. Single is twice as fast, and far finer than 8-bit pixels.

    Attributes
    ----------
    rings_ : ndarray
        The rings kept.
    n_rings_ : int
        How many there are.
    errors_ : ndarray or None
        If k was chosen: the leave-one-out `smoothed_error` of each k, from 1 up. It is infinite
        for a k that was not tried.

    Examples
    --------
    >>> ff.RingDCT(n_rings=4).fit_transform(np.zeros((5, 112, 92))).shape
    (5, 16)
    """

    n_rings: int | None = None
    _: KW_ONLY
    rings: Iterable[int] | None = None
    n_best: int | None = None
    kernel: Kernel = "rbf"
    width: float | str = 1.0
    degree: int = 2
    ridge: float = 1e-3
    dtype: str = "float64"

    @property
    def _stateless(self) -> bool:
        return self.n_rings is not None or self.rings is not None

    def _fit(self, images: np.ndarray, y: ArrayLike | None) -> None:
        if sum(choice is not None for choice in (self.n_rings, self.rings, self.n_best)) > 1:
            raise ValueError("Give only one of n_rings, rings and n_best.")
        check_dtype(self.dtype)
        most = max(self.image_shape_)
        self.errors_: np.ndarray | None = None
        if self.rings is not None:
            self.rings_ = check_rings(self.rings, self.image_shape_)
        elif self.n_rings is not None:
            self.rings_ = np.arange(check_count("n_rings", self.n_rings, most=most)) + 1
        elif self.n_best is not None:
            count = check_count("n_best", self.n_best, most=most)
            scores = ring_fisher_ratios(
                images, y, self.kernel, width=self.width, degree=self.degree
            )
            self.rings_ = np.sort(np.argsort(-scores, kind="stable")[:count]) + 1
        else:
            count, _, self.errors_ = choose_rings(images, y, self)
            self.rings_ = np.arange(count) + 1
        self.n_rings_ = check_count("The number of rings", len(self.rings_))

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the `ring_features` of images `X` of shape (n, height, width)."""
        return take_rings(super().transform(X), self.rings_)

    def _transform(self, images: np.ndarray) -> np.ndarray:
        return low_dct(images.astype(self.dtype, copy=False), int(self.rings_[-1]))
