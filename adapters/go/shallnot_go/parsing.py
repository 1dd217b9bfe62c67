"""Parses a Go file."""

import tree_sitter_go
from tree_sitter import Language, Parser

from shallnot.api import SourceFile
from shallnot.api.runners import Link, SyntaxNode, code_in, parse_with_repairs, source_of

_PARSER = Parser(Language(tree_sitter_go.language()))
_REPAIRS = (
    # `new` of a value. Any built-in function that takes one will do in its place.
    (rb"\bnew\((?!(?:\[|map\[|chan\b|func\b)[^{\n]*\)|(?:struct|interface) ?\{)", rb"len("),
    # A method with type parameters.
    (rb"(?m)^(func \([^)]*\) \w+)\[.*?\]\(", rb"\1("),
)


def parse(file: SourceFile) -> SyntaxNode:
    return parse_with_repairs(lambda source: _PARSER.parse(source).root_node, file.text, _REPAIRS)


def link(node: SyntaxNode) -> Link | None:
    field = node.child_by_field_name
    if node.type == "selector_expression":
        return Link(field("operand"), source_of(field("field")), None)
    if node.type != "call_expression":
        return None
    function, arguments = field("function"), code_in(field("arguments"))
    if function.type == "index_expression":  # with type arguments
        function = function.named_children[0]
    if function.type == "identifier":
        return Link(None, source_of(function), arguments)
    if function.type == "selector_expression" and (method := link(function)):
        return Link(method.receiver, method.name, arguments)
    return Link(function, "", arguments)


def statements_of(function: SyntaxNode) -> list[SyntaxNode]:
    return [*code_in(statements) for statements in code_in(function.child_by_field_name("body"))]
