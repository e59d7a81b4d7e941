"""This package beside its peers, on the same arrays."""

import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from pretrained import DlibResNet
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_score

import freqface as ff
from freqface.features.ring_choice import RING_COUNTS
from freqface.methods import RIDGES, WIDTHS
from freqface.synthetic import make_people
from speed.peers import FisherfacesPeer, KernelPcaPeer, PlainEntropyKeca, RidgePeer, full_keca
from speed.timer import Timing, best_jobs, best_threads, best_time

Row = dict[str, Any]
RIDGE = "SciPy dctn + KernelRidge"


class Split:
    """Training and test arrays, cut in advance so that no timing includes the cut."""

    def __init__(self, name: str, faces: ff.Faces, trains: np.ndarray):
        self.train, self.test, self.digest = faces[trains], faces[~trains], faces.digest[:16]
        height, width = faces.images.shape[1:]
        self.name = f"{name} {trains.sum():,}/{(~trains).sum():,} at {height}×{width}"

    def run(self, model: Any, most: int | None = None) -> np.ndarray:
        """Fit and predict; return which answers were right."""
        model.fit(self.train.images[:most], self.train.labels[:most])
        return model.predict(self.test.images[:most]) == self.test.labels[:most]


def generated(n_people: int, n_train: int, n_test: int, size: tuple[int, int]) -> Split:
    """A split of made-up people, with this many images each."""
    faces = ff.Faces(*make_people(n_people, n_train + n_test, size))
    return Split("generated", faces, np.arange(len(faces)) < n_people * n_train)


def row(work: str, data: str, peer: str, target: float | None, ours: Timing, its: Timing) -> Row:
    """One race's times."""
    return {
        "work": work,
        "data": data,
        "peer": peer,
        "seconds": ours.seconds,
        "peer_seconds": its.seconds,
        "ratio": its.seconds / ours.seconds,
        "target": target,
        "threads": ours.threads,
        "peer_threads": its.threads,
    }


def accuracies(ours: Timing, its: Timing, people: np.ndarray) -> Row:
    """Both accuracies. Ours is worse if the paired interval lies wholly below zero."""
    high = ff.compare(ours.result, its.result, people).diff_high
    return {
        "accuracy": ours.result.mean(),
        "peer_accuracy": its.result.mean(),
        "no_worse": high >= 0,
    }


def race(work: str, split: Split, peer: str, target: float | None, *timings: Timing) -> Row:
    """One race's times and accuracies."""
    ours, its = timings
    figures = accuracies(ours, its, split.test.labels) | {"data_hash": split.digest}
    return row(work, split.name, peer, target, ours, its) | figures


def fit_and_predict(split: Split) -> Iterator[Row]:
    """`dct-kda` at 12 rings. The target is set against the fastest peer that runs as it comes."""
    work = "dct-kda at 12 rings"
    ours = best_time(partial(split.run, ff.make_method("dct-kda", n_rings=12)))
    peers = {RIDGE: RidgePeer(), "KernelPCA + LDA": KernelPcaPeer()}
    rows = [
        race(work, split, name, None, ours, best_threads(partial(split.run, peer)))
        for name, peer in peers.items()
    ]
    rows.append(opencv(work, split, ours, min(result["peer_seconds"] for result in rows)))
    min(rows, key=lambda result: result["ratio"])["target"] = 5
    yield from rows
    tuned = best_threads(partial(split.run, RidgePeer(dtype="float32")))
    yield race(work, split, f"{RIDGE}, in single precision", None, ours, tuned)


def opencv(work: str, split: Split, ours: Timing, to_beat: float) -> Row:
    """OpenCV's Fisherfaces, which can take an hour: it stops once a part of the set has lost."""
    name, most = "OpenCV Fisherfaces", 400
    while True:
        its = best_time(partial(split.run, FisherfacesPeer(), most), budget=0.1)
        if most >= max(len(split.train), len(split.test)):
            return race(work, split, name, None, ours, its)
        if its.seconds > to_beat:
            part = f"{name}, on {most}/{most} only"
            return row(work, split.name, part, None, ours, its) | {"data_hash": split.digest}
        most *= 2


def default_settings(split: Split) -> Row:
    """`dct-kda` as users call it, choosing rings, width and ridge, beside a search of that grid."""
    ours = best_time(partial(split.run, ff.make_method("dct-kda")))
    grid = {"n_rings": RING_COUNTS, "width": WIDTHS, "ridge": RIDGES}
    its = best_jobs(lambda jobs: split.run(GridSearchCV(RidgePeer(), grid, n_jobs=jobs)))
    return race("dct-kda at its defaults", split, f"GridSearchCV over {RIDGE}", 40, ours, its)


def leave_one_out(faces: ff.Faces) -> Row:
    """Leave-one-out at 12 rings. Both sides take their best number of jobs."""
    model, X, y = ff.make_method("dct-kda", n_rings=12), faces.images, faces.labels
    ours = best_jobs(lambda jobs: ff.predictions(model, faces, "loo", n_jobs=jobs).correct.values)
    its = best_jobs(lambda jobs: cross_val_score(RidgePeer(), X, y, cv=LeaveOneOut(), n_jobs=jobs))
    times = row("leave-one-out at 12 rings", "ORL", f"cross_val_score over {RIDGE}", 10, ours, its)
    return times | accuracies(ours, its, y) | {"data_hash": faces.digest[:16]}


