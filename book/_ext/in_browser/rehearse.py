"""Run chapters' cells in the browser's Python, under Node, with no build and no browser.

python -m book._ext.in_browser.rehearse book/dct.md
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from . import runtime
from .cells import read_cells, read_limits


def rehearse(chapters: list[Path]) -> int:
    """Print each cell's output and time, and return 1 if a cell or a solution failed."""
    pages = {chapter.name: (read_cells(chapter), read_limits(chapter)) for chapter in chapters}
    with tempfile.TemporaryDirectory() as folder:
        runtime.install(Path(folder))
        Path(folder, "pages.json").write_text(json.dumps(pages), "utf-8")
        return subprocess.call(["node", runtime.HERE / "rehearse.mjs", folder])


if __name__ == "__main__":
    sys.exit(rehearse([Path(name) for name in sys.argv[1:]]))
