"""path,label lists, and sets saved as .npz and .mat."""

import h5py
import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat
from scipy.sparse import csc_array

from freqface.data import load_faces

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
LABELS = ["007", "007", "Zoë Ng"]


@pytest.fixture
def write_list(tmp_path, orl):
    (tmp_path / "my faces").mkdir()
    for name, image in zip(["b.png", "a.png", "c"], orl.images, strict=False):
        Image.fromarray(image).save(tmp_path / "my faces" / name, "PNG")

    def write(text):
        (tmp_path / "list.csv").write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / "list.csv"

    return write


def lines(form, end="\n"):
    names = ["my faces/b.png", "my faces/a.png", "my faces/c"]
    return "".join(form.format(*row) + end for row in zip(names, LABELS, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        lines("{},{}"),
        lines("{};{}").strip(),
        lines("{}\t{}"),
        lines('"{}" "{}"'),
        lines("{1},{0}"),
        lines("{},{}").replace("Zoë ", "Zoë\xa0 "),
        "path,label\n" + lines(' {} , "{}",,'),
        "\ufeffDatei;Wer\r\n\r\n" + lines("{};{}", "\r\n;\r\n").replace("/", "\\"),
        "My faces, 2024\n\n# a comment\nLabel,Path\n" + lines("{1},{0}"),
        "sep=;\n" + lines("./{};{}", "\r"),
        ",path,label\n" + lines("0,{},{}"),
        "path,label\n" + lines("{},{}", "\npath,label\n"),
    ],
)
def test_forms_of_one_list(write_list, orl, text):
    faces = load_faces(write_list(text))
    assert faces.labels.tolist() == LABELS
    assert np.array_equal(faces.images, orl.images[:3])


def test_further_columns_become_conditions(write_list, tmp_path):
    faces = load_faces(write_list("pose,file,person\n" + lines(f"left,{tmp_path}/{{}},{{}}")))
    assert faces.labels.tolist() == LABELS
    assert faces.conditions.to_dict("list") == {"pose": ["left"] * 3}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no line with"),
        (lines("{}"), "no line with"),
        ("gone.png,ann\n" + lines("{},{}"), "line 1: there is no file"),
        ("my faces/a.png,\n" + lines("{},{}"), "line 1: expected a path and a label"),
        ("my faces/gone,007\n" + lines("{},{}"), "line 1: there is no file"),
        (lines("{},{}") + "my faces/a.png,\n", "line 4: expected a path and a label"),
        (lines("{},{}") + "my faces/a.png,Ng, Zoë\n", "line 4: expected a path and a label"),
        (lines("{},{},left"), "which column"),
        (lines("{},ann"), "one person"),
        ("path,split\nmy faces/a.png,train\nmy faces/b.png,test", "column called label"),
        (lines("{},{}").encode("cp1252"), "UTF-8"),
    ],
)
def test_bad_lists(write_list, text, cause):
    with pytest.raises((ValueError, FileNotFoundError), match=cause):
        load_faces(write_list(text))


def test_a_path_listed_twice_counts_once(write_list):
    with pytest.warns(UserWarning, match="repeats"):
        assert len(load_faces(write_list(lines("{},{}") * 2))) == 3


@pytest.fixture
def few(orl):
    return orl[:30:5].resized((32, 32))


def save_arrays(path, **arrays):
    savemat(path, arrays) if path.suffix == ".mat" else np.savez(path, **arrays)
    return path


PEOPLE = np.array([1, 1, 2, 2, 3, 3])


@pytest.mark.parametrize(
    ("suffix", "names", "form"),
    [
        ("npz", ("images", "labels"), lambda x: x),
        ("npz", ("X", "y"), lambda x: x.reshape(6, -1) / 255),
        ("npz", ("arr_0", "arr_1"), lambda x: x.astype(np.uint16) * 257),
        ("npz", ("data", "target"), lambda x: np.stack([x] * 3, axis=-1)),
        ("npz", ("x", "y"), lambda x: x[:, None].astype(np.float32)),
        ("mat", ("fea", "gnd"), lambda x: x.reshape(6, -1, order="F").astype(float)),
        ("mat", ("X", "Y"), lambda x: x.reshape(6, -1, order="F").T),
        ("mat", ("images", "labels"), lambda x: x.transpose(1, 2, 0)),
    ],
)
def test_array_files(tmp_path, few, suffix, names, form):
    arrays = dict(zip(names, [form(few.images), PEOPLE[:, None] * 1.0], strict=True))
    faces = load_faces(save_arrays(tmp_path / f"a.{suffix}", **arrays))
    assert np.array_equal(faces.images, few.images)
    assert [str(label) for label in faces.labels] == list("112233")


