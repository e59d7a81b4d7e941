"""Naming the faces in photos: the class, its threshold and the command."""

import io
import pickle
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import ExifTags, Image

import freqface as ff
from freqface.cli import main
from freqface.data import crop_face
from freqface.identification.background import background_for
from freqface.identification.framing import faces_in
from freqface.identification.threshold import leads

NAMES = {"=ann": 30, "bob": 50, "chloé": 120}  # and where each one's photos start in ORL
STRANGER = 250


def scene(*faces):
    return np.hstack([np.pad(face, 50, constant_values=60) for face in faces])


def save(path, image, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image).save(path, **options)
    return str(path)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def place(faces):
    return pd.Series(faces.labels).groupby(faces.labels).cumcount().to_numpy()


@pytest.fixture(scope="module")
def known(tmp_path_factory, orl):
    """Each person has a small snapshot, an enlarged crop, and a crop as the cropper makes it."""
    folder = tmp_path_factory.mktemp("known")
    for name, start in NAMES.items():
        snapshot, large, cropped = orl.images[start : start + 3]
        save(folder / name / "1.jpg", scene(snapshot))
        save(folder / name / "2.png", large.repeat(5, axis=0).repeat(5, axis=1))
        save(folder / name / "3.png", crop_face(scene(cropped)))
    return folder


@pytest.fixture(scope="module")
def identifier(known):
    return ff.Identifier().fit(known)


@pytest.fixture
def party(tmp_path, orl):
    return save(tmp_path / "party.png", scene(*orl.images[[55, STRANGER, 37]]))


def run(capsys, *words):
    status = main(["identify", *map(str, words)])
    out, err = capsys.readouterr()
    return status, out, err.splitlines()


def test_every_face_is_named_or_unknown(identifier, party):
    faces = identifier.identify(party)
    assert faces["person"].tolist() == ["bob", "", "=ann"]
    assert ((faces["score"] > identifier.threshold_) == (faces["person"] != "")).all()
    centres = 96 + 192 * np.arange(3)
    assert np.abs((faces["left"] + faces["right"]) / 2 - centres).max() < 15
    assert (faces["runner_up_1"] != faces["person"]).all()
    assert faces["runner_up_1_score"][1] == faces["score"][1]  # a stranger's best candidate


def test_a_pickle_gives_the_same_answers(identifier, party):
    data = pickle.dumps(identifier)
    pd.testing.assert_frame_equal(pickle.loads(data).identify(party), identifier.identify(party))


def test_cropping_goes_by_content_and_not_by_size(orl):
    face = orl.images[30]
    snapshot = np.asarray(Image.fromarray(scene(face)).resize((92, 112)))
    (found,) = faces_in(snapshot)
    assert found.square.side < 60
    (found,) = faces_in(face.repeat(6, axis=0).repeat(6, axis=1))
    assert np.abs(found.crop - face.astype(int)).mean() < 3


def test_clutter_is_no_crop():
    from skimage import data

    for image in data.brick(), data.moon(), data.grass(), np.zeros((112, 92), np.uint8):
        assert faces_in(image) == []


def test_a_figure_on_a_plain_wall_is_no_crop(archive):
    for photo in ff.load_faces(archive("lfw_loose.zip")).images[::20]:
        inverted = photo[::-1]  # the detector finds no face to overrule the fit
        for figure in (photo, inverted):
            picture = np.pad(figure, [(85, 85), (45, 45)], constant_values=140)
            assert all(face.square.side < len(picture) for face in faces_in(picture))


def test_tight_crops_are_known_and_match_whole_photos(orl, party):
    some = orl[np.isin(orl.labels, ["s4", "s6", "s13"]) & (place(orl) < 5)]
    faces = ff.load_known(ff.Faces(some.images[:, 38:102, 18:74], some.labels))
    assert len(faces) >= 14 and faces.conditions["tight"].all()
    assert ff.Identifier().fit_crops(faces).identify(party)["person"].tolist() == ["s6", "", "s4"]


def test_a_lead_is_over_the_other_known_people_and_the_best_rival():
    scores = np.random.default_rng(0).normal(size=(20, 7))
    for j in range(4):
        others = np.delete(scores, j, axis=1)
        expected = scores[:, j] - others[:, :3].mean(axis=1) / 2 - others.max(axis=1) / 2
        assert np.allclose(leads(scores, 4)[:, j], expected)


def test_known_people_leave_the_background_even_if_cropped_again(orl):
    later = orl[np.isin(orl.labels, orl.people[:8]) & (place(orl) > 6)]
    crops = np.array([crop_face(scene(image)) for image in later.images])
    _, people = background_for("orl", crops, np.arange(8).repeat(3), tight=False)
    assert set(people) == set(range(8, 40))
    with pytest.raises(ValueError, match="10 or more people"):
        ff.Identifier(background=orl[:20]).fit_crops(later)


