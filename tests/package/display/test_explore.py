import json
import re

import numpy as np
import pandas as pd
import pytest

from freqface.display import Control, Picture, curves, dots, explore, kernel_controls, scatter
from freqface.display.render import to_html
from freqface.display.widgets import Explorer


@pytest.fixture
def explorer():
    def square(side):
        drawn.append(side)
        return Picture(np.eye(side), limits="auto")

    def words(side, name):
        return f"{name} {side}"

    drawn = []
    controls = {"side": Control([2, 4, 6], start=4, live=range(2, 7)), "name": Control("ab")}
    return Explorer([square, words], controls, "caption"), drawn


@pytest.fixture
def shown(monkeypatch):
    """`explore` under a kernel, made to return the widget that it displays."""
    widgets = []
    monkeypatch.delenv("FREQFACE_FRAMES", raising=False)
    monkeypatch.setattr("freqface.display.widgets.display", widgets.append)
    return lambda *panels, **controls: explore(*panels, **controls) or widgets.pop()


def test_static_panels_are_drawn_only_for_their_own_controls(explorer, tmp_path, monkeypatch):
    monkeypatch.setenv("FREQFACE_FRAMES", str(tmp_path))
    widget, drawn = explorer
    data = json.loads(re.search("<script.*?>(.*)</script>", widget.static())[1])
    assert drawn == [2, 4, 6]
    assert len(list(tmp_path.iterdir())) == 3
    assert "b 6" in data["panels"][1]["frames"]["2,1"]


def test_live_panels_redraw_only_for_their_own_controls(explorer, shown):
    widget, drawn = explorer
    side, name, views, _ = shown(*widget.panels, **widget.controls).children
    side.value, name.value = "5", "b"
    assert drawn == [4, 5]
    assert "b 5" in views.children[1].value


def test_a_live_control_suits_its_own_values(shown):
    side = shown(lambda side: "", side=Control([1, 100], live=range(1, 101))).children[0]
    assert type(side).__name__ == "SelectionSlider"
    assert len(side.options) == 100


def test_labels_stay_text():
    label = "</script><b>$\\nonsense$"
    table = pd.DataFrame({"method": [label], "accuracy": 0.5, "ci_low": 0.4, "ci_high": 0.6})
    plots = [dots(table), curves([1], {label: table}), scatter([[0, 0]], [label])]
    items = [label, table, *plots, Picture(np.eye(2), label)]
    widget = Explorer([lambda pick: items], {"pick": Control([label], label)}, label)
    for html in (to_html(items, label), widget.static()):
        assert "<b>" not in html
        assert "&lt;b&gt;" in html


def own_kernel(X, Y):
    return X @ Y.T


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize(
    ("control", "texts", "first"),
    [
        (Control([1, 2, 8], start=3, live=iter([1, 2, 8])), ["1", "2", "3", "8"], 2),
        (Control([0.5, 1], start=np.float64(1)), ["0.5", "1"], 1),
        (Control([1, 2], start="auto"), ["1", "2", "auto"], 2),
        (Control({"Gaussian": "rbf"}, start="rbf"), ["Gaussian"], 0),
        (Control({"Gaussian": "rbf"}, start=own_kernel), ["Gaussian", "own_kernel"], 1),
    ],
)
def test_a_control_starts_at_any_setting(control, texts, first, live):
    control = control.finer() if live else control
    assert list(control.options()) == texts
    assert list(control.options().values())[first] == control.start
    assert control.first() == first


def recording_widget(**start):
    drawn = []
    panels = [lambda kernel, width: drawn.append((kernel, width)) or f"{kernel} {width}"]
    return Explorer(panels, kernel_controls(widths=[1, 2, 4], **start), ""), drawn


def test_an_idle_control_costs_no_frames():
    widget, drawn = recording_widget(kernel="poly", width=2)
    assert "disabled>" in widget.static()
    others = [(kernel, 2) for kernel in ("linear", "poly", "arccos")]
    assert drawn == [("rbf", 1), ("rbf", 2), ("rbf", 4), *others]


def test_an_idle_control_is_disabled_under_a_kernel():
    widget, drawn = recording_widget()
    kernel, width, views, _ = widget.live().children
    width.value = "4"
    kernel.value = "linear"
    assert width.disabled
    kernel.value = "Gaussian"
    assert not width.disabled
    assert drawn == [("rbf", 1), ("rbf", 4), ("linear", 1)]
    assert "rbf 4" in views.children[0].value


@pytest.mark.parametrize("only_if", [{"kernal": "rbf"}, {"kernel": "gauss"}, {"width": 1}])
def test_a_condition_that_cannot_be_met_is_refused(only_if):
    controls = {"kernel": Control(["rbf"]), "width": Control([1], only_if=only_if)}
    with pytest.raises(ValueError, match="width"):
        Explorer([lambda kernel, width: ""], controls, "")
