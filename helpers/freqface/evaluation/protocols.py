"""Protocols: which images train, and which test. Each is a scikit-learn splitter."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from freqface._support.checks import check_count
from freqface.data import Faces
from freqface.evaluation.comparisons import listed
from freqface.evaluation.published import NAMED
from freqface.evaluation.screening import warn_of_people, without_copies
from freqface.evaluation.splitters import (
    FirstK,
    FixedSplits,
    LeaveOneImageOut,
    RandomK,
    Split,
    StratifiedFolds,
)

OWN_SPLIT = "train-test"
SHUFFLED = {"random": RandomK, "kfold": StratifiedFolds}
FOR_ANY_SET = (FirstK, RandomK, StratifiedFolds, LeaveOneImageOut)
MAX_STORED_SPLITS = 1000  # storing all of leave-one-out would take memory for n² positions


def make_protocol(protocol: Any, faces: Faces, *, repeats: int | None = None, seed: int = 0) -> Any:
    """Return the splitter that a name stands for on these faces; a splitter passes through.

    Parameters
    ----------
    protocol : str or scikit-learn splitter
        `first:K`, `random:K`, `kfold:K`, `loo`, `train-test` (the split that the set came with),
        or a published protocol such as `yaleb-lighting`.
    faces : Faces
    repeats : int, optional
        How many times `random:K` draws (10 by default) and `kfold:K` shuffles (once by default).
    seed : int
        The seed of those two.

    Examples
    --------
    >>> ff.make_protocol("random:5", ff.load_faces("orl"), repeats=20)
    RandomK(k=5, n_repeats=20, random_state=0)
    """
    if hasattr(protocol, "get_n_splits"):
        return protocol
    if counted := re.fullmatch(r"(first|random|kfold):([0-9]+)", str(protocol)):
        kind, k = counted[1], int(counted[2])
        if kind == "first":
            return FirstK(k)
        if not isinstance(seed, Integral) or seed < 0:
            raise ValueError(f"The seed must be a whole number of at least 0; got {seed!r}.")
        options = {} if repeats is None else {"n_repeats": check_count("repeats", repeats)}
        return SHUFFLED[kind](k, random_state=seed, **options)
    if protocol == "loo":
        return LeaveOneImageOut()
    if protocol == OWN_SPLIT:
        return _own_split(faces)
    if protocol not in list(NAMED):
        raise ValueError(
            f"Unknown protocol {protocol!r}. Choose from: first:K, random:K or kfold:K with a "
            f"number K, loo, {OWN_SPLIT}, {', '.join(NAMED)}."
        )
    return NAMED[protocol](faces)


def split(
    faces: Faces, protocol: Any = None, *, seed: int = 0, keep_copies: bool = False
) -> tuple[Faces, Faces]:
    """Return the training set and the test set of a protocol's first split.

    The arguments are those of `evaluate`.

    Examples
    --------
    >>> train, test = ff.split(ff.load_faces("orl"), "first:2")
    >>> train.images.shape, test.labels.shape
    ((80, 112, 92), (320,))
    """
    plan, *others = plan_splits(protocol, faces, None, seed, keep_copies).values()
    if others:
        raise ValueError(f"Give one protocol to split by; got {protocol!r}.")
    train, test = next(iter(plan))
    return faces[train], faces[test]


@dataclass
class _Among:
    """The splits that a splitter makes of `faces`, as positions in the whole set.

    `faces` lie at the positions `rows` of that set. Any that is not among `kept` is struck out.
    """

    splitter: Any
    faces: Faces
    rows: np.ndarray
    kept: np.ndarray

    def __iter__(self) -> Iterator[Split]:
        for train, test in self.splitter.split(self.faces.images, self.faces.labels):
            train, test = (at[np.isin(at, self.kept)] for at in (self.rows[train], self.rows[test]))
            if len(test):
                yield train, test

    def __len__(self) -> int:
        return self.splitter.get_n_splits(self.faces.images, self.faces.labels)


Plan = list[Split] | _Among


def plan_splits(
    protocols: Any, faces: Faces, repeats: int | None, seed: int, keep_copies: bool
) -> dict[str, Plan]:
    """Work out the splits of each protocol, by its name, with no copy of an image in any.

    This is done once, before any fit, so that a faulty protocol is refused at once, and every
    method meets the same splits even if a splitter has no seed.
    """
    if protocols is None:
        protocols = "first:5" if faces.training is None else OWN_SPLIT
    named = {str(one): one for protocol in listed(protocols) for one in expand_sizes(protocol)}
    if not named:
        raise ValueError("Give at least one protocol.")
    if repeats is not None and not any(name.partition(":")[0] in SHUFFLED for name in named):
        warnings.warn("Only random:K and kfold:K are repeated, so this ran once.", stacklevel=3)
    training = faces.training if OWN_SPLIT in named else None
    kept = np.arange(len(faces)) if keep_copies else without_copies(faces, training)
    distinct = faces if len(kept) == len(faces) else faces[kept]
    plans = {}
    for name, protocol in named.items():
        splitter = make_protocol(protocol, distinct, repeats=repeats, seed=seed)
        if isinstance(protocol, (str, *FOR_ANY_SET)):
            plan: Plan = _Among(splitter, distinct, kept, kept)
        else:  # another's splitter may go by position, so it has to split the whole set
            plan = _Among(splitter, faces, np.arange(len(faces)), kept)
        if len(plan) <= MAX_STORED_SPLITS:
            plan = list(plan)
        tests = [test for _, test in plan]
        if not tests:
            raise ValueError(f"{name} leaves no image to test, copies aside.")
        if isinstance(protocol, str) and protocol not in NAMED:
            enrolled = faces.labels[training] if name == OWN_SPLIT else distinct.labels
            warn_of_people(
                np.setdiff1d(enrolled, faces.labels[np.concatenate(tests)]),
                f"{name} leaves no image to test for {{}}; they were only enrolled.",
            )
        plans[name] = plan
    return plans


def expand_sizes(protocol: Any) -> list[Any]:
    """Return the protocols that a name such as `first:1-3` or `random:2,4` stands for."""
    span = r"[0-9]{1,4}(?:-[0-9]{1,4})?"
    several = re.fullmatch(rf"(first|random|kfold):({span}(?:,{span})*)", str(protocol))
    if not several:
        return [protocol]
    ends = [sorted(map(int, part.split("-"))) for part in several[2].split(",")]
    return [f"{several[1]}:{k}" for pair in ends for k in range(pair[0], pair[-1] + 1)]


def training_size(protocol: str) -> int:
    """Return the K of `first:K` or `random:K`: how many images of each person it trains on."""
    if not (sized := re.fullmatch(r"(?:first|random):([0-9]+)", protocol)):
        raise ValueError(f"{protocol} has no training size. Use first:K or random:K.")
    return int(sized[1])


def _own_split(faces: Faces) -> FixedSplits:
    train = faces.training
    if train is None:
        raise ValueError(
            f"{OWN_SPLIT} needs folders called train and test, or a list with such a column, and "
            f"{faces.name} has no test images of its own, or only copies of training images."
        )
    known = np.isin(faces.labels, faces.labels[train])
    if not (known & ~train).any():
        raise ValueError(
            f"No person in {faces.name} has both training and test images. Give each person the "
            "same name in both, or name a protocol such as first:5."
        )
    warn_of_people(
        np.unique(faces.labels[~known]),
        "There is no training image of {}, so their test images were left out.",
    )
    return FixedSplits([(np.flatnonzero(train), np.flatnonzero(known & ~train))], len(faces))
