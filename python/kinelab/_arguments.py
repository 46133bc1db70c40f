"""Python's values as the text that the command line would take."""

import numbers
import operator
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Target: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
"""A scene's name, any file that kinelab opens, or a scene file's tables as a dict."""

Value: TypeAlias = bool | int | float | str | os.PathLike[str] | Sequence[Any] | NDArray[Any]
"""What a parameter takes. A list of numbers may have rows."""


def text(what: str, value: object) -> bytes:
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"{what} must be text, not {type(value).__name__}")
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise ValueError(f"{what} has a null character in it")
    return encoded


def whole_number(what: str, value: Any, bits: int = 64) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{what} must be a whole number, not {type(value).__name__}") from None
    if number.bit_length() >= bits:
        raise ValueError(f"{what} is far too large")
    return number


def real_number(what: str, value: object) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{what} must be a number, not {type(value).__name__}")
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{what} is far too large") from None


def plain(value: object) -> object:
    """NumPy's arrays and scalars as lists and Python's own."""
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def scalar_text(what: str, value: object) -> str:
    """A switch or a number, as both the command line and TOML write it. It reads back exactly."""
    if isinstance(value, bool):
        return "true" if value else "false"
    number = real_number(what, value)
    return str(value) if isinstance(value, int) and abs(number) < 2**63 else repr(number)


def setting_text(name: str, value: object) -> bytes:
    value = plain(value)
    if isinstance(value, str | os.PathLike):
        return text(name, value)
    if isinstance(value, list | tuple | range):
        return b",".join(setting_text(name, item) for item in value)
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} takes a number, a switch, text or a list, not {type(value).__name__}")
    return scalar_text(name, value).encode()
