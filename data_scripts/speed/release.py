"""Today's code beside release 0.1.0, which is unpacked from the repository's history."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from speed.pages import ROOT, build
from speed.races import Row

RELEASE = "3974c5d"
FIT_LOCAL = """
import time, freqface as ff
from freqface.synthetic import make_people
model, people = ff.make_method("local-dct-kda"), make_people(400, 10, (112, 92))
start = time.process_time()
model.fit(*people)
print(time.process_time() - start)
"""


def _using(tree: Path) -> dict[str, str]:
    return os.environ | {"PYTHONPATH": str(tree / "helpers")}


def _fit_local(tree: Path) -> float:
    return float(subprocess.check_output([sys.executable, "-c", FIT_LOCAL], env=_using(tree)))


def _cold_build(tree: Path) -> float:
    with TemporaryDirectory() as output:
        return build(tree, Path(output), _using(tree))


def against_release() -> Iterator[Row]:
    """Each time as a share of the release's, in the same environment."""
    with TemporaryDirectory() as folder:
        archive, release = Path(folder, "release.zip"), Path(folder, "release")
        subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, release)
        for work, timed, target in [
            ("processor time to fit local-dct-kda on 4,000 images", _fit_local, 0.5),
            ("a cold build of the book", _cold_build, 0.6),
        ]:
            ours, its = timed(ROOT), timed(release)
            times = {"seconds": ours, "release_seconds": its, "share": ours / its}
            yield {"work": work, **times, "target": target}
