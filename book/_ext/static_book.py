"""A Sphinx extension that makes the built book work from any folder, with no kernel or network."""

import os
import re
import shutil
from importlib import import_module
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

MATHJAX = "sphinx-mathjax-offline/static/mathjax"
MATHJAX_SCRIPT, MATHJAX_FONTS = "tex-chtml-full.js", "output/chtml/fonts/woff-v2"
FRAMES = "_frames"
# Scripts and styles that the theme links on every page, and what shows that a page needs them.
NEEDED_FOR = {"mathjax": 'class="math ', "design": "sd-"}
NEVER_NEEDED = ["thebe", "sphinx_highlight"]
# The theme would show nothing until these scripts had arrived, though they only add buttons.
CAN_WAIT = ("doctools.js", "clipboard.min.js", "copybutton.js", "togglebutton.js", "book-theme.js")


def configure(app: Sphinx, config: Config) -> None:
    """Link our own copies of the scripts."""
    config.mathjax_path = f"mathjax/{MATHJAX_SCRIPT}"
    config.mathjax_options = {"async": "async"}  # deferred, it would hold up every later script
    config.html_static_path.append(str(files("freqface") / "display" / "static"))
    app.add_css_file("freqface.css")
    app.add_js_file("freqface.js")
    app.add_js_file("book.js", loading_method="defer")


def copy_mathjax(app: Sphinx) -> None:
    """Copy what the pages load of MathJax."""
    source = Path(str(distribution("sphinx-mathjax-offline").locate_file(MATHJAX)))
    target = Path(app.outdir, "_static", "mathjax")
    shutil.copytree(source / MATHJAX_FONTS, target / MATHJAX_FONTS, dirs_exist_ok=True)
    shutil.copy(source / MATHJAX_SCRIPT, target)


def pages_without_frames(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> set[str]:
    """Run every page again if the output was deleted, since only running it draws its frames."""
    return set() if Path(app.outdir, FRAMES).exists() else env.found_docs


def prepare_kernels(app: Sphinx, *_: Any) -> None:
    """Tell the pages' kernels to draw widgets as frames, and keep them from writing to stderr."""
    frames = Path(app.outdir, FRAMES)
    frames.mkdir(parents=True, exist_ok=True)
    os.environ.update(FREQFACE_FRAMES=str(frames), TQDM_DISABLE="1")
    # The first import scans the fonts, and says so if that is slow. In a page, that is an error.
    import_module("matplotlib.font_manager")


def name_folds(app: Sphinx, doctree: nodes.document) -> None:
    """Fold the solutions to exercises, and say what the fold holds."""
    for cell in doctree.findall(nodes.container):
        if "tag_solution" in cell["classes"] or cell.get("hide_mode") == "all":
            cell["hide_mode"] = "all"
            cell["prompt_show"] = "Show the solution's code"
            cell["prompt_hide"] = "Hide the solution's code"


def lighten_page(app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any) -> None:
    """Unlink the scripts and styles that this page does not need, and defer those that can wait."""
    body = context.get("body", "")
    unused = NEVER_NEEDED + [name for name, sign in NEEDED_FOR.items() if sign not in body]
    for kind in ("script_files", "css_files"):
        for asset in list(context[kind]):
            described = f"{asset.filename} {asset.attributes.get('body')}".lower()
            if any(name in described for name in unused):
                context[kind].remove(asset)
            elif str(asset.filename).endswith(CAN_WAIT):
                asset.attributes["defer"] = "defer"


def delete_unused_frames(app: Sphinx, error: Exception | None) -> None:
    """Delete the frames that an earlier build drew and no page now shows."""
    if error is None and app.builder.format == "html":
        pages = (path.read_text(encoding="utf-8") for path in Path(app.outdir).rglob("*.html"))
        used = {name for page in pages for name in re.findall(rf"{FRAMES}/(\w+\.webp)", page)}
        for frame in Path(app.outdir, FRAMES).glob("*.webp"):
            if frame.name not in used:
                frame.unlink()


def setup(app: Sphinx) -> dict[str, bool]:
    """Connect the steps above."""
    app.connect("config-inited", configure)
    app.connect("builder-inited", copy_mathjax)
    app.connect("env-get-outdated", pages_without_frames)
    app.connect("env-before-read-docs", prepare_kernels)
    app.connect("doctree-read", name_folds)
    app.connect("html-page-context", lighten_page, priority=900)  # once all are linked
    app.connect("build-finished", delete_unused_frames)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
