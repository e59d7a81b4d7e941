"""The Playground in a browser: any setting, on ORL under first:3, and the reader's own photo."""

import re
from base64 import b64decode
from collections.abc import Collection
from functools import cache, lru_cache, reduce
from typing import Any

import numpy as np

import freqface as ff
from freqface.kernels.functions import squared_norms
from freqface.kernels.gram import Kernel
from freqface.practice import host
from freqface.practice.checking import split
from freqface.practice.outcome import Outcome, mistakes, rebuilt
from freqface.practice.pipelines import kda_projections, nearest_by_cosine, nearest_mean

TRAINING_PHOTOS = 3  # of each person, as in the Playground's frames
N_TRAINING = 40 * TRAINING_PHOTOS
SHAPE = (112, 92)
MAX_COEFFICIENTS = 1000  # up to here, the coefficients themselves are quick enough to multiply
LUMA = np.array([0.299, 0.587, 0.114])  # ITU-R 601's weights, by which Pillow makes colours grey
ROUNDING = 1e-6  # of a kernel matrix's largest entry


def parse_rings(text: str) -> list[int]:
    """Read a list of rings and bands.

    Examples
    --------
    >>> from freqface.practice.playground import parse_rings
    >>> parse_rings("1-3, 7")
    [1, 2, 3, 7]
    """
    rings: set[int] = set()
    for part in re.split(r"[,;\s]+", re.sub(r"\s*(-|–|to)\s*", "-", text).strip(",; ")):
        ends = [int(end) for end in part.split("-")] if re.fullmatch(r"\d+(-\d+)?", part) else [0]
        if min(ends) < 1 or max(ends) > max(SHAPE):
            raise ValueError(f"Give rings from 1 to {max(SHAPE)}, such as 1-12 or 2, 5-9.")
        rings.update(range(min(ends), max(ends) + 1))
    return sorted(rings)


@cache
def _faces() -> tuple[Any, Any, np.ndarray]:
    """Return the images and the labels, each as (training, test), and every spectrum."""
    images, labels = host.orl()
    spectra = np.concatenate(split(ff.dct2(images), TRAINING_PHOTOS))
    return split(images.astype(np.uint8), TRAINING_PHOTOS), split(labels, TRAINING_PHOTOS), spectra


def _features(rings: Collection[int]) -> np.ndarray:
    """Return a row of these rings' coefficients for each image, with the training images first."""
    spectra = _faces()[2]
    return spectra.reshape(len(spectra), -1).compress(ff.ring_mask(SHAPE, rings).ravel(), axis=1)


@cache
def _ring_products() -> dict[int, tuple[np.ndarray, np.ndarray]]:
    """Return, for each ring, x·y of every image x with every training image y, and ‖x‖²."""
    rows = ((k, _features([k])) for k in range(1, max(SHAPE) + 1))
    return {k: (X @ X[:N_TRAINING].T, squared_norms(X)) for k, X in rows}


def _short_features(rings: Collection[int]) -> np.ndarray:
    """Return rows of `N_TRAINING` + 1 numbers that have the same x·y and ‖x‖² as `_features` has.

    They are coordinates on an orthonormal basis of the training images, and the length of what
    is left over. A browser has no BLAS, and would be slow to multiply the long rows at each move.
    """
    parts = [_ring_products()[k] for k in rings]
    products, squares = (reduce(np.add, terms) for terms in zip(*parts, strict=True))
    X = np.linalg.solve(np.linalg.cholesky(products[:N_TRAINING]), products.T).T
    left_over = np.sqrt(np.maximum(squares - squared_norms(X), 0))
    left_over[:N_TRAINING] = 0
    return np.c_[X, left_over]


@lru_cache(maxsize=8)  # this is most of a move's work, and a new ridge or method leaves it as it is
def _kernel_rows(rings: tuple[int, ...], kernel: Kernel, width: float, degree: int) -> np.ndarray:
    _ring_products()  # now, while the page is loading, and not in the middle of a later move
    many = np.count_nonzero(ff.ring_mask(SHAPE, rings)) > MAX_COEFFICIENTS
    # Our kernels depend on inner products alone, but a reader's need not.
    X = _short_features(rings) if many and not callable(kernel) else _features(rings)
    return ff.kernel_matrix(X, X[:N_TRAINING], kernel, width=width, degree=degree)


def trial(
    rings: list[int],
    kernel: Kernel = "rbf",
    method: str = "kda",
    width: float = 1,
    degree: int = 2,
    ridge: float = 1e-3,
    axes: int = 90,
) -> Outcome:
    """Train on each person's first photos, and test on the others."""
    labels, truth = _faces()[1]
    K, K_probes = np.split(_kernel_rows(tuple(rings), kernel, width, degree), [N_TRAINING])
    if callable(kernel):
        _check_kernel(K)
    if method == "kda":
        Z, z = kda_projections(K, K_probes, np.unique(labels, return_inverse=True)[1], ridge)
        return Outcome(z, nearest_by_cosine(z, Z, labels), truth)
    weights = ff.keca_axes(K, axes)
    z = K_probes @ weights
    return Outcome(z, nearest_mean(z, K @ weights, labels), truth)


def _check_kernel(K: np.ndarray) -> None:
    allowed = ROUNDING * np.abs(K).max()
    if np.abs(K - K.T).max() > allowed:
        raise ValueError("This is not a kernel: k(x, y) differs from k(y, x).")
    if np.linalg.eigvalsh(K)[0] < -allowed * len(K):
        raise ValueError(
            "This is not a kernel: its Gram matrix has a negative eigenvalue, so it is not an "
            "inner product in any feature space."
        )


def play(rings: str, **settings: Any) -> None:
    """Send the page the outcome of one setting."""
    chosen = parse_rings(rings)
    outcome = trial(chosen, **settings)
    (gallery, tests), (labels, _), _ = _faces()
    plot, label = outcome.plot()
    count = np.count_nonzero(ff.ring_mask(SHAPE, chosen))
    host.say("score", outcome.score())
    host.draw(
        {
            f"a test face from these rings ({count:,} numbers)": rebuilt(tests[0], chosen),
            label: plot,
        }
    )
    host.draw(mistakes(outcome.named, outcome.truth, tests, gallery, labels))


def rebuild_photo(rings: str, rgba: str) -> None:
    """Send the page a framed photo, given as a canvas's bytes, in grey and from the rings alone."""
    grey = np.frombuffer(b64decode(rgba), np.uint8).reshape(*SHAPE, 4)[..., :3] @ LUMA
    chosen = parse_rings(rings)
    host.draw({"your photo, in grey": grey, f"from rings {rings}": rebuilt(grey, chosen)})
