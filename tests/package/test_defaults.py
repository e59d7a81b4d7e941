"""Default settings give a right answer on problems that they were not picked on."""

import numpy as np
import pytest
import sklearn
from skimage.transform import resize
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

import freqface as ff
from freqface.synthetic import make_people

every_method = pytest.mark.parametrize("name", ff.METHODS)


def accuracy(name, faces, protocol, **params):
    return ff.evaluate(ff.make_method(name, **params), faces, protocol).accuracy.item()


@pytest.fixture(scope="module")
def few(orl):
    faces = orl[:60].resized((56, 46))
    return faces[::2], faces[1::2]


@pytest.fixture(scope="module")
def small_yale(yaleb):
    return yaleb.resized((96, 84))


def test_dct_kda_on_orl(orl):
    assert accuracy("dct-kda", orl, "first:2") >= 0.89
    assert accuracy("dct-kda", orl, "first:5") >= 0.95


def test_dct_kda_on_many_unposed_people(lfw):
    assert accuracy("dct-kda", lfw, "first:5") >= 0.44


def test_dct_kda_on_two_random_lights(small_yale):
    assert accuracy("dct-kda", small_yale, "random:2") >= 0.42


@pytest.mark.parametrize("name", ["dct-kda", "dct-lda", "dct"])
def test_chosen_settings_keep_up_with_middling_ones(name, small_yale, lfw, orl):
    problems = [
        (small_yale[::3], ff.RandomK(2, 2)),
        (small_yale[:192], ff.RandomK(2, 5)),
        (lfw[:1000], "first:2"),
        (ff.Faces(*make_people(150, 4)), "first:2"),
        (orl[:20], ff.RandomK(2, 5)),
        (orl.resized((16, 16)), "first:2"),
    ]
    for faces, protocol in problems:
        assert accuracy(name, faces, protocol) > accuracy(name, faces, protocol, n_rings=12) - 0.04


def test_rounding_does_not_choose_among_tied_settings(orl):
    two = orl[[0, 1, 2, 10, 11, 12]]  # with two people, many settings make no held-out mistake
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(6), (8, 1)), axis=1)
    choices = [ff.make_method("dct-kda").fit(two[order]).chosen_ for order in orders]
    assert choices == 8 * [{"n_rings": 10, "width": 1, "ridge": 0.001}]


@pytest.mark.parametrize("side", [8, 16, 32, 48])
def test_entropy_keca_keeps_up_with_keca_on_tiny_images(orl, side):
    tiny = orl.resized((side, side))
    assert accuracy("entropy-keca", tiny, "first:5") > accuracy("keca", tiny, "first:5") - 0.04


@pytest.mark.parametrize(("side", "least"), [(8, 0.3), (12, 0.5), (32, 0.9)])
def test_log_dct_keeps_enough_frequencies_of_tiny_images(small_yale, side, least):
    assert accuracy("log-dct", small_yale.resized((side, side)), "yaleb-lighting") > least


def test_what_the_user_sets_stays_as_set(small_yale):
    train, _ = ff.split(small_yale, ff.RandomK(2, 1))
    model = ff.make_method("dct-kda")
    before = repr(model)
    assert model.fit(train).chosen_ == {"n_rings": 30, "width": 4, "ridge": 0.001}
    assert repr(model) == before and clone(model).fit(train).chosen_ == model.chosen_
    assert model["dct"].errors_.argmin() + 1 == model["dct"].n_rings_ == 30
    fixed = ff.make_method("dct-kda", **model.chosen_).fit(train)
    np.testing.assert_array_equal(model.similarity(train), fixed.similarity(train))

    def width(**params):
        kernel = ff.make_method("dct-kda", **params).fit(train)["kda"].kernel_map_
        return (kernel.variance / kernel.scale) ** 0.5

    given = [{"width": 1}, {"kda__width": 1}, {"n_rings": 30}, {"rings": [5, 30]}, {"n_best": 9}]
    assert [width(**params) for params in [{}, *given]] == pytest.approx([4, 1, 1, 1, 1, 1])
    assert set(ff.make_method("dct-kda", ridge=0.5).fit(train).chosen_) == {"n_rings", "width"}


