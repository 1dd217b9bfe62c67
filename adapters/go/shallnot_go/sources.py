"""Finds the tests in a Go file: functions, subtests, the rows of their tables, and `t.Attr`."""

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
    unread_tests,
)
from shallnot_go.assertions import Assertions
from shallnot_go.parsing import link, parse, statements_of

_DECLARES = re.compile(rb"\.(?:Run|Attr)\(")
_SPACE = re.compile(r"\s")
_FORMAT_VERB = re.compile(r"%[-+# \d.]*[a-zA-Z]")
_ADVICE = "check that `go test` takes its package and build tags, and that no `-run` leaves it out"


class _Test(NamedTuple):
    """A function that runs as a test. In a helper or a suite's method, the path starts with a hole."""

    path: tuple[str, ...]
    function: SyntaxNode | None
    mark: Mark


def extract(file: SourceFile) -> list[SourceTest] | None:
    """None for a file that another framework's tests fill."""
    root = parse(file)
    tests = _File(file, root).tests()
    if not tests and "ginkgo" in file.text:
        return None
    return [*tests, *unread_tests(file, root, tests)]


def as_written(title: str) -> str:
    """Spells a title as `go test` does."""
    return _SPACE.sub("_", title)


class _File:
    """One parsed file."""

    def __init__(self, file: SourceFile, root: SyntaxNode) -> None:
        self._file = file
        self._root = root
        self._place = tuple(file.path.split("/")[:-1])
        self._assertions = Assertions(file)
        self._waivers = Waivers.in_tree(file, root)
        self._constants: dict[str, SyntaxNode] = {}
        if "const" in file.text:
            self._constants = dict(_constants_in(root))
        self._templates: list[tuple[SyntaxNode, SourceTest]] = []

    def tests(self) -> list[SourceTest]:
        mark_of_file = Mark.LIVE
        if re.search(r"(?m)^//go:build ", self._file.text):
            mark_of_file = Mark.CONDITIONAL
        found: list[SourceTest] = []
        for node in self._root.named_children:
            if node.type in ("function_declaration", "method_declaration"):
                test = _Test(_path_of(node), node, least_alive(mark_of_file, self._mark_of(node)))
                inner = list(self._tests_in(test))
                is_known = any(other.path == test.path for other in inner)
                if self._file.with_untagged and test.path != (HOLE,) and not is_known:
                    found.append(self._source_test(node, test, line_of(node)))
                found += inner
        if self._templates:
            found += table_tests(self._root, self._templates, found, self._constants, as_written)
        return found

    def _tests_in(self, outermost: _Test) -> Iterator[SourceTest]:
        pending: list[tuple[SyntaxNode, _Test]] = [(outermost.function, outermost)]
        while pending:
            node, test = pending.pop()
            call = node.type == "call_expression" and link(node)
            if call and call.name in ("Run", "Attr") and call.arguments and len(call.arguments) == 2:
                first, second = call.arguments
                if call.name == "Attr":
                    yield from self._attributed(node, first, second, test)
                    continue
                title = self._title(first)
                test = self._child_of(test, title, second)
                yield from self._subtest(node, title, line_of(first), test)
            pending += [
                (child, test) for child in reversed(node.named_children) if _DECLARES.search(child.text)
            ]

    def _child_of(self, parent: _Test, title: str, function: SyntaxNode) -> _Test:
        path = (*parent.path, as_written(title))
        if function.type != "func_literal":
            return _Test(path, None, parent.mark)
        return _Test(path, function, least_alive(parent.mark, self._mark_of(function)))

    def _subtest(self, node: SyntaxNode, title: str, line: int, test: _Test) -> Iterator[SourceTest]:
        tags, dynamic = tags_in(title, line), has_dynamic_tag(title)
        is_wanted = tags or dynamic or self._file.with_untagged
        if is_wanted or HOLE in title:
            untagged = self._source_test(node, test, line)
            if HOLE in title:
                self._templates.append((node, untagged))
            if is_wanted:
                yield evolve(untagged, tags=tags, dynamic=dynamic)

    def _attributed(
        self, node: SyntaxNode, key: SyntaxNode, value: SyntaxNode, test: _Test
    ) -> Iterator[SourceTest]:
        if self._title(key) != "verifies":
            return
        if test.path == (HOLE,):
            # In a helper, it tags whichever test calls that.
            test = test._replace(function=None)
        text, line = self._title(value), line_of(value)
        untagged = self._source_test(test.function or node, test, line)
        if HOLE in text:
            yield evolve(untagged, dynamic=True)
        else:
            yield evolve(untagged, tags=(Tag(text=text, line=line),))

    def _source_test(self, node: SyntaxNode, test: _Test, line: int) -> SourceTest:
        title = "/".join(test.path)
        return SourceTest(
            name=title.replace(HOLE, "…"),
            file=self._file.path,
            line=line,
            tags=(),
            path=test.path,
            title=title,
            place=self._place,
            mark=test.mark,
            body=test.function and self._assertions.body_of(test.function),
            waiver=self._waivers.around(node),
            proof_waiver=self._waivers.around(node, "proof"),
            advice=_ADVICE,
        )

    def _title(self, node: SyntaxNode) -> str:
        call = link(node)
        if call and call.name == "Sprintf" and call.arguments:
            parts = text_value(call.arguments[0], self._constants).split("%%")
            return "%".join(_FORMAT_VERB.sub(HOLE, part) for part in parts)
        return text_value(node, self._constants)

    def _mark_of(self, function: SyntaxNode) -> Mark:
        if b".Skip" not in function.text:
            return Mark.LIVE
        statements = statements_of(function)
        for statement in statements:
            if statement.text.startswith(b"synctest.Test("):
                # Its function is no subtest, and the test passes if that is skipped.
                inner = next((node for node in descendants(statement) if node.type == "func_literal"), None)
                if inner and self._mark_of(inner) is Mark.SKIPPED:
                    return Mark.TODO
        return self._assertions.dialect.mark_of_skips(statements, _skips)


def _constants_in(root: SyntaxNode) -> Iterator[tuple[str, SyntaxNode]]:
    for node in descendants(root):
        if node.type == "const_spec" and (values := code_in(node.child_by_field_name("value"))):
            yield source_of(node.named_children[0]), values[0]


def _path_of(function: SyntaxNode) -> tuple[str, ...]:
    name = source_of(function.child_by_field_name("name"))
    if not name.startswith("Test"):
        return (HOLE,)
    if function.type == "method_declaration":
        return HOLE, name
    return (name,)


def _skips(chain: Chain) -> Mark | None:
    match chain.names:
        case [*_, "t" | "T" | "tb", "Skip" | "Skipf" | "SkipNow"]:
            return Mark.SKIPPED
    return None
