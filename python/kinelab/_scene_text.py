"""A scene file's tables, given as a dict, as the TOML that kinelab reads."""

import json
import os
import re
from collections.abc import Mapping

from ._arguments import plain, scalar_text

NAME = "scene"  # what messages call it; meshes are looked for from the current folder


def _quoted(value: str) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _value_text(place: str, value: object) -> str:
    value = plain(value)
    if isinstance(value, str | os.PathLike):
        return _quoted(os.fsdecode(value))
    if isinstance(value, list | tuple | range):
        return "[" + ", ".join(_value_text(place, item) for item in value) + "]"
    return scalar_text(place, value)


class SceneText:
    """It has a line for each key, and so can say which key an error's line was."""

    def __init__(self, tables: Mapping[str, object]) -> None:
        self._lines: list[str] = []
        self._places: list[str] = []
        self._add_table([], {"version": 1, **tables})

    def encode(self) -> bytes:
        return "\n".join(self._lines).encode()

    def with_key_for_line(self, message: str) -> str:
        def key_of(match: re.Match[str]) -> str:
            return self._places[min(int(match[1]), len(self._places)) - 1] + ":"

        return re.sub(rf"^{NAME}:(\d+):", key_of, message)

    def _add_table(self, path: list[str], table: Mapping[str, object]) -> None:
        place = NAME + "".join(f"[{key!r}]" for key in path)
        if not all(isinstance(key, str) for key in table):
            raise TypeError(f"the keys of {place} must be text")
        if path:
            self._add(place, "[" + ".".join(map(_quoted, path)) + "]")
        for key, value in table.items():
            if not isinstance(value, Mapping):
                own = f"{place}[{key!r}]"
                self._add(own, f"{_quoted(key)} = {_value_text(own, value)}")
        for key, value in table.items():
            if isinstance(value, Mapping):
                self._add_table([*path, key], value)

    def _add(self, place: str, line: str) -> None:
        self._places.append(place)
        self._lines.append(line)
