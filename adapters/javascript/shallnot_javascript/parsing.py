"""Parses a file with the grammar for its suffix."""

from functools import cache

from tree_sitter import Language, Parser
lazy import tree_sitter_javascript
lazy import tree_sitter_typescript

from shallnot.api import SourceFile
from shallnot.api.runners import Link, SyntaxNode, code_in, parse_with_repairs, source_of

FUNCTIONS = frozenset(
    {
        "arrow_function",
        "function_expression",
        "function_declaration",
        "generator_function",
        "method_definition",
    }
)
_REPAIRS = (
    # `import("x")` as a type.
    (rb"""\btypeof import\(["'][^"'\n]*["']\)""", rb"T"),
    (rb"""\bimport\(["'][^"'\n]*["']\)\.(?=[A-Z])""", rb""),
    (rb"\bexport type \*", rb"export *"),
    (rb"\bimport defer \*", rb"import *"),
    (rb"(?m)^(export .* from \S+) with \{.*\}", rb"\1"),
    (rb"\bfor( await)? \((?:await )?using ", rb"for\1 (const "),
    (rb"<(?:in out|in|out) (?=[A-Z])", rb"<"),
    # An ampersand in JSX. As an operator, a bar parses wherever that does.
    (rb"&", rb"|"),
)


def parse(file: SourceFile) -> SyntaxNode:
    suffix = file.path.rpartition(".")[2]
    if suffix == "tsx":
        return _parse_as("tsx", file.text)
    if "ts" in suffix:
        return _parse_as("typescript", file.text)
    root = _parse_as("javascript", file.text)
    # Flow's annotations read much like TypeScript's.
    if root.has_error and not (typed := _parse_as("tsx", file.text)).has_error:
        return typed
    return root


def _parse_as(grammar: str, text: str) -> SyntaxNode:
    return parse_with_repairs(lambda source: _parser(grammar).parse(source).root_node, text, _REPAIRS)


@cache
def _parser(grammar: str) -> Parser:
    if grammar == "javascript":
        return Parser(Language(tree_sitter_javascript.language()))
    if grammar == "tsx":
        return Parser(Language(tree_sitter_typescript.language_tsx()))
    return Parser(Language(tree_sitter_typescript.language_typescript()))


def link(node: SyntaxNode) -> Link | None:
    kind = node.type
    if kind == "member_expression":
        return Link(node.child_by_field_name("object"), source_of(node.child_by_field_name("property")), None)
    if kind == "non_null_expression":
        return Link(node.named_children[0], "", None)
    if kind != "call_expression":
        return None
    function = node.child_by_field_name("function")
    arguments = code_in(node.child_by_field_name("arguments"))
    if function.type == "identifier":
        return Link(None, source_of(function), arguments)
    if function.type == "member_expression" and (method := link(function)):
        return Link(method.receiver, method.name, arguments)
    return Link(function, "", arguments)


def statements_of(function: SyntaxNode) -> list[SyntaxNode]:
    body = function.child_by_field_name("body")
    if body is None or body.type == "statement_block":
        return code_in(body)
    return [body]
