"""The local DCT features, and the sliding KDA on them."""

import pickle

import numpy as np
import pytest
import scipy.fft
from scipy import ndimage
from scipy.linalg import subspace_angles
from sklearn.base import clone
from sklearn.feature_selection import f_classif
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV

import freqface as ff
from freqface.local.patches import random_directions, tone_features
from freqface.local.search import VIEWS, face_fits, warp
from freqface.local.templates import (
    cell_weights,
    fit_templates,
    held_out_hits,
    sliding_scores,
    split_into_groups,
)
from freqface.simulate import cover, relight, shift, shrink, tilt
from freqface.synthetic import make_people

pytestmark = pytest.mark.filterwarnings("error")


def method(**params):
    return ff.make_method("local-dct-kda", **params)


@pytest.fixture(scope="module")
def split(orl):
    """Two training images and two probes of each of ten people."""
    shot = np.arange(100) % 10
    X, y, train, test = orl.images[:100], orl.labels[:100], shot < 2, shot > 7
    return X[train], y[train], X[test], y[test]


@pytest.fixture(scope="module")
def fitted(split):
    return method().fit(*split[:2])


def test_a_spectrum_is_the_weighted_dct_of_its_patch():
    image = np.random.default_rng(0).normal(size=(20, 17))
    u, v = np.indices((5, 5))
    weighted = scipy.fft.dctn(image[3:12, 6:15], norm="ortho")[:5, :5] * (u**2 + v**2) ** 0.75
    expected = weighted.ravel()[1:] / np.sqrt(np.sum(weighted**2) + 1)
    np.testing.assert_allclose(ff.patch_spectra(image)[:, 7, 10], expected, atol=1e-5)


@pytest.mark.parametrize("signed", [False, True])
def test_a_feature_is_the_root_of_a_gaussian_mean(signed):
    spectra = ff.patch_spectra(np.random.default_rng(0).normal(size=(20, 20)))
    directions = random_directions(50)
    products = np.einsum("md,dxy->xym", directions, spectra)
    answers = np.maximum((products if signed else abs(products)) - 0.4, 0)
    x, y = np.indices((20, 20))
    window = np.exp(-((x - 7) ** 2 + (y - 12) ** 2) / (2 * 2.5**2))  # cell (1, 2) of 4 × 4
    expected = np.sqrt(np.tensordot(window / window.sum(), answers, 2))
    found = ff.cell_features(spectra, directions, cells=4, signed=signed)[1, 2]
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_still_templates_are_ridge_regression_and_span_kda(split):
    X, y, probes, _ = split
    off = dict.fromkeys(["mirror", "shadows", "whiten", "search", "weigh_cells"], False)
    model = method(**off, reach=0, rigid=0, tone=0, ridge=0.01, patch=9, faint=1).fit(X, y)

    def features(images):
        spectra = map(ff.patch_spectra, model[:-1].transform(images))
        rows = [ff.cell_features(s, model[-1].directions_).ravel() for s in spectra]
        return np.array(rows, float)

    F, P = features(X), features(probes)
    kda = ff.KDA(kernel="linear", ridge=0.01).fit(F, y)
    ridge = Ridge(alpha=kda.ridge_).fit(F, (y[:, None] == model.classes_) * 1.0)
    scores = model.similarity(probes)
    np.testing.assert_allclose(scores + 0.1, ridge.predict(P), atol=1e-4)
    assert subspace_angles(scores[:, 1:], kda.transform(P)).max() < 1e-3


def test_whitened_templates_are_ridge_regression_under_the_cells_inverse_covariance():
    rng = np.random.default_rng(0)
    maps, probes = rng.normal(size=(2, 12, 3, 2, 4)) @ rng.normal(size=(4, 4))
    codes, mean = np.arange(12) % 3, maps.mean(axis=0)
    S = np.cov((maps - mean).reshape(-1, 4).T, bias=True)
    root = np.linalg.cholesky(np.linalg.inv(S + 0.1 * S.trace() / 4 * np.eye(4)))
    F, P = (((X - mean) @ root).reshape(12, -1) for X in (maps, probes))
    expected = Ridge(alpha=0.01 * np.sum(F**2) / 12).fit(F, np.eye(3)[codes]).predict(P)
    templates, _ = fit_templates(maps, codes, ridge=0.01)
    np.testing.assert_allclose(templates.scores(probes) + 1 / 3, expected, atol=1e-9)


def test_rigid_templates_tell_a_picture_from_its_negative():
    image = np.random.default_rng(0).normal(size=(40, 40))
    X = np.stack([image, -image])
    sliding, both = (
        ff.LocalKDA(rigid=r, tone=0, search=False).fit(X, [0, 1]).similarity(X) for r in (0, 0.7)
    )
    np.testing.assert_allclose(sliding[0], sliding[1], atol=1e-5)
    assert (both.diagonal() > both[::-1].diagonal() + 0.1).all()


