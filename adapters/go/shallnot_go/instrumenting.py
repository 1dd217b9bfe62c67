"""Puts a switch at the start of each function of a Go file. No line moves."""

from collections.abc import Iterator
from typing import NamedTuple

from shallnot.api import SourceFile
from shallnot.api.runners import Insertion, Mutation, SyntaxNode, code_in, inserted, line_of, source_of
from shallnot_go.parsing import parse


class Function(NamedTuple):
    file: str
    name: str
    line: int
    mutations: tuple[Mutation, ...]


def with_switches(file: SourceFile, runtime: str, first_key: int) -> tuple[str, list[Function]]:
    """`runtime` is the import path of the probe's package. The functions' keys count up from `first_key`."""
    root, source = parse(file), file.text.encode()
    declarations = [
        node
        for node in code_in(root)
        if node.type in ("function_declaration", "method_declaration") and node.child_by_field_name("body")
    ]
    # A file that had to be repaired has other offsets.
    if root.has_error or source[root.start_byte : root.end_byte] != root.text or not declarations:
        return "", []
    package = next(node for node in root.named_children if node.type == "package_clause")
    insertions: list[Insertion] = [(package.end_byte, package.end_byte, f'; import shallnot_ "{runtime}"')]
    functions = []
    for key, node in enumerate(declarations, first_key):
        names: list[str] = []
        result = node.child_by_field_name("result")
        if result:
            insertions += _naming(result, names)
        pointers = ", ".join(f"&{name}" for name in names)
        start = node.child_by_field_name("body").start_byte + 1
        switch = (
            f"case shallnot_.Nothing: return; case shallnot_.SpoilResults: defer shallnot_.Spoil({pointers})"
        )
        insertions.append((start, start, f"switch shallnot_.Enter({key}) {{ {switch} }};"))
        name = source_of(node.child_by_field_name("name"))
        functions.append(Function(file.path, name, line_of(node), _mutations(result, names)))
    return inserted(source, insertions), functions


def _naming(result: SyntaxNode, names: list[str]) -> Iterator[Insertion]:
    """With names on its results, a function can return at once or have them changed, whatever their types."""

    def fresh() -> str:
        names.append(f"shallnot_{len(names)}")
        return names[-1]

    if result.type != "parameter_list":
        yield result.start_byte, result.start_byte, f"({fresh()} "
        yield result.end_byte, result.end_byte, ")"
        return
    for parameter in code_in(result):
        declared = parameter.children_by_field_name("name")
        if not declared:
            yield parameter.start_byte, parameter.start_byte, f"{fresh()} "
        for name in declared:
            if name.text == b"_":
                yield name.start_byte, name.end_byte, fresh()
            else:
                names.append(source_of(name))


def _mutations(result: SyntaxNode | None, names: list[str]) -> tuple[Mutation, ...]:
    if result is None or not names:
        return (Mutation.SKIP,)
    if len(names) == 1 and source_of(result).rstrip(")").endswith("error"):
        return Mutation.SKIP, Mutation.RESHAPE
    return Mutation.SKEW, Mutation.EMPTY
