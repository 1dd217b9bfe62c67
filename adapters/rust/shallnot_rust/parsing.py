"""Parses a Rust file, and pairs its items with their attributes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_rust
from tree_sitter import Language, Parser

from shallnot.api import SourceFile
from shallnot.api.runners import Link, SyntaxNode, code_in, descendants, parse_with_repairs, source_of

_PARSER = Parser(Language(tree_sitter_rust.language()))
#: The types of the items that may be a macro or a use of one.
MACROS = ("macro_invocation", "macro_definition", "expression_statement")
_REPAIRS = ((rb"\b(?:un)?safe (?=extern|fn |static )", rb""), (rb"&raw\b(?! (?:const|mut))", rb"&r"))
_TEST = re.compile(r"(?:\w+::)*(?:\w+_)?(?:test|rstest|test_case|quickcheck|proptest)\b")
_ONLY_FOR_TESTS = re.compile(r"cfg\((?:all\(.*)?(?<!not\()\btest\b")


class Item(NamedTuple):
    """A function, a module or the like."""

    node: SyntaxNode
    #: Each without its `#[` and `]`.
    attributes: tuple[str, ...]
    #: Its first attribute, or with none the item itself.
    first: SyntaxNode

    @property
    def name(self) -> str:
        name = self.node.child_by_field_name("name")
        return source_of(name) if name else ""

    @property
    def is_test(self) -> bool:
        return self.node.type == "function_item" and any(map(_TEST.match, self.attributes))

    @property
    def serves_tests(self) -> bool:
        """Whether only a build of the tests has it."""
        return self.is_test or any(map(_ONLY_FOR_TESTS.match, self.attributes))

    @property
    def module_body(self) -> SyntaxNode | None:
        return self.node.child_by_field_name("body") if self.node.type == "mod_item" else None


def parse(file: SourceFile) -> SyntaxNode:
    return parse_with_repairs(lambda source: _PARSER.parse(source).root_node, file.text, _REPAIRS)


def items_in(container: SyntaxNode) -> Iterator[Item]:
    attributes: list[SyntaxNode] = []
    for node in code_in(container):
        if node.type == "attribute_item":
            attributes.append(node)
        else:
            texts = tuple(source_of(attribute)[2:-1].strip() for attribute in attributes)
            yield Item(node, texts, attributes[0] if attributes else node)
            attributes = []


def functions_in_macro(macro: SyntaxNode) -> Iterator[tuple[str, bool, SyntaxNode]]:
    """The name of each, whether it is a test, and its block. In a macro, a grammar sees only tokens."""
    text = macro.text
    for block in descendants(macro):
        if block.type == "token_tree" and block.text.startswith(b"{"):
            end = block.start_byte - macro.start_byte
            head = text[max(text.rfind(b"{", 0, end), text.rfind(b"}", 0, end)) + 1 : end]
            if function := re.search(rb"\bfn (\$?\w+)", head):
                yield function[1].decode(), b"test]" in head or b"test(" in head[: function.start()], block


def link(node: SyntaxNode) -> Link | None:
    """A macro's name keeps its `!`."""
    field = node.child_by_field_name
    if node.type == "macro_invocation":
        return Link(None, source_of(field("macro")).rpartition("::")[2] + "!", ())
    if node.type == "field_expression":
        return Link(field("value"), source_of(field("field")), None)
    if node.type != "call_expression":
        return None
    function, arguments = field("function"), code_in(field("arguments"))
    if function.type == "generic_function":
        function = function.named_children[0]
    if function.type in ("identifier", "scoped_identifier"):
        return Link(None, source_of(function).rpartition("::")[2], arguments)
    if function.type == "field_expression" and (method := link(function)):
        return Link(method.receiver, method.name, arguments)
    return Link(function, "", arguments)


def statements_of(function: SyntaxNode) -> list[SyntaxNode]:
    return code_in(function.child_by_field_name("body"))