def test_sliding_finds_a_template_within_reach_and_no_further():
    template = np.zeros((1, 7, 7, 2))
    template[0, 3, 3] = 3, 4
    for down in range(-3, 4):
        for across in range(-3, 4):
            score = sliding_scores(np.roll(template, (down, across), (1, 2)), template, 2)
            assert score.max() == (25 if max(abs(down), abs(across)) <= 2 else 0)


@pytest.mark.parametrize(
    "change",
    [
        lambda X: shift(X, 12),
        lambda X: relight(X, 70),
        lambda X: cover(X, 0.35, 0.55),
        lambda X: tilt(X, 25),
        lambda X: shrink(X, 0.75),
    ],
    ids=["shifted", "relit", "covered", "tilted", "shrunk"],
)
def test_changed_probes_are_still_named(split, fitted, change):
    assert fitted.score(change(split[2]), split[3]) >= 0.9


@pytest.mark.parametrize(("protocol", "least"), [("first:2", 0.95), ("first:5", 0.995)])
def test_orl(orl, protocol, least):
    assert ff.evaluate("local-dct-kda", orl, protocol).accuracy.item() >= least


def test_hard_light(yaleb):
    subset = yaleb.conditions["subset"].to_numpy()
    model = method().fit(yaleb.images[subset == 1], yaleb.labels[subset == 1])
    for hard in (4, 5):
        assert model.score(yaleb.images[subset == hard], yaleb.labels[subset == hard]) >= 0.95


def test_a_probe_is_scored_alike_in_any_batch(split, fitted):
    alone = np.vstack([fitted.similarity(probe[None]) for probe in split[2]])
    together = fitted.similarity(np.tile(split[2], (4, 1, 1)))
    np.testing.assert_allclose(together, np.tile(alone, (4, 1)), atol=1e-5)


@pytest.mark.parametrize(
    "convert",
    [lambda X: X / 255, lambda X: X.astype(np.uint16) * 257, np.float32, np.ndarray.tolist],
)
def test_the_scale_and_type_of_pixels_do_not_matter(split, fitted, convert):
    X, y, probes, _ = split
    scores = method().fit(convert(X), y).similarity(convert(probes))
    np.testing.assert_allclose(scores, fitted.similarity(probes), atol=1e-3)


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (13, 7), (1, 400), (9000, 1)])
@pytest.mark.parametrize("labels", [[0, 1], [0, 0, 1, 2]])
def test_odd_images_and_few_of_them(shape, labels):
    X = np.random.default_rng(0).integers(256, size=(len(labels), *shape), dtype=np.uint8)
    X.flags.writeable = False
    model = method().fit(X, labels)
    assert np.isfinite(model.similarity(np.stack([X[0], 0 * X[0], 0 * X[0] + 255]))).all()
    if min(shape) > 1:
        assert model.predict(X).tolist() == labels


@pytest.mark.parametrize("shadows", [False, True])
@pytest.mark.parametrize("level", [0, 128])
def test_constant_training_images(level, shadows):
    X = np.full((2, 16, 16), level)
    assert np.isfinite(method(shadows=shadows).fit(X, [0, 1]).similarity(X)).all()


def test_clone_pickle_and_grid_search(split, fitted):
    X, y, probes, _ = split
    for copy in (clone(fitted).fit(X, y), pickle.loads(pickle.dumps(fitted))):
        np.testing.assert_allclose(copy.similarity(probes), fitted.similarity(probes), atol=1e-5)
    search = GridSearchCV(method(), {"side": [2, 48]}, cv=2, error_score="raise").fit(X, y)
    assert search.best_params_ == {"side": 48}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("side", 0),
        ("cells", 0),
        ("reach", -1),
        ("threshold", 1),
        ("emphasis", 99),
        ("mirror", "no"),
        ("search", "no"),
        ("patch", 3),
        ("faint", 0),
        ("tone", -1),
    ],
)
def test_a_bad_parameter_is_refused_by_name(split, name, value):
    with pytest.raises(ValueError, match=name):
        method(**{name: value}).fit(*split[:2])


def test_bad_images_are_refused(split, fitted):
    with pytest.raises(ValueError, match="112x92"):
        fitted.predict(split[2][:, :50])
    with pytest.raises(ValueError, match="NaN"):
        fitted.predict(split[2] * np.nan)


def test_a_stack_is_described_as_its_images_are():
    images = np.random.default_rng(0).normal(size=(3, 20, 17))
    directions = random_directions(40)
    alone = [ff.cell_features(ff.patch_spectra(x, patch=6), directions) for x in images]
    together = ff.cell_features(ff.patch_spectra(images, patch=6), directions)
    np.testing.assert_allclose(together, alone, atol=1e-4)


def test_tones_ignore_gain_and_follow_a_negative():
    photo = np.random.default_rng(0).uniform(1, 254, (30, 24))
    tones = tone_features(np.log(photo))
    np.testing.assert_allclose(tone_features(np.log(3 * photo)), tones, atol=1e-4)
    np.testing.assert_allclose(tone_features(np.log(255 - photo)), tones[..., ::-1], atol=1e-3)


