"""The package as others get it: installed in a new environment, and run outside the checkout."""

import io
import os
import subprocess
import sys
import venv
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pillow_heif
import pytest
from notebooks.generate import make_notebook
from notebooks.sources import Book
from PIL import Image

import freqface as ff

pytestmark = pytest.mark.install
ROOT = Path(__file__).parents[1]


@pytest.fixture
def folder(tmp_path, orl):
    """Five photos each of three people, and a new one of s2 as a JPEG and as a HEIC."""
    folder = tmp_path / "elsewhere"
    photos = [Image.fromarray(np.pad(image, 80)).convert("RGB") for image in orl.images[:30]]
    for i in range(0, 30, 2):
        person = folder / "photos" / orl.labels[i]
        person.mkdir(parents=True, exist_ok=True)
        photos[i].save(person / f"{i}.jpg")
    photos[11].save(folder / "new.jpg")
    pillow_heif.from_pillow(photos[11]).save(folder / "new.heic")
    return folder


@pytest.fixture
def run(tmp_path, folder):
    """Run a program of a new environment. Return its output, or its error if it must fail."""
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / "bin"
    env = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    env.pop("PYTHONPATH", None)

    def run(program, *words, status=0):
        command = [programs / program, *words]
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stderr if status else done.stdout

    return run


@pytest.fixture(params=["wheel", "git"])
def url(request, tmp_path):
    if request.param == "git":
        # After "freqface @", older pips refuse a git address that has no host.
        return ROOT.as_uri().replace("file://", "git+file://localhost", 1)
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], check=True)
    return next(tmp_path.glob("*.whl")).as_uri()


def test_each_extra_adds_what_it_promises(run, url, folder, orl):
    # Each extra includes the one before, so one environment serves for all three. Compiling
    # every module would take longer than the rest of the install.
    run("pip", "install", "--no-compile", f"freqface @ {url}")
    check_library(run, orl)
    check_photos_are_refused(run)
    check_plots_are_refused(run)

    run("pip", "install", "--no-compile", f"freqface[photos] @ {url}")
    check_photos(run, folder)
    check_plots_are_refused(run)

    # Take these away, to see that the book extra brings them too.
    run("pip", "uninstall", "--yes", "opencv-contrib-python-headless", "pillow-heif")
    run("pip", "install", "--no-compile", f"freqface[book] @ {url}")
    run("python", "-c", "import cv2, pillow_heif")
    check_plots_and_notebook(run, folder)


def check_library(run, orl):
    printed = run("freqface", "evaluate", "orl", "--method", "dct-kda", "--format", "csv")
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(printed)), ff.evaluate("dct-kda", orl))
    installed = run("pip", "freeze").lower().splitlines()
    extras = "jupyter", "ipy", "matplotlib", "opencv", "pillow_heif", "pillow-heif"
    assert not [package for package in installed if package.startswith(extras)]


def check_photos_are_refused(run):
    for words in ["crop", "photos", "faces"], ["identify", "photos", "new.jpg"]:
        (line,) = run("freqface", *words, status=2).splitlines()
        assert "photos extra" in line


def check_plots_are_refused(run):
    (line,) = run("freqface", "evaluate", "orl", "--plot-roc", "roc.png", status=2).splitlines()
    assert "book extra" in line
    assert "book extra" in run("python", "-c", "import freqface.display", status=1).splitlines()[-1]


def check_photos(run, folder):
    run("freqface", "crop", "photos", "faces")
    assert ff.load_faces(folder / "faces").people.tolist() == ["s1", "s2", "s3"]
    printed = run("freqface", "identify", "photos", "new.jpg", "new.heic", "--format", "csv")
    assert pd.read_csv(io.StringIO(printed))["person"].tolist() == ["s2", "s2"]


def check_plots_and_notebook(run, folder):
    run("freqface", "evaluate", "orl", "--plot-roc", "roc.png")
    with Image.open(folder / "roc.png") as plot:
        assert np.ptp(plot.convert("L")) > 0
    # This chapter reads the recorded tables, which must therefore come with the package.
    book = Book(ROOT)
    nbformat.write(make_notebook(book, book.pages["claims"], alone=True), folder / "claims.ipynb")
    run("jupyter", "execute", "--inplace", "claims.ipynb")
    assert "ff-table" in (folder / "claims.ipynb").read_text(encoding="utf-8")
