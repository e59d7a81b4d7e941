"""Bare images, which draw about fifty times faster than a matplotlib figure."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import matplotlib as mpl
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageColor, ImageDraw

from freqface import Faces, ring_mask
from freqface.display.style import PALETTE


@dataclass(frozen=True)
class Picture:
    """An array to be shown as an image, with a label below it.

    Parameters
    ----------
    values : array of shape (height, width), or (height, width, 3) for RGB from 0 to 255
    label : str
    limits : (float, float), "auto" or "signed"
        The values at the two ends of the colour map. "auto" takes the array's own range, and
        "signed" one that is symmetric about 0.
    cmap : str
        A matplotlib colour map.
    width : int
        On the page, in pixels.

    Examples
    --------
    >>> from freqface.display import Picture
    >>> np.asarray(Picture([[-2, 0, 2]], limits="signed").image())
    array([[  0, 128, 255]], dtype=uint8)
    """

    values: ArrayLike
    label: str = ""
    limits: tuple[float, float] | str = (0, 255)
    cmap: str = "gray"
    width: int = 138

    def image(self) -> Image.Image:
        """Return the picture's pixels."""
        values = np.asarray(self.values, dtype=float)
        if isinstance(self.limits, str):
            peak = np.abs(values).max()
            low, high = {"auto": (values.min(), values.max()), "signed": (-peak, peak)}[self.limits]
        else:
            low, high = self.limits
        shares = (values - low) / (high - low) if high > low else np.full(values.shape, 0.5)
        levels = np.rint(255 * shares.clip(0, 1)).astype(np.uint8)
        if self.cmap != "gray" and levels.ndim == 2:
            levels = mpl.colormaps[self.cmap](levels / 255, bytes=True)[..., :3]
        return Image.fromarray(levels)


def spectrum_picture(coefficients: ArrayLike, label: str = "", width: int = 138) -> Picture:
    """Picture the DCT of an 8-bit image as `log₁₀(1 + |Y|)`, on a scale from 0 to 3.

    Examples
    --------
    >>> from freqface.display import spectrum_picture
    >>> spectrum_picture(np.zeros((112, 92))).image().size
    (92, 112)
    """
    return Picture(np.log10(1 + np.abs(np.asarray(coefficients))), label, (0, 3), "magma", width)


def band_picture(coefficients: ArrayLike, rings: Iterable[int], width: int = 138) -> Picture:
    """Picture some rings of a DCT, with the rest greyed, enlarged so that low rings can be seen.

    Examples
    --------
    >>> from freqface.display import band_picture
    >>> print(band_picture(np.ones((112, 92)), range(2, 5)).label)
    rings 2 to 4
    (8 × 7 corner)
    """
    spectrum, rings = np.asarray(coefficients), sorted({int(ring) for ring in rings})
    # The corner has the spectrum's shape, and its sides are about twice the highest ring.
    share = min(1, 2 * max(rings[-1], 3) / max(spectrum.shape))
    h, w = (max(round(share * side), min(rings[-1], side)) for side in spectrum.shape)
    colours = np.asarray(spectrum_picture(spectrum[:h, :w]).image())
    greyed = 110 + 0.2 * colours.mean(axis=2, keepdims=True)
    kept = ring_mask(spectrum.shape, rings)[:h, :w, None]
    if len(rings) == 1:
        label = f"ring {rings[0]}"
    elif len(rings) == rings[-1] - rings[0] + 1:
        label = f"rings {rings[0]} to {rings[-1]}"
    else:
        label = f"{len(rings)} rings"
    if share < 1:
        label += f"\n({h} × {w} corner)"
    return Picture(np.where(kept, colours, greyed), label, width=width)


def matrix_picture(matrix: ArrayLike, label: str = "", width: int = 220) -> Picture:
    """Picture a matrix as a heat map over its own range, which the label states.

    Examples
    --------
    >>> from freqface.display import matrix_picture
    >>> matrix_picture(np.eye(3)).label
    '0 (dark) to 1 (yellow)'
    """
    values = np.asarray(matrix, dtype=float)
    scale = f"{values.min():.3g} (dark) to {values.max():.3g} (yellow)".replace("-", "−")
    return Picture(values, f"{label}\n{scale}".strip(), "auto", "viridis", width)


