"""Users' text in messages."""

import re
from collections.abc import Iterable, Mapping
lazy import difflib

# Control characters, the marks that reverse or break a line, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def fold(text: str) -> str:
    """Turns each run of white space into one space."""
    return " ".join(text.split())


def printable(text: str) -> str:
    """Puts the text on one line, and spells out what a terminal would act on (`\\n`, `\\x1b`)."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def shorten(text: str, limit: int) -> str:
    """Puts the text on one line of at most `limit` characters."""
    text = fold(text)
    if len(text) <= limit:
        return text
    return text[: limit - 1] + "…"


def plural(count: int, noun: str) -> str:
    """Writes `1 test` or `2 tests`."""
    if count == 1:
        return f"1 {noun}"
    return f"{count} {noun}s"


def listed(names: Iterable[str], most: int = 10) -> str:
    """Writes `a, b, c and 7 more`."""
    all_names = list(names)
    text = ", ".join(all_names[:most])
    if len(all_names) > most:
        text += f" and {len(all_names) - most} more"
    return text


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Writes `; did you mean X?` for the nearest known word, or nothing if none is near.

    Given a mapping, it compares with the keys and suggests the value.
    """
    matches = difflib.get_close_matches(word, known, n=1)
    if not matches:
        return ""
    suggestion = matches[0]
    if isinstance(known, Mapping):
        suggestion = known[suggestion]
    return f"; did you mean {suggestion}?"
