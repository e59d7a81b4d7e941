"""Each named protocol trains and tests on the images that its paper says."""

from itertools import product

import numpy as np
import pytest
from PIL import Image
from sklearn.model_selection import cross_val_score

import freqface as ff
from freqface.evaluation.protocols import NAMED

B_SERIES = [f"b{letter}" for letter in "abcdefghijk"]


def generate(folder, names, size=None):
    rng = np.random.default_rng(0)
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        Image.fromarray(rng.integers(0, 256, (8, 8), np.uint8)).save(folder / name)
    return ff.load_faces(folder, size)


@pytest.fixture(scope="module")
def ar(tmp_path_factory):
    names = [f"{s}-{n:03}-{k}.bmp" for s, n, k in product("mw", range(1, 41), range(1, 27))]
    names.remove("m-001-26.bmp")
    names.remove("m-002-14.bmp")
    return generate(tmp_path_factory.mktemp("ar"), names)


@pytest.fixture(scope="module")
def feret(tmp_path_factory):
    names = [f"{n:05}{pose}010_960521.tif" for n, pose in product((1013, 1014, 1015), B_SERIES)]
    names += [f"{n:05}_930831_{p}.ppm" for n, p in product((1, 2, 3), ("fa", "fb", "ql", "qr"))]
    return generate(tmp_path_factory.mktemp("feret"), names[1:-1])


@pytest.fixture(scope="module")
def frav2d(tmp_path_factory):
    names = [f"{person}/{shot}.bmp" for person, shot in product("123", "ABCDEFGHIJK")]
    return generate(tmp_path_factory.mktemp("frav2d"), names)


def sides(name, faces, column):
    splits = NAMED[name](faces).split(faces.images, faces.labels)
    return [[set(faces.conditions[column].iloc[rows]) for rows in split] for split in splits]


@pytest.mark.parametrize("name", [*NAMED, "first:2", "random:2", "loo"])
def test_no_photo_is_on_both_sides(name, request):
    faces = request.getfixturevalue(name.split("-")[0] if name in NAMED else "cmu")
    photos = np.unique([hash(image.tobytes()) for image in faces.images], return_inverse=True)[1]
    splitter = ff.make_protocol(name, faces)
    splits = list(splitter.split(faces.images, faces.labels))
    assert len(splits) == splitter.get_n_splits(faces.images, faces.labels) > 0
    for train, test in splits:
        assert len(test) and not np.isin(photos[test], photos[train]).any()
        assert np.isin(faces.labels[test], faces.labels[train]).all()


@pytest.mark.parametrize(
    ("name", "trained"),
    [
        ("feret-first2", "ba be"),
        ("feret-first4", "ba be bf bc"),
        ("feret-first6", "ba be bf bc bh bd"),
        ("feret-pose2", "ba be"),
        ("feret-pose3", "ba be bf"),
    ],
)
def test_feret_follows_the_papers_order(feret, name, trained):
    train = set(trained.split())
    assert sides(name, feret, "pose") == [[train, set(B_SERIES) - train]]
    (split,) = NAMED[name](feret).split(feret.images)
    assert set(feret.labels[np.concatenate(split)]) == {"01014", "01015"}


def test_feret_rotation(feret):
    poses = ["fa", "fb", "ql", "qr"]
    assert sides("feret-rotation", feret, "pose") == [[set(poses) - {p}, {p}] for p in poses]


def test_ar(ar):
    day_one = set(range(1, 8))
    assert sides("ar-first8", ar, "shot") == [[day_one | {8}, set(range(9, 27))]]
    assert sides("ar-expression", ar, "shot") == [[day_one, {14, 15, 16, 17}]]
    assert sides("ar-lighting", ar, "shot") == [[day_one, {18, 19, 20}]]

    def people(name):
        return set(ar.labels[next(NAMED[name](ar).split(ar.images))[0]])

    assert set(ar.people) - people("ar-first2") == {"m-001", "m-002"}
    assert set(ar.people) - people("ar-lighting") == {"m-002", "m-039", "w-039", "m-040", "w-040"}


def test_sets_without_conditions_go_by_order(frav2d, orl):
    for name, faces, k in [("frav2d-first4", frav2d, 4), ("orl-first2", orl, 2)]:
        ours, plain = (
            next(s.split(faces.images, faces.labels)) for s in (NAMED[name](faces), ff.FirstK(k))
        )
        assert all(map(np.array_equal, ours, plain, strict=True))


def test_open_stand_ins(yaleb, cmu):
    assert sides("yaleb-lighting", yaleb, "subset") == [[{1}, {2, 3, 4, 5}]]
    assert sides("cmu-pose", cmu, "pose") == [[{"straight"}, {"left", "right", "up"}]]
    assert sides("cmu-expression", cmu, "expression") == [[{"neutral"}, {"happy", "sad", "angry"}]]
    assert sides("cmu-sunglasses", cmu, "eyes") == [[{"open"}, {"sunglasses"}]]


def test_results_break_down_and_agree_with_scikit_learn(feret):
    table = ff.evaluate("pixels", feret, "feret-rotation", by="pose")
    splitter = NAMED["feret-rotation"](feret)
    scores = cross_val_score(ff.make_method("pixels"), feret.images, feret.labels, cv=splitter)
    assert table["accuracy"].tolist() == scores.tolist()


@pytest.mark.parametrize("name", NAMED)
def test_a_set_that_does_not_suit_is_refused(name, orl):
    with pytest.raises(ValueError, match=r"needs .* orl has"):
        NAMED[name](orl[1:])


def test_missing_images_and_another_set_are_refused(feret, cmu):
    with pytest.raises(ValueError, match="every pose"):
        NAMED["feret-pose2"](feret[feret.conditions["pose"] != "bk"])
    with pytest.raises(ValueError, match="no person with both"):
        NAMED["cmu-pose"](feret)
    with pytest.raises(ValueError, match="624 images"):
        NAMED["cmu-pose"](cmu).split(cmu.images[:100])
