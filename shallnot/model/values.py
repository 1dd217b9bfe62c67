"""Reads and checks the values that people type, in a file or after a flag. A bad one is `ValueError`."""

import math
import re
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any

from shallnot.model.findings import Category, Severity
from shallnot.model.go_tool import instead_of
from shallnot.model.text import did_you_mean

#: In a field's metadata, a `Check` of its value. An attrs validator would run only once every other field is
#: sound, and so hide its fault behind theirs.
CHECK = "check"

type Check = Callable[[Any], None]

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def as_text(value: object) -> str:
    if value is None:
        raise ValueError("expected text, found nothing")
    if not isinstance(value, str):
        raise ValueError("expected text, found a list or mapping; quote the text if it holds `: ` or `[`")
    return value


def as_boolean(value: object) -> bool:
    word = as_text(value).lower()
    if word not in _BOOLEANS:
        raise ValueError(f"expected true or false, found {value!r}")
    return _BOOLEANS[word]


def as_whole_number(value: object) -> int:
    text = as_text(value)
    if not (text.isascii() and text.isdigit() and len(text) < 19 and int(text) > 0):
        raise ValueError(f"expected a whole number from 1 up, found {text!r}")
    return int(text)


def as_seconds(value: object) -> float:
    text = as_text(value)
    if not (text.isascii() and text.replace(".", "", 1).isdigit() and 0 < float(text) < math.inf):
        raise ValueError(f"expected a number of seconds above 0, found {text!r}")
    return float(text)


def as_member[Member: Enum](value: object, kind: type[Member]) -> Member:
    members = {member.value: member for member in kind}
    name = as_text(value)
    if name not in members:
        hint = instead_of(name) or did_you_mean(name, list(members)) or f"; use one of {', '.join(members)}"
        raise ValueError(f"{name!r} is not known{hint}")
    return members[name]


def as_severities(pairs: Iterable[str]) -> dict[Category, Severity]:
    """Reads pairs such as `flaky_test=error`."""
    severities = {}
    for pair in pairs:
        category, equals, level = pair.partition("=")
        if not equals:
            raise ValueError(f"write {category}=LEVEL, with off, info, warning or error")
        severities[as_member(category, Category)] = as_member(level, Severity)
    return severities


def check_version(version: int) -> None:
    if version != 1:
        raise ValueError(f"{version} is not a format that this release reads; write 1, or upgrade shallnot")


def check_id_pattern(pattern: str) -> None:
    if foreign := re.search(r"\[:\^?[a-z]+:\]", pattern):
        raise ValueError(
            f"Python's regular expressions have no class {foreign[0]}; write a range, such as [A-Z]"
        )
    try:
        matches_nothing = re.fullmatch(pattern, "")
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(f"not a regular expression: {error}") from None
    if matches_nothing:
        raise ValueError("it matches the empty text; it must describe a whole ID")


def check_fail_on(severity: Severity) -> None:
    if severity is Severity.OFF:
        raise ValueError("off would block nothing; use info, warning or error, or set `advisory`")


def check_filled(entry: str) -> None:
    if not entry.strip() or "\0" in entry:
        raise ValueError("an entry is empty, or holds a NUL")


def check_all_filled(entries: Iterable[str]) -> None:
    for entry in entries:
        check_filled(entry)
