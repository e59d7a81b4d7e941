"""Folders and archives as people really keep them."""

import bz2
import io
import shutil
import struct
import tarfile
import tracemalloc
import warnings
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pillow_heif
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from freqface.data import find_copies, load_faces, read_image

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def save(path, image, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(path, **options)
    return path


@pytest.fixture
def six(orl):
    return orl[[10, 11, 19, 90, 91, 99]]


@pytest.fixture
def folder(tmp_path, six):
    for image, person, shot in zip(six.images, six.labels, [1, 2, 10] * 2, strict=True):
        save(tmp_path / "set" / person / f"{shot}.pgm", image)
    return tmp_path / "set"


def assert_same(faces, expected):
    assert faces.labels.tolist() == expected.labels.tolist()
    assert np.array_equal(faces.images, expected.images)


def test_numbers_in_names_sort_as_numbers(folder, six):
    assert_same(load_faces(folder), six)
    assert six.people.tolist() == ["s2", "s10"]


def test_clutter_is_skipped(folder, six):
    for name in [
        *(".DS_Store", "README", "s2/._1.jpg", "s2/Thumbs.db", "s2/desktop.ini", "s2/IMG_1.MOV"),
        *("__MACOSX/s2/1.jpg", "s2/.ipynb_checkpoints/1.png", "s2/@eaDir/1.jpg", "notes/a.txt"),
    ]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"P1 is the first person")
    (folder / "s2" / "loop").symlink_to(folder)
    assert_same(load_faces(folder), six)


@pytest.mark.parametrize(
    ("name", "mode", "kind", "error"),
    [
        ("1.JPG", "RGB", "JPEG", 2),
        ("1.jpeg", "CMYK", "JPEG", 2),
        ("1.jpg", "L", "PNG", 0),
        ("1", "P", "GIF", 0),
        ("1.happy", "L", "GIF", 0),
        ("1.png", "RGBA", "PNG", 0),
        ("1.png", "LA", "PNG", 0),
        ("1.tif", "P", "TIFF", 0),
        ("1.bmp", "RGB", "BMP", 0),
        ("1.webp", "RGB", "WEBP", 2),
    ],
)
def test_formats_and_modes_are_read(folder, six, name, mode, kind, error):
    (folder / "s2/1.pgm").unlink()
    save(
        folder / "s2" / name, Image.fromarray(six.images[0]).convert(mode), format=kind, quality=95
    )
    assert np.abs(load_faces(folder).images[0] - six.images[0].astype(int)).mean() <= error


@given(st.sampled_from([1, 149, 255, 1023, 4095]), st.booleans(), st.integers(0, 99))
def test_a_pgm_states_its_own_white(tmp_path_factory, white, as_text, seed):
    levels = np.random.default_rng(seed).integers(0, white + 1, 35)
    binary = levels.astype(">u2" if white > 255 else "u1").tobytes()
    text = " ".join(map(str, levels)).encode()
    path = tmp_path_factory.mktemp("pgm") / "a.pgm"
    path.write_bytes(
        b"P%d\n5 7\n%d\n" % (2 if as_text else 5, white) + (text if as_text else binary)
    )
    assert np.abs(read_image(path).ravel() - 255 * levels / white).max() <= 1


@pytest.mark.parametrize(
    "data", [b"P2\n# by hand\n2 1\n255\n7 9\n", b"P2 2 1 255 7 #x\n9", b"P5\r\n2 1\r\n255\r\n\7\t"]
)
def test_pgm_with_comments_or_windows_header(tmp_path, data):
    (tmp_path / "a.pgm").write_bytes(data)
    assert read_image(tmp_path / "a.pgm").tolist() == [[7, 9]]


@pytest.mark.parametrize("suffix", ["pgm", "png", "tif"])
@pytest.mark.parametrize("gain", [256, 257])
def test_16_bits_give_the_8_bit_picture(tmp_path, six, suffix, gain):
    for picture in (six.images[0], six.images[0] // 20):
        path = save(tmp_path / f"a.{suffix}", picture.astype(np.uint16) * gain)
        assert np.array_equal(read_image(path), picture)


def test_float_tiff(tmp_path, six):
    path = save(tmp_path / "a.tif", six.images[0] / np.float32(255))
    assert np.array_equal(read_image(path), six.images[0])


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif"])
@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, 1), (8, 3)])
def test_exif_rotation_is_applied(tmp_path, six, suffix, orientation, turns):
    exif = Image.Exif()
    exif[0x0112] = orientation
    path = save(tmp_path / f"a.{suffix}", np.rot90(six.images[0], turns), exif=exif)
    assert np.abs(read_image(path) - six.images[0].astype(int)).mean() < 4


