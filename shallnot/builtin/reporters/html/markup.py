"""The small pieces that the page is made of."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import batched
from urllib.parse import quote

from shallnot.api.reporters import printable

#: From this many items on, the browser lays them out only once they come near the screen.
BATCH = 50


def text(words: str) -> str:
    """Users' text, for an element's content."""
    return escape(printable(words), quote=False).replace("##[", "##&#91;")


def prose(sentence: str) -> str:
    """Text in which backticks mark code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", text(sentence))


def anchor(identifier: str) -> str:
    """A requirement's ID as it stands in a link, with nothing that could end an attribute."""
    return quote(identifier, errors="replace")


def count(number: int) -> str:
    """A heading's number of items, which the page keeps true under a filter."""
    return f'<small class="count">{number}</small>'


def badge(kind: str, word: str = "") -> str:
    return f'<span class="badge {kind}">{word or kind}</span>'


def batches(items: Iterable[str]) -> Iterator[str]:
    """Wraps each few items, so that the browser can skip the layout of those that are off screen."""
    for batch in batched(items, BATCH, strict=False):
        long = " long" if len(batch) == BATCH else ""
        yield f'<div class="batch{long}">{"".join(batch)}</div>'
