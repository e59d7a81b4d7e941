"""The Faces container and the built-in set."""

import io
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from freqface.data import Faces, find_copies, load_faces, looks_uncropped
from freqface.data.sets import orl as orl_module


def test_orl_equals_the_undamaged_original(orl, archive):
    names = [f"att_faces/s{person}/{shot}.pgm" for person in range(1, 41) for shot in range(1, 11)]
    with zipfile.ZipFile(archive("att_faces.zip")) as zipped:
        original = [np.asarray(Image.open(io.BytesIO(zipped.read(name)))) for name in names]
    assert np.array_equal(orl.images, original)
    assert orl.images.dtype == np.uint8
    assert orl.labels.tolist() == load_faces(archive("att_faces.zip")).labels.tolist()


def test_orl_is_refused_if_the_erratum_is_not_applied(monkeypatch):
    monkeypatch.setattr(orl_module, "restore", lambda data, erratum: data)
    with pytest.raises(ValueError, match="reinstall"):
        load_faces("orl")


@pytest.mark.parametrize("index", [[3, 1], slice(3, 0, -2), np.array([3, 1])])
def test_subsets_keep_their_conditions(index):
    faces = Faces(np.arange(4).reshape(4, 1, 1), list("aabb"), pd.DataFrame({"day": [1, 2, 3, 4]}))
    part = faces[index]
    assert (part.images.ravel().tolist(), part.people.tolist()) == ([3, 1], ["b", "a"])
    assert part.conditions["day"].to_dict() == {0: 4, 1: 2}
    assert len(faces[faces.labels == "a"]) == 2


def test_resizing_averages_and_takes_height_first(orl):
    stripes = Faces(np.tile([0.0, 1.0], (1, 30, 30)), ["a"]).resized((10, 20))
    assert stripes.images.shape == (1, 10, 20)
    assert np.allclose(stripes.images, 0.5, atol=0.1)
    assert load_faces("orl", (56, 46)).digest == orl.resized((56, 46)).digest != orl.digest


@pytest.mark.parametrize(
    "arguments",
    [
        (np.zeros((2, 16)), [1, 2]),
        (np.zeros((2, 4, 4, 3)), [1, 2]),
        (np.zeros((2, 4, 4)), [1]),
        (np.zeros((2, 4, 4)), [1, 2], {"day": [1]}),
    ],
)
def test_parts_that_do_not_fit_are_refused(arguments):
    with pytest.raises(ValueError, match="images"):
        Faces(*arguments)


@pytest.mark.parametrize("size", [56, "56x46", (0, 5), (5.5, 5), (5, 5, 3), (10**5, 10**5)])
def test_bad_sizes_are_refused(size):
    with pytest.raises(ValueError, match="height, width"):
        load_faces("orl", size)


@pytest.mark.parametrize("source", ["orll", ""])
def test_an_unknown_source_lists_the_choices(source):
    with pytest.raises(FileNotFoundError, match="orl, yaleb, cmu, or the path"):
        load_faces(source)


def test_paths_follow_their_images(orl):
    assert orl[[11, 0]].resized((8, 8)).paths.tolist() == ["s2/2.pgm", "s1/1.pgm"]


def test_a_set_pickled_without_paths_opens(orl):
    faces = orl[:3]
    del faces.__dict__["paths"]
    opened = pickle.loads(pickle.dumps(faces))[1:].resized((8, 8))
    assert (len(opened), opened.paths, opened.training) == (2, None, None)


def test_resizing_keeps_to_the_memory_limit(orl):
    many = Faces(np.zeros((3000, 1, 1), np.uint8), np.arange(3000))
    with pytest.raises(ValueError, match="over 8 GB"):
        many.resized((2048, 2048))


@pytest.mark.parametrize("scale", [np.uint8(1), 1 / 255])
def test_copies_in_a_hand_built_set_are_listed(orl, scale):
    copies = find_copies(Faces(np.tile(orl.images, (2, 1, 1)) * scale, np.tile(orl.labels, 2)))
    assert copies["image"].tolist() == list(range(400, 800))
    assert copies["original"].tolist() == list(range(400))


def test_small_copies_are_found_after_enlarging(orl):
    blurred = orl.resized((32, 32)).resized((112, 92)).images
    copies = find_copies(Faces(np.vstack([orl.images, blurred]), np.tile(orl.labels, 2)))
    assert (copies["image"] - copies["original"]).tolist() == [400] * 400


def test_published_sets_hold_no_copies_and_count_as_cropped(orl, yaleb, cmu):
    assert find_copies(cmu).empty
    assert not looks_uncropped(cmu)
    for faces in (orl, yaleb[::4]):
        unnamed = Faces(faces.images, faces.labels)
        assert find_copies(unnamed).empty
        assert not looks_uncropped(unnamed)


@pytest.mark.parametrize("size", [(320, 320), (56, 46)])
def test_whole_photos_look_uncropped(archive, size):
    assert looks_uncropped(load_faces(archive("london_sample.zip"), size))


@pytest.mark.parametrize("name", ["ar", "cmu", "feret", "yaleb"])
def test_a_set_that_only_has_a_published_name_is_screened(orl, name):
    few = orl[::20]
    on_a_wall = np.pad(few.images, ((0, 0), (60, 60), (60, 60)))
    assert looks_uncropped(Faces(on_a_wall, few.labels, name=name))
    blurred = few.resized((32, 32)).resized((112, 92)).images
    twice = Faces(np.vstack([few.images, blurred]), np.tile(few.labels, 2), name=name)
    assert len(find_copies(twice)) == 20


def test_a_far_face_looks_uncropped(orl):
    far = np.pad(orl[::20].resized((56, 46)).images, ((0, 0), (60, 124), (200, 74)), "edge")
    assert looks_uncropped(Faces(far, range(20)))
