"""The files in a folder, zip or tar, as one list in natural order."""

import io
import lzma
import os
import re
import shutil
import tarfile
import tempfile
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import IO

from freqface.data.limits import LIMITS

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
MARKED_UTF8 = 0x800  # a flag of a zip entry
CLUTTER = {"__macosx", "__pycache__", "@eadir", "$recycle.bin", "thumbs.db"}
# What the standard library raises for a damaged, encrypted or exotic archive.
UNREADABLE = (
    OSError,
    EOFError,
    RuntimeError,
    lzma.LZMAError,
    zlib.error,
    zipfile.BadZipFile,
    tarfile.TarError,
)


@dataclass(frozen=True)
class File:
    """A file, wherever it is kept. ``path`` runs from the top of its set, with forward slashes.

    ``location`` is where a user would find it. A folder is listed too, so that an empty one can be
    reported: its path ends in a slash, and so its ``name`` is empty.
    """

    path: str
    n_bytes: int
    open: Callable[[], IO[bytes]] = io.BytesIO
    location: str = ""

    @classmethod
    def on_disk(cls, location: str | Path, path: str | None = None) -> File:
        where = str(location)
        return cls(path or where, os.path.getsize(where), lambda: open(where, "rb"), where)

    def __str__(self) -> str:
        return self.path

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def folders(self) -> tuple[str, ...]:
        return tuple(self.path.split("/")[:-1])


def natural_key(text: str) -> list[str | int]:
    """A sort key that puts ``s2`` before ``s10``, whatever the case."""
    pieces = re.split(r"(\d+)", text.casefold())
    return [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)]


def some(names: list[str], most: int = 3) -> str:
    """The first few names, for a message."""
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def is_tree(path: Path) -> bool:
    """Return whether this is a folder or an archive, which `open_files` can list."""
    return path.is_dir() or (path.is_file() and path.name.lower().endswith(ARCHIVES))


@contextmanager
def open_files(source: Path) -> Iterator[list[File]]:
    """Every file under a folder or in an archive, but for hidden files and system clutter."""
    with ExitStack() as stack:
        if source.is_dir():
            files = list(_walk(source, "", frozenset()))
        else:
            files = _unpack(File.on_disk(source), stack)
            # Some repositories wrap a set's original archive in one of their own.
            inner = [file for file in files if file.name.lower().endswith(ARCHIVES)]
            if inner and 2 * sum(file.n_bytes for file in inner) > sum(f.n_bytes for f in files):
                files = [file for archive in inner for file in _unpack(archive, stack)]
                # Each may swell less than the limit, and the layers together far more.
                check_unpacked(sum(file.n_bytes for file in files), File.on_disk(source))
        if absent := [file.path for file in files if _is_placeholder(file.name)]:
            warnings.warn(
                f"Left out files that are only in iCloud: {some(absent)}. Download them first.",
                stacklevel=2,
            )
        files = [file for file in files if not _is_placeholder(file.name)]
        key = cache(lambda part: (natural_key(part), part))  # a folder's name recurs
        yield sorted(files, key=lambda file: list(map(key, file.path.split("/"))))


def check_unpacked(n_bytes: int, archive: File) -> None:
    """Refuse an archive that swells far more than pictures do."""
    ratio = LIMITS["unpacked_ratio"]
    if n_bytes > max(LIMITS["file_bytes"], ratio * archive.n_bytes):
        raise ValueError(
            f"{archive.path} unpacks to over {ratio} times its size, like a "
            "decompression bomb. If you trust it, unpack it yourself."
        )


def _is_clutter(name: str) -> bool:
    return (name.startswith(".") and not _is_placeholder(name)) or name.lower() in CLUTTER


def _is_placeholder(name: str) -> bool:
    """iCloud leaves .IMG_1.HEIC.icloud in the place of a photo that it has moved off the disk."""
    return name.startswith(".") and name.endswith(".icloud")


def _walk(folder: Path, prefix: str, above: frozenset[Path]) -> Iterator[File]:
    real = folder.resolve()
    if real in above:  # a link back to a folder that we are already inside
        return
    for entry in os.scandir(folder):
        if _is_clutter(entry.name):
            continue
        # macOS stores é as two characters, other systems as one.
        path = prefix + unicodedata.normalize("NFC", entry.name)
        if entry.is_dir():
            yield File(path + "/", 0)
            yield from _walk(Path(entry), path + "/", above | {real})
        elif entry.is_file():
            yield File.on_disk(entry.path, path)
        elif not os.path.exists(entry):
            raise FileNotFoundError(f"{entry.path} is a link to nothing. Mend or remove it.")


def _unpack(archive: File, stack: ExitStack) -> list[File]:
    read = _unzip if archive.name.lower().endswith(".zip") else _untar
    try:
        files = list(read(archive, stack))
    except (*UNREADABLE, KeyError) as error:  # tarfile: KeyError for a link that leads nowhere
        cause = str(error).splitlines()[0].rstrip(":")
        raise ValueError(
            f"Cannot unpack {archive.path} ({cause}). Fetch or pack it again."
        ) from error
    return [file for file in files if not any(map(_is_clutter, file.path.split("/")))]


def _inside(name: str, archive: File) -> str:
    """An entry's path in standard form, provided that it stays within the archive."""
    if re.search("[\udc80-\udcff]", name):  # bytes that are not UTF-8
        raise ValueError(
            f"{archive.path} has names in a code page that it does not state, so people could be "
            "mixed up. Unpack it on the system that made it, and give the folder."
        )
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if ".." in parts or re.match("/|[A-Za-z]:/", name):
        raise ValueError(
            f"{archive.path} has an entry that points outside its folder: {name!r}. "
            "Pack it again from inside the folder."
        )
    return "/".join(parts)


def _unzip(archive: File, stack: ExitStack) -> Iterator[File]:
    zipped = stack.enter_context(zipfile.ZipFile(stack.enter_context(archive.open())))
    check_unpacked(sum(entry.file_size for entry in zipped.infolist()), archive)
    for entry in zipped.infolist():
        name = entry.filename
        if not entry.flag_bits & MARKED_UTF8:
            # macOS and Linux write UTF-8 without marking it, and zipfile then assumes cp437.
            name = entry.orig_filename.encode("cp437").decode(errors="surrogateescape")
        path = _inside(name, archive)
        if name.endswith(("/", "\\")):
            yield File(path + "/", 0)
        else:
            location = f"{archive.location}/{path}"
            yield File(path, entry.file_size, partial(zipped.open, entry), location)


def _untar(archive: File, stack: ExitStack) -> Iterator[File]:
    # A compressed tar is quick to read only in order, so copy its files out, under numbers.
    scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    unpacked = 0
    with archive.open() as stream, tarfile.open(fileobj=stream, encoding="utf-8") as tar:
        for number, entry in enumerate(tar):
            path = _inside(entry.name, archive)
            check_unpacked(unpacked + entry.size, archive)
            if entry.isdir():
                yield File(path + "/", 0)
            elif content := tar.extractfile(entry):
                with open(scratch / str(number), "wb") as copy:
                    shutil.copyfileobj(content, copy)
                    unpacked += copy.tell()
                file = File.on_disk(scratch / str(number), path)
                yield replace(file, location=f"{archive.location}/{path}")
