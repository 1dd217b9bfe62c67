"""Tells the tests in a Rust file from the code beside them, and splits them into sections."""

import re
from collections.abc import Iterator

from shallnot.api import Outline, Section, SourceFile
from shallnot.api.runners import SyntaxNode, line_of, section_of, source_of, supports_tests
from shallnot_rust.parsing import Item, items_in, parse

_TAG_STATEMENT = re.compile(r'\s*e?println!\(\s*"\[verifies [^"]*"\s*\);')


def outline(file: SourceFile) -> Outline:
    """The code under test has no section, since an edit of it is no edit of a test."""
    is_all_tests = re.search(r"(?:^|/)tests/", file.path) or supports_tests(file.path.rpartition("/")[2])
    return Outline(sections=tuple(_sections(parse(file), serves_tests=bool(is_all_tests))))


def with_earlier_tests(now: SourceFile, before: SourceFile) -> str:
    return _grafted(parse(now), parse(before)).decode()


def _sections(container: SyntaxNode, *, serves_tests: bool) -> Iterator[Section]:
    for item in items_in(container):
        own = section_of(item.node, body=item.module_body)
        inner: list[Section] = []
        if item.module_body:
            inner = list(_sections(item.module_body, serves_tests=serves_tests or item.serves_tests))
        if inner or serves_tests or item.serves_tests:
            yield Section(
                text="\n".join(
                    (*(f"#[{each}]" for each in item.attributes), _TAG_STATEMENT.sub("", own.text))
                ),
                lines=(line_of(item.first), own.lines[1]),
                names=_names_of(item),
                sections=tuple(inner),
            )


def _names_of(item: Item) -> tuple[str, ...]:
    """A module of another file, an `impl` or an import of all names acts on every test around it."""
    if item.node.type == "use_declaration" and b"*" not in item.node.text:
        return tuple(re.findall(r"(\w+)\s*[,};]", source_of(item.node)))
    if item.name and (item.node.type != "mod_item" or item.module_body):
        return (item.name,)
    return ()


def _grafted(now: SyntaxNode, before: SyntaxNode | None) -> bytes:
    """The items of a file or a module, with the earlier tests in place of the present ones."""
    earlier = list(items_in(before)) if before else []
    modules = {item.name: item.module_body for item in earlier if not item.serves_tests}
    parts = []
    for item in items_in(now):
        text = _with_attributes(item, now)
        if item.module_body and not item.serves_tests:
            inner = _grafted(item.module_body, modules.get(item.name))
            text = text.removesuffix(item.module_body.text) + b"{\n" + inner + b"}"
        if not item.serves_tests:
            parts.append(text)
    parts += [_with_attributes(item, before) for item in earlier if item.serves_tests]
    return b"\n".join(parts) + b"\n"


def _with_attributes(item: Item, container: SyntaxNode) -> bytes:
    start = container.start_byte
    return bytes(container.text[item.first.start_byte - start : item.node.end_byte - start])
