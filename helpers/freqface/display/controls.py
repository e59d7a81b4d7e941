"""A widget's controls, as ipywidgets and as plain HTML."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from html import escape
from numbers import Real
from typing import Any

import numpy as np
from ipywidgets import Dropdown, SelectionSlider, ToggleButtons, Widget

MAX_BUTTONS = 5  # more choices than this go in a drop-down list
WIDGETS = {"slider": SelectionSlider, "buttons": ToggleButtons, "list": Dropdown}
#: The kernels that the book compares: the name shown, and the value of `kernel`.
KERNELS = {"Gaussian": "rbf", "linear": "linear", "polynomial": "poly", "arc-cosine": "arccos"}


@dataclass(frozen=True)
class Control:
    """The values that one argument of a widget can take.

    Parameters
    ----------
    values : iterable, or dict from the text shown to the value
        Numbers make a slider; anything else makes buttons or a list.
    label : str
        By default, the argument's name.
    start : optional
        The value shown first. By default, the first. If it is not among the values, it joins
        them, so that a widget can start at any setting that a reader has typed.
    live : iterable or dict, optional
        Finer values to offer under a kernel, where nothing has to be drawn in advance.
    only_if : dict from another control's name to a value, or to a list of values, optional
        Unless each of those controls has such a value, this one is disabled, and the panels are
        given its starting value.

    Examples
    --------
    >>> from freqface.display import Control
    >>> Control([0.5, 1, 2], "width", start=1).options()
    {'0.5': 0.5, '1': 1, '2': 2}
    """

    values: Iterable[Any]
    label: str = ""
    start: Any = None
    live: Iterable[Any] | None = None
    only_if: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # An iterator can be read only once.
        object.__setattr__(self, "values", _by_text(self.values))
        object.__setattr__(self, "live", self.values if self.live is None else _by_text(self.live))
        if not self.options():
            raise ValueError("A control needs at least one value.")

    def finer(self) -> Control:
        """Return this control as a kernel offers it, with the `live` values."""
        return replace(self, values=self.live or self.values)

    def options(self) -> dict[str, Any]:
        """Map the text of each choice to its value."""
        options = dict(self.values)
        if self.start is None or _places(options, self.start):
            return options
        options[_text(self.start)] = self.start
        if all(map(_is_number, options.values())):
            return dict(sorted(options.items(), key=lambda option: option[1]))
        return options

    def places(self, value: Any) -> list[int]:
        """Return the places among the options of a value, or of each in a list of values."""
        values = value if isinstance(value, list | tuple | set | range) else [value]
        return [place for value in values for place in _places(self.options(), value)]

    def first(self) -> int:
        """Return the place of the starting value among the options."""
        return 0 if self.start is None else _places(self.options(), self.start)[0]

    @property
    def kind(self) -> str:
        """The kind of control: "slider", "buttons" or "list"."""
        values = self.options().values()
        if len(values) > 2 and all(map(_is_number, values)):
            return "slider"
        return "buttons" if len(values) <= MAX_BUTTONS else "list"

    def widget(self, name: str) -> Widget:
        """Return the control for a live kernel."""
        return WIDGETS[self.kind](
            options=list(self.options()),
            index=self.first(),
            description=self.label or name.replace("_", " "),
            style={"description_width": "initial"},
            layout={"width": "100%", "max_width": "36em"},
        )

    def html(self, name: str, disabled: bool = False) -> str:
        """Return the control for the built book. Its value is the place of the chosen option."""
        label = escape(self.label or name.replace("_", " "))
        texts, first = [escape(text) for text in self.options()], self.first()
        named = f'name="{name}" aria-label="{label}"'
        if self.kind == "slider":
            body = (
                f'<input type="range" {named} max="{len(texts) - 1}" value="{first}" '
                f'aria-valuetext="{texts[first]}"><output>{texts[first]}</output>'
            )
        elif self.kind == "buttons":
            body = "".join(
                f'<label><input type="radio" name="{name}" value="{i}"'
                f"{' checked' * (i == first)}>{text}</label>"
                for i, text in enumerate(texts)
            )
        else:
            choices = (
                f'<option value="{i}"{" selected" * (i == first)}>{text}</option>'
                for i, text in enumerate(texts)
            )
            body = f"<select {named}>{''.join(choices)}</select>"
        group = f'<fieldset data-name="{name}" aria-label="{label}"{" disabled" * disabled}>'
        return f"<span>{label}</span>{group}{body}</fieldset>"


def kernel_controls(
    kernel: Any = "rbf", width: float = 1, widths: Iterable[float] = (0.25, 0.5, 1, 2, 4)
) -> dict[str, Control]:
    """Return the controls `kernel` and `width` for `explore`. Only the Gaussian has a width.

    Examples
    --------
    >>> from freqface.display import kernel_controls
    >>> list(kernel_controls(width=3)["width"].options())
    ['0.25', '0.5', '1', '2', '3', '4']
    """
    return {
        "kernel": Control(KERNELS, start=kernel),
        "width": Control(widths, "Gaussian's width", width, only_if={"kernel": "rbf"}),
    }


def _by_text(values: Iterable[Any]) -> dict[str, Any]:
    if isinstance(values, Mapping):
        return {str(text): value for text, value in values.items()}
    return {_text(value): value for value in values}


def _text(value: Any) -> str:
    return f"{value:g}" if _is_number(value) else getattr(value, "__name__", str(value))


def _places(options: dict[str, Any], value: Any) -> list[int]:
    """Find a value among the options: by equality, or else by the text shown."""
    equal = [i for i, option in enumerate(options.values()) if np.array_equal(option, value)]
    return equal or [i for i, text in enumerate(options) if text == _text(value)]


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)