def rates(faces, people, n_strangers, background="orl"):
    """The number of later photos that are named, and the share of strangers that get in."""
    known, early = np.isin(faces.labels, people), place(faces) < 5
    identifier = ff.Identifier(0.05, background=background).fit_crops(faces[known & early])
    later = faces[known & ~early]
    strangers = np.random.default_rng(0).permutation(faces.images[~known])[:n_strangers]
    named = np.sum(identifier.predict(later.images) == later.labels)
    return named, np.mean(identifier.predict(strangers) != "")


@pytest.fixture(scope="module")
def loose(archive):
    with pytest.warns(UserWarning):
        return ff.load_known(archive("lfw_loose.zip"))


def test_twelve_people_in_unposed_photos(loose):
    named, let_in = rates(loose, loose.people[:12], 280)
    assert named >= 0.7 * 60  # of all their other photos, whether a face was found or not
    assert let_in <= 0.1


@pytest.mark.parametrize("name", ["loose", "orl", "yaleb"])
def test_two_known_people_let_few_strangers_in(name, request):
    faces = request.getfixturevalue(name)
    if name == "yaleb":  # ten lights of each person, from frontal to nearly dark
        faces = ff.load_known(faces[(place(faces) % 6 == 0) & (place(faces) < 60)][:200])
    background = "orl"
    if name == "orl":  # so that no stranger is in the background
        faces, background = faces[:200], faces[200:]
    named, let_in = rates(faces, faces.people[2:4], 100, background)
    assert named >= 5 and let_in <= 0.1


def test_one_studio_photo_of_each_person(archive):
    faces = ff.load_known(archive("london_sample.zip"))
    identifier = ff.Identifier().fit_crops(faces[:12:2])
    assert identifier.predict(faces.images[1:12:2]).tolist() == faces.labels[1:12:2].tolist()
    assert np.mean(identifier.predict(faces.images[12:]) != "") <= 0.1


def test_csv_and_drawn_copies(known, party, tmp_path, capsys):
    save(tmp_path / "party-named.jpg", np.zeros((9, 9), np.uint8))
    before = contents(known) | contents(tmp_path)
    status, out, _ = run(capsys, known, party, "--format", "csv", "--draw", tmp_path)
    table = pd.read_csv(io.StringIO(out), keep_default_na=False)
    assert status == 0 and table["person"].tolist() == ["bob", "", "'=ann"]
    assert list(table)[:7] == ["photo", "person", "score", "left", "top", "right", "bottom"]
    after = contents(known) | contents(tmp_path)
    copy = tmp_path / "party-named-2.jpg"
    assert after.pop(copy) and after == before
    assert np.ptp(np.asarray(Image.open(copy)), axis=2).max() > 100  # colour on a grey photo


def test_a_box_is_drawn_on_the_upright_photo(known, orl, tmp_path, capsys):
    upright = np.pad(orl.images[55], ((50, 250), (50, 50)), constant_values=60)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    photo = save(tmp_path / "turned.jpg", np.rot90(upright), exif=exif)
    assert "bob" in run(capsys, known, photo, "--draw", tmp_path / "out")[1]
    copy = Image.open(tmp_path / "out" / "turned-named.jpg")
    rows, _ = np.nonzero(np.ptp(np.asarray(copy), axis=2) > 100)
    assert copy.height > copy.width and rows.max() < copy.height / 2 and not copy.getexif()


def test_bad_photos_get_a_line_and_the_rest_are_done(known, party, tmp_path, capsys):
    folder = shutil.copytree(known, tmp_path / "known")
    shutil.rmtree(folder / "=ann")  # which withdraws her
    for path in folder / "bob" / "torn.jpg", tmp_path / "cut.jpg":
        path.write_bytes((folder / "bob" / "1.jpg").read_bytes()[:900])
    save(folder / "bob" / "wall.png", np.full((200, 200), 90, np.uint8))
    sky = save(tmp_path / "sky.png", np.full((200, 300), 200, np.uint8))
    status, out, err = run(capsys, folder, tmp_path / "cut.jpg", sky, tmp_path / "no.jpg", party)
    assert status == 1 and out.count("(unknown)") == 2 and "ann" not in out
    causes = ["read bob/torn.jpg", "wall.png: no face", "cut.jpg", "no face in", "no.jpg"]
    assert all(cause in line for cause, line in zip(causes, err, strict=True))


def test_refusals(known, party, tmp_path, capsys, monkeypatch):
    def refusal(*words):
        status, out, (line,) = run(capsys, *words)
        assert status == 2 and not out
        return line

    shutil.copytree(known / "bob", tmp_path / "one" / "bob")
    assert "two or more people" in refusal(tmp_path / "one", party)
    assert "no photo at" in refusal(known, tmp_path / "none.jpg")
    assert "no face set at" in refusal(tmp_path / "none", party)
    assert "from 0.01 to 0.5" in refusal(known, party, "--false-accept", "5")
    assert "outside it" in refusal(known, party, "--draw", known / "bob")
    monkeypatch.setitem(sys.modules, "cv2", None)
    assert "photos extra" in refusal(known, party)
