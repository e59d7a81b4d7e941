"""From a folder of uncropped photos to a face set. Explained in :doc:`/book/own-faces`.

Each crop carries a hash of its photo's file, so that a later run knows what is done already.
"""

import hashlib
import os
import warnings
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image, PngImagePlugin
from tqdm import tqdm

from freqface._support.pixels import resize
from freqface.data.contact_sheet import TILE, Tile, contact_sheets
from freqface.data.copies import Fingerprint, fingerprint, look_alike
from freqface.data.crop import DECODED_SIDE, SIZE, crop_face, cut, dominant
from freqface.data.detect import find_squares, opencv
from freqface.data.limits import Size, check_size, within
from freqface.data.parts import PARTS, part_named
from freqface.data.readers.files import File, is_tree, open_files, some
from freqface.data.readers.folder import CONTACT_SHEET, label_pictures
from freqface.data.readers.images import decode, read_bytes, read_image
from freqface.data.readers.levels import in_8_bits, to_8_bits

HASH_KEY = "freqface-photo-sha256"


@dataclass(eq=False)
class Photo:
    """A photo, the folder for its crop, and what has become of it."""

    file: File
    person: str
    folder: Path
    digest: str = ""
    crop: Path | None = None
    tile: np.ndarray | None = None
    problem: str = ""
    n_faces: int = 1


def crop_folder(
    source: str | Path, out: str | Path, size: Size = SIZE, *, pattern: str | None = None
) -> pd.DataFrame:
    """Write the face in each photo to ``out/person/photo.png``, and a contact sheet to ``out``.

    A split into ``train`` and ``test`` folders is kept. It needs the ``photos`` extra.

    Parameters
    ----------
    source : path
        A folder with a subfolder of photos per person, or an archive of one. It is only read.
    out : path
        A folder outside ``source``: a new one, or one from an earlier run, which is carried on.
        No crop is ever overwritten or deleted.
    size : (height, width)
    pattern : str, optional
        Takes the people from the file names, as in `load_faces`.

    Returns
    -------
    DataFrame
        A row for each ``photo``, with its ``person``, and the ``problem`` that kept it out, if any:
        no face, several faces, a copy of another photo, or a file that cannot be read.

    Examples
    --------
    >>> import os, tempfile
    >>> from PIL import Image
    >>> from freqface.data import crop_folder
    >>> with tempfile.TemporaryDirectory() as top:
    ...     for person, image in zip("ab", ff.load_faces("orl").images[::30]):
    ...         os.makedirs(f"{top}/photos/{person}")
    ...         Image.fromarray(np.pad(image, 60)).save(f"{top}/photos/{person}/1.png")
    ...     crop_folder(f"{top}/photos", f"{top}/faces").problem.tolist()
    ['', '']
    """
    source, out, size = Path(source).expanduser(), Path(out).expanduser(), check_size(size)
    opencv()
    _check_paths(source, out)
    with open_files(source) as files:
        table = label_pictures(files, source, pattern)
        photos = [_plan(row, out) for row in table.to_dict("records")]
        _match_earlier_crops(photos, _earlier_crops(out, size, "part" in table), size)
        _crop_all(photos, size)

    if crowded := [photo.file.path for photo in photos if photo.crop and photo.n_faces > 1]:
        warnings.warn(
            f"Took the largest of several faces in {some(crowded, 10)}. Check those crops.",
            stacklevel=2,
        )
    _write_sheets(photos, out)
    rows = [(photo.file.path, photo.person, photo.problem) for photo in photos]
    return pd.DataFrame(rows, columns=["photo", "person", "problem"])


def _check_paths(source: Path, out: Path) -> None:
    if not is_tree(source):
        raise FileNotFoundError(f"There is no folder or archive of photos at {source}.")
    if out.resolve().is_relative_to(source.resolve()):
        raise ValueError(f"{out} lies within the photos, {source}. Name a new folder outside it.")
    if out.is_file() or (source.is_dir() and source.resolve().is_relative_to(out.resolve())):
        raise ValueError(f"{out} is in use, and nothing is overwritten. Name a new folder.")


def _plan(row: dict[Any, Any], out: Path) -> Photo:
    part = (part_named(row["part"]) or "unsplit") if "part" in row else ""
    photo = Photo(row["file"], row["person"], out / part / row["person"])
    with suppress(ValueError):  # it is reported when it fails to decode
        photo.digest = hashlib.sha256(read_bytes(photo.file)).hexdigest()
    return photo


