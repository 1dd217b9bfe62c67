"""Splits a Java or Kotlin file of the tests into sections."""

import re
from collections.abc import Iterator

from shallnot.api import Outline, Section, SourceFile, evolve
from shallnot.api.runners import SyntaxNode, code_in, descendants, section_of, source_of
from shallnot_junit.parsing import CLASSES, annotations_of, name_of, parse

_DISPLAY_NAME = re.compile(r'@DisplayName\("(?:\\.|[^"\\])*"\)\s*')
_VARIABLES = ("variable_declarator", "variable_declaration")


def outline(file: SourceFile) -> Outline:
    """In Kotlin, the files of a package see each other's functions."""
    return Outline(sections=tuple(_sections(parse(file))), implicit=file.path.endswith(".kt"))


def _sections(holder: SyntaxNode) -> Iterator[Section]:
    for node in code_in(holder):
        if node.type.startswith("import"):
            name = re.findall(r"[\w*]+", source_of(node))[-1]
            # With a star, it brings names that only a compiler knows.
            yield section_of(node, [] if name == "*" else [name], shared=False)
        elif not node.type.startswith("package_"):
            section = _declaration(node)
            # A title changes nothing of what a test does.
            yield evolve(section, text=_DISPLAY_NAME.sub("", section.text))


def _declaration(node: SyntaxNode) -> Section:
    if (
        node.type in CLASSES
        and (body := node.named_children[-1]).type.endswith("body")
        and b"Test" in body.text
    ):
        return section_of(node, [name_of(node)], list(_sections(body)), body=body)
    # JUnit finds what is annotated, and calls a constructor.
    if node.type not in CLASSES and (annotations_of(node) or node.type == "constructor_declaration"):
        return section_of(node)
    if name := name_of(node):
        return section_of(node, [name])
    if node.type not in ("field_declaration", "property_declaration"):
        return section_of(node)
    variables = [inner for inner in descendants(node, closed=_VARIABLES) if inner.type in _VARIABLES]
    return section_of(node, [source_of(variable.named_children[0]) for variable in variables])
