"""One picture: from a file to upright grey pixels."""

import bz2
import io
import math
import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageFile, ImageOps, JpegImagePlugin, UnidentifiedImageError

from freqface._support.pixels import resize, white_level
from freqface._support.threads import Shared, restored_warning_filters
from freqface.data.limits import LIMITS, Size, check_size
from freqface.data.readers.files import UNREADABLE, File
from freqface.data.readers.levels import to_8_bits

FORMATS = "PPM JPEG PNG GIF BMP TIFF WEBP AVIF HEIF JPEG2000 PCX PSD SGI SUN TGA"
CAMERA_RAW = (".arw", ".cr2", ".cr3", ".dng", ".nef", ".orf", ".raf", ".raw", ".rw2")
JPEG_SIGNATURE = b"\xff\xd8\xff"
HEIF = (".heic", ".heics", ".heif", ".heifs", ".hif")
HEIF_SIGNATURES = (b"ftyphei", b"ftyphev", b"ftypmif")  # from the fifth byte of a file
NEEDS_EXTRA = 'needs the photos extra. Run: pip install ".[photos]" in the project\'s folder'
DEEP_MODES = ("I", "F")  # how Pillow's names begin for grey of more than 8 bits
ORIENTATION = ExifTags.Base.Orientation
PHOTOMETRIC, MIN_IS_WHITE = ExifTags.Base.PhotometricInterpretation, 0
# What Pillow raises for a damaged file or a malformed EXIF block.
MALFORMED = (*UNREADABLE, ValueError, SyntaxError, TypeError, IndexError, struct.error)


def read_image(path: str | Path, size: Size | None = None) -> np.ndarray:
    """Read one picture as `load_faces` would: upright, grey and 8-bit.

    Parameters
    ----------
    path : str or Path
    size : (height, width), optional
        By default, the picture's own. A JPEG of over 65 megapixels is halved.

    Returns
    -------
    ndarray of uint8, shape (height, width)

    Examples
    --------
    >>> from importlib.resources import files
    >>> from freqface.data import read_image
    >>> read_image(files("skimage.data") / "astronaut.png", size=(56, 46)).shape
    (56, 46)
    """
    size = None if size is None else check_size(size)
    image = to_8_bits(decode(File.on_disk(Path(path).expanduser()), max(size) if size else None))
    return resize(image, size or image.shape).copy()


def named_like_image(name: str) -> bool:
    """Return whether a file of this name has to be read, or else refused."""
    return name.lower().removesuffix(".bz2").endswith(_suffixes())


def is_image(file: File) -> bool:
    """Return whether the file is a picture, by its name or else by its first bytes."""
    if named_like_image(file.name):
        return True
    with suppress(ValueError), _refusing(file), file.open() as stream:
        start = stream.read(11)
        if start.startswith(JPEG_SIGNATURE) or start[4:] in HEIF_SIGNATURES:
            return True
        # Only formats with a signature: the others would claim files at random.
        with suppress(Image.DecompressionBombError):
            Image.open(stream, formats=("PNG", "PPM", "GIF", "BMP", "TIFF", "WEBP"))
        return True
    return False


def read_bytes(file: File) -> bytes:
    """Return the content of a picture's file, unpacked if its name ends in ``.bz2``."""
    most = LIMITS["file_bytes"]
    with _refusing(file), file.open() as stream:
        if file.name.lower().endswith(".bz2"):
            data = bz2.open(stream).read(most + 1)  # noqa: SIM115
        else:
            data = stream.read() if file.n_bytes <= most else b""
        if max(file.n_bytes, len(data)) > most:
            raise ValueError(f"it is over {most >> 20} MB")
        if not data:
            raise ValueError("it is empty")
    return data


def decode(file: File, side: int | None = None) -> np.ndarray:
    """Return upright grey levels: `uint8`, or the file's own if it has more than 8 bits."""
    return decode_reduced(file, side)[0]


def decode_reduced(file: File, side: int | None, colour: bool = False) -> tuple[np.ndarray, Size]:
    """Return the levels, and the picture's full upright height and width.

    A large JPEG is reduced as it is decoded, to no less than twice `side`. With `colour`, the
    levels are 8-bit RGB, unless the picture is grey and has more bits than that.
    """
    if file.name.lower().endswith(CAMERA_RAW):
        raise ValueError(f"{file.path} is a camera's raw file. Export it as JPEG, or remove it.")
    data = read_bytes(file)
    if data[4:11] in HEIF_SIGNATURES and "HEIF" not in _formats():
        raise ValueError(f"Reading {file.path}, a HEIC photo, {NEEDS_EXTRA}.")
    with _refusing(file), restored_warning_filters, _roomy_pillow:
        # Pillow warns of odd metadata, which is not used here, and of size, which is checked here.
        warnings.filterwarnings("ignore", module=r"PIL\.")
        picture = _open(data)
        width, height = picture.size
        _check_pixels(width * height, "jpeg_pixels" if picture.format == "JPEG" else "pixels")
        if picture.format == "JPEG":
            least = min(picture.size) // (2 if width * height > LIMITS["pixels"] else 1)
            picture.draft(None, (min(least, 2 * side) if side else least,) * 2)
        if colour and not picture.mode.startswith(DEEP_MODES):
            levels = np.asarray(picture.convert("RGB"))
        else:
            levels = _grey(picture, data)
        orientation = _orientation(picture)
    if orientation != 1:
        # Only this tag goes along: rotating rewrites the others, and fails on a malformed one.
        bare = Image.fromarray(levels)
        bare.getexif()[ORIENTATION] = orientation
        levels = np.asarray(ImageOps.exif_transpose(bare))
    return levels, (width, height) if orientation > 4 else (height, width)