def _earlier_crops(out: Path, size: Size, split: bool) -> dict[Path, str]:
    """Return the crops in `out` with their photos' hashes, or refuse a folder of anything else."""
    if not out.exists():
        return {}
    with open_files(out) as files:
        paths = [Path(file.location) for file in files if file.name]
    crops, shapes = {}, {}
    for path in paths:
        if path.suffix == ".png" and path.parent != out:
            with Image.open(path) as picture:
                crops[path], shapes[path] = picture.info.get(HASH_KEY, ""), picture.size[::-1]
    if paths and not (any(crops.values()) or out / f"{CONTACT_SHEET}.png" in paths):
        raise ValueError(f"{out} is in use, and nothing is overwritten. Name a new folder.")
    if shapes and size not in shapes.values():
        height, width = next(iter(shapes.values()))
        raise ValueError(
            f"{out} holds crops of {height}x{width}. Give that size, or name a new folder."
        )
    was_split = any(crop.relative_to(out).parent.parent.name in PARTS for crop in crops)
    if crops and split != was_split:
        raise ValueError(
            f"Only one of {out} and the photos is split into train and test. Name a new folder."
        )
    return crops


def _match_earlier_crops(photos: list[Photo], crops: dict[Path, str], size: Size) -> None:
    """Give each photo the crop that an earlier run made of it, and report crops of no photo."""
    by_hash = {(path.parent, digest): path for path, digest in crops.items() if digest}
    by_name = defaultdict(list)
    for photo in photos:
        photo.crop = by_hash.get((photo.folder, photo.digest))
        if photo.crop is None:
            by_name[photo.folder, Path(photo.file.name).stem.rstrip("_")].append(photo)
    # A crop made by release 0.1.0 has no hash. It goes by its name, and among photos of that name
    # by its looks.
    for path in (path for path, digest in crops.items() if not digest):
        if namesakes := by_name[path.parent, path.stem.rstrip("_")]:
            if len(namesakes) > 1:
                namesakes.sort(key=partial(_difference, crop=read_image(path, size)))
            namesakes.pop(0).crop = path
    if strays := sorted(map(str, crops.keys() - {photo.crop for photo in photos})):
        warnings.warn(
            f"Kept crops whose photo is gone, changed or moved: {some(strays, 10)}. "
            "Delete those that should no longer count.",
            stacklevel=2,
        )


def _difference(photo: Photo, crop: np.ndarray) -> float:
    try:
        face = crop_face(to_8_bits(decode(photo.file, DECODED_SIDE)), crop.shape)
    except ValueError:
        return np.inf
    return float(np.abs(face - crop.astype(int)).mean())


def _crop_all(photos: list[Photo], size: Size) -> None:
    """Crop the photos one at a time, writing each crop as soon as it is made."""
    read = in_8_bits(partial(decode, side=DECODED_SIDE), [photo.file for photo in photos])
    by_pixels: dict[bytes, Photo] = {}
    by_looks: dict[str, list[tuple[Fingerprint, Photo]]] = defaultdict(list)
    # Photos that have a crop go first, so that it is a newcomer that counts as the copy.
    queue = sorted(photos, key=lambda photo: photo.crop is None)
    for photo in tqdm(queue, unit="photo", disable=None, leave=False):
        try:
            image = read(photo.file)
        except ValueError as error:
            photo.problem = str(error)
            continue
        # Copies are sought among the photos: their crops may be framed a pixel apart.
        mark = fingerprint(image)
        alike = (other for seen, other in by_looks[photo.person] if look_alike(mark, seen))
        if original := by_pixels.get(mark.digest) or next(alike, None):
            photo.problem = f"a copy of {original.file.path}"
        elif photo.crop:
            photo.tile = read_image(photo.crop)
        else:
            _crop_one(photo, image, size)
        if photo.problem:
            photo.tile = resize(image, within(image.shape, TILE))
        else:
            by_pixels[mark.digest] = photo
            by_looks[photo.person].append((mark, photo))


def _crop_one(photo: Photo, image: np.ndarray, size: Size) -> None:
    squares = find_squares(image)
    subject, photo.n_faces = dominant(squares, image.shape), len(squares)
    if subject is None:
        photo.problem = "several faces" if squares else "no face"
        return
    path = photo.folder / f"{Path(photo.file.name).stem}.png"
    while path.exists():  # 1.jpg beside 1.heic, or 2023/1.jpg beside 2024/1.jpg
        path = path.with_stem(f"{path.stem}_")
    notes = PngImagePlugin.PngInfo()
    notes.add_text(HASH_KEY, photo.digest)
    photo.crop, photo.tile = path, cut(image, subject, size)
    _save(Image.fromarray(photo.tile), path, pnginfo=notes)


def _write_sheets(photos: list[Photo], out: Path) -> None:
    people = defaultdict(list)
    for photo in photos:
        heading = photo.folder.relative_to(out).as_posix()
        people[heading].append(Tile(photo.tile, photo.file.name, photo.problem))
    stale = set(out.glob(f"{CONTACT_SHEET}-[0-9]*.png"))
    for page, sheet in enumerate(contact_sheets(people), 1):
        path = out / (f"{CONTACT_SHEET}.png" if page == 1 else f"{CONTACT_SHEET}-{page}.png")
        _save(sheet, path)
        stale.discard(path)
    for path in stale:  # they may show someone who has withdrawn
        path.unlink()


def _save(picture: Image.Image, path: Path, **options: Any) -> None:
    """Write a PNG whole or not at all, even if the run is interrupted."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.part")
    try:
        picture.save(draft, "PNG", **options)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
