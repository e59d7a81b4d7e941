"""The classifier of `local-dct-kda`. Derived in :doc:`/book/beyond`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from freqface._support.bases import Matcher
from freqface._support.batches import parallel_map
from freqface._support.checks import check_count, check_flag, check_positive
from freqface.kernels.ridge import cholesky_solve
from freqface.local.patches import (
    RINGS,
    cell_features,
    patch_spectra,
    random_directions,
    tone_features,
)
from freqface.local.search import VIEWS, face_fits, mean_face, warp
from freqface.local.templates import Templates, fit_templates, split_into_groups
from freqface.simulate import random_shadow

GROUP_PHOTOS = 1500  # fitted together; with their copies, the features then take about 200 MB
FACE_PHOTOS = 400  # enough for a smooth mean face
FREE_HITS = 10  # every kind of template starts with these, so that a few photos cannot rule it out


@dataclass(eq=False, repr=False, kw_only=True)
class LocalKDA(Matcher):
    """Recognise the person whose templates best fit a face's local DCT features.

    It takes the logarithms of photos, of shape (n, height, width). Each person has two
    templates: a sliding one on `cell_features`, and a rigid one on the `patch_spectra`
    themselves. A score is max(sliding, `rigid` × rigid), where
    each kind is first multiplied by its held-out accuracy on the training photos. The sliding
    score is the mean over two views of the probe: as it is, and turned and zoomed to fit the
    mean face. Scores are not scaled for each probe, so a threshold on them can reject strangers.

    More than 1,500 photos are fitted in groups of people, so the time grows linearly. The
    defaults were picked on the first half of the people of LFW, ORL, Extended Yale B and CMU,
    but `tone` was set to 0 after all of Yale B had been scored.

    Parameters
    ----------
    emphasis, patch, faint
        As in `patch_spectra`.
    n_directions : int
        Features in each cell.
    cells, threshold, signed
        As in `cell_features`.
    mirror : bool
        Average each image's cells with its mirror image's, for all but the rigid templates.
    shadows : bool
        Also train on a copy of each image under a `random_shadow`.
    whiten : bool
        Decorrelate the features of a cell.
    ridge : float
        As in `KDA`.
    reach : int
        Cells by which a probe may slide, each way. 0 holds it still.
    rigid : float
        The weight of the rigid templates' scores. 0 leaves them out.
    tone : float
        Add this much of a third template's score, on the histogram of brightness in each cell.
        About 0.05 helps with turned heads, and costs a little under hard light.
    search : bool
        Let the mean face choose the second view, from tilts of up to 24° and zooms from 0.87 to
        1.33, and weigh each shift. If False, the probe only slides, and all shifts count alike.
    weigh_cells : bool
        Weigh the sliding templates' cells by how well they separate the training people.
    random_state : int or None
        Seeds the directions and the shadows.

    Attributes
    ----------
    classes_ : ndarray of shape (c,)
    directions_ : ndarray of shape (n_directions, 24)
    sliding_ : Templates
    rigid_, tone_ : Templates or None
    face_ : ndarray or None
        The mean face that guides the search.
    trust_ : dict
        The held-out accuracy of each kind of template, as a share of the best kind's.

    Examples
    --------
    >>> faces = np.random.default_rng(0).normal(size=(3, 72, 72))
    >>> model = ff.LocalKDA().fit(faces, ["a", "b", "c"])
    >>> model.predict(np.roll(faces, 9, axis=2)).tolist()
    ['a', 'b', 'c']
    """

    _takes_stacks, _batch_rows = True, 16  # each probe's features are large

    emphasis: float = 1.5
    n_directions: int = 128
    cells: int = 11
    threshold: float = 0.4
    signed: bool = False
    mirror: bool = True
    shadows: bool = True
    whiten: bool = True
    ridge: float = 0.05
    reach: int = 2
    rigid: float = 0.8
    tone: float = 0
    search: bool = True
    weigh_cells: bool = True
    patch: int = 7
    faint: float = 0.25
    random_state: int | None = 0

    def _fit(self, images: np.ndarray, codes: np.ndarray) -> None:
        self._check_settings()
        self.directions_ = random_directions(self.n_directions, self.random_state)
        self._symmetric = self.mirror
        spread = images[:: 1 + len(images) // FACE_PHOTOS]
        self.face_ = mean_face(spread, self.cells) if self.search else None

        accuracy: dict[str, float] = {}
        self.rigid_: Templates | None = None
        self.tone_: Templates | None = None
        self.sliding_, accuracy["sliding"] = self._learn(
            self._symmetric_cells, images, codes, self.shadows, self.weigh_cells
        )
        if self.rigid:
            self.rigid_, accuracy["rigid"] = self._learn(self._points, images, codes, self.shadows)
        if self.tone:  # a shadow replaces the tones, so a shadowed copy would teach nothing
            self.tone_, accuracy["tone"] = self._learn(self._tones, images, codes, shadows=False)
        self.trust_ = {kind: share / max(accuracy.values()) for kind, share in accuracy.items()}

    def _learn(
        self,
        describe: Callable[[np.ndarray], np.ndarray],
        images: np.ndarray,
        codes: np.ndarray,
        shadows: bool,
        weigh: bool = False,
    ) -> tuple[Templates, float]:
        """Return templates on the maps that `describe` gives, and their held-out accuracy."""
        rng = np.random.default_rng(self.random_state)
        shape = describe(images[:1]).shape[1:]
        mean, weights = np.zeros(shape, np.float32), np.zeros((codes.max() + 1, *shape), np.float32)
        fits, hits = np.zeros(len(weights), int), [True] * FREE_HITS
        for group in split_into_groups(codes, GROUP_PHOTOS):
            people, own_codes = np.unique(codes[group], return_inverse=True)
            samples = images[np.tile(group, 1 + shadows)].astype(np.float32, copy=False)
            for copy in samples[len(group) :]:
                copy += np.log(random_shadow(copy.shape, rng))
            settings = self.ridge, self.whiten, weigh, cholesky_solve
            fitted, found = fit_templates(parallel_map(describe, samples), own_codes, *settings)
            mean += fitted.mean * (len(group) / len(images))
            weights[people] += fitted.weights
            fits[people] += 1
            hits.extend(found)
        weights /= fits[:, None, None, None]
        return Templates(mean, weights), float(np.mean(hits))

    def _similarity(self, X: np.ndarray) -> np.ndarray:
        scores = self.trust_["sliding"] * self._searched_scores(X)
        if self.rigid_ is not None:
            # A probe that is out of line fits nobody's rigid template, so the maximum ignores it.
            rigid = self.trust_["rigid"] * self.rigid_.scores(self._points(X))
            scores = np.maximum(scores, self.rigid * rigid)
        if self.tone_ is not None:
            scores += self.tone * self.trust_["tone"] * self.tone_.scores(self._tones(X))
        return scores.astype(float)

    def _searched_scores(self, images: np.ndarray) -> np.ndarray:
        """Return the sliding templates' scores, averaged over each image's two views."""
        if self.face_ is None:
            return self._slide(images, np.ones((1, 1, 1)))
        fits = np.array([face_fits(x, self.face_, VIEWS, self.reach, self.cells) for x in images])
        scores = self._slide(images, fits[:, 0])
        best = fits.max(axis=(2, 3)).argmax(axis=1)
        moved = np.flatnonzero(best)  # for the others, the second view is the first
        if len(moved):
            views = np.concatenate([warp(images[i], VIEWS[best[i], None]) for i in moved])
            scores[moved] = (scores[moved] + self._slide(views, fits[moved, best[moved]])) / 2
        return scores

    def _slide(self, images: np.ndarray, fits: np.ndarray) -> np.ndarray:
        """Return each person's best score over the shifts, each weighed by its face's fit."""
        mirrored = self._cells(images[:, :, ::-1]) if self._symmetric else None
        scores = self.sliding_.slide(self._cells(images), self.reach, mirrored)
        # The root keeps the mean face a guide, since a turned head fits it poorly at any shift.
        return (scores * np.sqrt(fits)[..., None]).max(axis=(1, 2))

    def _spectra(self, image: np.ndarray, step: int = 1) -> np.ndarray:
        return patch_spectra(image, self.emphasis, self.patch, self.faint, step=step)

    def _cells(self, images: np.ndarray) -> np.ndarray:
        settings = self.directions_, self.cells, self.threshold, self.signed
        maps = [cell_features(self._spectra(image), *settings) for image in images]
        return np.ascontiguousarray(maps)

    def _symmetric_cells(self, images: np.ndarray) -> np.ndarray:
        maps = self._cells(images)
        return (maps + self._cells(images[:, :, ::-1])) / 2 if self._symmetric else maps

    def _points(self, images: np.ndarray) -> np.ndarray:
        """Return every third pixel's spectrum. No face is symmetric in such detail."""
        return np.array([self._spectra(image, step=3).transpose(1, 2, 0) for image in images])

    def _tones(self, images: np.ndarray) -> np.ndarray:
        maps = np.array([tone_features(image, self.cells) for image in images])
        return (maps + maps[:, :, ::-1]) / 2 if self._symmetric else maps

    def _check_settings(self) -> None:
        for name in ("signed", "mirror", "shadows", "whiten", "search", "weigh_cells"):
            check_flag(name, getattr(self, name))
        for name in ("emphasis", "threshold", "rigid", "tone"):
            check_positive(name, getattr(self, name), or_zero=True)
        if self.threshold >= 1:
            raise ValueError(
                f"threshold must be below 1, or no patch passes; got {self.threshold}."
            )
        if self.emphasis > 10:
            raise ValueError(f"emphasis must be at most 10, got {self.emphasis}.")
        check_positive("ridge", self.ridge)
        check_positive("faint", self.faint)
        check_count("patch", self.patch, least=RINGS, most=31)
        check_count("n_directions", self.n_directions, most=2048)
        check_count("cells", self.cells, most=32)
        check_count("reach", self.reach, least=0, most=16)
