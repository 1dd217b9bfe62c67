"""Parses a file with the grammar for its suffix."""

from functools import cache

from tree_sitter import Language, Parser

from shallnot.api import SourceFile
from shallnot.api.runners import Link, SyntaxNode, code_in, source_of

FUNCTIONS = frozenset(
    {
        "arrow_function",
        "function_expression",
        "function_declaration",
        "generator_function",
        "method_definition",
    }
)


def parse(file: SourceFile) -> SyntaxNode:
    suffix = file.path.rpartition(".")[2]
    root = (
        _parser("tsx" if suffix == "tsx" else "ts" if "ts" in suffix else "js")
        .parse(file.text.encode())
        .root_node
    )
    if root.has_error and "js" in suffix:
        # Flow's annotations read much like TypeScript's.
        typed = _parser("tsx").parse(file.text.encode()).root_node
        return root if typed.has_error else typed
    return root


@cache
def _parser(grammar: str) -> Parser:
    if grammar == "js":
        import tree_sitter_javascript

        return Parser(Language(tree_sitter_javascript.language()))
    from tree_sitter_typescript import language_tsx, language_typescript

    return Parser(Language(language_tsx() if grammar == "tsx" else language_typescript()))


def link(node: SyntaxNode) -> Link | None:
    kind = node.type
    if kind == "member_expression":
        return Link(node.child_by_field_name("object"), source_of(node.child_by_field_name("property")), None)
    if kind == "non_null_expression":
        return Link(node.named_children[0], "", None)
    if kind != "call_expression":
        return None
    function, arguments = node.child_by_field_name("function"), code_in(node.child_by_field_name("arguments"))
    if function.type == "identifier":
        return Link(None, source_of(function), arguments)
    inner = link(function) if function.type == "member_expression" else None
    return Link(inner.receiver, inner.name, arguments) if inner else Link(function, "", arguments)


def statements_of(function: SyntaxNode) -> list[SyntaxNode]:
    body = function.child_by_field_name("body")
    return code_in(body) if body is None or body.type == "statement_block" else [body]
