"""The Playground's SOURCE really points it at any face set."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from in_browser.cells import code_cells
from PIL import Image

import freqface.display
from freqface.display.render import to_html

PAGE = Path(__file__).parents[2] / "book" / "playground.md"
pytestmark = pytest.mark.filterwarnings("ignore:No image is left to test")


def play(source, monkeypatch):
    """Run the page on `source`, and return its variables and each frame at the controls' ends."""
    frames = []

    def explore(*panels, caption, **controls):
        values = {name: list(c.finer().options().values()) for name, c in controls.items()}
        for control in controls.values():
            control.first(), control.finer().first()
        for name in ("low", "high", "width"):
            values[name] = {values[name][0], values[name][-1]}
        score, view, *others = panels
        for method, low, high, kernel, width in product(*values.values()):
            if kernel != "rbf" and width != min(values["width"]):
                continue
            drawn = [panel(method, low, high, kernel, width) for panel in (score, *others)]
            frames.append(to_html([*drawn, view(low, high)], ""))

    monkeypatch.setattr(freqface.display, "explore", explore)
    variables = {}
    for tags, cell in code_cells(PAGE):
        if "remove-cell" not in tags:
            exec(cell, variables)
        if "settings" in tags:
            variables["SOURCE"] = source
    return variables, frames


def folder(root, orl, counts, size=(30, 24)):
    images = orl.resized(size).images
    for person, (name, count) in enumerate(counts.items()):
        (root / name).mkdir()
        for i in range(count):
            Image.fromarray(images[10 * person + i]).save(root / name / f"{i}.png")
    return root


def test_two_people_with_two_large_images_each(tmp_path, orl, monkeypatch):
    page, frames = play(folder(tmp_path, orl, {"a": 2, "b": 2}, (150, 300)), monkeypatch)
    assert page["images"].shape == (4, 56, 112) and len(page["test"]) == 2
    assert any("the only axis" in frame for frame in frames)


def test_odd_names_and_uneven_counts(tmp_path, orl, monkeypatch):
    counts = {"<b>Zoë & co": 6, "$x^$": 3, "007": 1, "李 明": 2}
    _, frames = play(folder(tmp_path, orl, counts), monkeypatch)
    assert any("&lt;b&gt;Zoë &amp; co taken for" in frame for frame in frames)
    assert not any("<b>" in frame for frame in frames)


def test_tiny_images_with_numbers_for_labels(tmp_path, orl, monkeypatch):
    np.savez(tmp_path / "f.npz", images=orl[:30].resized((4, 3)).images, labels=np.arange(30) // 10)
    page, frames = play(tmp_path / "f.npz", monkeypatch)
    assert page["last_ring"] == 4 and all("of 21 wrong" in frame for frame in frames)


@pytest.mark.parametrize(
    ("counts", "message"), [({"a": 1, "b": 1}, "none to test"), ({"a": 3}, "two or more people")]
)
def test_a_set_too_small_to_test_is_refused(tmp_path, orl, monkeypatch, counts, message):
    with pytest.raises(ValueError, match=message):
        play(folder(tmp_path, orl, counts), monkeypatch)