@pytest.mark.parametrize(("degrees", "zoom"), VIEWS[::3])
def test_warp_agrees_with_scipy(degrees, zoom):
    image = np.random.default_rng(0).normal(size=(21, 16))
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    M, centre = np.array([[cos, -sin], [sin, cos]]) / zoom, np.array([10, 7.5])
    expected = ndimage.affine_transform(image, M, centre - M @ centre, order=1, mode="nearest")
    np.testing.assert_allclose(warp(image, np.array([[degrees, zoom]]))[0], expected, atol=1e-4)


@pytest.mark.parametrize("degrees", [-24, 0, 24])
def test_the_mean_face_finds_a_tilt(split, fitted, degrees):
    images = fitted[:-1].transform(tilt(split[2], degrees))
    best = [face_fits(x, fitted[-1].face_, VIEWS, 2).max(axis=(1, 2)).argmax() for x in images]
    assert np.median(VIEWS[best, 0]) == degrees


def test_cell_weights_follow_the_analysis_of_variance():
    rng = np.random.default_rng(0)
    codes = np.repeat(np.arange(4), [3, 5, 6, 9])
    maps = rng.normal(size=(23, 1, 3, 1)) + codes.reshape(-1, 1, 1, 1) * [[1], [1.5], [2]]
    expected = (f_classif(maps.reshape(23, 3), codes)[0] - 1) ** 0.75
    found = cell_weights(maps - maps.mean(axis=0), codes)[0]
    np.testing.assert_allclose(found, expected / expected.mean(), rtol=0.01)


def test_held_out_hits_equal_fits_without_the_photo_and_its_copy():
    rng = np.random.default_rng(0)
    codes = np.r_[np.arange(30) % 5, 5]  # the last person has one photo
    photos = rng.normal(size=(6, 12))[codes] + 1.5 * rng.normal(size=(31, 12))
    X, T = np.r_[photos, photos + 0.3 * rng.normal(size=photos.shape)], np.eye(6)[[*codes] * 2]
    expected = []
    for i in range(30):
        kept = np.arange(62) % 31 != i
        expected.append(Ridge(alpha=2).fit(X[kept], T[kept]).predict(X[[i]]).argmax() == codes[i])
    P = np.eye(62) - 1 / 62
    G = np.linalg.solve(P @ X @ X.T @ P + 2 * np.eye(62), P)
    assert 0 < sum(expected) < 30
    assert held_out_hits(G, codes).tolist() == expected


def test_a_mirror_image_scores_alike_on_the_symmetric_templates(split):
    X, y, probes, _ = split
    model = method(rigid=0, search=False).fit(X, y)
    mirrored = model.similarity(probes[:, :, ::-1])
    np.testing.assert_allclose(mirrored, model.similarity(probes), atol=1e-3)


def test_templates_that_fail_on_held_out_photos_lose_their_say():
    X, y = make_people(40, 6)
    model = method().fit(X[:200], y[:200])
    assert model[-1].trust_["sliding"] < 0.8 * model[-1].trust_["rigid"]
    assert model.score(X[200:], y[200:]) >= 0.9


@pytest.mark.parametrize("counts", [[3] * 200, [400, 1, 1], [1] * 350, [2, 2]])
def test_groups_hold_each_photo_once_and_keep_small_families_whole(counts):
    codes = np.random.default_rng(0).permutation(np.repeat(np.arange(len(counts)), counts))
    groups = split_into_groups(codes, 100)
    assert sorted(np.concatenate(groups)) == list(range(len(codes)))
    assert max(map(len, groups)) <= 150
    homes = np.bincount(np.concatenate([np.unique(codes[group]) for group in groups]))
    assert (homes[np.array(counts) <= 50] == 1).all()


def test_people_fitted_in_separate_groups_are_still_told_apart(split, monkeypatch):
    monkeypatch.setattr("freqface.local.classifier.GROUP_PHOTOS", 10)
    assert method().fit(*split[:2]).score(*split[2:]) >= 0.9


def test_strangers_score_below_known_people(orl, split, fitted):
    known, strangers = (fitted.similarity(X).max(axis=1) for X in (split[2], orl.images[100::10]))
    assert (known[:, None] > strangers).mean() > 0.95


def test_warping_8_bit_pixels_does_not_wrap(orl):
    photo, views = orl.images[20], np.array([[12, 1.15]])
    np.testing.assert_array_equal(ff.warp(photo, views), ff.warp(photo.astype(float), views))


def test_a_step_gives_every_third_spectrum():
    images = np.random.default_rng(0).normal(size=(2, 20, 17))
    whole = ff.patch_spectra(images)
    np.testing.assert_allclose(ff.patch_spectra(images, step=3), whole[..., ::3, ::3], atol=1e-5)
