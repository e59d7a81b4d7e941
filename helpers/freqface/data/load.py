"""One door to every face set."""

from pathlib import Path

from freqface.data.faces import Faces
from freqface.data.limits import Size, check_size
from freqface.data.readers.arrays import read_arrays
from freqface.data.readers.files import is_tree, open_files
from freqface.data.readers.folder import label_pictures
from freqface.data.readers.listing import read_list
from freqface.data.sets import ar, cmu, feret, yaleb
from freqface.data.sets.layout import fits
from freqface.data.sets.orl import load_orl
from freqface.data.sets.sources import LICENSED, OPEN, cache_path
from freqface.data.stack import stack

CHOICES = "orl, yaleb, cmu, or the path of a folder, .zip, .tar, .csv list, .mat or .npz"


def load_faces(
    source: str | Path,
    size: Size | None = None,
    *,
    tight: bool = False,
    pattern: str | None = None,
    keep_copies: bool = False,
) -> Faces:
    """Load a face set as upright grey images of one size.

    Parameters
    ----------
    source : str or Path
        ``"orl"``, which is built in; ``"yaleb"`` or ``"cmu"``, once downloaded; a folder with a
        subfolder per person, or a zip or tar of one; a ``path,label`` list; a ``.mat`` or ``.npz``.
        Extended Yale B, CMU, AR and FERET are known by their file names, and bring conditions.
    size : (height, width), optional
        By default images keep their size. If they differ, or a side is over 320, they are brought
        to one size, and a warning states it.
    tight : bool
        Crop whole frames of AR and FERET to the face, as the second paper does, in place of the
        first paper's framing. Other sets are not affected.
    pattern : str, optional
        For a folder or archive whose file names give the person: a regular expression to search
        each name for. The label is its group called ``person``, or else its first group, or else
        the whole match. ``"(.+)_"`` reads ``s01_03.jpg`` as ``s01``. Other named groups become
        conditions.
    keep_copies : bool
        Keep pictures that repeat another, as a published protocol may need. `find_copies` lists
        them.

    Returns
    -------
    Faces
        Files come in natural order, 2 before 10; lists and arrays keep theirs. A picture that
        repeats an earlier one is left out, with a warning. If the set comes split into training
        and test images, the condition ``part`` and `Faces.training` say which is which.

    Examples
    --------
    >>> faces = ff.load_faces("orl", size=(56, 46))
    >>> faces.images.shape, faces.labels[:2].tolist()
    ((400, 56, 46), ['s1', 's1'])
    """
    size = None if size is None else check_size(size)
    name = source.lower() if isinstance(source, str) else None
    if name == "orl":
        return load_orl().resized(size) if size else load_orl()
    path = Path(source).expanduser()
    if name and name in OPEN | LICENSED and not path.exists():
        path = cache_path(name)
        if not path.exists():
            raise FileNotFoundError(
                f"{name} has not been downloaded. Run: python data_scripts/download.py {name} "
                f"(or freqface.data.download({name!r})), or give the path of your copy."
            )
    if source == "" or not path.exists():
        raise FileNotFoundError(f"There is no face set at '{source}'. Give {CHOICES}.")

    if is_tree(path):
        return _read_tree(path, size, tight, pattern, keep_copies)
    if pattern is not None:
        raise ValueError(f"A pattern is for a folder or archive. {source} has its own labels.")
    if path.suffix.lower() in (".mat", ".npz"):
        return read_arrays(path, size, keep_copies)
    if path.suffix.lower() in (".csv", ".tsv", ".txt", ".lst", ".ext"):
        table, conditions = read_list(path)
        return stack(table, size, path.stem, keep_copies, conditions=conditions)
    raise ValueError(f"{source} is not a kind of face set that can be read. Give {CHOICES}.")


def _read_tree(
    path: Path, size: Size | None, tight: bool, pattern: str | None, keep_copies: bool
) -> Faces:
    name = path.resolve().name if path.is_dir() else path.stem.removesuffix(".tar")
    with open_files(path) as files:
        for published in (yaleb, cmu, ar, feret):
            if pattern is None and fits(published.PATTERN, files):
                return published.read(files, size, tight)
        return stack(label_pictures(files, path, pattern), size, name, keep_copies)
