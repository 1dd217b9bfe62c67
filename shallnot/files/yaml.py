"""YAML as plain data with line numbers, within the limits on nesting and aliases."""

import re
from collections.abc import Iterator
from typing import Any

lazy from ruamel.yaml import YAML
lazy from ruamel.yaml.error import MarkedYAMLError, YAMLError
lazy from ruamel.yaml.events import DocumentStartEvent

from shallnot.model.base import MAX_FILE_BYTES, MAX_NESTING, NoVerdictError, too_deep

# Text that is pasted from a page has no-break spaces where YAML wants plain ones.
_LAYOUT = re.compile(r"(?m)^[ \xa0-]+|:\xa0+|(?<=\w)\xa0+(?=:)")
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})

# In a path, stands for a key that has no line of its own: one that is no text, or is repeated.
_NO_KEY = "?"

type YamlPath = tuple[str | int, ...]


class YamlDocument:
    """One document as dicts, lists, None and text. Scalars stay as typed: `1.10` is not `1.1`.

    It is built from the parser's events, so that a limit is met before memory or the stack runs out.
    """

    def __init__(self, events: Iterator[Any], file: str) -> None:
        self._events, self._file = events, file
        #: Each anchor's value, with its size when written out and its depth.
        self._anchors: dict[str, tuple[object, int, int]] = {}
        self._size = self._aliased = self._deepest = 0
        root = next(events)
        self._lines: dict[YamlPath, int] = {(): root.start_mark.line + 1}
        #: The path of each key that its mapping already had. The first value stands.
        self.repeated: list[tuple[YamlPath, int]] = []
        self.data = self._value(root, ())

    def line(self, path: YamlPath) -> int:
        """The line of a key or item, or of the nearest one above it that exists."""
        return self._lines.get(path) or self.line(path[:-1])

    def _value(self, event: Any, path: YamlPath) -> object:
        kind, size, deepest = type(event).__name__, self._size, self._deepest
        if kind == "AliasEvent":
            return self._alias(event, path)
        self._reach(len(path), event)
        if kind == "ScalarEvent":
            self._size += 1 + len(event.value)
            value: object = event.value
            if event.implicit[0] and event.value in _NULLS:
                value = None
        elif kind == "MappingStartEvent":
            self._size += 1
            value = self._mapping(path)
        else:
            self._size += 1
            value = self._sequence(path)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size, self._deepest - len(path)
        self._deepest = max(deepest, self._deepest)
        return value

    def _alias(self, event: Any, path: YamlPath) -> object:
        line = event.start_mark.line + 1
        if event.anchor not in self._anchors:
            raise NoVerdictError(
                f"not valid YAML: no anchor {event.anchor} is defined above", self._file, line
            )
        value, size, depth = self._anchors[event.anchor]
        self._size += size
        self._aliased += size
        deepest = self._deepest
        if self._aliased > MAX_FILE_BYTES:
            raise NoVerdictError("its aliases expand past the limit of 16 MiB", self._file, line)
        self._reach(len(path) + depth, event)
        self._deepest = max(deepest, self._deepest)
        return value

    def _reach(self, depth: int, event: Any) -> None:
        self._deepest = depth
        if depth > MAX_NESTING:
            raise too_deep(self._file, event.start_mark.line + 1)

    def _members(self) -> Iterator[Any]:
        while not type(event := next(self._events)).__name__.endswith("EndEvent"):
            yield event

    def _sequence(self, path: YamlPath) -> list[object]:
        items = []
        for index, event in enumerate(self._members()):
            self._lines[*path, index] = event.start_mark.line + 1
            items.append(self._value(event, (*path, index)))
        return items

    def _mapping(self, path: YamlPath) -> dict[str, object]:
        own: dict[str, object] = {}
        merged: dict[str, object] = {}
        for event in self._members():
            line = event.start_mark.line + 1
            key = self._value(event, (*path, _NO_KEY))
            if not isinstance(key, str):
                key = _NO_KEY
            self._lines.setdefault((*path, key), line)
            if key in own:
                self.repeated.append(((*path, key), line))
                self._value(next(self._events), (*path, _NO_KEY))
            elif key == "<<":
                merged = _merged(self._value(next(self._events), (*path, key))) | merged
            else:
                own[key] = self._value(next(self._events), (*path, key))
        return merged | own


def _merged(value: object) -> dict[str, object]:
    """The keys that `<<: value` brings in. Of several mappings, the first stands."""
    if isinstance(value, dict):
        return value
    if not isinstance(value, list):
        return {"<<": value}
    keys: dict[str, object] = {}
    for item in value:
        keys = _merged(item) | keys
    return keys


def load_yaml(text: str, file: str) -> list[YamlDocument]:
    """Reads every document in the text. What does not parse is `NoVerdictError`, with its line."""
    if "\xa0" in text:
        text = _LAYOUT.sub(lambda spaces: spaces[0].replace("\xa0", " "), text)
    if conflict := re.search(r"(?m)^<{7} ", text):
        line = text.count("\n", 0, conflict.start()) + 1
        raise NoVerdictError("this is the marker of a merge conflict; resolve the conflict", file, line)
    events = YAML(typ="safe").parse(text)
    try:
        return [YamlDocument(events, file) for event in events if isinstance(event, DocumentStartEvent)]
    except MarkedYAMLError as error:
        if not error.problem_mark:
            raise NoVerdictError(f"not valid YAML: {error.problem}", file) from None
        # At the end of the text, the parser counts one line more.
        index = min(error.problem_mark.line, text.count("\n"))
        hint = _hint(text.split("\n")[index])
        raise NoVerdictError(f"not valid YAML: {error.problem}{hint}", file, index + 1) from None
    except (YAMLError, ValueError, AssertionError) as error:
        raise NoVerdictError(f"not valid YAML: {str(error).splitlines()[0]}", file) from None


def _hint(line: str) -> str:
    if line.lstrip(" ").startswith("\t"):
        return "; indent with spaces, not tabs"
    if line.startswith("```"):
        return "; remove the Markdown fence"
    return ""
