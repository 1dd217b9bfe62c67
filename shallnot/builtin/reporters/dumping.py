"""JSON text in parts, so that a long list is never held twice over."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain

Json = dict[str, object]

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def dump(document: Json) -> Iterator[str]:
    """The document, indented. An iterator in it becomes a list with one item on each line."""
    yield from _parts(document, "\n")
    yield "\n"


def present(**fields: object) -> Json:
    """The fields that are not empty."""
    return {name: value for name, value in fields.items() if value}


def _parts(value: object, margin: str) -> Iterator[str]:
    inner = margin + "  "
    if isinstance(value, Iterator):
        yield from _enclosed("[", ([_line(item)] for item in value), "]", margin)
    elif isinstance(value, list):
        yield from _enclosed("[", (_parts(item, inner) for item in value), "]", margin)
    elif isinstance(value, dict):
        members = (chain([f"{_line(key)}: "], _parts(item, inner)) for key, item in value.items())
        yield from _enclosed("{", members, "}", margin)
    else:
        yield _line(value)


def _enclosed(opening: str, members: Iterable[Iterable[str]], closing: str, margin: str) -> Iterator[str]:
    lead = opening
    for member in members:
        yield f"{lead}{margin}  "
        yield from member
        lead = ","
    if lead == opening:
        yield opening + closing
    else:
        yield margin + closing


def _line(value: object) -> str:
    """Escapes what a terminal would act on, and `##[`, which GitHub's runner obeys anywhere in a log."""
    text = _encode(value)
    if not text.isprintable():
        text = json.dumps(value)
    return text.replace("##[", r"##\u005b")
