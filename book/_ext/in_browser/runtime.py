"""What the browser needs to run Python: Pyodide, NumPy, an editor, the package and the faces."""

import hashlib
import io
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import lazy_loader
import numpy as np

import freqface as ff

HERE = Path(__file__).parent
CACHE = HERE.parents[2] / ".runtime_cache"
# The platform and the version of Python are those of the Pyodide that npm/package.json pins.
NUMPY = ["numpy==2.6.0", "--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
PYODIDE_FILES = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
]
CREDITS = """\
Pyodide is under the Mozilla Public License 2.0; its source is at https://github.com/pyodide/pyodide.
It holds CPython, under the Python Software Foundation's licence.
NumPy's licences are in numpy.zip. The ORL faces are by AT&T Laboratories Cambridge.
The editor is CodeMirror, with these parts:
"""


def download(target: Path) -> None:
    """Put the pinned Pyodide, editor and NumPy in `target`, by way of npm and pip."""
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(HERE / "npm", scratch, dirs_exist_ok=True)
        modules = Path(scratch, "node_modules")
        npm = shutil.which("npm") or "npm"  # on Windows, only this finds npm.cmd
        options = ["--engine-strict", "--ignore-scripts", "--no-audit", "--fetch-retries=0"]
        subprocess.run([npm, "ci", *options, "--loglevel=error"], cwd=scratch, check=True)
        esbuild = ["node", str(modules / "esbuild/bin/esbuild"), "editor.js"]
        bundle = ["--bundle", "--minify", "--format=esm", f"--outdir={target}", "--log-level=error"]
        subprocess.run([*esbuild, *bundle], cwd=scratch, check=True)
        for name in PYODIDE_FILES:
            shutil.copy(modules / "pyodide" / name, target)
        licences = {path.read_text("utf-8") for path in modules.glob("**/LICENSE")}
        (target / "licences.txt").write_text("\n".join([CREDITS, *sorted(licences)]), "utf-8")

        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--retries=1", "--no-deps"]
        subprocess.run([*pip, "--only-binary=:all:", *NUMPY], cwd=scratch, check=True)
        (wheel,) = Path(scratch).glob("numpy-*.whl")
        shutil.copy(wheel, target / "numpy.zip")


def cached_download() -> Path:
    """Return the folder of downloads for today's pins, and fill it if it is missing."""
    recipe = [*sorted((HERE / "npm").glob("*.js*")), Path(__file__)]
    folder = CACHE / hashlib.sha256(b"".join(path.read_bytes() for path in recipe)).hexdigest()[:12]
    if not folder.exists():
        shutil.rmtree(CACHE, ignore_errors=True)
        partial = CACHE / "partial"  # so that a download that was cut short is never used
        partial.mkdir(parents=True)
        download(partial)
        partial.rename(folder)
    return folder


def pack_package(target: Path) -> None:
    """Write a zip of the package's source, the one library that it imports, and the ORL faces."""
    faces, saved = ff.load_faces("orl"), io.BytesIO()
    np.savez(saved, images=faces.images, labels=faces.labels.astype(str))
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("orl.npz", saved.getvalue())
        for package in (ff, lazy_loader):
            folder = Path(package.__path__[0])
            for path in sorted([*folder.rglob("*.py"), *folder.rglob("*.pyi")]):
                archive.write(path, path.relative_to(folder.parent))


def install(folder: Path) -> None:
    """Put the whole runtime in `folder`."""
    shutil.copytree(cached_download(), folder, dirs_exist_ok=True)
    shutil.copytree(HERE / "static", folder, dirs_exist_ok=True)
    pack_package(folder / "freqface.zip")
