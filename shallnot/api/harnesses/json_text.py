"""Edits to a JSON file that leave every other character of it as it was."""

import json
import re
from itertools import accumulate
from typing import Any, NamedTuple

from shallnot.model.base import MAX_NESTING, NoVerdictError, too_deep

type JsonPath = tuple[str | int, ...]

# An unclosed string or comment matches too, so that no text is scanned twice.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"


_DEPTH_CHANGES = {"[": 1, "{": 1, "]": -1, "}": -1}
_KIND_NAMES: dict[type, str] = {dict: "an object, in { }", list: "a list, in [ ]"}


class _Span(NamedTuple):
    """Where a member of an object or a list stands. In a list, `key` is the start of the value."""

    key: int
    start: int
    end: int


class JsonText:
    """A JSON object as its owner wrote it. `text` holds the edits so far, and `data` what they parse to.

    What does not parse is `NoVerdictError`, and so is a comment unless `comments` allows them.
    """

    def __init__(self, text: str | None, file: str, *, comments: bool = False) -> None:
        self._file, self._comments = file, comments
        # Whole numbers are read as floats, since Python refuses a very long integer.
        self._decoder = json.JSONDecoder(parse_int=float, parse_constant=self._refuse_constant)
        self._read(text or "")

    def get(self, path: JsonPath, kind: type = object) -> Any:
        """The value at a path, or None. A value of another kind, here or on the way, is refused."""
        if not path:
            return self.data
        key = path[-1]
        if isinstance(key, str):
            value = (self.get(path[:-1], dict) or {}).get(key)
        else:
            value = self.get(path[:-1], list)[key]
        if value is None or isinstance(value, kind):
            return value
        name = ".".join(map(str, path))
        raise self._refusal(f"`{name}` must be {_KIND_NAMES[kind]}", self._span(path).start)

    def set(self, path: JsonPath, value: object) -> None:
        """Gives a key its value, and makes the objects above it."""
        parent, key = self.get(path[:-1], dict), path[-1]
        if parent is None:
            self.set(path[:-1], {key: value})
        elif key not in parent:
            self._add(path[:-1], f"{json.dumps(key)}: ", value)
        elif parent[key] != value:
            span, holder = self._span(path), self._span(path[:-1])
            margin = None
            if "\n" in self.text[holder.start : span.key]:
                margin = self._margin(span.key)
            written = self._dump(value, margin)
            self._read(self.text[: span.start] + written + self.text[span.end :])

    def append(self, path: JsonPath, value: object) -> None:
        """Adds to the end of a list, and makes the list if need be."""
        if self.get(path, list) is None:
            self.set(path, [value])
        else:
            self._add(path, "", value)

    def _read(self, text: str) -> None:
        self.text = text
        #: The text with spaces for its comments, so that offsets into one hold in the other.
        self._plain = re.sub(f"({_STRING})|{_COMMENT}", self._blank, text)
        if not self._plain.strip():
            return self._read(f"{text.rstrip()}\n{{}}\n".lstrip())
        brackets = re.findall(r"[\[\]{}]", re.sub(_STRING, "", self._plain))
        if max(accumulate(_DEPTH_CHANGES[bracket] for bracket in brackets), default=0) > MAX_NESTING:
            raise too_deep(self._file)
        try:
            self.data: dict[str, Any] = self._decoder.decode(self._plain)
        except json.JSONDecodeError as error:
            raise self._syntax_error(error) from None
        if not isinstance(self.data, dict):
            raise self._refusal("the settings must be one object, in { }", 0)
        return None

    def _blank(self, match: re.Match[str]) -> str:
        if match[1]:
            return match[1]
        if not self._comments:
            raise self._refusal("its harness ignores a file with comments; take them out", match.start())
        if match[0].startswith("/*") and not match[0][2:].endswith("*/"):
            raise self._refusal("not valid JSON: this comment has no closing */", match.start())
        return re.sub(r"[^\n]", " ", match[0])

    def _refuse_constant(self, name: str) -> None:
        raise NoVerdictError(f"not valid JSON: it has no value {name}; mend the file", self._file)

    def _syntax_error(self, error: json.JSONDecodeError) -> NoVerdictError:
        comma = len(self._plain[: error.pos + 1].rstrip("]}").rstrip()) - 1
        if re.match(r",\s*[\]}]", self._plain[comma:]):
            return self._refusal("not valid JSON: take out the comma after the last item", comma)
        cause = error.msg[0].lower() + error.msg[1:].removesuffix(" at")
        return self._refusal(f"not valid JSON: {cause} at column {error.colno}; mend the file", error.pos)

    def _refusal(self, cause: str, offset: int) -> NoVerdictError:
        return NoVerdictError(cause, self._file, self.text.count("\n", 0, offset) + 1)

    def _span(self, path: JsonPath) -> _Span:
        if path:
            return self._members(self._span(path[:-1]))[path[-1]]
        start = self._plain.index("{")
        return _Span(start, start, self._plain.rindex("}") + 1)

    def _members(self, container: _Span) -> dict[str | int, _Span]:
        """Of a repeated key the last one stands, as it does for the harnesses."""
        skip = re.compile(r"[^\s,:]").search
        members: dict[str | int, _Span] = {}
        end = container.start + 1
        while (found := skip(self._plain, end)) and found[0] not in "]}":
            name, start = len(members), found.start()
            if self._plain[container.start] == "{":
                name, end = self._decoder.raw_decode(self._plain, start)
                start = (skip(self._plain, end) or found).start()
            end = self._decoder.raw_decode(self._plain, start)[1]
            members[name] = _Span(found.start(), start, end)
        return members

    def _add(self, path: JsonPath, label: str, value: object) -> None:
        container = self._span(path)
        last = max(self._members(container).values(), default=None)
        close = container.end - 1
        # The comma follows the last value at once. The new member follows any comment after that.
        end = len(self.text[:close].rstrip())
        before, gap = self.text[:end], self.text[end:close]
        outer_margin = self._margin(container.start)
        margin = outer_margin + self._step()
        is_one_line = False
        if last:
            before = f"{before[: last.end]},{before[last.end :]}"
            if "\n" in self.text[container.start : last.key]:
                margin = self._margin(last.key)
            else:
                is_one_line = "\n" not in gap
        if is_one_line:
            added = f" {label}{self._dump(value, None)}"
        else:
            added = f"\n{margin}{label}{self._dump(value, margin)}"
            if "\n" not in gap:
                gap = f"\n{outer_margin}"
        self._read(before + added + gap + self.text[close:])

    def _margin(self, offset: int) -> str:
        line = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _step(self) -> str:
        """The file's own unit of indentation."""
        first = min(self._members(self._span(())).values(), default=None)
        return (first and self._margin(first.key)) or "  "

    def _dump(self, value: object, margin: str | None) -> str:
        """On one line, or with a margin on several."""
        if margin is None:
            return json.dumps(value, ensure_ascii=False)
        return json.dumps(value, indent=self._step(), ensure_ascii=False).replace("\n", f"\n{margin}")
