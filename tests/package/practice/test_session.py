"""The Python side of a page, and the live Playground's answers beside the estimators'."""

import json
import subprocess
import sys
from base64 import b64decode, b64encode

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import cdist

import freqface as ff
from freqface.practice.playground import _kernel_rows, parse_rings, trial
from freqface.practice.session import MAX_OUTPUTS, Session


@pytest.fixture(scope="module")
def faces_file(tmp_path_factory, orl):
    path = tmp_path_factory.mktemp("page") / "orl.npz"
    np.savez(path, images=orl.images, labels=orl.labels.astype(str))
    return str(path)


@pytest.fixture
def ask(faces_file):
    events = []
    session = Session(faces_file, lambda event: events.append(json.loads(event)))

    def answer(method="run", **arguments):
        events.clear()
        session.answer(json.dumps({"method": method, **arguments}))
        return list(events)

    return answer


def text(events):
    return "".join(event.get("text", "") for event in events)


def pixels(picture):
    shape = picture["height"], picture["width"], 4
    return np.frombuffer(b64decode(picture["rgba"]), np.uint8).reshape(shape)[..., 0]


def test_only_changed_cells_and_those_below_them_run_again(ask):
    def ran(*sources, **options):
        return [e["index"] for e in ask(sources=sources, **options) if e["kind"] == "cell"]

    assert ran("a = 1", "b = a", "b") == [0, 1, 2]
    assert ran("a = 1", "b = a", "b") == [2]
    assert ran("a = 1", "b = 2", "b") == [1, 2]
    assert ran("a = 1", "b = 2", "b", again=0) == [0, 1, 2]


def test_a_cell_starts_from_what_the_cells_above_it_left(ask):
    first = "x = np.zeros(1)\ndef doubled():\n    return 2 * x"
    for _ in range(2):
        assert text(ask(sources=[first, "x += 1\ny = 5\ndoubled()"])) == "array([2.])\n"
    assert "NameError" in text(ask(sources=[first, "y"]))


def test_an_error_shows_the_readers_lines_and_none_of_ours(ask):
    events = ask(sources=["def f():\n    return ff.dct_matrix(-1)", "x = 1\nf()", "print('never')"])
    lines = text(events).splitlines()
    assert lines[:4] == [
        "Line 2:",
        "    f()",
        "Line 2 of a cell above, in f:",
        "    return ff.dct_matrix(-1)",
    ]
    assert len(lines) == 5 and lines[4].startswith("ValueError")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\ny = (", "Line 2:\n    y = (\nSyntaxError"),
        ("x = 1\nreturn x", "Line 2:\n    return x\nSyntaxError"),
        ("raise SystemExit", "SystemExit"),
        ("import no_such_library", "only NumPy"),
        ("def f():\n    f()\nf()", "RecursionError"),
        ("from freqface.practice import draw\ndraw({'x': [1, 2]})", "the shape (2,)"),
    ],
)
def test_the_session_outlives_an_error(ask, source, message):
    assert message in text(ask(sources=[source]))
    assert text(ask(sources=["1 + 1"])) == "2\n"


def test_a_setting_out_of_its_limits_gets_only_the_message(ask):
    events = ask(sources=["N = 0", "1 / N"], settings=0, limits="ff.check_setting('N', N, [1])")
    assert text(events).startswith("N is 0, but")


@pytest.mark.parametrize("source", ["for i in range(10**5): print(i)", "print('x' * 10**7)"])
def test_a_flood_of_output_is_cut_short(ask, source):
    events = ask(sources=[source])
    assert len(events) <= MAX_OUTPUTS + 1 and text(events).endswith("too long to show.")
    assert len(text(events)) < 10**5


def test_a_picture_arrives_with_its_pixels(ask, orl):
    source = "from freqface.practice import *\ndraw({'a': orl()[0][7]})"
    (picture,) = ask(sources=[source])[-1]["pictures"]
    assert np.array_equal(pixels(picture), orl.images[7])


def test_it_needs_no_library_but_numpy():
    absent = ["scipy", "sklearn", "pandas", "PIL", "matplotlib", "IPython", "joblib"]
    code = f"import sys; sys.modules.update(dict.fromkeys({absent}))\n"
    subprocess.run([sys.executable, "-c", code + "import freqface.practice.session"], check=True)