def test_heic_is_read(tmp_path, six):
    pillow_heif.from_pillow(Image.fromarray(six.images[0]).convert("RGB")).save(tmp_path / "a.HEIC")
    assert np.abs(read_image(tmp_path / "a.HEIC") - six.images[0].astype(int)).mean() < 4


@pytest.mark.parametrize("name", ["IMG_1.heic", "IMG_1.DNG"])
def test_photos_that_cannot_be_decoded_are_never_skipped(folder, name):
    (folder / "s2" / name).write_bytes(b"\0\0\0\x18ftypheic")
    with pytest.raises(ValueError, match=name):
        load_faces(folder)


@pytest.mark.parametrize("kind", [None, "zip", "tar", "gztar", "bztar"])
def test_names_wrappers_and_archives(tmp_path, folder, six, kind):
    (folder / "s2").rename(folder / "=1+1 <b> Zoe\u0308")
    (folder / "s10").rename(folder / "李 明")
    (tmp_path / "top/wrapper").mkdir(parents=True)
    folder.rename(tmp_path / "top/wrapper/set")
    source = (
        shutil.make_archive(tmp_path / "a", kind, tmp_path / "top") if kind else tmp_path / "top"
    )
    faces = load_faces(source)
    assert faces.people.tolist() == ["=1+1 <b> Zoë", "李 明"]
    assert np.array_equal(faces.images, six.images)


def test_zips_from_windows_and_macos(tmp_path, folder):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as zipped:
        zipped.writestr("set\\Ann\\1.pgm", (folder / "s2/1.pgm").read_bytes())
        zipped.writestr("set/Zo##/1.pgm", (folder / "s10/1.pgm").read_bytes())
    unmarked = (tmp_path / "a.zip").read_bytes().replace(b"Zo##", "Zoë".encode())
    (tmp_path / "a.zip").write_bytes(unmarked)
    assert load_faces(tmp_path / "a.zip").labels.tolist() == ["Ann", "Zoë"]


def test_an_archive_inside_an_archive(tmp_path, folder, six):
    with zipfile.ZipFile(tmp_path / "outer.zip", "w") as zipped:
        zipped.write(shutil.make_archive(tmp_path / "faces", "gztar", folder), "faces.tar.gz")
        zipped.writestr("about.html", "<p>")
    assert_same(load_faces(tmp_path / "outer.zip"), six)


def test_train_and_test_folders_are_not_people(tmp_path, six):
    for i, part in enumerate(["train", "train", "test"] * 2):
        save(tmp_path / part / six.labels[i] / f"{i}.png", six.images[i])
    faces = load_faces(tmp_path)
    assert_same(faces, six[[0, 1, 3, 4, 2, 5]])
    assert faces.conditions["part"].tolist() == ["train"] * 4 + ["test"] * 2


def test_deeper_and_loose_images_are_reported(tmp_path, folder, six):
    save(folder / "cover.png", six.images[0])
    with pytest.warns(UserWarning, match="no person's folder: cover.png"):
        assert_same(load_faces(folder), six)
    for i, image in enumerate(six.images):
        save(tmp_path / "deep" / six.labels[i] / f"day{i}" / "1.png", image)
    with pytest.warns(UserWarning, match="Took s2, s10 as the people"):
        assert_same(load_faces(tmp_path / "deep"), six)


def test_mixed_sizes(folder, six):
    save(folder / "s2/1.pgm", Image.fromarray(six.images[0]).resize((150, 200)))
    assert load_faces(folder, (28, 23)).images.shape == (6, 28, 23)
    with pytest.warns(UserWarning, match="differ in size.*112x92"):
        assert np.array_equal(load_faces(folder).images[1:], six.images[1:])


