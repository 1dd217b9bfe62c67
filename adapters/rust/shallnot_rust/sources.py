"""Finds the tests in a Rust file, and the tags that they print."""

import re
from collections.abc import Iterator

from shallnot.api import HOLE, Mark, SourceFile, SourceTest, Tag
from shallnot.api.runners import (
    SyntaxNode,
    Waivers,
    least_alive,
    line_of,
    source_of,
    tagged_strings,
    tags_in,
    unread_tests,
)
from shallnot_rust.assertions import body_of_test, body_of_tokens
from shallnot_rust.modules import PLACED_BY_FILE, place_of
from shallnot_rust.parsing import MACROS, Item, functions_in_macro, items_in, parse

_ADVICE = (
    "print the tag with `println!` as the test's first line, run `cargo test` with `-- --show-output`, "
    "and check that no `cfg` or filter leaves the test out"
)


def extract(file: SourceFile) -> list[SourceTest]:
    root = parse(file)
    mark = Mark.CONDITIONAL if "#![cfg(" in file.text else Mark.LIVE
    tests = list(_File(file, root).tests_in(root, (), mark))
    wanted = [test for test in tests if test.tags or file.with_untagged]
    return [*wanted, *unread_tests(file, root, tests)]


class _File:
    """One parsed file."""

    def __init__(self, file: SourceFile, root: SyntaxNode) -> None:
        self._file = file
        self._place = place_of(file.path)
        self._waivers = Waivers.in_tree(file, root)

    def tests_in(self, container: SyntaxNode, modules: tuple[str, ...], mark: Mark) -> Iterator[SourceTest]:
        for item in items_in(container):
            own_mark = least_alive(mark, *map(_mark_of, item.attributes))
            if item.module_body:
                yield from self.tests_in(item.module_body, (*modules, item.name), own_mark)
            elif item.is_test:
                yield self._test(item, modules, own_mark)
            elif item.node.type in MACROS and b"test" in item.node.text:
                yield from self._tests_in_macro(item.node, modules, own_mark)

    def _test(self, item: Item, modules: tuple[str, ...], mark: Mark) -> SourceTest:
        tags = _tags_in(item.node)
        path = (*modules, item.name)
        is_wanted = tags or self._file.with_untagged
        return SourceTest(
            name="::".join(path),
            file=self._file.path,
            line=tags[0].line if tags else line_of(item.node),
            tags=tags,
            path=path,
            title=item.name,
            place=(*self._place, *modules),
            mark=mark,
            labels=(PLACED_BY_FILE,),
            body=body_of_test(item) if is_wanted else None,
            waiver=self._waivers.around(item.node) or self._waivers.around(item.first),
            advice=_ADVICE,
        )

    def _tests_in_macro(
        self, macro: SyntaxNode, modules: tuple[str, ...], mark: Mark
    ) -> Iterator[SourceTest]:
        """Such as those in `proptest!`."""
        for name, is_test, block in functions_in_macro(macro):
            if not is_test:
                continue
            # A macro may be used in any module, and give the test any name.
            is_template = name.startswith("$")
            title = HOLE if is_template else name
            tags = _tags_in(block)
            yield SourceTest(
                name="::".join((*modules, name)),
                file=self._file.path,
                line=tags[0].line if tags else line_of(block),
                tags=tags,
                path=(*modules, title),
                title=title,
                place=() if is_template else (*self._place, *modules),
                mark=mark,
                labels=() if is_template else (PLACED_BY_FILE,),
                body=body_of_tokens(block),
                waiver=self._waivers.around(block),
                advice=_ADVICE,
            )


def _tags_in(node: SyntaxNode) -> tuple[Tag, ...]:
    """Those that it prints."""
    tags: list[Tag] = []
    for string in tagged_strings(node):
        arguments = string.parent
        start = arguments.start_byte - node.start_byte
        if re.search(rb"print(?:ln)?!\s*\Z", node.text[max(start - 20, 0) : start]):
            tags += tags_in(source_of(string), line_of(string))
    return tuple(tags)


def _mark_of(attribute: str) -> Mark:
    if re.match(r"ignore\b", attribute):
        return Mark.SKIPPED
    if attribute.startswith(("cfg(", "cfg_attr(")) and attribute != "cfg(test)":
        return Mark.CONDITIONAL
    return Mark.LIVE
