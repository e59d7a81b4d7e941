"""The baselines in the two papers' tables. Explained in :doc:`/book/rivals`.

Where a baseline's own paper leaves a setting open, or ties it to one image size, the default was
picked while looking at ORL and Extended Yale B, as those of the book's own methods were.
"""

from collections.abc import Callable
from typing import Any

from freqface.baselines.contrast import Stretch
from freqface.baselines.edges import EdgeDistances, HausdorffMatcher
from freqface.baselines.ere import ERE
from freqface.baselines.ere import regularize_spectrum as regularize_spectrum
from freqface.baselines.fisherfaces import Fisherfaces
from freqface.baselines.gabor import GaborFeatures
from freqface.baselines.gabor import gabor_magnitudes as gabor_magnitudes
from freqface.baselines.grassmann import GrassmannMatcher, TangentSpaces
from freqface.baselines.grassmann import affine_tangents as affine_tangents
from freqface.baselines.ica import IndependentComponents
from freqface.baselines.lbp import HistogramMatcher, LBPHistograms, LGBPHistograms
from freqface.baselines.lrc import LRC
from freqface.baselines.pca import PrincipalComponents
from freqface.baselines.twodpca import SummedDistanceMatcher, TwoDPCA
from freqface.classifiers.nearest import NearestNeighbor
from freqface.features.pixels import Flatten
from freqface.subspace.kda import KDA

RIVALS: dict[str, Callable[[], list[tuple[str, Any]]]] = {
    "eigenfaces": lambda: [
        ("flatten", Flatten()),
        ("pca", PrincipalComponents()),
        ("match", NearestNeighbor("l2")),
    ],
    "ica": lambda: [
        ("flatten", Flatten()),
        ("ica", IndependentComponents()),
        ("match", NearestNeighbor()),
    ],
    "fisherfaces": lambda: [
        ("flatten", Flatten()),
        ("lda", Fisherfaces()),
        ("match", NearestNeighbor()),
    ],
    "kernel-eigenfaces": lambda: [
        ("flatten", Flatten()),
        ("pca", PrincipalComponents(kernel="rbf")),
        ("match", NearestNeighbor()),
    ],
    "2dpca": lambda: [("pca", TwoDPCA()), ("match", SummedDistanceMatcher())],
    "ere": lambda: [("flatten", Flatten()), ("ere", ERE()), ("match", NearestNeighbor())],
    "gabor": lambda: [
        ("rescale", Stretch(96)),
        ("gabor", GaborFeatures()),
        ("match", NearestNeighbor()),
    ],
    "gabor-lda": lambda: [
        ("rescale", Stretch(96)),
        ("gabor", GaborFeatures()),
        ("lda", KDA(kernel="linear")),
        ("match", NearestNeighbor()),
    ],
    "lbp": lambda: [
        ("rescale", Stretch(64)),
        ("lbp", LBPHistograms()),
        ("match", HistogramMatcher("chi2")),
    ],
    "lgbp": lambda: [
        ("rescale", Stretch(96)),
        ("lgbp", LGBPHistograms()),
        ("match", HistogramMatcher("intersection")),
    ],
    "edge-map": lambda: [
        ("rescale", Stretch(64)),
        ("edges", EdgeDistances()),
        ("match", HausdorffMatcher()),
    ],
    "lrc": lambda: [("rescale", Stretch(20)), ("flatten", Flatten()), ("match", LRC())],
    "grassmann": lambda: [
        ("rescale", Stretch(48)),
        ("tangents", TangentSpaces()),
        ("match", GrassmannMatcher()),
    ],
}
