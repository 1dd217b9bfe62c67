"""Reads a pom.xml, and adds to it so that the rest stays as it is."""

import re
import textwrap
from xml.parsers import expat

from attrs import define, field

from shallnot.api import NoVerdictError


@define
class Element:
    """An element, with the offsets in bytes of its start and of its end tag."""

    name: str
    start: int
    end: int = 0
    text: str = ""
    children: list[Element] = field(factory=list)

    def find(self, *names: str) -> Element | None:
        """The first element at this path below."""
        if not names:
            return self
        for child in self.children:
            if child.name == names[0]:
                return child.find(*names[1:])
        return None

    def value(self, *names: str) -> str:
        element = self.find(*names)
        if element is None:
            return ""
        return element.text.strip()


class Pom:
    """One parsed pom.xml."""

    def __init__(self, text: str, path: str) -> None:
        self.text = text
        self._bytes = text.encode()
        self.root = _parse(self._bytes, path)

    def plugin(self, artifact: str, *list_path: str) -> Element | None:
        plugins = self.root.find(*list_path)
        if plugins is None:
            return None
        return next((plugin for plugin in plugins.children if plugin.value("artifactId") == artifact), None)

    def resolved(self, value: str) -> str:
        """What a `${property}` stands for, as far as this file tells."""
        if reference := re.fullmatch(r"\$\{(.*)\}", value):
            return self.root.value("properties", reference[1]) or value
        return value

    def source_of(self, element: Element) -> str:
        """The element as it is written, without its comments."""
        return re.sub(r"(?s)<!--.*?-->", "", self._bytes[element.start : element.end].decode())

    def text_of(self, name: str) -> str:
        element = self.root.find(name)
        if element is None:
            return ""
        return self.source_of(element)

    def with_addition(self, holder: Element, below: list[str], addition: str) -> str | None:
        """Adds to the end of the element at that path, and makes those on the way that are missing."""
        while below and (child := holder.find(below[0])):
            holder, below = child, below[1:]
        for name in reversed(below):
            addition = wrapped(name, addition)
        if not self._bytes.startswith(f"</{holder.name}".encode(), holder.end):  # as in `<plugins/>`
            return None
        before, after = self._bytes[: holder.end].decode(), self._bytes[holder.end :].decode()
        margin = re.findall(r"(?m)^[ \t]*", self._bytes[: holder.start].decode())[-1]
        step = next(iter(re.findall(r"(?m)^([ \t]+)<", self.text)), "  ")
        lines = textwrap.indent(addition.replace("\t", step), margin + step)
        return f"{before.rstrip()}\n{lines}\n{margin}{after}"


def wrapped(name: str, inside: str) -> str:
    return f"<{name}>\n{textwrap.indent(inside, '\t')}\n</{name}>"


def _parse(content: bytes, path: str) -> Element:
    """ElementTree would lose the offsets."""
    parser = expat.ParserCreate("utf-8")
    document = Element("", 0)
    open_elements = [document]

    def start(name: str, _: object) -> None:
        element = Element(name, parser.CurrentByteIndex)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def end(_: str) -> None:
        open_elements.pop().end = parser.CurrentByteIndex

    def add_text(text: str) -> None:
        open_elements[-1].text += text

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = add_text
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise NoVerdictError(
            f"not well-formed XML ({expat.ErrorString(error.code)})", path, error.lineno
        ) from None
    return document.children[0]