def sheet(images: ArrayLike, label: str = "", columns: int = 10, width: int = 560) -> Picture:
    """Picture a stack of 8-bit images side by side, `columns` to a row, with white between them.

    Examples
    --------
    >>> from freqface.display import sheet
    >>> sheet(np.zeros((6, 112, 92)), columns=3).image().size
    (280, 226)
    """
    stack, gap = np.asarray(images, dtype=float), 2
    columns = min(columns, len(stack))
    blanks = -len(stack) % columns
    stack = np.pad(stack, [(0, blanks), (0, gap), (0, gap)], constant_values=255)
    rows = [np.hstack(list(row)) for row in np.split(stack, len(stack) // columns)]
    return Picture(np.vstack(rows)[:-gap, :-gap], label, width=width)


def mistakes(test: Faces, predicted: ArrayLike, train: Faces, count: int = 6) -> Picture | str:
    """Picture up to `count` misclassified test images, above the people they were taken for.

    The mistakes are taken at even steps through all of them. If there are none, it says so.

    Examples
    --------
    >>> from freqface.display import mistakes
    >>> faces = ff.load_faces("orl")
    >>> mistakes(faces, faces.labels, faces)
    'No test image is misclassified.'
    """
    predicted = np.asarray(predicted)
    wrong = np.flatnonzero(predicted != test.labels)
    if len(wrong) == 0:
        return "No test image is misclassified."
    shown = wrong[np.linspace(0, len(wrong) - 1, min(count, len(wrong))).astype(int)]
    taken_for = [train.images[train.labels == name][0] for name in predicted[shown]]
    label = f"Mistakes ({len(shown)} of {len(wrong)}), each above the person it was taken for"
    photos = np.concatenate([test.images[shown], taken_for])
    return sheet(photos, label, len(shown), 72 * len(shown))


def regions(
    predict: Callable[[np.ndarray], ArrayLike],
    points: ArrayLike,
    labels: ArrayLike,
    label: str = "",
    width: int = 240,
) -> Picture:
    """Picture points of shape (n, 2) on a plane that is tinted by the class predicted there.

    `predict` takes points of shape (m, 2), and returns one of `labels` for each.

    Examples
    --------
    >>> from freqface.display import regions
    >>> regions(lambda xy: xy[:, 0] > 0, [[-1, 0], [1, 0]], [False, True]).image().size
    (448, 448)
    """
    cells, side = 112, 448  # predictions, and pixels, along each edge
    xy = np.asarray(points, dtype=float)
    classes, codes = np.unique(labels, return_inverse=True)
    centre = (xy.min(axis=0) + xy.max(axis=0)) / 2
    reach = 0.56 * np.ptp(xy, axis=0).max()  # half the spread, and a margin
    steps = np.linspace(-reach, reach, cells)
    plane = centre + np.stack(np.meshgrid(steps, -steps), axis=-1).reshape(-1, 2)
    winners = np.searchsorted(classes, np.asarray(predict(plane))).reshape(cells, cells)
    inks = [PALETTE[code % len(PALETTE)] for code in range(len(classes))]
    tints = (0.3 * np.array([ImageColor.getrgb(ink) for ink in inks]) + 0.7 * 255).astype(np.uint8)
    image = Image.fromarray(tints[winners]).resize((side, side), Image.Resampling.NEAREST)
    pen = ImageDraw.Draw(image)
    for (x, y), code in zip(side / 2 * (1 + (xy - centre) * [1, -1] / reach), codes, strict=True):
        corners, radius = [(24, 7), (4, 9), (3, 11)][code % 3]  # dot, square, triangle
        pen.regular_polygon((x, y, radius), corners, 0, inks[code], "white")
    return Picture(np.asarray(image), label, width=width)
