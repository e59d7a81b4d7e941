"""Extended Yale B: one pose under 64 lights (Georghiades et al. 2001; Lee et al. 2005)."""

import re

import numpy as np

from freqface.data.faces import Faces
from freqface.data.limits import Size
from freqface.data.readers.files import File
from freqface.data.sets.layout import Row, catalogue
from freqface.data.stack import stack

PATTERN = re.compile(r"yaleB(\d\d)_P(\d\d)(?:A([+-]\d{3})E([+-]\d\d)|_Ambient)\.", re.IGNORECASE)
SUBSET_EDGES = (12, 25.5, 52, 78)


def read(files: list[File], size: Size | None, tight: bool) -> Faces:
    """Conditions: the light's ``azimuth``, ``elevation``, ``angle`` off axis, and ``subset``."""
    table = catalogue(PATTERN, files, _describe)
    cosine = np.cos(np.radians(table["azimuth"])) * np.cos(np.radians(table["elevation"]))
    table["angle"] = np.degrees(np.arccos(cosine))
    table["subset"] = np.digitize(table["angle"], SUBSET_EDGES) + 1
    return stack(table, size, "yaleb", keep_copies=True)


def _describe(match: re.Match[str]) -> Row | None:
    person, pose, azimuth, elevation = match.groups()
    if azimuth is None or pose != "00":  # the standard subsets are of the frontal pose, lit
        return None
    return {"person": f"yaleB{person}", "azimuth": int(azimuth), "elevation": int(elevation)}
