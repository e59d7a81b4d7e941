"""From any range of grey levels to 8 bits, with one black and one white for a whole set."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache

import numpy as np

from freqface._support.pixels import white_level


def grey_range(pictures: Iterable[np.ndarray]) -> tuple[float, float]:
    """Return the levels of black and white that these pictures share."""
    darkest, brightest, white, whole = 0.0, 0.0, 1.0, True
    for levels in pictures:
        darkest, brightest = min(darkest, float(levels.min())), max(brightest, float(levels.max()))
        white = max(white, 65535 if _is_widened(levels) else white_level(levels))
        whole &= levels.dtype.kind != "f"
    # Centred or normalised values are on no camera's scale, so they are stretched.
    if darkest < 0 or not (whole or white / 4 <= brightest <= white):
        return darkest, brightest
    return 0, white


def _is_widened(levels: np.ndarray) -> bool:
    """Return whether these are 8 bits saved as 16, which shows even in a dark picture."""
    if levels.dtype.kind == "f" or levels.itemsize == 1 or levels.min() == levels.max():
        return False
    return not (levels % 256).any() or not (levels % 257).any()


def to_8_bits(levels: np.ndarray, scale: tuple[float, float] | None = None) -> np.ndarray:
    """Return the levels as `uint8`, given black and white or else judging by these alone."""
    if levels.dtype == np.uint8:
        return levels
    black, white = scale or grey_range([levels])
    shades = levels.astype(np.float32)
    shades -= black
    if levels.dtype.kind != "f" and black == 0 and white > 1:
        shades *= 256 / (white + 1)  # the top 8 bits
    else:
        shades *= 255 / (white - black or 1)
        shades += 0.5
    return shades.astype(np.uint8)


def in_8_bits[Item](
    read: Callable[[Item], np.ndarray], items: Iterable[Item]
) -> Callable[[Item], np.ndarray]:
    """Return a form of `read` that gives `uint8`, on one scale for all of `items`.

    One dark picture would pass for a bright one of fewer bits. So when the first picture of more
    than 8 bits is met, the whole set is read once to find its white.
    """

    def deep_pictures(floats: bool) -> Iterator[np.ndarray]:
        for item in items:
            with suppress(ValueError):  # a damaged file is reported when its own turn comes
                levels = read(item)
                if levels.dtype != np.uint8 and (levels.dtype.kind == "f") == floats:
                    yield levels

    scale = cache(lambda floats: grey_range(deep_pictures(floats)))

    def read_8_bits(item: Item) -> np.ndarray:
        levels = read(item)
        if levels.dtype == np.uint8:
            return levels
        return to_8_bits(levels, scale(levels.dtype.kind == "f"))

    return read_8_bits
