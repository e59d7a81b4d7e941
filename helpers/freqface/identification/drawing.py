"""Copies of photos, with a box and a name on each face."""

from itertools import count
from pathlib import Path

import pandas as pd
from PIL import Image, ImageDraw

from freqface.data.contact_sheet import legible
from freqface.data.readers.files import File
from freqface.data.readers.images import decode_reduced
from freqface.data.readers.levels import to_8_bits

MIN_SIDE, MAX_SIDE = 600, 2400  # of a copy: room for a name, and no more than a screen shows
UNKNOWN = "(unknown)"


def draw_names(photo: str | Path, faces: pd.DataFrame) -> Image.Image:
    """Return the photo with these rows of `Identifier.identify` drawn on it."""
    file = File.on_disk(Path(photo).expanduser())
    levels, (_, width) = decode_reduced(file, MAX_SIDE, colour=True)
    picture = Image.fromarray(to_8_bits(levels)).convert("RGB")
    picture.thumbnail((MAX_SIDE, MAX_SIDE))
    if (zoom := MIN_SIDE / max(picture.size)) > 1:
        picture = picture.resize((round(zoom * picture.width), round(zoom * picture.height)))
    pen, zoom = ImageDraw.Draw(picture), picture.width / width
    boxes = zoom * faces[["left", "top", "right", "bottom"]].to_numpy()
    for person, (left, top, right, bottom) in zip(faces["person"], boxes, strict=True):
        colour = "#0072b2" if person else "#b34700"
        size = round(min(max((right - left) / 7, 14), 60))
        text, font = legible(person or UNKNOWN, size)
        pen.rectangle((left, top, right, bottom), outline=colour, width=size // 6)
        # The name hangs below the box, but stays within the picture.
        length, height = font.getlength(text) + size / 2, 1.4 * size
        x, y = max(0, min(left, picture.width - length)), min(bottom, picture.height - height)
        pen.rectangle((x, y, x + length, y + height), fill=colour)
        pen.text((x + size / 4, y + size / 10), text, "white", font)
    return picture


def save_copy(picture: Image.Image, photo: str | Path, folder: Path) -> Path:
    """Write the picture under a name that is like the photo's, and that no file has yet."""
    stem = f"{Path(photo).stem}-named"
    names = (f"{stem}.jpg" if n == 1 else f"{stem}-{n}.jpg" for n in count(1))
    path = next(folder / name for name in names if not (folder / name).exists())
    with open(path, "xb") as file:
        picture.save(file, "JPEG", quality=90)
    return path
