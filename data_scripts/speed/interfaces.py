"""How long a reader waits: for the command, and for each live widget."""

import contextlib
import gc
import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest import mock

import jupytext
import numpy as np
from PIL import Image

import freqface as ff
from freqface.data import crop_face
from freqface.display.widgets import Explorer
from speed.pages import ROOT, book
from speed.races import Row
from speed.timer import best_time

MOVES = 8  # of each widget


def commands(yale_source: Path) -> Iterator[Row]:
    """The command, from start to finish."""
    yale = ["evaluate", str(yale_source), "--protocol", "yaleb-lighting"]
    for name, words, budget in [
        ("freqface --help", ["--help"], 0.2),
        ("freqface evaluate orl --method dct-kda", ["evaluate", "orl", "--method", "dct-kda"], 3),
        ("freqface evaluate yaleb --protocol yaleb-lighting", yale, None),
    ]:
        run = partial(subprocess.check_output, [sys.executable, "-m", "freqface", *words])
        yield {"kind": "command", "name": name, "seconds": best_time(run).seconds, "budget": budget}


def widgets() -> Iterator[Row]:
    """Each page's live widgets: the slowest of some random moves, one control at a time."""
    rng = np.random.default_rng(0)
    for page in sorted(ROOT.glob("book/*.md")):
        for number, explorer in enumerate(_explorers(page), 1):
            controls, times = explorer.live().children[: len(explorer.controls)], []
            gc.collect()  # or this widget would pay for the earlier pages' garbage
            for move in range(MOVES):
                control = controls[move % len(controls)]
                n_places = len(control.options)
                place = (control.index + rng.integers(1, n_places)) % n_places
                start = time.perf_counter()
                control.index = int(place)
                times.append(time.perf_counter() - start)
            name = f"{page.stem} {number}"
            yield {"kind": "widget", "name": name, "seconds": max(times), "budget": 0.2}


def _explorers(page: Path) -> list[Explorer]:
    """Run a page's code, and return its widgets undrawn."""
    code = [cell for cell in jupytext.read(page).cells if cell.cell_type == "code"]
    cells = [cell.source for cell in code if "remove-cell" not in cell.metadata.get("tags", [])]
    last = max((i + 1 for i, cell in enumerate(cells) if "explore(" in cell), default=0)
    with (
        mock.patch.object(Explorer, "live", autospec=True) as live,
        contextlib.redirect_stdout(io.StringIO()),
    ):
        exec("\n".join(cells[:last]), {})
    return [call.args[0] for call in live.call_args_list]


def photos() -> Iterator[Row]:
    """Cropping and identifying, on ORL faces that are enlarged into 12-megapixel JPEG files."""
    faces, rng = ff.load_faces("orl")[:51], np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as top:
        paths = [Path(top, "known", faces.labels[i], f"{i}.jpg") for i in range(50)]
        paths.append(Path(top, "new.jpg"))
        grain = rng.integers(0, 8, (4000, 3000, 3), np.uint8)  # or the files would be too small
        for path, face in zip(paths, faces.images, strict=True):
            scene = Image.fromarray(np.pad(face, [(104, 104), (74, 74)], mode="edge"))
            path.parent.mkdir(parents=True, exist_ok=True)
            photo = np.asarray(scene.resize((3000, 4000))).clip(0, 247)[..., None] + grain
            Image.fromarray(photo).save(path, quality=90)
        seconds = best_time(partial(crop_face, paths[0])).seconds
        name = "cropping a 12-megapixel photo"
        yield {"kind": "function", "name": name, "seconds": seconds, "budget": 0.25}
        command = [sys.executable, "-m", "freqface", "identify", f"{top}/known", str(paths[-1])]
        seconds = best_time(partial(subprocess.check_output, command), budget=1e-9).seconds
        name = "freqface identify, with 50 such photos known and one new"
        yield {"kind": "command", "name": name, "seconds": seconds, "budget": 10}


def waits(yale_source: Path) -> Iterator[Row]:
    """Every wait."""
    yield from commands(yale_source)
    yield from photos()
    yield from widgets()
    yield from book()
