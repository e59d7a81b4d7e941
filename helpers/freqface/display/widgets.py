"""One definition of a widget: ipywidgets under a kernel, frames drawn in advance in the book."""

import inspect
import json
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

import ipywidgets
from IPython.display import HTML, display

from freqface.display.controls import Control
from freqface.display.render import FIGURE, caption_html, frames_folder, stylesheet, to_html

Panel = Callable[..., Any]
MAX_FRAMES = 2000  # a panel's, in the built book


class Explorer:
    """Panels and the controls that they depend on. `explore` makes one."""

    def __init__(self, panels: Sequence[Panel], controls: dict[str, Control], caption: str):
        self.panels, self.controls, self.caption = panels, controls, caption
        self.needs = [
            [name for name in inspect.signature(panel).parameters if name in controls]
            for panel in panels
        ]
        if unused := set(controls).difference(*self.needs):
            raise ValueError(f"No panel takes the argument {', '.join(sorted(unused))}.")
        for name, control in controls.items():
            for other, value in control.only_if.items():
                if other not in controls or not controls[other].places(value):
                    raise ValueError(f"{name} needs {other}={value!r}, which no control offers.")
                if controls[other].only_if:
                    raise ValueError(f"{name} cannot depend on {other}, which has an only_if too.")

    def conditions(self, name: str) -> dict[str, list[int]]:
        """Return the places at which other controls must be for this one to have an effect."""
        wanted = self.controls[name].only_if
        return {other: self.controls[other].places(wanted[other]) for other in wanted}

    def is_idle(self, name: str, places: dict[str, int]) -> bool:
        """Tell whether controls at these places leave the named one without effect."""
        conditions = self.conditions(name)
        return any(places[other] not in conditions[other] for other in conditions.keys() & places)

    def key(self, panel: int, places: dict[str, int]) -> tuple[int, ...]:
        """Return the places that a panel is drawn for. An idle control counts as at its start."""
        return tuple(
            self.controls[name].first() if self.is_idle(name, places) else places[name]
            for name in self.needs[panel]
        )

    def frame(self, panel: int, key: tuple[int, ...]) -> str:
        """Draw one panel, with each control that it needs at the given place."""
        arguments = {
            name: list(self.controls[name].options().values())[place]
            for name, place in zip(self.needs[panel], key, strict=True)
        }
        draw = self.panels[panel]
        return to_html(draw(**arguments), inspect.getdoc(draw) or self.caption)

    def live(self) -> ipywidgets.Widget:
        """Return the widget for a kernel, where a panel redraws when one of its controls moves."""
        inputs = {name: control.widget(name) for name, control in self.controls.items()}
        views = [ipywidgets.HTML() for _ in self.panels]
        frame = lru_cache(maxsize=256)(self.frame)

        def draw(panel: int, places: dict[str, int]) -> str:
            try:
                return frame(panel, self.key(panel, places))
            except ValueError as error:  # a callback's error would go to a log that nobody reads
                return to_html(str(error), "")

        def redraw(_: Any = None) -> None:
            places = {name: widget.index for name, widget in inputs.items()}
            for name, widget in inputs.items():
                widget.disabled = self.is_idle(name, places)
            row.add_class("ff-stale")
            frames = [draw(panel, places) for panel in range(len(views))]
            for view, html in zip(views, frames, strict=True):
                view.value = FIGURE.format(html)
            row.remove_class("ff-stale")

        centred = {"align_items": "center", "justify_content": "center", "grid_gap": "0.7em"}
        row = ipywidgets.HBox(views, layout={"flex_flow": "row wrap", **centred})
        for widget in inputs.values():
            widget.observe(redraw, "index")
        redraw()
        caption = ipywidgets.HTML(stylesheet() + FIGURE.format(caption_html(self.caption)))
        page = {"align_items": "center", "max_width": "54em"}
        return ipywidgets.VBox([*inputs.values(), row, caption], layout=page)

    def static(self) -> str:
        """Return the widget as HTML that holds every frame; freqface.js chooses among them."""
        start = {name: control.first() for name, control in self.controls.items()}
        views, panels = [], []
        for panel, needs in enumerate(self.needs):
            grid = product(*(range(len(self.controls[name].options())) for name in needs))
            keys = sorted({self.key(panel, dict(zip(needs, at, strict=True))) for at in grid})
            if len(keys) > MAX_FRAMES:
                raise ValueError(f"A panel has {len(keys)} frames; the most is {MAX_FRAMES}.")
            frames = {",".join(map(str, key)): self.frame(panel, key) for key in keys}
            shown = ",".join(str(start[name]) for name in needs)
            views.append(f'<div class="ff-panel">{frames[shown]}</div>')
            panels.append({"needs": needs, "frames": frames, "shown": shown})
        controls = {
            name: {"texts": list(c.options()), "start": start[name], "if": self.conditions(name)}
            for name, c in self.controls.items()
        }
        # With "<" escaped, nothing in a frame can close the script element.
        data = json.dumps({"panels": panels, "controls": controls}).replace("<", r"\u003c")
        inputs = [c.html(name, self.is_idle(name, start)) for name, c in self.controls.items()]
        # The data come first, so that they are there as soon as a control can be moved.
        return FIGURE.format(
            f'<script type="application/json">{data}</script>'
            f'<form class="ff-controls" autocomplete="off">{"".join(inputs)}</form>'
            f'<div class="ff-row" aria-live="polite">{"".join(views)}</div>'
            f'<p class="ff-error" role="alert"></p>{caption_html(self.caption)}'
        )


def explore(*panels: Panel, caption: str = "", **controls: Control | Iterable[Any]) -> None:
    """Display a widget.

    Parameters
    ----------
    *panels : callable
        Each takes the controls that it depends on, by name, and returns anything that `show`
        takes. Its docstring is the alt text.
    caption : str
    **controls : Control, or the values for one

    Examples
    --------
    >>> from freqface.display import explore
    >>> def area(side):
    ...     return f"area {side**2}"
    >>> explore(area, side=range(1, 6))  # doctest: +ELLIPSIS
    VBox(children=(SelectionSlider(description='side', ...
    """
    wrapped = {name: c if isinstance(c, Control) else Control(c) for name, c in controls.items()}
    if frames_folder():
        display(HTML(Explorer(panels, wrapped, caption).static()))
    else:
        display(Explorer(panels, {name: c.finer() for name, c in wrapped.items()}, caption).live())