def test_large_photos_are_reduced_one_at_a_time(tmp_path, six):
    for i, image in enumerate(six.images):
        save(tmp_path / six.labels[i] / f"{i}.jpg", Image.fromarray(image).resize((3000, 4000), 0))
    load_faces(tmp_path, (8, 8))  # so that no import is counted below
    tracemalloc.start()
    with pytest.warns(UserWarning, match="large.*320x240"):
        faces = load_faces(tmp_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * 4000
    assert np.abs(faces.resized((112, 92)).images - six.images.astype(int)).mean() < 4


@pytest.mark.parametrize("suffix", ["jpg", "png", "pgm", "gif", "bmp", "tif"])
@pytest.mark.parametrize("share", [0, 0.001, 0.6])
def test_truncated_and_empty_files_are_refused_by_name(folder, orl, suffix, share):
    path = save(folder / f"s2/bad.{suffix}", orl.images[0])
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(ValueError, match=rf"s2/bad\.{suffix}.*Replace or remove"):
        load_faces(folder)


def test_pgm_damaged_by_line_endings_is_refused(folder):
    (folder / "s2/bad.pgm").write_bytes(b"P5\n2 2\n255\n\1\n\2\3".replace(b"\n", b"\r\n"))
    with pytest.raises(ValueError, match=r"bad\.pgm: a line-ending"):
        load_faces(folder)


@pytest.mark.parametrize(
    ("name", "scale"),
    [("s2/2 copy.pgm", 1), ("s2/3.png", 1), ("s2/3.jpg", 1), ("s2/3.jpg", 2), ("s10/3.png", 1)],
)
def test_a_second_copy_is_left_out_and_reported(folder, six, name, scale):
    save(folder / name, Image.fromarray(six.images[0]).resize((92 * scale, 112 * scale)))
    with pytest.warns(UserWarning, match=f"{name} repeats s2/1.pgm"):
        assert_same(load_faces(folder, (112, 92)), six)


def test_distinct_photos_are_not_taken_for_copies(archive):
    assert len(load_faces(archive("att_faces.zip"), (2, 2))) == 400


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ([], "no images"),
        (["1.png", "2.png"], "no folders"),
        (["ann/1.png", "ann/2.png"], r"only one folder of images \(ann\)"),
        (["train/ann/1.png", "test/ann/2.png"], "one person"),
    ],
)
def test_trees_without_two_people(tmp_path, six, names, cause):
    for name, image in zip(names, six.images, strict=False):
        save(tmp_path / name, image)
    with pytest.raises(ValueError, match=cause):
        load_faces(tmp_path)


@pytest.mark.parametrize("side", [10_000, 60_000])
def test_image_bombs_are_refused_from_the_header(folder, side):
    path = save(folder / "s2/bomb.png", np.zeros((1, 1), np.uint8))
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    with pytest.raises(ValueError, match=r"bomb\.png.*decompression bomb"):
        load_faces(folder)


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_archive_bombs_are_refused(tmp_path, set_limit, kind):
    set_limit("file_bytes", 2**20)
    (tmp_path / "set").mkdir()
    (tmp_path / "set/1.pgm").write_bytes(bytes(2**22))
    with pytest.raises(ValueError, match="decompression bomb"):
        load_faces(shutil.make_archive(tmp_path / "a", kind, tmp_path / "set"))


def test_size_limits(folder, set_limit):
    set_limit("set_bytes", 50_000)
    with pytest.raises(ValueError, match="smaller size"):
        load_faces(folder)
    set_limit("file_bytes", 2**20)
    (folder / "s2/0.pgm.bz2").write_bytes(bz2.compress(bytes(2**21)))
    with pytest.raises(ValueError, match=r"0\.pgm\.bz2: it is over 1 MB"):
        load_faces(folder)


