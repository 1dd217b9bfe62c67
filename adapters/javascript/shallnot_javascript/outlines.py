"""Splits a JavaScript or TypeScript file of the tests into sections."""

import re
from collections.abc import Iterable, Iterator

from shallnot.api import Outline, Section, SourceFile, evolve
from shallnot.api.runners import SyntaxNode, code_in, descendants, section_of, source_of
from shallnot_javascript.assertions import DIALECT
from shallnot_javascript.parsing import FUNCTIONS, parse
from shallnot_javascript.sources import GROUPS

# What the runner loads for every test.
_IMPLICIT = re.compile(r"(?i)(?:^|/)(?:__mocks__/|[^/]*set-?up[^/]*$(?<!\.test\.[jt]s)(?<!\.spec\.[jt]s))")
_VARIABLES = ("lexical_declaration", "variable_declaration")
_BOUND_NAMES = ("identifier", "shorthand_property_identifier_pattern")


def outline(file: SourceFile) -> Outline:
    sections = tuple(_sections(code_in(parse(file))))
    return Outline(sections=sections, implicit=_IMPLICIT.search(file.path) is not None)


def _sections(statements: Iterable[SyntaxNode]) -> Iterator[Section]:
    for statement in statements:
        declaration = statement.child_by_field_name("declaration") or statement
        if statement.type == "import_statement":
            yield from _imports(statement)
        elif declaration.type in _VARIABLES:
            for declarator in code_in(declaration):
                yield from _variables(declarator)
        elif declaration.type.endswith("_declaration") and (name := declaration.child_by_field_name("name")):
            yield section_of(statement, [source_of(name)])
        elif body := _body_of_group(statement):
            yield section_of(statement, inner=list(_sections(code_in(body))), body=body)
        else:
            yield section_of(statement)


def _imports(statement: SyntaxNode) -> Iterator[Section]:
    """One for each name, so that a longer list changes nothing for the others."""
    clause = statement.named_children[0]
    if clause.type != "import_clause":
        yield section_of(statement)
        return
    module = source_of(statement.child_by_field_name("source"))[1:-1]
    for node in descendants(clause, closed=("import_specifier",)):
        if node.type in ("import_specifier", "identifier"):
            name = source_of(node).split()[-1]
            yield evolve(section_of(statement, [name]), text=f"import {source_of(node)} from {module}")


def _variables(declarator: SyntaxNode) -> Iterator[Section]:
    target, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
    if target is None or target.type != "object_pattern" or value is None:
        yield section_of(declarator, _bound_by(target))
        return
    for entry in code_in(target):
        yield evolve(
            section_of(declarator, _bound_by(entry)), text=f"{{{source_of(entry)}}} = {source_of(value)}"
        )


def _bound_by(pattern: SyntaxNode | None) -> list[str]:
    if pattern is None:
        return []
    return [source_of(node) for node in descendants(pattern) if node.type in _BOUND_NAMES]


def _body_of_group(statement: SyntaxNode) -> SyntaxNode | None:
    if statement.type != "expression_statement":
        return None
    call = statement.named_children[0]
    chain = call.type == "call_expression" and DIALECT.chain(call)
    if not chain or GROUPS.isdisjoint(chain.names):
        return None
    for argument in reversed(code_in(call.child_by_field_name("arguments"))):
        if argument.type in FUNCTIONS and argument.child_by_field_name("body").type == "statement_block":
            return argument.child_by_field_name("body")
    return None