def _check_pixels(n_pixels: float, limit: str = "pixels") -> None:
    """Refuse a picture that would take too much memory to decode."""
    if n_pixels > LIMITS[limit]:
        raise ValueError(
            f"it has over {LIMITS[limit]:,} pixels, like a decompression bomb, "
            "and must be made smaller"
        )


@cache
def _formats() -> tuple[str, ...]:
    with suppress(ImportError):
        import pillow_heif

        pillow_heif.register_heif_opener()
    Image.init()
    return tuple(name for name in FORMATS.split() if name in Image.OPEN)


@cache
def _suffixes() -> tuple[str, ...]:
    formats = _formats()
    known = [suffix for suffix, name in Image.registered_extensions().items() if name in formats]
    return (*known, *CAMERA_RAW, *HEIF, ".avif", ".jxl")


@contextmanager
def _refusing(file: File) -> Iterator[None]:
    """Turn whatever a decoder raises into one line that names the file."""
    try:
        yield
    except (*MALFORMED, Image.DecompressionBombError) as error:
        unknown = isinstance(error, UnidentifiedImageError)
        cause = "it is no picture in a known format" if unknown else " ".join(str(error).split())
        raise ValueError(
            f"Cannot read {file.path}: {cause.rstrip('.')}. Replace or remove it."
        ) from error


@contextmanager
def _raise_pillows_limit() -> Iterator[None]:
    """Admit a phone's 200-megapixel JPEG for a while. Pillow refuses from twice this setting."""
    before = Image.MAX_IMAGE_PIXELS
    Image.MAX_IMAGE_PIXELS = before and max(before, LIMITS["jpeg_pixels"] // 2)
    try:
        yield
    finally:
        Image.MAX_IMAGE_PIXELS = before


_roomy_pillow = Shared(_raise_pillows_limit)


class _Jpeg(JpegImagePlugin.JpegImageFile):
    def _read_dpi_from_exif(self) -> None:
        """Skip the resolution: it is not used, and Pillow fails on some malformed ones."""


def _open(data: bytes) -> ImageFile.ImageFile:
    """Read a picture's header."""
    stream, is_jpeg = io.BytesIO(data), data.startswith(JPEG_SIGNATURE)
    try:
        picture = _Jpeg(stream) if is_jpeg else Image.open(stream, formats=_formats())
    except Image.DecompressionBombError:
        # The message should give our limit, and not Pillow's.
        _check_pixels(math.inf, "jpeg_pixels" if is_jpeg else "pixels")
    if data.startswith((b"P5", b"P6")):
        _check_line_endings(picture, data)
    return picture


def _check_line_endings(picture: ImageFile.ImageFile, data: bytes) -> None:
    """Refuse a PGM or PPM that was copied as text: Pillow would return a sheared picture."""
    tile = picture.tile[0]
    if data[tile.offset - 1 : tile.offset + 1] != b"\r\n":
        return
    n_levels = picture.width * picture.height * len(picture.getbands())
    spare = len(data) - tile.offset - n_levels * (2 if picture.mode == "I" else 1)
    if spare > 1:  # the extra bytes lie among the pixels
        raise ValueError("a line-ending conversion has damaged it")
    if spare == 1:  # only the header ends in CR LF, and the LF is no pixel
        picture.tile[0] = tile._replace(offset=tile.offset + 1)


def _grey(picture: ImageFile.ImageFile, data: bytes) -> np.ndarray:
    if any(re.search("RGBA?;16[BLN]", str(tile.args)) for tile in picture.tile):
        return _deep_colour(picture, data)
    if not picture.mode.startswith(DEEP_MODES):
        return np.asarray(picture.convert("L"))
    levels = np.nan_to_num(np.asarray(picture))  # convert("L") would clip these to white
    if getattr(picture, "tag_v2", {}).get(PHOTOMETRIC) == MIN_IS_WHITE:
        # Pillow inverts such a TIFF only up to 8 bits.
        levels = (white_level(levels) if picture.mode == "F" else 65535) - levels
    return levels


def _deep_colour(picture: ImageFile.ImageFile, data: bytes) -> np.ndarray:
    """Return 16-bit grey from 16-bit colour, of which Pillow keeps only the high bytes.

    Decoding the file again in the opposite byte order gives the low ones.
    """
    swapped = _open(data)
    for i, tile in enumerate(swapped.tile):
        mode, *rest = tile.args if isinstance(tile.args, tuple) else [tile.args]
        mode = str(mode)[:-1] + ("L" if str(mode).endswith("B") else "B")
        swapped.tile[i] = tile._replace(args=(mode, *rest) if rest else mode)
    high, low = (np.asarray(half.convert("L"), np.uint16) for half in (picture, swapped))
    return 256 * high + low


def _orientation(picture: Image.Image) -> int:
    """Return the EXIF orientation, which is 1 for a picture that is upright or does not say."""
    if picture.format != "PPM":  # which has no EXIF, and comes in thousands
        with suppress(*MALFORMED):
            if (orientation := picture.getexif().get(ORIENTATION, 1)) in range(2, 9):
                return int(orientation)
    return 1
