"""Models that release 0.1.0 pickled, made by that very commit from the repository's history.

FREQFACE_RELEASE_PYTHON may name the Python that writes them, with that release's older libraries.
"""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import freqface as ff

RELEASE = "3974c5d"
PYTHON = os.environ.get("FREQFACE_RELEASE_PYTHON", sys.executable)
VARIANTS = {
    "nystrom": ("dct-kda", {"n_rings": 9, "solver": "nystrom", "n_landmarks": 25}),
    "few features": ("dct-lda", {"n_rings": 3}),
    "best rings": ("dct-kda", {"n_best": 5, "kernel": "poly", "center": False}),
    "per image": ("entropy-keca", {"reading": "image", "n_coefficients": 3, "metric": "cosine"}),
    "no DC": ("entropy-keca", {"include_dc": False, "block_size": 4, "solver": "nystrom"}),
}
METHODS = (
    *("dct-kda", "kda", "dct-lda", "entropy-keca", "keca", "dct", "local-dct-kda", "log-dct"),
    *("pixels", "eigenfaces", "ica", "fisherfaces", "kernel-eigenfaces", "2dpca", "ere", "gabor"),
    *("gabor-lda", "lbp", "lgbp", "edge-map", "lrc", "grassmann"),
)
MODELS = {name: (name, {}) for name in METHODS} | VARIANTS
SCRIPT = f"""
import pickle, numpy as np, freqface as ff
from sklearn.model_selection import GridSearchCV
assert not hasattr(ff, "load_model") and len(ff.METHODS) == {len(METHODS)}
faces = ff.load_faces("orl", (56, 46))[:100]
X, y, probes = faces.images[::3], faces.labels[::3], faces.images[1::3]
for key, (name, params) in {MODELS}.items():
    model = ff.make_method(name, **params).fit(X, y)
    pickle.dump(model, open(key + ".pickle", "wb"))
    np.savez(key, probes=probes, scores=model.similarity(probes), people=model.predict(probes))
search = GridSearchCV(ff.make_method("dct-kda"), {{"n_rings": [2, 8]}}, cv=ff.RandomK(2, 2))
kept = dict(search=search.fit(X, y), people=search.predict(probes), faces=faces[1::3],
    unfitted=ff.make_method("lbp"), protocol=ff.make_protocol("orl-first2", ff.load_faces("orl")),
    spectrum=ff.entropy_spectrum(np.eye(2)))
pickle.dump(kept, open("nested.pickle", "wb"), protocol=2)
"""


@pytest.fixture(scope="module")
def stored(tmp_path_factory, lacking):
    folder, root = tmp_path_factory.mktemp("release"), Path(__file__).parents[3]
    export = ["git", "archive", "--output", folder / "release.zip", RELEASE, "helpers"]
    if not shutil.which("git") or subprocess.run(export, cwd=root).returncode:
        lacking(f"commit {RELEASE} is not in this copy's history")
    shutil.unpack_archive(folder / "release.zip", folder)
    env = os.environ | {"PYTHONPATH": str(folder / "helpers")}
    subprocess.run([PYTHON, "-c", SCRIPT], cwd=folder, env=env, check=True)
    return folder


@pytest.mark.parametrize("key", MODELS)
def test_an_old_model_gives_the_answers_that_it_gave(stored, key, tmp_path):
    then, model = np.load(stored / f"{key}.npz"), ff.load_model(stored / f"{key}.pickle")
    (tmp_path / "again").write_bytes(pickle.dumps(model))
    for opened in (model, ff.load_model(tmp_path / "again")):
        np.testing.assert_array_equal(opened.predict(then["probes"]), then["people"])
        scores, tolerance = then["scores"], 1e-4 * np.abs(then["scores"]).max()
        np.testing.assert_allclose(opened.similarity(then["probes"]), scores, atol=tolerance)
    assert model.fit(then["probes"], then["people"]).score(then["probes"], then["people"]) > 0.8


def test_models_inside_other_objects_open_too(stored):
    kept = ff.load_model(stored / "nested.pickle")
    faces = kept["faces"]
    np.testing.assert_array_equal(kept["search"].predict(faces.images), kept["people"])
    assert kept["unfitted"].fit(faces).score(faces[:5]) == 1
    assert len(next(kept["protocol"].split(np.zeros(400)))[0]) == 80
    assert kept["spectrum"].terms.tolist() == [1, 1]


def test_todays_model_opens_unchanged(orl, tmp_path):
    model = ff.make_method("dct-kda").fit(orl[:60:2])
    (tmp_path / "model").write_bytes(pickle.dumps(model))
    opened = ff.load_model(tmp_path / "model")
    assert repr(opened) == repr(model) and opened.chosen_ == model.chosen_
    assert opened["kda"].width.choices == model["kda"].width.choices
    probes = orl.images[1:60:2] / 255
    np.testing.assert_array_equal(opened.similarity(probes), model.similarity(probes))


@pytest.mark.parametrize("content", [b"", b"path,label\n", pickle.dumps(ff.KDA())[:-9]])
def test_a_damaged_file_is_refused_by_name(tmp_path, content):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(ValueError, match="model is not a whole pickle"):
        ff.load_model(tmp_path / "model")
