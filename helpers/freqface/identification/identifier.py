"""Naming the faces in photos, or saying that they are unknown. Explained in "Your own faces"."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from freqface.data.faces import Faces
from freqface.identification.background import background_for
from freqface.identification.framing import as_crops, is_tight, reframe
from freqface.identification.reading import Photo, Sighting, find_sightings, load_known
from freqface.identification.threshold import check_false_accept, leads, threshold_for
from freqface.methods import make_method

# The detector has levelled and scaled each face, so the time that a search would take is better
# spent on detail. These were picked on LFW, and the threshold's constants hold for them alone.
SETTINGS: dict[str, Any] = {"search": False, "reach": 1, "n_directions": 288, "side": 84}
COLUMNS = ["photo", "person", "score", "left", "top", "right", "bottom"]
COLUMNS += ["runner_up_1", "runner_up_1_score", "runner_up_2", "runner_up_2_score"]


class Identifier(BaseEstimator):
    """Name the known people in ordinary photos, and turn strangers away, with `local-dct-kda`.

    A face's score for a person is how far their template leads the other people's. The best
    person is named if that score is above `threshold_`. A fitted identifier can be pickled. It
    holds templates of the people's faces, so guard it as you would their photos.
    It needs the ``photos`` extra. See :doc:`/book/own-faces`.

    Parameters
    ----------
    false_accept : float
        The share of strangers' faces that may be given a name, from 0.01 to 0.5. It is an aim and
        not a guarantee: someone who resembles a known person gets in far more often.
    background : str, Path or Faces
        Ten or more other people, who are learnt too and never named. Without them, a template
        would answer to anyone who is merely unlike the other known people. Anyone among them who
        seems to be a known person is left out. In a test, keep the strangers out of it.

    Attributes
    ----------
    people_ : ndarray of str, shape (c,)
    threshold_ : float
        It follows from `false_accept`, and the numbers of people and of their photos.
    model_ : Recognizer
        Its first c classes are `people_`, and the rest are the background.

    Examples
    --------
    >>> import pickle
    >>> faces = ff.load_faces("orl")
    >>> identifier = pickle.loads(pickle.dumps(ff.Identifier().fit(faces[:40:2])))
    >>> photo = np.hstack([np.pad(faces.images[i], 50) for i in (31, 55)])
    >>> identifier.identify(photo)["person"].tolist()
    ['s4', '']
    """

    def __init__(self, false_accept: float = 0.05, *, background: str | Path | Faces = "orl"):
        self.false_accept = false_accept
        self.background = background

    def fit(self, known: str | Path | Faces, *, pattern: str | None = None) -> Self:
        """Learn two or more people from their pictures, cropped or not, as `load_known` reads."""
        check_false_accept(self.false_accept)
        return self.fit_crops(load_known(known, pattern))

    def fit_crops(self, faces: Faces) -> Self:
        """Learn from what `load_known` returned, or a part of it, without cropping it again."""
        check_false_accept(self.false_accept)
        people, codes = np.unique(faces.labels.astype(str), return_inverse=True)
        if len(people) < 2:
            raise ValueError(
                f"Found usable photos of {f'only {people[0]}' if len(people) else 'nobody'}. "
                "Recognition needs two or more people: give each a subfolder of photos."
            )
        crops, self._tight = as_crops(faces.images), is_tight(faces)
        others, other_codes = background_for(self.background, crops, codes, self._tight)
        self.model_ = make_method("local-dct-kda", **SETTINGS).fit(
            np.concatenate([crops, others]), np.concatenate([codes, len(people) + other_codes])
        )
        self.people_, self.threshold_ = people, threshold_for(self.false_accept, np.bincount(codes))
        return self

    def identify(self, photos: Photo | Sequence[Photo]) -> pd.DataFrame:
        """Name every face in these photos, cropped or not.

        Parameters
        ----------
        photos : path, `uint8` array, or a list of them
            A folder stands for the pictures in it. A photo that cannot be read, or that shows no
            face, gets a warning and no row.

        Returns
        -------
        DataFrame
            A row for each face, from left to right: its ``photo``; its ``person``, which is empty
            for a stranger; the best ``score``; the box ``left``, ``top``, ``right``, ``bottom``,
            as in `FoundFace`; and the two best people who were not named, as ``runner_up_1`` and
            ``runner_up_2``, each with its ``_score``.
        """
        check_is_fitted(self)
        sightings = find_sightings(photos)
        crops = [reframe(one.face.crop, one.face.tight, self._tight) for one in sightings]
        rows = list(map(self._row, sightings, self.similarity(crops), strict=True)) if crops else []
        return pd.DataFrame(rows, columns=COLUMNS)

    def similarity(self, crops: ArrayLike) -> np.ndarray:
        """Return the (m, c) scores for `people_` of a stack of crops, framed as the known were."""
        check_is_fitted(self)
        return leads(self.model_.similarity(as_crops(crops)), len(self.people_))

    def predict(self, crops: ArrayLike) -> np.ndarray:
        """Return the person in each of a stack of crops, or an empty text for a stranger."""
        scores = self.similarity(crops)
        best = self.people_[scores.argmax(axis=1)]
        return np.where(scores.max(axis=1) > self.threshold_, best, "")

    def _row(self, sighting: Sighting, scores: np.ndarray) -> list:
        ranked = [(str(self.people_[j]), scores[j]) for j in np.argsort(-scores, kind="stable")]
        person = ranked.pop(0)[0] if scores.max() > self.threshold_ else ""
        first, second = [*ranked, ("", np.nan)][:2]
        return [sighting.photo, person, scores.max(), *sighting.box, *first, *second]
