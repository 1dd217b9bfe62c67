"""Puts the probe's calls into the functions of the product and the bodies of tests."""

import re
from collections.abc import Iterator

from shallnot.api import SourceFile
from shallnot.api.runners import Insertion, SyntaxNode, code_in, descendants, inserted, line_of, source_of
from shallnot_javascript.assertions import DIALECT
from shallnot_javascript.parsing import FUNCTIONS, parse
from shallnot_javascript.sources import GROUPS

_RUNTIME = "globalThis.process.__shallnot"
# ts-jest would refuse the inserted code.
_UNCHECKED = "// @ts-nocheck\n"


def product_with_switches(file: SourceFile, first_key: int) -> tuple[str, list[tuple[str, int]]]:
    """Also gives the name and the line of each function. Their keys count up from `first_key`."""
    root = parse(file)
    functions = [
        node for node in descendants(root) if node.type in (*FUNCTIONS, "generator_function_declaration")
    ]
    functions = [function for function in functions if function.child_by_field_name("body")]
    insertions: list[Insertion] = []
    closings: list[Insertion] = []
    for key, function in enumerate(functions, first_key):
        body, words = function.child_by_field_name("body"), {child.type for child in function.children}
        if "*" in words or _name_of(function) == "constructor":
            insertions.append((body.start_byte + 1, body.start_byte + 1, f'{_RUNTIME}.note("f{key}");'))
        else:
            owner = "undefined" if function.type == "arrow_function" else "this"
            more = f", {str('async' in words).lower()}, {owner}"
            opening, closing = _around(function, f'call("f{key}",', more)
            insertions.append(opening)
            closings.insert(0, closing)
    return _with(file, root, [*closings, *insertions]), [
        (_name_of(each), line_of(each)) for each in functions
    ]


def tests_with_markers(file: SourceFile, lines: set[int]) -> str:
    """Marks the bodies of the tests whose titles stand on these lines."""
    root = parse(file)
    insertions: list[Insertion] = []
    for line, function in _bodies(root):
        if line in lines:
            key = f"{file.path}:{line}".replace("\\", "\\\\").replace('"', '\\"')
            insertions += _around(
                function, f'test("{key}", typeof expect === "undefined" ? null : expect,', ""
            )
    return _with(file, root, insertions)


def _bodies(root: SyntaxNode) -> Iterator[tuple[int, SyntaxNode]]:
    taken = set()
    for node in descendants(root):
        if node.type != "call_expression":
            continue
        arguments = code_in(node.child_by_field_name("arguments"))
        functions = [argument for argument in arguments[1:] if argument.type in FUNCTIONS]
        chain = DIALECT.chain(node)
        if functions and chain and GROUPS.isdisjoint(chain.names) and line_of(arguments[0]) not in taken:
            taken.add(line_of(arguments[0]))
            yield line_of(arguments[0]), functions[-1]


def _around(function: SyntaxNode, call: str, more: str) -> tuple[Insertion, Insertion]:
    """An arrow function keeps the `this`, `super` and `arguments` of the function around it."""
    body = function.child_by_field_name("body")
    arrow = "async () =>" if any(child.type == "async" for child in function.children) else "() =>"
    opening, closing = f"{_RUNTIME}.{call} {arrow} ", f"{more})"
    if body.type == "statement_block":
        opening, closing = f"{{ return {opening}", f"{closing}; }}"
    return (body.start_byte, body.start_byte, opening), (body.end_byte, body.end_byte, closing)


def _with(file: SourceFile, root: SyntaxNode, insertions: list[Insertion]) -> str:
    source = file.text.encode()
    # A file that had to be repaired has other offsets, and is left as it is.
    if root.has_error or source[root.start_byte : root.end_byte].replace(b"&", b"|") != root.text.replace(
        b"&", b"|"
    ):
        return ""
    text = inserted(source, insertions)
    if re.search(r"\.[cm]?tsx?$", file.path) and not text.startswith("#!"):
        return _UNCHECKED + text
    return text


def _name_of(function: SyntaxNode) -> str:
    holder = function.parent
    names = [function.child_by_field_name("name")]
    names += [holder.child_by_field_name(field) for field in ("name", "key", "property", "left")]
    name = next((name for name in names if name and name != function), None)
    if name is None:
        return "a function"
    return source_of(name).removeprefix("module.").removeprefix("exports.")
