"""The two checks that a chapter makes for its reader. They need only NumPy."""

import sys
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def check_same(
    mine: ArrayLike,
    package: ArrayLike,
    what: str = "The results",
    *,
    up_to_sign: bool = False,
    tolerance: float = 1e-6,
) -> None:
    """Print that a result computed by hand is the package's, or say how the two differ.

    A difference goes to standard error. That fails the book's build, and stops no notebook.

    Parameters
    ----------
    mine, package : array_like
        Numbers, or labels.
    what : str
        Their name, in the plural.
    up_to_sign : bool
        Whether each column may be negated, as an axis or an eigenvector may.
    tolerance : float
        The largest difference that counts as rounding, as a share of the package's largest entry.

    Examples
    --------
    >>> ff.check_same(-np.eye(2), np.eye(2), "The axes", up_to_sign=True)
    The axes agree with the package's, up to sign.
    """
    difference = _difference(np.asarray(mine), np.asarray(package), up_to_sign, tolerance)
    if difference:
        print(
            f"{what} differ from the package's: {difference}.\n"
            "If you changed the code above, the change is the likely cause. If you changed a "
            "setting, run all the cells again from the top, so that both sides use it.",
            file=sys.stderr,
        )
    else:
        print(f"{what} agree with the package's{', up to sign' if up_to_sign else ''}.")


def _difference(mine: np.ndarray, package: np.ndarray, up_to_sign: bool, tolerance: float) -> str:
    """Describe how two arrays differ, or return "" if they agree."""
    if mine.shape != package.shape:
        return f"yours have shape {mine.shape}, and the package's {package.shape}"
    if not {mine.dtype.kind, package.dtype.kind} <= set("iuf"):
        unequal = np.count_nonzero(mine != package)
        return f"{unequal} of {mine.size} entries are not the same" if unequal else ""
    mine, package = np.atleast_1d(mine.astype(float), package.astype(float))
    for whose, values in (("yours", mine), ("the package's", package)):
        if not np.isfinite(values).all():
            return f"{whose} hold NaN or infinity, as a division by zero gives"
    if up_to_sign:
        mine = mine * np.where(np.sum(mine * package, axis=0) < 0, -1, 1)
    largest = np.abs(package).max(initial=0)
    gaps = np.abs(mine - package)
    unequal = np.count_nonzero(gaps > tolerance * largest)
    if not unequal:
        return ""
    if largest > 0:
        factor = np.sum(mine * package) / np.sum(package**2)
        if np.abs(mine - factor * package).max() < tolerance * largest * abs(factor):
            return f"yours are {factor:.6g} times the package's"
    worst = np.unravel_index(gaps.argmax(), gaps.shape)
    return (
        f"{unequal} of {mine.size} entries are not the same. At {[int(i) for i in worst]}, "
        f"yours is {mine[worst]:.8g} and the package's is {package[worst]:.8g}"
    )


class SettingError(ValueError):
    """A setting that a chapter cannot run with."""

    def _render_traceback_(self) -> list[str]:
        """Have Jupyter show the message alone: the code that raised it is not at fault."""
        return [str(self)]


def check_setting(name: str, value: Any, *allowed: Any, each: bool = False) -> None:
    """Raise a ValueError that says what a setting may be, unless `value` is allowed.

    Parameters
    ----------
    name : str
    value : object
    *allowed : range, (low, high), list, type or callable
        Whole numbers; any number between two ends; choices; a type's instances; or any function.
        The value must fit one of them.
    each : bool
        Whether `value` is a list of one or more such values.

    Examples
    --------
    >>> try:
    ...     ff.check_setting("N_RINGS", 2.5, range(1, 41), ["auto"])
    ... except ValueError as error:
    ...     print(error)
    N_RINGS is 2.5, but it must be a whole number from 1 to 40 or 'auto'. Change it, and run again.
    """
    wanted = " or ".join(_judge(value, rule)[1] for rule in allowed)
    values = [value]
    if each:
        wanted = f"a list of one or more values, each {wanted}"
        values = list(value) if isinstance(value, Collection) and not isinstance(value, str) else []
    if not values or not all(any(_judge(v, rule)[0] for rule in allowed) for v in values):
        raise SettingError(
            f"{name} is {value!r}, but it must be {wanted}. Change it, and run again."
        )


def _judge(value: Any, rule: Any) -> tuple[bool, str]:
    """Return whether a value fits one rule of `check_setting`, and the rule in words."""
    number = isinstance(value, Real) and not isinstance(value, bool)
    if isinstance(rule, range):
        steps = f" in steps of {rule.step}" if rule.step != 1 else ""
        fits = number and isinstance(value, Integral) and value in rule
        return (
            fits,
            f"a whole number from {rule.start} to {max(rule, default=rule.stop - 1)}{steps}",
        )
    if isinstance(rule, tuple):
        return number and rule[0] <= value <= rule[1], f"a number from {rule[0]:g} to {rule[1]:g}"
    if isinstance(rule, list):
        # 8.0 == 8, but it cannot stand for it as a size or an index.
        fits = any(np.array_equal(value, c) and _is_whole(value) >= _is_whole(c) for c in rule)
        return fits, " or ".join(map(repr, rule))
    if rule is callable:
        return callable(value), "a function"
    return isinstance(value, rule), "text in quotes" if rule is str else f"a {rule.__name__}"


def _is_whole(value: Any) -> bool:
    return isinstance(value, Integral)