@pytest.mark.parametrize("dtype", [str, object])
def test_names_in_matlab_files(tmp_path, few, dtype):
    names = ["Al", "Al", "Beatrix", "Beatrix", "Cy", "Cy"]
    path = save_arrays(tmp_path / "a.mat", X=few.images, Y=np.array(names, dtype))
    assert load_faces(path).labels.tolist() == names


def test_names_saved_as_bytes(tmp_path, few):
    names = ["Zoë", "Zoë", "李", "李", "Cy", "Cy"]
    path = save_arrays(tmp_path / "a.npz", X=few.images, Y=[name.encode() for name in names])
    assert load_faces(path).labels.tolist() == names


def test_one_hot_labels_and_other_ranges(tmp_path, few):
    scaled = (few.images - 100.0) / 1000
    faces = load_faces(save_arrays(tmp_path / "a.npz", X=scaled, Y=np.eye(3)[PEOPLE - 1]))
    assert faces.labels.tolist() == [0, 0, 1, 1, 2, 2]
    assert np.corrcoef(faces.images.ravel(), few.images.ravel())[0, 1] > 0.9999


@pytest.mark.parametrize(("suffix", "order"), [("mat", "F"), ("npz", "C")])
@pytest.mark.parametrize("size", [(112, 92), (60, 50), (50, 32), (30, 40)])
def test_the_shape_of_flattened_images_is_found(tmp_path, orl, suffix, order, size):
    images = orl[:30:5].resized(size).images
    path = save_arrays(tmp_path / f"a.{suffix}", X=images.reshape(6, -1, order=order), Y=PEOPLE)
    assert np.array_equal(load_faces(path, size).images, images)
    with pytest.warns(UserWarning, match="look like {}x{}".format(*size)):
        assert np.array_equal(load_faces(path).images, images)


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"pics": np.ones((6, 4, 4)), "y": PEOPLE}, "named .*pics"),
        ({"X": np.ones((5, 4, 4)), "y": PEOPLE}, "6 labels"),
        ({"X": np.full((6, 4, 4), np.nan), "y": PEOPLE}, "NaN"),
        ({"X": np.ones((6, 4, 4)), "y": PEOPLE * np.nan}, "missing"),
        ({"X": np.ones((6, 4, 4)), "y": ["a", "a", " ", "b", "b", "b"]}, "missing"),
        ({"X": np.ones((6, 101)), "y": PEOPLE}, "true size"),
        ({"X": np.ones((6, 4, 4)), "y": PEOPLE.astype(object)}, "Python objects"),
    ],
)
def test_bad_array_files(tmp_path, arrays, cause):
    with pytest.raises(ValueError, match=cause):
        load_faces(save_arrays(tmp_path / "a.npz", **arrays))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.mat", b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + bytes(400), "Cannot read"),
        ("a.mat", b"", "Cannot read"),
        ("a.mat", b"not MATLAB" * 30, "Cannot read"),
        ("a.npz", b"not NumPy", "Cannot read"),
        ("a.xlsx", b"", "not a kind of face set"),
    ],
)
def test_files_of_another_kind(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(ValueError, match=cause):
        load_faces(tmp_path / name)


@pytest.mark.parametrize("axis", [0, 2])
@pytest.mark.parametrize("suffix", ["mat", "npz"])
def test_a_stack_whose_count_equals_a_side(tmp_path, orl, suffix, axis):
    faces = orl[:100].resized((120, 100) if axis == 0 else (100, 120))
    arrays = {"images": np.moveaxis(faces.images, 0, axis), "labels": np.arange(100) // 10}
    loaded = load_faces(save_arrays(tmp_path / f"a.{suffix}", **arrays))
    assert np.array_equal(loaded.images, faces.images)


def test_a_stack_with_no_telling_axis_is_refused(tmp_path):
    noise = np.random.default_rng(0).random((6, 9, 6))
    with pytest.raises(ValueError, match="which axis"):
        load_faces(save_arrays(tmp_path / "a.mat", X=noise, Y=PEOPLE))


def test_a_v73_file_saved_by_matlab(archive, orl):
    faces = load_faces(archive("ORL_32x32.mat"))
    assert (faces.images.shape, len(faces.people)) == ((400, 32, 32), 40)
    mean = faces.images.mean(axis=0)
    assert np.corrcoef(mean.ravel(), mean[:, ::-1].ravel())[0, 1] > 0.9  # upright, so symmetric


def as_cells(items):
    cells = np.empty(len(items), object)
    cells[:] = list(items)
    return cells


@pytest.mark.parametrize("form", ["cells", "sparse"])
def test_cell_and_sparse_arrays(tmp_path, few, form):
    rows = few.images.reshape(6, -1, order="F").astype(float)
    fea = as_cells(few.images) if form == "cells" else csc_array(rows)
    faces = load_faces(save_arrays(tmp_path / "a.mat", fea=fea, gnd=PEOPLE))
    assert np.array_equal(faces.images, few.images)

    with h5py.File(tmp_path / "b.mat", "w", userblock_size=512) as saved:

        def write_cells(name, values, kind):
            cells = saved.create_dataset(name, (1, 6), h5py.ref_dtype)
            for i, value in enumerate(values):
                cell = saved.create_dataset(f"#refs#/{name}{i}", data=value.T)
                cell.attrs["MATLAB_class"] = np.bytes_(kind)
                cells[0, i] = cell.ref

        write_cells("gnd", [np.array([[90, 111, 235, 48 + i]], np.uint16) for i in PEOPLE], "char")
        if form == "cells":
            write_cells("fea", few.images, "uint8")
        else:
            saved["fea/data"], saved["fea/ir"], saved["fea/jc"] = fea.data, fea.indices, fea.indptr
            saved["fea"].attrs["MATLAB_sparse"] = 6
    faces = load_faces(tmp_path / "b.mat")
    assert np.array_equal(faces.images, few.images)
    assert faces.people.tolist() == ["Zoë1", "Zoë2", "Zoë3"]


@pytest.mark.parametrize("form", ["npz", "doubles", "cells", "sparse", "v7.3"])
def test_array_files_that_swell_are_refused(tmp_path, set_limit, form):
    set_limit("file_bytes", 2**20)
    zeros, path = np.zeros((6, 300, 300)), tmp_path / ("a.npz" if form == "npz" else "a.mat")
    if form == "npz":
        np.savez_compressed(path, X=zeros, Y=PEOPLE)
    elif form == "v7.3":
        with h5py.File(path, "w", userblock_size=512) as saved:
            saved.create_dataset("X", (10**5, 10**5, 6), float, chunks=True)
            saved["Y"] = PEOPLE
    else:
        X = {"doubles": zeros, "cells": as_cells(zeros), "sparse": csc_array((6, 90_000))}[form]
        savemat(path, {"X": X, "Y": PEOPLE}, do_compression=True)
    with pytest.raises(ValueError, match="decompression bomb"):
        load_faces(path)


@pytest.mark.parametrize(("limit", "cause"), [("pixels", "pixels"), ("set_bytes", "smaller size")])
def test_array_files_keep_to_the_limits(tmp_path, few, set_limit, limit, cause):
    set_limit(limit, 1000)
    with pytest.raises(ValueError, match=cause):
        load_faces(save_arrays(tmp_path / "a.mat", X=few.images, Y=PEOPLE))


def test_12_bits_in_an_array_file(tmp_path, few):
    path = save_arrays(tmp_path / "a.npz", X=few.images.astype(np.uint16) * 16, Y=PEOPLE)
    assert np.array_equal(load_faces(path).images, few.images)


def with_column(heading, values):
    rows = zip(lines("{},{}").splitlines(), values, strict=True)
    return f"path,label,{heading}\n" + "".join(f"{row},{value}\n" for row, value in rows)


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("split", ["test", "train", "train"]),
        ("Set", ["Probe", "Gallery", "Gallery"]),
        ("usage", ["PublicTest", "Training", "val"]),
        ("subset", ["validation", "train", "train"]),
        ("is_train", ["0", "1", "1"]),
        ("part", ["Testing", "Training", "Training"]),
    ],
)
def test_a_column_can_split_the_set(write_list, heading, values):
    faces = load_faces(write_list(with_column(heading, values)))
    assert faces.training.tolist() == [False, True, True]
    assert faces.conditions[heading].tolist() == values
    assert heading == "part" or faces.conditions["part"][1] == "train"


@pytest.mark.parametrize("heading", ["split", "method", "image", "file", "person", "part"])
def test_other_columns_keep_their_values(write_list, heading):
    faces = load_faces(write_list(with_column(heading, "abc")))
    assert faces.conditions.to_dict("list") == {heading: list("abc")}
    assert faces.training is None


@pytest.mark.parametrize("values", [["train", "test", "tset"], ["train", "train", "tset"]])
def test_a_stray_value_in_the_split_is_named(write_list, values):
    faces = load_faces(write_list(with_column("split", values)))
    with pytest.raises(ValueError, match="'tset'"):
        _ = faces.training


def test_of_a_training_and_a_test_copy_the_test_copy_goes(write_list):
    text = with_column("split", ["test", "test", "train"]) + "my faces/b.png,007,train\n"
    with pytest.warns(UserWarning, match="repeats"):
        assert load_faces(write_list(text)).training.tolist() == [False, True, True]
    with pytest.raises(ValueError, match="Every test picture"):
        load_faces(write_list(text + "my faces/a.png,007,train\n"))