@pytest.mark.parametrize("name", ["../a/1.pgm", "/a/1.pgm", "a\\..\\..\\1.pgm", "C:\\a\\1.pgm"])
def test_entries_that_point_outside_are_refused(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as zipped:
        zipped.writestr(name, b"")
    with tarfile.open(tmp_path / "a.tar", "w") as tar:
        tar.addfile(tarfile.TarInfo(name), io.BytesIO())
    for source in ("a.zip", "a.tar"):
        with pytest.raises(ValueError, match="outside its folder"):
            load_faces(tmp_path / source)


def test_a_tar_link_is_not_followed_to_the_disk(tmp_path, folder):
    link = tarfile.TarInfo("a/1.pgm")
    link.type, link.linkname = tarfile.SYMTYPE, str(folder / "s2/1.pgm")
    with tarfile.open(tmp_path / "a.tar", "w") as tar:
        tar.addfile(link)
    with pytest.raises(ValueError, match="Cannot unpack"):
        load_faces(tmp_path / "a.tar")


@pytest.mark.parametrize("kind", ["zip", "gztar", "xztar"])
def test_a_broken_archive_is_refused(tmp_path, folder, kind):
    path = tmp_path / shutil.make_archive(tmp_path / "a", kind, folder)
    path.write_bytes(path.read_bytes()[:20_000])
    with pytest.raises(ValueError, match="Cannot unpack"):
        load_faces(path)


@pytest.mark.parametrize(
    "layout",
    ["{1}/{0}", "set/{1}ing Set/{0}", "{0}/{1}", "{1}/{1}/{0}", "{1}_images/{0}/day 1"],
)
def test_layouts_of_a_split(tmp_path, six, layout):
    for i, part in enumerate(["test", "train", "train"] * 2):
        save(tmp_path / layout.format(six.labels[i], part) / f"{i}.png", six.images[i])
    faces = load_faces(tmp_path)
    assert_same(faces, six[[1, 2, 4, 5, 0, 3]])
    assert faces.training.tolist() == [True] * 4 + [False] * 2
    assert faces.conditions["part"].tolist() == ["train"] * 4 + ["test"] * 2


def test_paths_lead_to_the_files(tmp_path, folder):
    faces = load_faces(folder)
    assert np.array_equal([read_image(path) for path in faces.paths], faces.images)
    archive = shutil.make_archive(tmp_path / "a", "zip", folder)
    assert load_faces(archive).paths[0] == f"{archive}/s2/1.pgm"


@pytest.mark.parametrize("name", ["{}_{:02}.png", "{}.mood{}"])
def test_a_flat_folder_loads_by_the_pattern_that_its_refusal_shows(tmp_path, six, name):
    for i, image in enumerate(six.images):
        save(tmp_path / name.format(six.labels[i], i), image, format="PNG")
    with pytest.raises(ValueError, match="--pattern") as refusal:
        load_faces(tmp_path)
    assert_same(load_faces(tmp_path, pattern=str(refusal.value).split('"')[1]), six)
    for pattern, cause in [("nobody", "finds no label in s2"), ("*.png", "no regular expression")]:
        with pytest.raises(ValueError, match=cause):
            load_faces(tmp_path, pattern=pattern)


def test_a_pattern_gives_conditions_and_keeps_a_split(tmp_path, six):
    for i, part in enumerate(["train", "train", "test"] * 2):
        save(tmp_path / part / f"day{i}-{six.labels[i]}.png", six.images[i])
    with pytest.raises(ValueError, match="--pattern"):
        load_faces(tmp_path)
    faces = load_faces(tmp_path, pattern=r"day(?P<day>\d)-(?P<person>\w+)")
    assert_same(faces, six[[0, 1, 3, 4, 2, 5]])
    assert faces.conditions["day"][~faces.training].tolist() == ["2", "5"]


@pytest.mark.parametrize("kind", [None, "zip", "tar"])
def test_people_with_no_picture_are_reported(tmp_path, folder, six, kind):
    for name in ["ann", "bob"]:
        (folder / name).mkdir()
    (folder / "bob/.IMG_1.HEIC.icloud").touch()
    with pytest.warns(UserWarning) as notes:
        faces = load_faces(shutil.make_archive(tmp_path / "a", kind, folder) if kind else folder)
    assert_same(faces, six)
    assert "iCloud: bob/.IMG_1.HEIC.icloud" in str(notes[0].message)
    assert "no picture: ann, bob." in str(notes[1].message)


@pytest.mark.parametrize("bits", [10, 12, 16])
@pytest.mark.parametrize("form", ["png", "pgm", "tif", "colour tif"])
def test_one_white_serves_the_whole_set(tmp_path, six, bits, form):
    pictures = six.images.copy()
    pictures[0] //= 100  # alone, this one would pass for fewer bits
    deep = (pictures.astype(np.uint16) << (bits - 8)) + 1
    for i, levels in enumerate(deep):
        path = save(tmp_path / six.labels[i] / f"{i}.{form[-3:]}", levels)
        if form == "colour tif":
            tifffile.imwrite(path, np.dstack([levels] * 3), compression="zlib" if i % 2 else None)
    assert np.array_equal(load_faces(tmp_path).images, pictures)


@pytest.mark.parametrize("white", [np.uint8(255), np.uint16(65535), np.float32(1)])
def test_min_is_white_tiff(tmp_path, six, white):
    levels = (white - six.images[0] * (float(white) / 255)).astype(white.dtype)
    tifffile.imwrite(tmp_path / "a.tif", levels, photometric="miniswhite")
    assert np.array_equal(read_image(tmp_path / "a.tif"), six.images[0])


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
def test_a_malformed_exif_block_does_no_harm(tmp_path, six, suffix):
    exif = Image.Exif()
    exif.update({0x010F: "maker", 0x011A: 72.0, 0x0128: 2})
    sound, rng = exif.tobytes(), np.random.default_rng(0)
    expected = read_image(save(tmp_path / f"a.{suffix}", six.images[0]))
    blocks = [sound[:end] for end in range(7, len(sound))]
    for at in range(6, len(sound)):
        blocks.append(sound[:at] + bytes([rng.integers(19, 256)]) + sound[at + 1 :])
        blocks.append(sound[:at] + bytes([rng.integers(1, 13)]) + sound[at + 1 :])
    for block in blocks:
        path = save(tmp_path / f"a.{suffix}", six.images[0], exif=block)
        assert np.array_equal(read_image(path), expected)


def test_a_zip_in_a_windows_code_page_is_refused(tmp_path, folder):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as zipped:
        for name in ["#ab#", "#cd#"]:
            zipped.writestr(f"{name}/1.pgm", (folder / "s2/1.pgm").read_bytes())
    data = (tmp_path / "a.zip").read_bytes()
    data = data.replace(b"#ab#", "能美".encode("cp932")).replace(b"#cd#", "能田".encode("cp932"))
    (tmp_path / "a.zip").write_bytes(data)
    with pytest.raises(ValueError, match=r"code page.*Unpack it"):
        load_faces(tmp_path / "a.zip")


def test_a_200_megapixel_jpeg_is_reduced(tmp_path, six):
    path = save(tmp_path / "a.jpg", Image.fromarray(six.images[0]).resize((12240, 16320), 0))
    assert np.abs(read_image(path, (112, 92)) - six.images[0].astype(int)).mean() < 4
    assert read_image(path).shape == (8160, 6120)
    with pytest.raises(Image.DecompressionBombError):  # the reader's own Pillow keeps its limit
        Image.open(path)


def test_a_jpeg_past_its_limit_is_refused_from_the_header(tmp_path):
    path = save(tmp_path / "a.jpg", np.zeros((3, 5), np.uint8))
    path.write_bytes(path.read_bytes().replace(b"\x08\0\3\0\5", b"\x08" + b"\x7f" * 4))
    with pytest.raises(ValueError, match=r"a\.jpg.*over 260,000,000 pixels"):
        read_image(path)


@pytest.mark.parametrize("suffix", ["jpg", "heic", "png", "tif", "webp", "pgm"])
def test_every_format_keeps_to_its_pixel_limit(tmp_path, six, set_limit, suffix):
    pillow_heif.register_heif_opener()
    path = save(tmp_path / f"a.{suffix}", six.images[0])
    set_limit("jpeg_pixels" if suffix == "jpg" else "pixels", 10_000)
    with pytest.raises(ValueError, match="over 10,000 pixels"):
        read_image(path)


def test_a_small_copy_is_reported_and_can_be_kept(folder, six):
    save(folder / "s2/3.jpg", Image.fromarray(six.images[0]).resize((32, 32)))
    with pytest.warns(UserWarning, match=r"3\.jpg repeats s2/1\.pgm.*keep_copies"):
        assert_same(load_faces(folder, (112, 92)), six)
    copies = find_copies(load_faces(folder, (112, 92), keep_copies=True))
    assert copies[["path", "original_path"]].to_numpy().tolist() == [
        [str(folder / "s2/3.jpg"), str(folder / "s2/1.pgm")]
    ]


def test_reading_from_threads_leaves_the_warning_filters(tmp_path, six):
    path = save(tmp_path / "a.png", six.images[0])
    read_image(path)
    before = list(warnings.filters)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(read_image, [path] * 400))
    assert warnings.filters == before