def few_axes(yaleb: ff.Faces) -> Iterator[Row]:
    """KECA's 20 axes from a kernel matrix, with a steep spectrum and with flatter ones."""
    small = yaleb[:2400].resized((24, 21))
    samples = {
        "Yale B 2,400 at 24×21": (small.images, 5.0),
        "the same, light removed": (ff.LogDCT().fit_transform(small.images), None),
        "white noise: a flat spectrum": (np.random.default_rng(0).normal(size=(2400, 504)), 0.9),
    }
    for name, (X, target) in samples.items():
        K = ff.arccos_kernel(X.reshape(2400, -1))
        ours = best_time(partial(ff.KECA(20, "precomputed").fit, K))
        its = best_threads(partial(full_keca, K, 20))
        same = np.allclose(ours.result.eigenvalues_, its.result[0], rtol=1e-8)
        figures = {"no_worse": same, "data_hash": small.digest[:16]}
        yield row("KECA, 20 axes", name, "full eigh", target, ours, its) | figures


def entropy_keca(split: Split) -> Row:
    """`entropy-keca` at its defaults."""
    ours = best_time(partial(split.run, ff.make_method("entropy-keca")))
    its = best_threads(partial(split.run, PlainEntropyKeca()))
    return race("entropy-keca", split, "the same steps in SciPy", 3, ours, its)


def loading(source: Path) -> Row:
    """Reading Yale B from its zip file or folder."""

    def pillow_loop() -> np.ndarray:
        if source.is_dir():
            paths = sorted(source.rglob("*P00A*.pgm"))
            return np.stack([np.asarray(Image.open(path)) for path in paths])
        with zipfile.ZipFile(source) as archive:
            names = [name for name in archive.namelist() if "P00A" in name and name[-3:] == "pgm"]
            return np.stack([np.asarray(Image.open(archive.open(name))) for name in names])

    ours, its = best_time(partial(ff.load_faces, source)), best_time(pillow_loop)
    same = ours.result.images.sum() == its.result.sum()
    figures = {"no_worse": same, "data_hash": ours.result.digest[:16]}
    return row("loading", "Yale B", "a Pillow loop", 1, ours, its) | figures


def against_dlib(split: Split, folder: Path) -> Row:
    """Answering probes with `local-dct-kda`, beside dlib's ResNet. Enrolling is not timed."""
    model, network = ff.make_method("local-dct-kda").fit(split.train), DlibResNet(folder)

    def embed(images: np.ndarray) -> np.ndarray:
        return np.array([network(image)[0] for image in images])

    match = ff.NearestNeighbor("l2").fit(embed(split.train.images), split.train.labels)
    ours = best_time(lambda: model.predict(split.test) == split.test.labels)
    its = best_time(lambda: match.predict(embed(split.test.images)) == split.test.labels)
    return race("local-dct-kda's probes", split, "dlib's ResNet, with its alignment", 4, ours, its)


def timings(yale_source: Path, dlib_folder: Path | None = None) -> Iterator[Row]:
    """Every race."""
    orl, yaleb = ff.load_faces("orl"), ff.load_faces(yale_source)
    small = Split("ORL", orl, np.arange(400) % 10 < 5)
    large = Split("Yale B", yaleb, np.arange(len(yaleb)) % 2 == 0)
    for split in (small, large, *(generated(100, n, n, (112, 92)) for n in (25, 50))):
        yield from fit_and_predict(split)
    yield from few_axes(yaleb)
    yield from (
        default_settings(small),
        default_settings(generated(100, 8, 8, (112, 92))),
        leave_one_out(orl),
        entropy_keca(large),
        loading(yale_source),
    )
    if dlib_folder is not None:
        yield against_dlib(small, dlib_folder)


def saving() -> Iterator[Row]:
    """The first paper's claim that DCT-KDA saves time over KDA, on sets of its shapes."""
    orl = Split("ORL", ff.load_faces("orl"), np.arange(400) % 10 < 5)
    shapes = {
        "FERET": (generated(200, 3, 8, (60, 50)), 16),
        "AR": (generated(119, 4, 22, (60, 60)), 18),
        "ORL": (orl, 16),
    }
    for shape, (split, n_rings) in shapes.items():
        plain = best_time(partial(split.run, ff.make_method("kda"))).seconds
        for rings in (n_rings, None):
            # The paper's width, and double precision as KDA has.
            model = ff.make_method("dct-kda", n_rings=rings, width=1, dtype="float64")
            seconds = best_time(partial(split.run, model)).seconds
            yield {
                "shape": shape,
                "data": split.name,
                "rings": rings or "chosen",
                "seconds": seconds,
                "kda_seconds": plain,
                "saving": 1 - seconds / plain,
                "data_hash": split.digest,
            }
