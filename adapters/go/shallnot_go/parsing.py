"""Parses a Go file."""

import tree_sitter_go
from tree_sitter import Language, Parser

from shallnot.api import SourceFile
from shallnot.api.runners import Link, SyntaxNode, code_in, source_of

_PARSER = Parser(Language(tree_sitter_go.language()))


def parse(file: SourceFile) -> SyntaxNode:
    return _PARSER.parse(file.text.encode()).root_node


def link(node: SyntaxNode) -> Link | None:
    if node.type == "selector_expression":
        return Link(node.child_by_field_name("operand"), source_of(node.child_by_field_name("field")), None)
    if node.type != "call_expression":
        return None
    function, arguments = node.child_by_field_name("function"), code_in(node.child_by_field_name("arguments"))
    if function.type == "index_expression":  # with type arguments
        function = function.named_children[0]
    if function.type == "identifier":
        return Link(None, source_of(function), arguments)
    inner = link(function) if function.type == "selector_expression" else None
    return Link(inner.receiver, inner.name, arguments) if inner else Link(function, "", arguments)


def statements_of(function: SyntaxNode) -> list[SyntaxNode]:
    lists = code_in(function.child_by_field_name("body"))
    return code_in(lists[0]) if lists else []
