"""Holds a file against junit.xsd. That is too slow for every run, so it serves only to explain one."""

import functools
from collections.abc import Iterator
from importlib.resources import files
from typing import Any, BinaryIO
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import xmlschema

from shallnot.api.reporters import shorten
from shallnot.builtin.junit_xml.cleaning import clean_chunks

_STATUS_KEYS = ("status", "result")


class _Outline:
    """A file's elements with their lines, without text or namespaces. Of like cases, it keeps the first."""

    def __init__(self) -> None:
        self.lines: dict[Element, int] = {}
        self._builder = TreeBuilder()
        self._skipped_lines = 0
        self._open: list[Element] = []
        self._shapes: set[object] = set()
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end

    def read(self, file: BinaryIO) -> Element:
        started = False
        for chunk in clean_chunks(file):
            if not started:
                self._skipped_lines += chunk.removesuffix(chunk.lstrip()).count(b"\n")
                started = bool(chunk := chunk.lstrip())
            self._parser.Parse(chunk, False)
        return self._builder.close()

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        statuses = {key: attributes[key].lower() for key in _STATUS_KEYS if key in attributes}
        element = self._builder.start(name.rpartition(":")[2], statuses)
        self.lines[element] = self._parser.CurrentLineNumber + self._skipped_lines
        self._open.append(element)

    def _end(self, _: str) -> None:
        element = self._builder.end(self._open.pop().tag)
        if element.tag == "testcase":
            shape = tuple((inner.tag, len(inner), *inner.items()) for inner in element.iter())
            if shape in self._shapes:
                del self._open[-1][-1]
            self._shapes.add(shape)


def explain(file: BinaryIO, path: str) -> Iterator[str]:
    """The first place of each kind where a file that `parse` has read departs from the schema."""
    outline = _Outline()
    root = outline.read(file)
    for error in _schema().iter_errors(root):
        element, cause = _describe(error)
        yield f"{path}:{outline.lines[element]}: {cause}"


@functools.cache
def _schema() -> Any:
    return xmlschema.XMLSchema((files(__package__) / "junit.xsd").read_text("utf-8"), allow="local")


def _describe(error: Any) -> tuple[Element, str]:
    element = error.elem
    if isinstance(error, xmlschema.XMLSchemaChildrenValidationError):
        child = element[error.index]
        known = ", ".join(inner.name for inner in _schema().types[_kind(element)].content.iter_elements())
        effect = "makes its test count as errored" if element.tag == "testcase" else "counts for nothing"
        return child, f"<{shorten(child.tag, 60)}> is unknown in <{element.tag}>, and {effect}; use {known}"
    known = ", ".join(filter(None, _schema().types["status"].enumeration))
    status = shorten(error.obj, 60)
    return element, f"the status {status!r} is unknown, and makes its test count as errored; use {known}"


def _kind(element: Element) -> str:
    if element.tag == "testcase":
        return "case"
    return "suite"