@pytest.mark.parametrize("rings", [{}, {"n_best": 4}])
@pytest.mark.parametrize("kernel", ["linear", "arccos"])
def test_a_bare_name_and_the_classifiers_own_agree(orl, kernel, rings):
    bare, nested = (
        ff.make_method("dct-kda", **{name: kernel}, **rings).fit(orl[::2])
        for name in ("kernel", "kda__kernel")
    )
    np.testing.assert_array_equal(bare.similarity(orl[1::2]), nested.similarity(orl[1::2]))


@pytest.mark.parametrize(
    ("name", "given", "unrelated"),
    [
        ("dct", {}, {"width": 0.3, "kernel": "poly", "ridge": 5}),
        ("dct-lda", {"n_rings": 5, "ridge": 0}, {"n_landmarks": 10, "random_state": 4}),
        ("dct-lda", {}, {"width": 0.3, "degree": 5, "n_landmarks": 10}),
        ("dct-kda", {}, {"degree": 5, "n_landmarks": 10, "random_state": 4}),
        ("keca", {"kernel": "linear"}, {"n_landmarks": 10, "width": 3}),
    ],
)
def test_an_unrelated_parameter_changes_nothing(few, name, given, unrelated):
    plain, other = (ff.make_method(name, **given, **more).fit(few[0]) for more in ({}, unrelated))
    np.testing.assert_array_equal(plain.similarity(few[1]), other.similarity(few[1]))


@every_method
def test_probes_on_another_scale_get_the_same_answers(few, name):
    train, test = few
    scales = {
        "uint8": lambda X: X,
        "fractions": lambda X: resize(X, X.shape),
        "uint16": lambda X: X.astype(np.uint16) * 257,
        "floats": lambda X: X.astype(np.float32),
    }
    for trained in ("uint8", "fractions"):
        model = ff.make_method(name).fit(scales[trained](train.images), train.labels)
        expected = model.predict(scales[trained](test.images))
        for convert in scales.values():
            np.testing.assert_array_equal(model.predict(convert(test.images)), expected)


def test_a_readers_own_pipeline_converts_its_probes_too(few):
    train, test = few
    model = make_pipeline(ff.RingDCT(8), ff.KDA(), ff.NearestNeighbor())
    model.fit(train.images, train.labels)
    np.testing.assert_array_equal(model.predict(test.images / 255), model.predict(test.images))


@pytest.mark.parametrize("white", [255.0, np.uint16(65535)])
def test_a_dark_probe_is_not_taken_for_another_scale(white):
    bright, dark = (np.full((1, 2, 2), level, type(white)) for level in (white, 20))
    assert ff.Flatten().fit(bright).transform(dark).max() == 20


@every_method
def test_a_face_set_and_pandas_output_change_no_answer(few, name):
    train, test = few
    expected = ff.make_method(name).fit(train.images, train.labels).similarity(test.images)
    with sklearn.config_context(transform_output="pandas"):
        model = ff.make_method(name).fit(train)
        np.testing.assert_allclose(model.similarity(test), expected, rtol=1e-4, atol=1e-5)
        assert model.score(test) == np.mean(model.classes_[expected.argmax(axis=1)] == test.labels)


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_a_matrix_is_an_array():
    X, y = np.random.default_rng(0).normal(size=(12, 3)), np.arange(12) % 3
    for step in (ff.KDA(), ff.KDA(kernel="linear"), ff.KECA()):
        found = step.fit(np.matrix(X), np.matrix(y).A1).transform(np.matrix(X))
        np.testing.assert_array_equal(found, step.fit(X, y).transform(X))
    for match in (ff.NearestNeighbor(), ff.NearestMean()):
        found = match.fit(np.matrix(X), y).predict(np.matrix(X))
        np.testing.assert_array_equal(found, match.fit(X, y).predict(X))
    for function in (ff.dct2, ff.kernel_matrix, ff.arccos_kernel):
        np.testing.assert_array_equal(function(np.matrix(X)), function(X))


@pytest.mark.parametrize(("parent", "params"), [(ff.Flatten, {}), (ff.RingDCT, {"n_rings": 3})])
def test_a_readers_subclass_is_fitted_on_the_training_images_alone(few, parent, params):
    seen = []

    class Learner(parent):
        def fit(self, X, y=None):
            seen.append(len(X))
            return super().fit(X, y)

    ff.evaluate(make_pipeline(Learner(**params), ff.NearestNeighbor()), few[0], ff.RandomK(2, 3))
    assert seen == [12, 12, 12] and not parent(**params).learns
