"""A Sphinx extension that runs pages side by side, and runs again only those that may differ.

A page runs again if its source changed, or if it gave a warning last time. All of them run again
if the package, a recorded table, a script, an extension or an installed library changed.
"""

import gc
import hashlib
import logging
import os
import sys
from importlib.metadata import distributions
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jupyter_client
import sphinx.builders
from joblib import cpu_count
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx_proof.domain import ProofDomain

INPUTS = ["book/_ext", "book/results", "data_scripts"]
MAX_WORKERS = 4  # each runs a kernel, which can take a gigabyte
# Jupyter Book loads these two. They keep nothing while pages are read, but do not say so.
UNDECLARED = ["sphinx_jupyterbook_latex", "sphinx_multitoc_numbering"]


def fingerprint_inputs(app: Sphinx, config: Config) -> None:
    """Hash what every page depends on into a setting. When it changes, Sphinx reads all again."""
    libraries = sorted(f"{library.name} {library.version}" for library in distributions())
    digest = hashlib.sha256(repr([sys.version, libraries]).encode())
    for folder in [Path(str(files("freqface"))), *(Path(app.srcdir, name) for name in INPUTS)]:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(os.fsencode(path) + path.read_bytes())
    config.inputs_fingerprint = digest.hexdigest()


class RereadOnWarning(logging.Handler):
    """Has a page that warns read again next time, so that a second build cannot pass by mistake."""

    def __init__(self, app: Sphinx):
        super().__init__(logging.WARNING)
        self.app = app

    def attach(self, *_: Any) -> None:
        """Listen to Sphinx's log. A worker starts with no handlers, so each page calls this."""
        logging.getLogger("sphinx").addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        """Mark the page that is being read, if one is."""
        if "docname" in self.app.env.temp_data:
            self.app.env.note_reread()


class SocketFileKernels(jupyter_client.AsyncKernelManager):
    """Kernels on socket files of their own. Two that start together can pick the same TCP port."""

    def __init__(self, **options: Any):
        self.folder = TemporaryDirectory()
        super().__init__(transport="ipc", ip=f"{self.folder.name}/kernel", **options)

    async def shutdown_kernel(self, now: bool = False, restart: bool = False) -> None:  # type: ignore[override]
        """Stop at once. A finished page has nothing to save, and unloading libraries is slow."""
        await super().shutdown_kernel(now=True, restart=restart)


def read_in_parallel(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    """Give each core one page at a time, longest first. Jupyter Book has no option for this."""
    # One thread for each kernel in every build, so that a rebuilt page keeps its numbers.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if sys.platform != "linux":  # Sphinx forks its workers, which is safe only there
        return
    vars(jupyter_client)["AsyncKernelManager"] = SocketFileKernels  # MyST-NB has no option for this
    app.parallel = min(cpu_count(), MAX_WORKERS)
    for name in app.extensions.keys() & UNDECLARED:
        app.extensions[name].parallel_read_safe = True
    pages.sort(key=lambda page: -Path(env.doc2path(page)).stat().st_size)


def write_every_page(app: Sphinx, env: BuildEnvironment) -> set[str]:
    """Write all the pages, in one process: any may link to, or be numbered after, a changed one."""
    app.parallel = 1
    return env.found_docs


def setup(app: Sphinx) -> dict[str, bool]:
    """Connect the steps above."""
    gc.set_threshold(100_000)  # by default, Python keeps searching the pages' trees for garbage
    # Sphinx would deal out the pages in three large batches, and leave a core idle at the end.
    vars(sphinx.builders)["make_chunks"] = lambda pages, workers: [[page] for page in pages]
    # sphinx-proof merges its workers' results by an event, but lacks this required method.
    ProofDomain.merge_domaindata = lambda *_: None
    app.add_config_value("inputs_fingerprint", "", "env")
    app.connect("config-inited", fingerprint_inputs)
    app.connect("env-before-read-docs", read_in_parallel)
    app.connect("source-read", RereadOnWarning(app).attach, priority=0)
    app.connect("env-updated", write_every_page)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
