"""The pipeline that every named method is."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.metrics import accuracy_score
from sklearn.pipeline import Pipeline
from sklearn.utils.metaestimators import available_if

from freqface._support.batches import BATCH_ROWS, batches
from freqface._support.checks import as_images, check_choice, unpack
from freqface._support.threads import limit_threads, restored_warning_filters
from freqface.classifiers.nearest import NearestNeighbor
from freqface.features.ring_choice import RingDCT, choose_rings
from freqface.subspace.kda import KDA

Images = Any  # a stack of shape (n, height, width), or a `Faces`

BATCH_VALUES = 2**24  # pixels of probes to carry through the steps at a time


class Tunable(float):
    """A width or ridge that is left to a `Recognizer`, to choose together with the ring count.

    It tries each of `choices`. If the rings are given, nothing is chosen, and this is `value`.

    Examples
    --------
    >>> model = ff.make_method("dct-kda", ridge=ff.Tunable(0.01, choices=[0.01, 1]))
    >>> model["kda"].ridge == 0.01
    True
    """

    choices: Sequence[float]

    def __new__(cls, value: float, choices: Sequence[float] = ()) -> Self:
        tunable = super().__new__(cls, value)
        tunable.choices = tuple(choices) or (value,)
        return tunable

    def __repr__(self) -> str:
        return f"Tunable({self:g}, choices={list(self.choices)})"


class Recognizer(Pipeline):
    """A scikit-learn `Pipeline` that takes probes in batches, so any number fit in memory.

    `set_params` also takes a bare name, and sets it in every step that has that parameter.
    A `RingDCT` in it chooses its rings for the `KDA` or `NearestNeighbor` that follows, together
    with that step's `Tunable` width and ridge. A `Faces` may stand in for images and labels.

    Attributes
    ----------
    chosen_ : dict
        What `fit` chose from the training images, among `n_rings`, `width` and `ridge`.

    Examples
    --------
    >>> faces = ff.load_faces("orl")
    >>> model = ff.make_method("dct-kda").set_params(n_rings=8)
    >>> model.fit(faces.images, faces.labels).similarity(faces.images[:3]).shape
    (3, 40)
    """

    def fit(self, X: Images, y: ArrayLike | None = None, **params: Any) -> Self:
        """Fit the steps to images `X` of shape (n, height, width) and their labels `y`."""
        return self._fit_with_choices(partial(super().fit, **params), *unpack(X, y))

    @available_if(lambda self: not hasattr(self[-1], "predict"))
    def fit_transform(self, X: Images, y: ArrayLike | None = None, **params: Any) -> np.ndarray:
        """Fit steps that end in no classifier, and return the training images' features."""
        return self._fit_with_choices(partial(super().fit_transform, **params), *unpack(X, y))

    def predict(self, X: Images, **params: Any) -> np.ndarray:
        """Return the person in each image."""
        return self._in_batches(X, lambda part: Pipeline.predict(self, part, **params))

    def similarity(self, X: Images) -> np.ndarray:
        """Return an (m, c) array: how like each person of `classes_` each image is."""
        return self._in_batches(X, partial(similarity, self))

    def decision_function(self, X: Images, **params: Any) -> np.ndarray:
        """Return `similarity`, or for two people the second's less the first's."""
        return self._in_batches(X, lambda part: Pipeline.decision_function(self, part, **params))

    def score(
        self, X: Images, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> float:
        """Return the share of images whose person is recognised."""
        X, y = unpack(X, y)
        return float(accuracy_score(y, self.predict(X), sample_weight=sample_weight))

    def step_parameters(self) -> dict[str, list[str]]:
        """Map each bare parameter name to the `step__parameter` names that it stands for."""
        names: dict[str, list[str]] = {}
        for step_name, step in self.steps:
            for name in step.get_params(deep=False) if hasattr(step, "get_params") else ():
                names.setdefault(name, []).append(f"{step_name}__{name}")
        return names

    def set_params(self, **params: Any) -> Self:
        """Set parameters, by bare name or as `step__parameter`."""
        if not params:
            return self
        # Whole steps are replaced first, since they decide what a bare name stands for.
        own = {*self.get_params(deep=False), *self.named_steps} & set(params)
        super().set_params(**{name: params.pop(name) for name in own})
        bare, spread = self.step_parameters(), {}
        for name, value in sorted(params.items(), key=lambda item: "__" in item[0]):
            if name not in bare and name not in self.get_params():
                check_choice("parameter", name, sorted(bare))
            spread.update(dict.fromkeys(bare.get(name, [name]), value))
        return super().set_params(**spread)

    def _fit_with_choices(self, fit: Callable[[Any, Any], Any], X: Any, y: Any) -> Any:
        """Call `fit` with the chosen settings in the steps, and then put the user's back."""
        self.chosen_: dict[str, Any] = {}
        choosing = [type(step) is RingDCT and step.learns for _, step in self.steps[:-1]]
        if not any(choosing):
            return fit(X, y)
        place, own = choosing.index(True), self.get_params()
        settings, errors = self._choose(X, y, place)
        self.set_params(**settings)
        try:
            result = fit(X, y)
        finally:
            self.set_params(**{name: own[name] for name in settings})
        if errors is not None:
            self[place].errors_ = errors
        return result

    @limit_threads(np.inf)  # the choice is made on a small sample
    def _choose(self, X: Any, y: Any, place: int) -> tuple[dict[str, Any], np.ndarray | None]:
        """Return settings for the `RingDCT` at `place` and the next step, and the rings' errors."""
        (name, rings), (next_name, model) = self.steps[place : place + 2]
        if rings.n_best is not None and isinstance(model, KDA):  # it scores rings by this kernel
            return {f"{name}__{p}": getattr(model, p) for p in ("kernel", "width", "degree")}, None
        if rings.n_best is not None or not isinstance(model, KDA | NearestNeighbor):
            return {}, None
        images = clone(self[:place]).fit_transform(X, y) if place else X
        count, best, errors = choose_rings(as_images(images), y, model)
        tuned = {p: value for p, value in best.items() if isinstance(getattr(model, p), Tunable)}
        self.chosen_ = {"n_rings": count, **tuned}
        return {f"{name}__n_rings": count} | {f"{next_name}__{p}": tuned[p] for p in tuned}, errors

    def _in_batches(self, X: Any, function: Callable[[Any], Any]) -> np.ndarray:
        X = unpack(X)[0]
        with restored_warning_filters:
            if not isinstance(X, np.ndarray | list | tuple) or np.ndim(X[:1]) != 3 or len(X) == 0:
                return function(X)  # not a stack of images: the first step will say so
            size = int(np.clip(BATCH_VALUES // max(np.size(X[:1]), 1), 1, BATCH_ROWS))
            parts = [function(X[batch]) for batch in batches(len(X), size)]
        return parts[0] if len(parts) == 1 or parts[0] is None else np.concatenate(parts)


def similarity(model: Any, X: ArrayLike) -> np.ndarray | None:
    """Return any fitted classifier's (m, c) scores for its `classes_`, or None if it has none."""
    if isinstance(model, Pipeline):
        for _, step in model.steps[:-1]:
            X = X if step in (None, "passthrough") else step.transform(X)
        return similarity(model[-1], X)
    for name in ("similarity", "decision_function", "predict_proba"):
        if hasattr(model, name):
            scores = np.asarray(getattr(model, name)(X))
            return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    return None
