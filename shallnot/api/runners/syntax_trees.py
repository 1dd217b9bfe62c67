"""Walks tree-sitter's trees. The kernel itself does not depend on that library."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any

from shallnot.model.sources import Section

#: A `tree_sitter.Node`.
type SyntaxNode = Any

# How grammars start the names of the nodes that do nothing with a value but drop it or hand it back.
_DROP_A_VALUE = ("block", "expression_statement", "return_", "arrow_", "lambda_", "defer_", "function_")


def source_of(node: SyntaxNode) -> str:
    """The node's text."""
    return str(node.text, "utf-8", "replace")


def line_of(node: SyntaxNode) -> int:
    """The line on which the node starts."""
    return int(node.start_point[0]) + 1


def last_line_of(node: SyntaxNode) -> int:
    return int(node.end_point[0]) + 1


def code_in(node: SyntaxNode | None) -> list[SyntaxNode]:
    """A node's children, without punctuation and comments."""
    if node is None:
        return []
    return [child for child in node.named_children if not child.is_extra or child.is_error]


def descendants(node: SyntaxNode, closed: Container[str] = ()) -> Iterator[SyntaxNode]:
    """The node and all below it, in order, but for what is inside those of a `closed` type."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        if node.type not in closed:
            pending += reversed(node.named_children)


def section_of(
    node: SyntaxNode,
    names: Iterable[str] = (),
    inner: Sequence[Section] = (),
    *,
    body: SyntaxNode = None,
    shared: bool = True,
) -> Section:
    """Makes a section of a node. For a group, `inner` are the sections in its `body`."""
    text = node.text
    if body is not None:
        # What follows the body, such as a time limit, is the group's own too.
        text = text[: body.start_byte - node.start_byte] + text[body.end_byte - node.start_byte :]
    lines = line_of(node), last_line_of(node)
    return Section(
        text=str(text, "utf-8", "replace"),
        lines=lines,
        names=tuple(names),
        sections=tuple(inner),
        shared=shared,
    )


def is_statement(node: SyntaxNode) -> bool:
    """Whether an expression's value is dropped, or only awaited or handed back."""
    kind: str = node.parent.type
    if kind == "await_expression":
        return is_statement(node.parent)
    return kind.startswith(_DROP_A_VALUE)
