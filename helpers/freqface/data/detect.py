"""Finding frontal faces, upright or tilted, with OpenCV's Viola-Jones detector.

The detector slides a window over the image and says where it fires. It fires many times around a
face and seldom on clutter, so the windows count as votes.
"""

import threading
from typing import Any, NamedTuple

import numpy as np

from freqface._support.pixels import resize
from freqface.data.limits import LIMITS, Size, within
from freqface.data.readers.images import NEEDS_EXTRA

WINDOW = 20  # the detector's smallest, in pixels
SEARCH_TILT = 30  # the detector itself forgives about 15° each way
COARSE_SIDE = 200  # of the image in the searches after the first, to save time
GROWTH, FINE_GROWTH = 1.15, 1.04  # from one size of window to the next
TILT_STEP, MAX_TILT = 10, 60
LEVEL_WITHIN = 7  # the tilt is measured to about this many degrees, so less is left alone
CLOSE_SIDE = 36  # of a face in the closer look: enough for the window to fit at several sizes
MIN_VOTES = 25  # most faces draw over 80, and clutter seldom over 20
# Clutter is seldom large, so a face that spans this share of the photo needs fewer votes.
PORTRAIT_SHARE, MIN_PORTRAIT_VOTES = 0.3, 8
# Crops are framed on a square that is a little smaller and lower than OpenCV's. Folders of crops
# outlive a release, so this framing must not change.
SHRUNK, LOWERED = 0.966, 0.02

_local = threading.local()


class Square(NamedTuple):
    """The centre and side of a square around a face, in pixels, and its anticlockwise tilt."""

    row: float
    column: float
    side: float
    tilt: float = 0

    def overlaps(self, other: Square) -> bool:
        reach = 0.4 * max(self.side, other.side)
        return abs(self.row - other.row) < reach and abs(self.column - other.column) < reach

    def box(self, shape: tuple[int, ...], full: tuple[int, ...]) -> tuple[int, int, int, int]:
        """Return (left, top, right, bottom) in a photo of size `full`, searched at `shape`."""
        corners = np.add.outer([-self.side / 2, self.side / 2], [self.column, self.row])
        pixels = np.rint(corners * full[1] / shape[1]).clip(0, full[::-1])
        return tuple(pixels.astype(int).ravel().tolist())

    def from_view(self, windows: np.ndarray, side: float, shape: Size) -> np.ndarray:
        """Map rows of (row, column, side) in this square's `view` back to the image."""
        offsets = windows[:, :2] - np.divide(shape, 2)
        centres = offsets @ _rotation(self.tilt).T * (self.side / side) + (self.row, self.column)
        return np.column_stack([centres, windows[:, 2] * self.side / side])


def opencv() -> Any:
    """Return the module `cv2`, or say how to get it."""
    try:
        import cv2
    except ImportError:
        raise ImportError(f"Finding faces {NEEDS_EXTRA}.") from None
    if not hasattr(cv2, "CascadeClassifier"):
        raise ImportError(
            f"This OpenCV has no face detector. Uninstall it, since finding faces {NEEDS_EXTRA}."
        )
    return cv2


def find_squares(image: np.ndarray) -> list[Square]:
    """Return the faces in a grey `uint8` image, the largest first.

    A quick search proposes places. A closer look at each one counts the votes, which weeds out
    chance hits, and averages them, which frames a face alike in every photo.
    """
    looks: list[tuple[int, Square]] = []

    def look_at(places: list[Square]) -> list[Square]:
        known = _believed(looks, MIN_VOTES)
        new = [place for place in places if not any(_same(place, face) for face in known)]
        looks.extend(_look_closely(image, place) for place in new)
        return _believed(looks, MIN_VOTES)

    look_at(_search(image, 0, WINDOW * LIMITS["photo_to_face"], GROWTH))
    look_at(_search(image, -SEARCH_TILT, COARSE_SIDE, GROWTH))
    faces = look_at(_search(image, SEARCH_TILT, COARSE_SIDE, GROWTH))

    # Try harder for a portrait's subject: if it were missed, a bystander would take its place.
    if not any(_is_central(face, image.shape) for face in faces):
        faces = look_at(_search(image, 0, COARSE_SIDE, FINE_GROWTH))
        least = PORTRAIT_SHARE * min(image.shape)
        large = [(votes, face) for votes, face in looks if face.side > least]
        doubtful = _believed(large, MIN_PORTRAIT_VOTES)
        doubtful = [one for one in doubtful if not any(one.overlaps(face) for face in faces)]
        faces += [one for one in doubtful if not faces or _is_central(one, image.shape)][:1]
    return sorted(faces, key=lambda face: -face.side)


def _is_central(face: Square, shape: tuple[int, ...]) -> bool:
    """Return whether the face lies in the middle third of the image, from left to right."""
    return abs(face.column - shape[1] / 2) < shape[1] / 6


def _believed(looks: list[tuple[int, Square]], least_votes: int) -> list[Square]:
    """Return the squares with enough votes that overlap no surer one, the surest first."""
    faces: list[Square] = []
    for votes, face in sorted(looks, reverse=True):
        if votes >= least_votes and not any(face.overlaps(other) for other in faces):
            faces.append(face)
    return faces


