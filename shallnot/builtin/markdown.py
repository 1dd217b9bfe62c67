"""Markdown specs."""

from collections.abc import Iterator

from shallnot.api import SpecReader, hookimpl
from shallnot.api.specs import read_markdown


@hookimpl
def shallnot_spec_readers() -> Iterator[SpecReader]:
    yield SpecReader(name="markdown", suffixes=(".md", ".markdown", ".mdx"), read=read_markdown)
