"""Parses Java and Kotlin, and gives the two one shape."""

import re
from functools import cache

from tree_sitter import Language, Parser

from shallnot.api import SourceFile
from shallnot.api.runners import Link, SyntaxNode, code_in, source_of

FUNCTIONS = frozenset({"method_declaration", "function_declaration", "constructor_declaration"})
CLASSES = frozenset(
    {"class_declaration", "interface_declaration", "object_declaration", "record_declaration"}
)

#: By each annotation's simple name, its arguments by name. One with no name is `value`.
Annotations = dict[str, dict[str, SyntaxNode]]


def parse(file: SourceFile) -> SyntaxNode:
    kotlin = file.path.endswith(".kt")
    root = _parser(kotlin=kotlin).parse(file.text.encode()).root_node
    if kotlin and root.has_error:
        # The grammar wants an end of statement in `class A { fun b() {} }`.
        ended = _parser(kotlin=True).parse(
            re.sub(r"(?m)(\b(?:class|object)\b.*\{.*[^\s{]) \}$", r"\1;}", file.text).encode()
        )
        return root if ended.root_node.has_error else ended.root_node
    return root


@cache
def _parser(*, kotlin: bool) -> Parser:
    if kotlin:
        import tree_sitter_kotlin

        return Parser(Language(tree_sitter_kotlin.language()))
    import tree_sitter_java

    return Parser(Language(tree_sitter_java.language()))


def name_of(declaration: SyntaxNode) -> str:
    name = declaration.child_by_field_name("name")
    return source_of(name).strip("`") if name else ""


def modifiers_of(declaration: SyntaxNode) -> SyntaxNode | None:
    first = declaration.named_child(0) if declaration.named_child_count else None
    return first if first and first.type == "modifiers" else None


def annotations_of(declaration: SyntaxNode) -> Annotations:
    found = {}
    for node in code_in(modifiers_of(declaration)):
        if node.type.endswith("annotation") and (parts := code_in(node)):
            name, *given = code_in(parts[0]) if parts[0].type == "constructor_invocation" else parts
            found[source_of(name).rpartition(".")[2]] = dict(
                map(_argument, code_in(given[0]) if given else ())
            )
    return found


def _argument(node: SyntaxNode) -> tuple[str, SyntaxNode]:
    parts = code_in(node) if node.type in ("element_value_pair", "value_argument") else [node]
    return source_of(parts[0]) if len(parts) > 1 else "value", parts[-1]


def statements_of(function: SyntaxNode) -> list[SyntaxNode] | None:
    """None for a function that is abstract."""
    body = function.named_children[-1]
    if body.type == "function_body" and (inside := code_in(body)):
        body = inside[0]
        return code_in(body) if body.type == "block" else [body]
    return code_in(body) if body.type in ("block", "constructor_body") else None


def link(node: SyntaxNode) -> Link | None:
    kind, field = node.type, node.child_by_field_name
    if kind == "method_invocation":
        return Link(field("object"), source_of(field("name")), code_in(field("arguments")))
    if kind == "object_creation_expression":
        return Link(None, source_of(field("type")).partition("<")[0], code_in(field("arguments")))
    if kind == "assert_statement":
        return Link(None, "assert", code_in(node)[:1])
    if kind in ("field_access", "navigation_expression", "method_reference"):
        parts = code_in(node)
        return Link(parts[0], source_of(parts[-1]), None)
    if kind == "infix_expression" and len(parts := code_in(node)) == 3:
        return Link(None, source_of(parts[1]), parts[::2])
    return _kotlin_call(node) if kind in ("call_expression", "binary_expression") else None


def _kotlin_call(node: SyntaxNode) -> Link | None:
    function, *rest = code_in(node)
    if node.type == "binary_expression":
        # The grammar takes `assertThrows<X> { ... }` for two comparisons.
        is_generic_call = rest and rest[-1].type == "lambda_literal" and function.type == "binary_expression"
        return Link(code_in(function)[0], "", rest) if is_generic_call else None
    arguments = [
        each for part in rest for each in (code_in(part) if part.type == "value_arguments" else [part])
    ]
    if function.type == "identifier":
        return Link(None, source_of(function), arguments)
    inner = link(function) if function.type == "navigation_expression" else None
    return Link(inner.receiver, inner.name, arguments) if inner else Link(function, "", arguments)
