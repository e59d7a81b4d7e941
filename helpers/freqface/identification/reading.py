"""Reading the known people's pictures, and new photos. Explained in "Your own faces"."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from freqface._support.threads import parallel_for
from freqface.data.crop import DECODED_SIDE, SIZE, read_photo
from freqface.data.detect import opencv
from freqface.data.faces import Faces
from freqface.data.load import load_faces
from freqface.data.readers.files import is_tree, open_files, some
from freqface.data.readers.folder import label_pictures
from freqface.data.readers.images import decode, is_image
from freqface.data.readers.levels import in_8_bits, to_8_bits
from freqface.identification.framing import Face, faces_in, reframe, subject

Photo = str | Path | np.ndarray


class Sighting(NamedTuple):
    """A face in a new photo, with its box as in `FoundFace`."""

    photo: str
    box: tuple[int, ...]
    face: Face


def load_known(source: str | Path | Faces, pattern: str | None = None) -> Faces:
    """Load one crop from each picture of the known people. It needs the ``photos`` extra.

    A picture that shows a face and little else is taken as it is, and any other is cropped. One
    that cannot be read, or has no clear subject, is left out with a warning. Nothing is written.

    Parameters
    ----------
    source : str, Path or Faces
        A folder with a subfolder for each person, or anything else that `load_faces` reads.
    pattern : str, optional
        Takes the people from the file names, as in `load_faces`.

    Returns
    -------
    Faces
        Of 112x92, with labels that are text. The condition ``tight`` is true if most pictures
        were cropped from brows to chin, and then all are cut down to that.

    Examples
    --------
    >>> from skimage.data import astronaut
    >>> ff.load_known(ff.Faces(astronaut()[None, :, :, 1], ["astronaut"]))
    Faces('faces': 1 image of 1 person, 112x92)
    """
    opencv()
    if not isinstance(source, Faces):
        path = Path(source).expanduser()
        if is_tree(path) and source not in ("", "orl"):
            return _load_tree(path, pattern)
        source = load_faces(source, pattern=pattern)
    images = to_8_bits(source.images)
    numbered = [f"image {i}" for i in range(len(images))]
    paths = numbered if source.paths is None else source.paths.tolist()
    return _crop_known(images.__getitem__, paths, source.labels.astype(str), source.name)


def _load_tree(path: Path, pattern: str | None) -> Faces:
    with open_files(path) as all_files:
        table = label_pictures(all_files, path, pattern)
        files = table["file"].tolist()
        read = in_8_bits(lambda i: decode(files[i], DECODED_SIDE), range(len(files)))
        paths = [file.path for file in files]
        return _crop_known(read, paths, np.array(table["person"].tolist()), path.resolve().stem)


def _crop_known(
    read: Callable[[int], np.ndarray], paths: list[str], people: np.ndarray, name: str
) -> Faces:
    crowded = set()

    def crop(i: int) -> Face:
        image = read(i)
        faces = faces_in(image)
        if (face := subject(faces, image.shape)) is None:
            raise ValueError(f"Left out {paths[i]}: {'several faces' if faces else 'no face'}.")
        if len(faces) > 1:
            crowded.add(i)
        return face

    found = _try_each(crop, range(len(paths)))
    kept = list(found)
    if crowded:
        names = some([paths[i] for i in sorted(crowded)], 10)
        warnings.warn(f"Took the largest of several faces in {names}.", stacklevel=3)
    if lost := sorted(set(people) - set(people[kept])):
        warnings.warn(f"No usable photo of {some(lost, 20)}.", stacklevel=3)
    tight = 2 * sum(face.tight for face in found.values()) > len(found)
    crops = [reframe(face.crop, face.tight, tight) for face in found.values()]
    images = np.array(crops, np.uint8).reshape(-1, *SIZE)
    conditions: Any = {"tight": [tight] * len(kept)}
    return Faces(images, people[kept], conditions, name, np.array(paths)[kept])


def list_photos(photos: Photo | Sequence[Photo]) -> list[tuple[str, Photo]]:
    """Return each photo with its name. A folder stands for the pictures in it."""
    listed: list[tuple[str, Photo]] = []
    for i, photo in enumerate([photos] if isinstance(photos, Photo) else photos):
        if isinstance(photo, np.ndarray):
            listed.append((f"image {i}", photo))
        elif Path(photo).expanduser().is_dir():
            with open_files(Path(photo).expanduser()) as files:
                inside = [file.location for file in files if file.name and is_image(file)]
            if not inside:
                raise ValueError(f"There are no pictures in {photo}.")
            listed += zip(inside, inside, strict=True)
        else:
            listed.append((str(photo), photo))
    return listed


def find_sightings(photos: Photo | Sequence[Photo]) -> list[Sighting]:
    """Return every face in these photos, from left to right, and warn of a photo that has none."""

    def search(named: tuple[str, Photo]) -> list[Sighting]:
        name, photo = named
        image, shape = read_photo(photo)
        faces = sorted(faces_in(image), key=lambda face: face.square.column)
        if not faces:
            raise ValueError(f"Found no face in {name}.")
        return [Sighting(name, face.square.box(image.shape, shape), face) for face in faces]

    opencv()
    return [one for found in _try_each(search, list_photos(photos)).values() for one in found]


def _try_each(work: Callable[[Any], Any], items: Sequence[Any]) -> dict[int, Any]:
    """Work on all the cores, and return the results by position. A failure becomes a warning."""
    results, problems = {}, {}

    def attempt(i: int) -> None:
        try:
            results[i] = work(items[i])
        except ValueError as error:
            problems[i] = str(error)
        except OSError as error:
            problems[i] = f"Cannot read {error.filename}: {error.strerror}."

    parallel_for(attempt, range(len(items)))
    for i in sorted(problems):
        warnings.warn(problems[i], stacklevel=4)
    return dict(sorted(results.items()))
