"""From methods, faces and protocols to a table. Explained in :doc:`/book/faces-as-data`."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from freqface._support.checks import check_choice
from freqface.data import Faces, load_faces
from freqface.evaluation.comparisons import (
    ACCURACY,
    OWN,
    SPREAD,
    group_answers,
    listed,
    paired_difference,
)
from freqface.evaluation.intervals import accuracy_interval
from freqface.evaluation.protocols import plan_splits
from freqface.evaluation.screening import check_conditions, warn_if_uncropped
from freqface.evaluation.trials import run_trials
from freqface.methods import make_method


def evaluate(
    methods: Any,
    faces: Faces | str,
    protocol: Any = None,
    *,
    by: str | list[str] | None = None,
    baseline: str | None = None,
    repeats: int | None = None,
    seed: int = 0,
    keep_copies: bool = False,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Measure each method's rank-1 accuracy, with a 95% interval.

    Parameters
    ----------
    methods : name, estimator, list of them, or dict from row names to them
        An estimator takes image stacks. A fresh copy is fitted on each split.
    faces : Faces, or what `load_faces` takes
    protocol : str, scikit-learn splitter, or list of them, optional
        A name that `make_protocol` takes. `random:2,4` and `first:1-5` stand for several
        training sizes. The default is the set's own split if it has one, and otherwise `first:5`.
    by : str or list of str, optional
        Columns of `faces.conditions` to break the results down by.
    baseline : str, optional
        The method that each of the others is tested against.
    repeats, seed : int, optional
        As in `make_protocol`. Every method gets the same splits.
    keep_copies : bool
        Keep images that repeat another, to match a published protocol. By default they are left
        out, with a warning. The published sets that `load_faces` knows keep all their images.
    n_jobs : int, optional
        Splits to fit at once, through joblib.
    progress : bool, optional
        Show a progress bar once the work has taken two seconds. By default, only in a terminal
        or a live notebook.

    Returns
    -------
    DataFrame
        Columns `method`, `protocol`, any of `by`, `n_test` (summed over the splits), `accuracy`
        (0 to 1, over all those tests), `ci_low` and `ci_high`. If a protocol has several splits,
        `n_splits` and `sd` follow: the sample standard deviation of the splits' accuracies. It
        shows how much the choice of split matters, and the interval how much the choice of people
        does. With a `baseline`, `against` and the columns of `paired_difference` follow.

    Examples
    --------
    >>> ff.evaluate("pixels", ff.load_faces("orl"), "first:5").round(3)
       method protocol  n_test  accuracy  ci_low  ci_high
    0  pixels  first:5     200       0.9   0.823    0.951
    """
    faces, models = _loaded(faces, keep_copies), _name_models(methods)
    check_conditions(faces, listed(by))
    if baseline is not None:
        check_choice("baseline", baseline, list(models))
    answers = predictions(
        models,
        faces,
        protocol,
        repeats=repeats,
        seed=seed,
        keep_copies=keep_copies,
        n_jobs=n_jobs,
        progress=progress,
    )
    return summarize(answers, by, baseline)


def predictions(
    methods: Any,
    faces: Faces | str,
    protocol: Any = None,
    *,
    scores: bool = False,
    repeats: int | None = None,
    seed: int = 0,
    keep_copies: bool = False,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Return each method's answer for each test image. The arguments are those of `evaluate`.

    The columns are `method`, `protocol`, `split`, `image` (an index into `faces`), `label`,
    `predicted`, `correct`, the image's conditions, and its `path` if it came from a file. With
    `scores`, they also include `rank` (of the right person, from 1), `genuine` (that person's
    score) and `impostors` (an array of everyone else's). A condition that has one of these names
    gets a prefix, as in `condition_split`; `by="split"` still finds it.

    Examples
    --------
    >>> answers = ff.predictions("pixels", "orl", "first:5")
    >>> answers.loc[~answers.correct, ["path", "label", "predicted"]].head(1)
             path label predicted
    24  s5/10.pgm    s5       s40
    """
    faces, models = _loaded(faces, keep_copies), _name_models(methods)
    plans = plan_splits(protocol, faces, repeats, seed, keep_copies)
    warn_if_uncropped(faces)
    tables = []
    with _progress_bar(len(models) * sum(map(len, plans.values())), progress) as bar:
        for protocol_name, plan in plans.items():
            for name, model in models.items():
                bar.set_description(str(name), refresh=False)
                parts = []
                for part in run_trials(model, faces.images, faces.labels, plan, n_jobs, scores):
                    parts.append(part)
                    bar.update()
                columns = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
                tables.append(pd.DataFrame({"method": name, "protocol": protocol_name, **columns}))
    answers = pd.concat(tables, ignore_index=True)
    paths = {} if faces.paths is None else {"path": faces.paths}
    conditions = faces.conditions.rename(columns={n: OWN.format(n) for n in [*answers, *paths]})
    return answers.join(conditions.assign(**paths), on="image")


def summarize(
    answers: pd.DataFrame, by: str | list[str] | None = None, baseline: str | None = None
) -> pd.DataFrame:
    """Turn a table of `predictions` into the table that `evaluate` returns.

    Examples
    --------
    >>> answers = ff.predictions("pixels", "orl", "first:5")
    >>> ff.summarize(answers, by="label").shape
    (40, 7)
    """
    names, runs = group_answers(answers, by)
    rows = []
    for key, run in runs:
        interval = accuracy_interval(run["correct"], run["label"], run["image"].nunique())
        rows.append((*key, len(run), run["correct"].mean(), *interval, *_spread(run)))
    table = pd.DataFrame(rows, columns=[*names, "n_test", *ACCURACY, *SPREAD])
    if table["sd"].isna().all():
        table = table.drop(columns=SPREAD)
    if baseline is not None:
        paired = paired_difference(answers, baseline, by).drop(columns=names)
        paired.index = table.index[table["method"] != baseline]  # both have the runs in one order
        paired.insert(0, "against", baseline)
        table = table.join(paired.astype({"wins": "Int64", "losses": "Int64"}))
    return table


def _spread(run: pd.DataFrame) -> tuple[int, float]:
    """The number of splits, and the standard deviation of their accuracies."""
    splits = run.groupby("split")["correct"]
    one_test_each = splits.ngroups == len(run)  # as in leave-one-out, where it would say nothing
    return splits.ngroups, np.nan if one_test_each else splits.mean().std()


def _loaded(faces: Faces | str, keep_copies: bool) -> Faces:
    return faces if isinstance(faces, Faces) else load_faces(faces, keep_copies=keep_copies)


def _name_models(methods: Any) -> dict[str, Any]:
    if not isinstance(methods, Mapping):
        given, methods = listed(methods), {}
        for method in given:
            name = method if isinstance(method, str) else _describe(method)
            methods[f"{name} ({len(methods) + 1})" if name in methods else name] = method
    if not methods:
        raise ValueError("Give at least one method.")
    return {name: m if hasattr(m, "fit") else make_method(m) for name, m in methods.items()}


def _describe(model: Any) -> str:
    steps = [step for _, step in model.steps] if hasattr(model, "steps") else [model]
    return " + ".join(type(step).__name__ for step in steps)


def _progress_bar(total: int, progress: bool | None) -> tqdm:
    # disable=None means "unless in a terminal", but a notebook can redraw a line too.
    options = {"disable": None if progress is None else not progress}
    if progress is None and "ipykernel" in sys.modules:
        options = {}
    return tqdm(total=total, unit="fit", delay=2, leave=False, **options)
