"""Fetching the Python that runs in the browser."""

from types import SimpleNamespace
from unittest.mock import Mock

import in_browser
import pytest


@pytest.mark.parametrize(("ci", "level"), [("", "info"), ("true", "warning")])
def test_without_node_a_reader_gets_a_book_and_ci_a_warning(tmp_path, monkeypatch, ci, level):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CI", ci)
    monkeypatch.delenv("FREQFACE_RUNTIME", raising=False)
    monkeypatch.setattr(in_browser.runtime, "CACHE", tmp_path / "cache")
    monkeypatch.setattr(in_browser, "logger", logger := Mock())
    app = SimpleNamespace(outdir=tmp_path / "html", builder=SimpleNamespace(format="html"))

    in_browser.install(app)

    ((said_as, (message,), _),) = logger.method_calls
    assert said_as == level and "Node.js 26" in message
    assert (in_browser.output_folder(app) / "page.js").exists()
    assert not (in_browser.output_folder(app) / "freqface.zip").exists()
