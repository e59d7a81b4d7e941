"""Running one method through the splits of a protocol."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from joblib.parallel import get_active_backend
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from freqface.evaluation.protocols import Plan
from freqface.recognizer import similarity

Columns = dict[str, np.ndarray]  # some columns of `predictions`, with a row for each test image


def run_trials(
    model: Any, X: np.ndarray, y: np.ndarray, plan: Plan, n_jobs: int | None, scores: bool
) -> Iterator[Columns]:
    """Fit a fresh copy of `model` on each split, and yield its answers in order."""
    if len(plan) > 1:
        model, X = _apply_fixed_steps(model, X)
    jobs = (delayed(_trial)(model, X, y, *split, scores) for split in plan)
    # A generator lets the progress bar move, but joblib's multiprocessing back end has none.
    streams = get_active_backend()[0].supports_return_generator
    trials = Parallel(n_jobs, return_as="generator" if streams else "list")(jobs)
    for i, answers in enumerate(trials):
        yield {"split": np.full(len(answers["image"]), i), **answers}


def _apply_fixed_steps(model: Any, X: np.ndarray) -> tuple[Any, np.ndarray]:
    """Apply, once for all splits, the leading steps that learn nothing from the images."""
    while isinstance(model, Pipeline) and not getattr(model[0], "learns", True):
        model, X = model[1:], np.asarray(clone(model[0]).fit_transform(X))
    return model, X


def _trial(
    model: Any, X: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray, scores: bool
) -> Columns:
    """Fit on the training images of one split, and answer for its test images."""
    fitted, probes, truth = clone(model).fit(X[train], y[train]), X[test], y[test]
    named = fitted.predict(probes)
    answers = {"image": test, "label": truth, "predicted": named, "correct": named == truth}
    if scores and (table := similarity(fitted, probes)) is not None:
        answers |= _rank(table, truth[:, None] == fitted.classes_, answers["correct"])
    return answers


def _rank(scores: np.ndarray, own: np.ndarray, correct: np.ndarray) -> Columns:
    """Rank each probe's own person, whose score the mask `own` marks, among all the people."""
    genuine = np.where(own, scores, -np.inf).max(axis=1)
    impostors = np.fromiter((row[~mask] for row, mask in zip(scores, own, strict=True)), object)
    # A tie counts against the method, unless it did name the right person.
    beaten_by = np.sum((scores >= genuine[:, None]) & ~own, axis=1)
    rank = np.where(correct, 1, np.maximum(beaten_by + 1, 2))
    return {"rank": rank, "genuine": genuine, "impostors": impostors}