def laplacian(X, Y):
    return np.exp(-cdist(X, Y, "cityblock") / 9000)


@pytest.mark.parametrize("rings", [[2, 3, 5, 6, 7, 11], [1, *range(4, 20), *range(60, 68)]])
@pytest.mark.parametrize(
    "setting",
    [
        {"kernel": "rbf", "width": 0.7, "ridge": 0.03},
        {"kernel": "poly", "degree": 3, "ridge": 1e-4},
        {"kernel": laplacian},
        {"kernel": "arccos", "degree": 1, "axes": 33},
        {"kernel": "linear", "axes": 12},
    ],
)
def test_the_playground_labels_each_face_as_the_estimators_do(setting, rings, orl):
    options = {k: v for k, v in setting.items() if k != "axes"}
    if "axes" in setting:
        band = ff.RingDCT(rings=rings)
        model = ff.make_method("keca", flatten=band, n_components=setting["axes"], **options)
    else:
        model = ff.make_method("dct-kda", rings=rings, dtype="float64", **options)
    train, test = next(ff.FirstK(3).split(orl.images, orl.labels))
    expected = model.fit(orl.images[train], orl.labels[train]).predict(orl.images[test])
    outcome = trial(rings, method="keca" if "axes" in setting else "kda", **setting)
    assert np.array_equal(outcome.named, expected)


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly", "arccos"])
@pytest.mark.parametrize("rings", [range(1, 113), range(101, 113)])
def test_many_rings_give_the_kernel_matrix_of_their_coefficients(rings, kernel, orl):
    X = ff.ring_features(orl.images[np.argsort(np.arange(400) % 10 >= 3, kind="stable")], rings)
    expected = ff.kernel_matrix(X, X[:120], kernel)
    gaps = np.abs(_kernel_rows(tuple(rings), kernel, 1, 2) - expected)
    assert gaps.max() < 1e-10 * np.abs(expected).max()


def test_a_move_sends_a_score_and_two_rows_of_pictures(ask):
    events = ask("play", settings={"rings": "1-4", "kernel": "linear"}, source="")
    assert [event["kind"] for event in events] == ["score", "pictures", "pictures"]


@pytest.mark.parametrize("typed", ["1-3, 7", "7 3-1", " 1 to 3; 7, ", "1 – 2,2,3,7"])
def test_rings_may_be_typed_in_several_ways(typed):
    assert parse_rings(typed) == [1, 2, 3, 7]


@pytest.mark.parametrize(
    ("change", "body", "message"),
    [
        ({"rings": ""}, "", "Give rings from 1 to 112"),
        ({"rings": "1-113"}, "", "Give rings from 1 to 112"),
        ({"rings": "1.5"}, "", "Give rings from 1 to 112"),
        ({"width": None}, "", "Type a number"),
        ({"width": -1}, "", "width"),
        ({"kernel": "arccos", "degree": 3}, "", "degree"),
        ({"kernel": "typed"}, "X @ Y", "Line 2, in my_kernel"),
        ({"kernel": "typed"}, "X", "shape"),
        ({"kernel": "typed"}, "-X @ Y.T", "negative eigenvalue"),
        ({"kernel": "typed"}, "X @ np.sqrt(abs(Y.T))", "differs from k(y, x)"),
    ],
)
def test_a_bad_setting_gets_a_message_and_no_score(ask, change, body, message):
    settings = {"rings": "1-4", "kernel": "rbf"} | change
    (event,) = ask("play", settings=settings, source=f"def my_kernel(X, Y):\n    return {body}")
    assert event["kind"] == "error" and message in event["text"]


def test_a_photo_turns_grey_as_the_loaders_turn_it(ask):
    photo = np.random.default_rng(0).integers(256, size=(112, 92, 4), dtype=np.uint8)
    (event,) = ask("photo", rings="1-9", rgba=b64encode(photo.tobytes()).decode())
    grey = np.asarray(Image.fromarray(photo).convert("L"), float)
    shown, rebuilt = (pixels(picture) for picture in event["pictures"])
    assert np.abs(shown - grey).max() <= 1
    assert np.abs(rebuilt - ff.reconstruct(grey, range(1, 10))).max() <= 1