def view(image: np.ndarray, square: Square, side: float, shape: Size) -> np.ndarray:
    """Return a picture of this shape, with the square level at its centre and `side` pixels wide.

    Where the picture runs off the image, the edge is repeated, so that the face stays central.
    """
    cv2 = opencv()
    # Cut out and shrink first: turning and shrinking in one step would alias.
    reach = np.hypot(*shape) / 2 * square.side / side + 2
    centre = np.array(square[:2])
    start = np.clip(centre - reach, 0, np.subtract(image.shape, 1)).astype(int)
    stop = np.clip(centre + reach, start + 1, image.shape).astype(int)
    region = image[start[0] : stop[0], start[1] : stop[1]]
    small = resize(region, within(region.shape, round(max(region.shape) * side / square.side)))
    zoom = np.divide(small.shape, region.shape)
    matrix = zoom[:, None] * _rotation(square.tilt) * square.side / side
    shift = (centre - start) * zoom - 0.5 - matrix @ (np.subtract(shape, 1) / 2)
    return cv2.warpAffine(
        small,
        np.column_stack([matrix[::-1, ::-1], shift[::-1]]),  # OpenCV puts x before y
        shape[::-1],
        flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )


def _rotation(degrees: float) -> np.ndarray:
    """Return the matrix that turns a (row, column) offset anticlockwise."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def _same(one: Square, other: Square) -> bool:
    return one.overlaps(other) and 2 / 3 < one.side / other.side < 3 / 2


def _windows(picture: np.ndarray, growth: float, neighbours: int, sides: Size) -> np.ndarray:
    """Return where the detector fires, as rows of (row, column, side)."""
    if not hasattr(_local, "cascade"):  # a cascade holds its image, so each thread needs its own
        cv2 = opencv()
        _local.cascade = cv2.CascadeClassifier(
            cv2.data.haarcascades + "haarcascade_frontalface_alt2.xml"
        )
    least, most = sides
    found = _local.cascade.detectMultiScale(
        picture, growth, neighbours, minSize=(least, least), maxSize=(most, most)
    )
    windows = sorted((y + side / 2, x + side / 2, side) for x, y, side, _ in found)
    return np.array(windows, float).reshape(-1, 3)


def _search(image: np.ndarray, tilt: float, longest: int, growth: float) -> list[Square]:
    """Return the places that may hold a face of about this tilt."""
    whole = Square(image.shape[0] / 2, image.shape[1] / 2, max(image.shape), tilt)
    side = min(longest, max(image.shape))
    # The margin leaves room for the window around a face that fills the frame.
    margin = 0 if tilt else min(image.shape) / 6
    extent = np.abs(_rotation(tilt)) @ image.shape + margin
    height, width = np.ceil(extent * side / whole.side).astype(int).tolist()
    windows = _windows(view(image, whole, side, (height, width)), growth, 1, (WINDOW, side))
    places = [Square(r, c, s, tilt) for r, c, s in whole.from_view(windows, side, (height, width))]
    return [p for p in places if 0 < p.row < image.shape[0] and 0 < p.column < image.shape[1]]


def _look_closely(image: np.ndarray, place: Square) -> tuple[int, Square]:
    """Return how many windows fire around a place, over the nearby tilts, and their mean."""
    shape = (round(1.7 * CLOSE_SIDE),) * 2
    sides = round(CLOSE_SIDE / 1.35), round(CLOSE_SIDE * 1.35)
    # One patch, wide enough to turn, spares shrinking a large photo for every tilt.
    wide = round(2.5 * CLOSE_SIDE)
    patch = _equalised(view(image, place._replace(tilt=0), CLOSE_SIDE, (wide, wide)))

    def votes_at(tilt: float) -> np.ndarray:
        turned = view(patch, Square(wide / 2, wide / 2, CLOSE_SIDE, tilt), CLOSE_SIDE, shape)
        # The detector is not symmetric: alone, it would pull every face to one side.
        mirrored = _windows(turned[:, ::-1], 1.1, 0, sides) * (1, -1, 1) + (0, shape[1], 0)
        windows = np.vstack([_windows(turned, 1.1, 0, sides), mirrored])
        windows = windows[np.abs(windows[:, :2] - shape[0] / 2).max(axis=1) < CLOSE_SIDE / 4]
        found = place._replace(tilt=tilt).from_view(windows, CLOSE_SIDE, shape)
        return np.column_stack([found, np.full(len(found), tilt)])

    votes = [votes_at(place.tilt)]
    for step in (-TILT_STEP, TILT_STEP):  # turn each way until the votes die out
        for tilt in np.arange(place.tilt + step, np.sign(step) * (MAX_TILT + 1), step):
            votes.append(votes_at(tilt))
            if 4 * len(votes[-1]) <= max(map(len, votes)):
                break
    windows = np.vstack(votes)
    if not len(windows):
        return 0, place
    row, column, side, tilt = windows.mean(axis=0).tolist()
    tilt = tilt if abs(tilt) > LEVEL_WITHIN else 0
    down, across = _rotation(tilt) @ (LOWERED * side, 0)
    return len(windows), Square(row + down, column + across, SHRUNK * side, tilt)


def _equalised(patch: np.ndarray) -> np.ndarray:
    """Spread the levels of the face in the middle over the whole range.

    The detector goes by contrast, and would otherwise overlook a dark face on a bright ground.
    """
    middle = slice((len(patch) - CLOSE_SIDE) // 2 + 3, (len(patch) + CLOSE_SIDE) // 2 - 3)
    levels = np.sort(patch[middle, middle], axis=None)
    return (np.searchsorted(levels, np.arange(256)) * 255 / len(levels)).astype(np.uint8)[patch]
