"""The small pieces that the page is made of."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import batched

from shallnot.api.reporters import printable

_BATCH = 50


def text(words: str) -> str:
    """Users' text, for an element's content. None of it ever goes in an attribute."""
    return escape(printable(words), quote=False).replace("##[", "##&#91;")


def badge(kind: str, word: str = "") -> str:
    return f'<span class="badge {kind}">{word or kind}</span>'


def batches(items: Iterable[str]) -> Iterator[str]:
    """Wraps each few items, so that the browser can skip the layout of those that are off screen."""
    for batch in batched(items, _BATCH, strict=False):
        long = " long" if len(batch) == _BATCH else ""
        yield f'<div class="batch{long}">{"".join(batch)}</div>'
