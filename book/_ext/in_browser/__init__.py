"""A Sphinx extension that lets a reader edit and run the chapters' cells on the built page.

Set FREQFACE_RUNTIME=0 to build without the runtime, which is otherwise fetched once and cached.
"""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from freqface.practice.checking import PASSED

from . import runtime
from .cells import read_limits, roles

FOLDER = "in_browser"  # under the built book's _static
PLAYGROUND = "live-playground"  # the label of the section that gets the Playground's controls
logger = logging.getLogger(__name__)


def output_folder(app: Sphinx) -> Path:
    return Path(app.outdir, "_static", FOLDER)


def install(app: Sphinx) -> None:
    """Copy the scripts into the book, with the runtime if it can be had."""
    if app.builder.format != "html":
        return
    shutil.rmtree(output_folder(app), ignore_errors=True)
    shutil.copytree(runtime.HERE / "static", output_folder(app))
    if os.environ.get("FREQFACE_RUNTIME") != "0":
        try:
            runtime.install(output_folder(app))
        except subprocess.CalledProcessError, FileNotFoundError:
            # A reader may build offline, but CI must not publish a book without its Run buttons.
            report = logger.warning if os.environ.get("CI") else logger.info
            report("This build has no Run buttons. They need Node.js 26, and the network once.")


def mark_cells(app: Sphinx, doctree: nodes.document) -> None:
    """Give each cell that runs in the browser its role, and insist that solutions pass."""
    cells = [n for n in doctree.findall(nodes.container) if n.get("nb_element") == "cell_code"]
    found = roles(cell["cell_metadata"].get("tags", []) for cell in cells)
    unsolved = None
    for cell, role in zip(cells, found, strict=True):
        if role:
            cell["classes"] += ["ff-cell", f"ff-{role}"]
        if role == "exercise":
            warn_if_unsolved(unsolved)
            unsolved = cell
        elif role == "solution" and PASSED in cell.astext():
            unsolved = None
    warn_if_unsolved(unsolved)


def warn_if_unsolved(exercise: nodes.Element | None) -> None:
    if exercise is not None:
        logger.warning("No solution below this exercise passes its check.", location=exercise)


def link_scripts(app: Sphinx, page: str, _: str, context: dict[str, Any], doctree: Any) -> None:
    """Add the script for the buttons to the pages that have any. It loads the rest on demand."""
    if "ff-cell" in context.get("body", "") or f'id="{PLAYGROUND}"' in context.get("body", ""):
        ready = (output_folder(app) / "freqface.zip").exists()
        attributes: dict[str, Any] = {
            "data-runtime": "yes" if ready else "no",
            "data-limits": read_limits(Path(app.env.doc2path(page))),
        }
        app.add_css_file(f"{FOLDER}/page.css")
        # Deferred scripts run in order, and the low number puts this one ahead of MathJax.
        app.add_js_file(f"{FOLDER}/page.js", 100, "defer", **attributes)


def setup(app: Sphinx) -> dict[str, bool]:
    """Connect the steps above."""
    app.connect("builder-inited", install)
    app.connect("doctree-read", mark_cells)
    app.connect("html-page-context", link_scripts)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
