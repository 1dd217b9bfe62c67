"""Splits a Go file of the tests into sections."""

import re
from collections.abc import Iterator

from shallnot.api import Outline, Section, SourceFile
from shallnot.api.runners import SyntaxNode, code_in, descendants, section_of, source_of
from shallnot_go.parsing import parse, statements_of

_RUN_UNASKED = ("init", "TestMain", "_")
_SUITE_HOOK = re.compile(r"(?:Setup|TearDown|Before|After)(?:Test|Suite|SubTest)")
_SUBTEST = re.compile(rb"\w+\.Run\(")
_SPECS = ("var_spec", "const_spec", "type_spec", "type_alias")


def outline(file: SourceFile) -> Outline:
    """The files of a package see each other's names."""
    return Outline(sections=tuple(*_sections(node) for node in code_in(parse(file))), implicit=True)


def _sections(node: SyntaxNode) -> Iterator[Section]:
    if node.type == "import_declaration":
        yield from (_import(spec) for spec in descendants(node) if spec.type == "import_spec")
    elif node.type in ("function_declaration", "method_declaration"):
        yield _function(node)
    elif node.type != "package_clause":
        specs = [spec for spec in descendants(node, closed=_SPECS) if spec.type in _SPECS]
        names = [source_of(name) for spec in specs for name in spec.children_by_field_name("name")]
        yield section_of(node, [name for name in names if name not in _RUN_UNASKED])


def _import(spec: SyntaxNode) -> Section:
    alias = spec.child_by_field_name("name")
    if alias is None:
        # A package's name is one of the words in its path.
        return section_of(spec, re.findall(r"\w+", source_of(spec))[-2:], shared=False)
    if alias.type == "package_identifier":
        return section_of(spec, [source_of(alias)], shared=False)
    return section_of(spec, shared=False)


def _function(node: SyntaxNode) -> Section:
    name = source_of(node.child_by_field_name("name"))
    if name in _RUN_UNASKED or _SUITE_HOOK.fullmatch(name):
        return section_of(node)
    statements = statements_of(node)
    if not (name.startswith("Test") and any(_SUBTEST.match(statement.text) for statement in statements)):
        return section_of(node, [name])
    inner = [section_of(statement, _declared_by(statement), shared=False) for statement in statements]
    return section_of(node, [name], inner, body=node.child_by_field_name("body"))


def _declared_by(statement: SyntaxNode) -> list[str]:
    """A table. Any other statement may prepare something for the subtests after it."""
    if statement.type != "short_var_declaration":
        return []
    left, right = (code_in(statement.child_by_field_name(side)) for side in ("left", "right"))
    if all(value.type == "composite_literal" for value in right):
        return list(map(source_of, left))
    return []
