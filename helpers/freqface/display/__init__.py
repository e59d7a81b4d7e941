"""The book's figures and widgets. The public names are listed in `__init__.pyi`."""

from importlib.util import find_spec

import lazy_loader

if _missing := [name for name in ("matplotlib", "seaborn", "ipywidgets") if not find_spec(name)]:
    raise ModuleNotFoundError(
        f"Plots and widgets need the book extra (missing: {', '.join(_missing)}). "
        'In the project\'s folder, run pip install ".[book]".'
    )

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
