"""Parses Java and Kotlin, and gives the two one shape."""

from functools import cache

from tree_sitter import Language, Parser
lazy import tree_sitter_java
lazy import tree_sitter_kotlin

from shallnot.api import SourceFile
from shallnot.api.runners import Link, SyntaxNode, code_in, parse_with_repairs, source_of

FUNCTIONS = frozenset({"method_declaration", "function_declaration", "constructor_declaration"})
CLASSES = frozenset(
    {"class_declaration", "interface_declaration", "object_declaration", "record_declaration"}
)

#: By each annotation's simple name, its arguments by name. One with no name is `value`.
type Annotations = dict[str, dict[str, SyntaxNode]]

_JAVA_REPAIRS = (
    # A record pattern whose type is qualified.
    (rb"(\bcase |\binstanceof )(?:\w+\.)+(?=[A-Z]\w*(?:<[^<>]*>)?\()", rb"\1"),
    (rb"(?<=[(,])( ?)(?:\w+\.)+(?=[A-Z]\w*\((?:\)|_|var |[\w.<>]+ \w+[,)]))", rb"\1"),
    # Several patterns in one label, and a modifier in a pattern.
    (rb"(\bcase [\w.<>]+ _)(?:, [\w.<>]+ _)+", rb"\1"),
    (rb"\b(case|instanceof) final ", rb"\1 "),
    (rb"(?m)^import module ", rb"import "),
    # A call of another constructor that is not the first statement.
    (rb"\b(super|this)\(", rb"\1_("),
    (rb" @\w+ ?\.\.\.", rb"..."),
)
_KOTLIN_REPAIRS = (
    # The grammar wants an end of statement in `class A { fun b() {} }`.
    (rb"(?m)(\b(?:class|object)\b.*\{.*[^\s{]) \}$", rb"\1;}"),
    # A guard in a branch of `when`.
    (rb"(?m)((?:^|[{;])[ \t]*(?:!?is [\w.<>*?, ]+?|else|null|[\w.]+)) if [^\n]*?->", rb"\1 ->"),
    (rb'\$\$+(?=")', rb""),
    # The grammar takes the start of such a name for the keyword `in`.
    (rb"(?m)^([ \t]*)in(?=[\d_A-Z]|stance)", rb"\1In"),
    (rb"(?m)^([ \t]*)context\(\w+: [^()\n]*\)", rb"\1"),
    (rb"(?m)^[ \t]+field(?:: [^=\n]+)? = .*", rb""),
    (rb"@all:", rb"@"),
    (rb"\b(va[lr] |for \()\[([\w, ]+)\]", rb"\1(\2)"),
)


def parse(file: SourceFile) -> SyntaxNode:
    if file.path.endswith(".kt"):
        return parse_with_repairs(
            lambda source: _kotlin().parse(source).root_node, file.text, _KOTLIN_REPAIRS
        )
    return parse_with_repairs(lambda source: _java().parse(source).root_node, file.text, _JAVA_REPAIRS)


@cache
def _java() -> Parser:
    return Parser(Language(tree_sitter_java.language()))


@cache
def _kotlin() -> Parser:
    return Parser(Language(tree_sitter_kotlin.language()))


def name_of(declaration: SyntaxNode) -> str:
    name = declaration.child_by_field_name("name")
    if name is None:
        return ""
    return source_of(name).strip("`")


def modifiers_of(declaration: SyntaxNode) -> SyntaxNode | None:
    if declaration.named_child_count and declaration.named_child(0).type == "modifiers":
        return declaration.named_child(0)
    return None


def annotations_of(declaration: SyntaxNode) -> Annotations:
    found = {}
    for node in code_in(modifiers_of(declaration)):
        if node.type.endswith("annotation") and (parts := code_in(node)):
            if parts[0].type == "constructor_invocation":
                parts = code_in(parts[0])
            arguments = [*code_in(given) for given in parts[1:2]]
            found[source_of(parts[0]).rpartition(".")[2]] = dict(map(_argument, arguments))
    return found


def _argument(node: SyntaxNode) -> tuple[str, SyntaxNode]:
    if node.type not in ("element_value_pair", "value_argument"):
        return "value", node
    parts = code_in(node)
    if len(parts) == 1:
        return "value", parts[0]
    return source_of(parts[0]), parts[-1]


def statements_of(function: SyntaxNode) -> list[SyntaxNode] | None:
    """None for a function that is abstract."""
    body = function.named_children[-1]
    if body.type == "function_body" and (inside := code_in(body)):
        body = inside[0]
        if body.type != "block":
            return [body]
    if body.type in ("block", "constructor_body"):
        return code_in(body)
    return None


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
    if kind == "call_expression":
        return _kotlin_call(node)
    if kind == "binary_expression":
        return _kotlin_generic_call(node)
    return None


def _kotlin_generic_call(node: SyntaxNode) -> Link | None:
    """The grammar takes `assertThrows<X> { ... }` for two comparisons."""
    left, *rest = code_in(node)
    if rest and rest[-1].type == "lambda_literal" and left.type == "binary_expression":
        return Link(code_in(left)[0], "", rest)
    return None


def _kotlin_call(node: SyntaxNode) -> Link:
    function, *rest = code_in(node)
    arguments = []
    for part in rest:
        if part.type == "value_arguments":
            arguments += code_in(part)
        else:
            arguments.append(part)
    if function.type == "identifier":
        return Link(None, source_of(function), arguments)
    if function.type == "navigation_expression" and (method := link(function)):
        return Link(method.receiver, method.name, arguments)
    return Link(function, "", arguments)
