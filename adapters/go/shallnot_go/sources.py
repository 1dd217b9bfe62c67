"""Finds the tagged tests in a Go file: subtests, the rows of their tables, and `t.Attr`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shallnot.api import HOLE, Mark, SourceFile, SourceTest, Tag, evolve
from shallnot.api.runners import (
    Chain,
    SyntaxNode,
    Waivers,
    code_in,
    descendants,
    has_dynamic_tag,
    least_alive,
    line_of,
    source_of,
    table_tests,
    tags_in,
    text_value,
)
from shallnot_go.assertions import Assertions
from shallnot_go.parsing import link, parse, statements_of

_DECLARES = re.compile(rb"\.(?:Run|Attr)\(")
_SPACE = re.compile(r"\s")
_ADVICE = "check that `go test` takes its package and build tags, and that no `-run` leaves it out"


class _Test(NamedTuple):
    """A function that runs as a test. In a helper or a suite's method, the title starts with a hole."""

    title: str
    function: SyntaxNode | None
    mark: Mark


def extract(file: SourceFile) -> list[SourceTest] | None:
    """None for a file that is too broken to show a test, or that another framework's tests fill."""
    root = parse(file)
    tests = _File(file, root).tests()
    return None if not tests and (root.has_error or "ginkgo" in file.text) else tests


def as_written(title: str) -> str:
    """As `go test` writes it."""
    return _SPACE.sub("_", title)


class _File:
    """One parsed file."""

    def __init__(self, file: SourceFile, root: SyntaxNode) -> None:
        self._file, self._root = file, root
        self._place = tuple(file.path.split("/")[:-1])
        self._assertions, self._waivers = Assertions(file), Waivers.in_tree(file, root)
        self._constants = {
            source_of(spec.named_children[0]): code_in(value)[0]
            for declaration in (descendants(root) if "const" in file.text else ())
            if declaration.type == "const_declaration"
            for spec in code_in(declaration)
            if (value := spec.child_by_field_name("value"))
        }
        self._templates: list[tuple[SyntaxNode, SourceTest]] = []

    def tests(self) -> list[SourceTest]:
        found: list[SourceTest] = []
        of_file = Mark.CONDITIONAL if re.search(r"(?m)^//go:build ", self._file.text) else Mark.LIVE
        for node in self._root.named_children:
            if node.type in ("function_declaration", "method_declaration"):
                name = source_of(node.child_by_field_name("name"))
                is_method = node.type == "method_declaration"
                title = f"{HOLE}/" * is_method + name if name.startswith("Test") else HOLE
                found += self._tests_in(_Test(title, node, least_alive(of_file, self._mark_of(node))))
        if self._templates:
            found += table_tests(self._root, self._templates, found, self._constants, as_written)
        return found

    def _tests_in(self, outermost: _Test) -> Iterator[SourceTest]:
        pending: list[tuple[SyntaxNode, _Test]] = [(outermost.function, outermost)]
        while pending:
            node, parent = pending.pop()
            call = link(node) if node.type == "call_expression" else None
            if call and call.name in ("Run", "Attr") and call.arguments and len(call.arguments) == 2:
                first, second = call.arguments
                if call.name == "Attr":
                    yield from self._attributed(node, first, second, parent)
                    continue
                own, function = self._title(first), second if second.type == "func_literal" else None
                parent = _Test(
                    f"{parent.title}/{as_written(own)}",
                    function,
                    least_alive(parent.mark, self._mark_of(function)),
                )
                yield from self._subtest(node, own, line_of(first), parent)
            pending += [
                (each, parent) for each in reversed(node.named_children) if _DECLARES.search(each.text)
            ]

    def _subtest(self, node: SyntaxNode, own_title: str, line: int, test: _Test) -> Iterator[SourceTest]:
        tags, dynamic = tags_in(own_title, line), has_dynamic_tag(own_title)
        if tags or dynamic or HOLE in own_title:
            found = self._source_test(node, test, line, tags, dynamic=dynamic)
            if HOLE in own_title:
                self._templates.append((node, evolve(found, tags=(), dynamic=False)))
            if tags or dynamic:
                yield found

    def _attributed(
        self, node: SyntaxNode, key: SyntaxNode, value: SyntaxNode, test: _Test
    ) -> Iterator[SourceTest]:
        if self._title(key) == "verifies":
            text = self._title(value)
            tags = () if HOLE in text else (Tag(text=text, line=line_of(value)),)
            # In a helper, it tags whichever test calls that.
            test = test._replace(function=None) if test.title == HOLE else test
            yield self._source_test(test.function or node, test, line_of(value), tags, dynamic=not tags)

    def _source_test(
        self, node: SyntaxNode, test: _Test, line: int, tags: tuple[Tag, ...], *, dynamic: bool
    ) -> SourceTest:
        return SourceTest(
            name=test.title.replace(HOLE, "…"),
            file=self._file.path,
            line=line,
            tags=tags,
            title=test.title,
            place=self._place,
            dynamic=dynamic,
            mark=test.mark,
            body=self._assertions.body_of(test.function) if test.function else None,
            waiver=self._waivers.around(node),
            advice=_ADVICE,
        )

    def _title(self, node: SyntaxNode) -> str:
        call = link(node)
        if call and call.name == "Sprintf" and call.arguments:
            parts = text_value(call.arguments[0], self._constants).split("%%")
            return "%".join(re.sub(r"%[-+# \d.]*[a-zA-Z]", HOLE, part) for part in parts)
        return text_value(node, self._constants)

    def _mark_of(self, function: SyntaxNode | None) -> Mark:
        def skips(chain: Chain) -> Mark | None:
            on_handle = chain.names[-2:-1] in (["t"], ["T"], ["tb"])
            return Mark.SKIPPED if on_handle and chain.names[-1] in ("Skip", "Skipf", "SkipNow") else None

        may_skip = function and b".Skip" in function.text
        return (
            self._assertions.dialect.mark_of_skips(statements_of(function), skips) if may_skip else Mark.LIVE
        )
