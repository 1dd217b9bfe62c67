"""Markdown specs."""

from collections.abc import Iterator

from shallnot.api import SpecReader, hookimpl
lazy from shallnot.api.specs import read_markdown


@hookimpl
def shallnot_spec_readers() -> Iterator[SpecReader]:
    yield SpecReader(
        name="markdown", suffixes=(".md", ".markdown", ".mdx"), read=lambda file: read_markdown(file)
    )
