"""The text that an expression in a tree-sitter tree gives."""

import re
from collections.abc import Iterator, Mapping

from shallnot.api.runners.syntax_trees import SyntaxNode, code_in, source_of
from shallnot.model.sources import HOLE

# How grammars end the names of their string literals, and of the plain text in one.
_STRING = ("string", "string_literal")
_PLAIN_TEXT = ("_fragment", "_content")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "\n": ""}
_DEEPEST = 50
# Following a name counts for more than nesting does, so that constants cannot multiply without end.
_COST_OF_A_NAME = 10


def is_string(node: SyntaxNode) -> bool:
    return bool(node.type.endswith(_STRING))


def text_value(node: SyntaxNode, constants: Mapping[str, SyntaxNode], depth: int = 0) -> str:
    """The text that an expression gives, with a `HOLE` for each part that only a run can tell."""
    kind = node.type
    if is_string(node):
        return "".join(_part_of_string(part, constants, depth) for part in node.named_children)
    if depth > _DEEPEST:
        return HOLE
    if kind == "identifier" and (value := constants.get(source_of(node))):
        return text_value(value, constants, depth + _COST_OF_A_NAME)
    is_sum = kind == "binary_expression" and any(child.type == "+" for child in node.children)
    if is_sum or kind == "parenthesized_expression":
        return _joined_values(node, constants, depth)
    return HOLE


def tagged_strings(root: SyntaxNode) -> Iterator[SyntaxNode]:
    """The string literals below a node in which a tag starts."""
    previous = None
    offset = root.start_byte
    for tag in re.finditer(rb"(?i)\[\s*verifies", root.text):
        node = root.named_descendant_for_byte_range(offset + tag.start(), offset + tag.end())
        if not is_string(node):
            node = node.parent
        if node and is_string(node) and node != previous:
            previous = node
            yield node


def _joined_values(node: SyntaxNode, constants: Mapping[str, SyntaxNode], depth: int) -> str:
    return "".join(text_value(child, constants, depth + 1) for child in code_in(node))


def _part_of_string(node: SyntaxNode, constants: Mapping[str, SyntaxNode], depth: int) -> str:
    if node.type.endswith(_PLAIN_TEXT):
        return source_of(node)
    if node.type == "escape_sequence":
        return _unescaped(source_of(node))
    # Anything else is a value that is put in, as with `${name}`.
    return _joined_values(node, constants, depth) or HOLE


def _unescaped(escape: str) -> str:
    digits = re.fullmatch(r"\\[xuU]\{?([0-9a-fA-F]+)\}?", escape)
    if digits is None:
        return _ESCAPES.get(escape[1:], escape[1:])
    code = int(digits[1], 16)
    is_surrogate = 0xD800 <= code < 0xE000
    if is_surrogate or not 0 < code < 0x110000:
        return HOLE
    return chr(code)
