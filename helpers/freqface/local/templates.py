"""KDA on a grid of features, as one template a person. Derived in :doc:`/book/beyond`."""

from dataclasses import dataclass

import numpy as np

from freqface._support.labels import class_indicators, class_members, has_classmate
from freqface.kernels.ridge import Solver, kernel_ridge, ridge_solve

RUN_PHOTOS = 50  # of one person stay in one group: enough to show how that person varies


def whitening(cells: np.ndarray) -> np.ndarray:
    """Return the (m, m) matrix that decorrelates centred rows of shape (n, m).

    A tenth of the mean variance is added to each, so that the faintest are not blown up.

    Examples
    --------
    >>> from freqface.local.templates import whitening
    >>> cells = np.random.default_rng(0).normal(size=(1000, 2)) * [3, 1]
    >>> print((cells @ whitening(cells)).std(axis=0).round(1))
    [0.8 1. ]
    """
    variances, axes = np.linalg.eigh(cells.T @ cells / len(cells))
    return axes / np.sqrt(variances + (0.1 * variances.mean() or 1.0))


def cell_weights(maps: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Return how well each cell separates people, as (rows, columns) weights with a mean of 1.

    A cell's Fisher ratio is its variance between people over its variance within a person.
    `maps` are centred, of shape (n, rows, columns, m). With one photo a person the ratios are
    undefined, and all cells weigh the same.

    Examples
    --------
    >>> from freqface.local.templates import cell_weights
    >>> maps = np.array([[-3.0, 1], [-2, -1], [2, 1], [3, -1]]).reshape(4, 1, 2, 1)
    >>> print(cell_weights(maps, np.array([0, 0, 1, 1])).round(1))
    [[2. 0.]]
    """
    T = class_indicators(codes).astype(maps.dtype)
    n, c = T.shape
    if n == c or c == 1:
        return np.ones(maps.shape[1:3], maps.dtype)
    scaled_means = np.tensordot(T.T / np.sqrt(T.sum(axis=0))[:, None], maps, 1)
    total, between = (np.einsum("nijm,nijm->ij", X, X) for X in (maps, scaled_means))
    total, within = total / (n - 1), (total - between) / (n - c)
    ratios = (total - within) / (within.clip(0) + (1e-3 * total.mean() or 1.0))
    weights = ratios.clip(1e-3) ** 0.75  # on LFW, any power from 0.5 to 1 does as well
    return weights / weights.mean()


def held_out_hits(G: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Return whether each photo is recognised by a fit that leaves out the photo and its copies.

    G is (K̃ + λI)⁻¹ P for all the samples: the n photos, then a copy of each, and so on. The
    held-out residuals of one photo's samples g are (G_gg)⁻¹ (G T)_g, so nothing is fitted again.
    A person's only photo cannot be recognised, and is not in the result.
    """
    T = class_indicators(np.resize(codes, len(G))).astype(G.dtype)
    tested = has_classmate(codes)
    own = np.arange(len(G)).reshape(-1, len(codes)).T[tested]  # a photo's samples, in a row
    scores = T[own] - np.linalg.solve(G[own[:, :, None], own[:, None, :]], (G @ T)[own])
    return scores[:, 0].argmax(axis=1) == codes[tested]


def sliding_scores(
    maps: np.ndarray, templates: np.ndarray, reach: int, mirrored: np.ndarray | None = None
) -> np.ndarray:
    """Return each map's inner product with each template, at each shift of up to `reach` cells.

    `maps` has shape (n, rows, columns, m), `templates` (c, rows, columns, m), and the result
    (n, 2 reach + 1, 2 reach + 1, c). The cells at a map's border are repeated beyond it.
    `mirrored` holds the maps of the mirror images. They slide the opposite way across, and
    each map is averaged with its own.

    Examples
    --------
    >>> from freqface.local.templates import sliding_scores
    >>> template = np.array([0, 1, 0]).reshape(1, 1, 3, 1)
    >>> sliding_scores(np.roll(template, 1), template, reach=1)[0, 1, :, 0]
    array([0, 0, 1])
    """
    n, rows, columns, _ = maps.shape
    shifts = np.arange(-reach, reach + 1)[:, None]
    down = (shifts + np.arange(rows)).clip(0, rows - 1)
    across = (shifts + np.arange(columns)).clip(0, columns - 1)
    weights, scores = templates.reshape(len(templates), -1), []
    for i in down[:, :, None]:
        moved = maps[:, i, across[:, None]]  # (n, shifts across, rows, columns, m)
        if mirrored is not None:
            moved += mirrored[:, i, across[::-1, None]]
        scores.append((moved.reshape(n * len(shifts), -1) @ weights.T).reshape(n, len(shifts), -1))
    return np.stack(scores, axis=1) if mirrored is None else np.stack(scores, axis=1) / 2


@dataclass(eq=False)
class Templates:
    """One linear detector for each person, on maps of features.

    Attributes
    ----------
    mean : ndarray of shape (rows, columns, m)
    weights : ndarray of shape (c, rows, columns, m)
        Each person's template for a map less the mean, with the whitening folded in.
    """

    mean: np.ndarray
    weights: np.ndarray

    def scores(self, maps: np.ndarray) -> np.ndarray:
        """Return an (n, c) array: how well each map fits each person where it lies."""
        return self.slide(maps, reach=0)[:, 0, 0]

    def slide(self, maps: np.ndarray, reach: int, mirrored: np.ndarray | None = None) -> np.ndarray:
        """Return the `sliding_scores` of these maps."""
        # The mean goes first: slid out of place, what all faces share would drown the rest.
        mirrored = None if mirrored is None else mirrored - self.mean
        return sliding_scores(maps - self.mean, self.weights, reach, mirrored)


def fit_templates(
    maps: np.ndarray,
    codes: np.ndarray,
    ridge: float = 0.05,
    whiten: bool = True,
    weigh: bool = False,
    solve: Solver = ridge_solve,
) -> tuple[Templates, np.ndarray]:
    """Return KDA's regression onto the class indicators, and its `held_out_hits`.

    The kernel is the linear one on the maps, so each person's detector is itself a map.

    Parameters
    ----------
    maps : float ndarray of shape (copies × n, rows, columns, m)
        Those of n photos, then of a copy of each, if any. They are overwritten, since they are
        most of a fit's memory.
    codes : ndarray of shape (n,)
        Each photo's person, from 0 to c − 1.
    ridge : float
        As in `KDA`.
    whiten : bool
        First decorrelate the m features, in the same way in every cell.
    weigh : bool
        Then multiply each cell by its `cell_weights`.
    solve : callable
        As in `kda_axes`.

    Examples
    --------
    >>> from freqface.local.templates import fit_templates
    >>> maps = np.eye(2).reshape(2, 1, 1, 2)
    >>> templates, _ = fit_templates(maps.copy(), np.arange(2))
    >>> print(templates.scores(maps).round(1))
    [[ 0.5 -0.5]
     [-0.5  0.5]]
    """
    n, m = len(maps), maps.shape[-1]
    mean = maps.mean(axis=0)
    maps -= mean
    W = whitening(maps.reshape(-1, m)) if whiten else np.eye(m, dtype=maps.dtype)
    for cells in maps.reshape(n, -1, m):
        cells[:] = cells @ W
    g = cell_weights(maps[: len(codes)], codes)[..., None] if weigh else 1
    maps *= g
    X = maps.reshape(n, -1)
    G, _ = kernel_ridge(X @ X.T, None, ridge, solve, overwrite=True)
    A = (G @ class_indicators(np.resize(codes, n)).astype(G.dtype)).astype(X.dtype)
    weights = (A.T @ X).reshape(-1, *mean.shape) * g @ W.T
    return Templates(mean, weights), held_out_hits(G, codes)


def split_into_groups(codes: np.ndarray, size: int) -> list[np.ndarray]:
    """Deal people into groups of about `size` photos or fewer, and return each group's positions.

    A template needs all its own person's photos but only a sample of everyone else's, so each
    group can be fitted alone. A person with very many photos is dealt into several groups.

    Examples
    --------
    >>> from freqface.local.templates import split_into_groups
    >>> split_into_groups(np.array([0, 0, 1, 1, 2, 2, 3, 3]), size=4)
    [array([0, 1, 4, 5]), array([2, 3, 6, 7])]
    """
    groups: list[list[int]] = [[] for _ in range(-(-len(codes) // size))]
    for photos in class_members(codes):
        for run in np.array_split(photos, -(-len(photos) // RUN_PHOTOS)):
            min(groups, key=len).extend(run)
    return [np.sort(group) for group in groups if group]
