"""CMU Face Images: 20 people by pose, expression and sunglasses (Tom Mitchell; CC BY 4.0)."""

import re

from freqface.data.faces import Faces
from freqface.data.limits import Size
from freqface.data.readers.files import File
from freqface.data.sets.layout import catalogue
from freqface.data.stack import stack

# _2 and _4 mark smaller copies of a photo, which the catalogue passes over.
PATTERN = re.compile(
    r"(?P<person>[^_]+)_(?P<pose>straight|left|right|up)_(?P<expression>neutral|happy|sad|angry)"
    r"_(?P<eyes>open|sunglasses)(?:_[24])?\."
)


def read(files: list[File], size: Size | None, tight: bool) -> Faces:
    """Conditions: ``pose``, ``expression`` and ``eyes``."""
    return stack(catalogue(PATTERN, files, re.Match.groupdict), size, "cmu", keep_copies=True)
